package sentence

import "strings"

// Negations are the English words that reverse a clause, besides those that end in "n't".
const Negations = `not no never none nor neither nobody nothing nowhere cannot without hardly scarcely barely`

var negations = Set(Negations)

// Negates reports whether the token is an English word that reverses a clause.
func (t Token) Negates() bool { return negations[t.Lower] || strings.HasSuffix(t.Lower, "n't") }
