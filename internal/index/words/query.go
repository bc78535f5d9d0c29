// Package words understands a query, and finds its words in a hit. Both back ends
// index and search the terms of package text and no others, so they find the same things.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/text"
)

const (
	// MaxWords and maxQueryBytes hold a long sentence. The rest of a pasted
	// page would only add cost.
	MaxWords      = 32
	maxQueryBytes = 2048
	// maxPhrases bounds the passes over each candidate's text.
	maxPhrases = 8
	// shortQuery is the length up to which every word matters, as in "with statement".
	shortQuery = 3
	// longQuery is the number of telling words from which a query is prose,
	// whose words no single passage should be expected to hold.
	longQuery = 6
	// MaxCorrections bounds the costly part of a query of gibberish.
	MaxCorrections = 4
)

// Query is what a person typed, understood.
type Query struct {
	// All is set for an empty query and for "*", which match everything.
	All bool
	// Words are the distinct terms to look for.
	Words []Word
	// Phrases are the quoted runs of terms, all of which every hit holds.
	Phrases [][]string
	// Sequence is every term in the order typed, stop words included.
	Sequence []string
	// Question is set for prose, whose hits need not hold every word.
	Question bool
	// Need is set if the query describes what is wanted, and does not name or quote it.
	Need bool
	// Terse is set for three keywords, which are a need too if no document holds them all.
	Terse bool
	// Pasted is set for long prose around quotes, which may then be mere punctuation.
	Pasted bool
}

// Word is one term of a query.
type Word struct {
	Term, Form string
	// Prefix is set if the word may be unfinished.
	Prefix bool
	// Typos is how many edits may mend the word, if the index lacks it.
	Typos int
	// Optional is set for the parts of a name such as os.path, whose pair stands for them.
	Optional bool
	// Quoted is set if the word stands only in phrases.
	Quoted bool
}

// Parse understands any text. Double quotes mark phrases, and there is no other syntax.
func Parse(input string) Query {
	if trimmed := strings.TrimSpace(input); trimmed == "" || trimmed == "*" {
		return Query{All: true}
	}
	input = text.Clip(strings.TrimLeftFunc(input, unicode.IsSpace), maxQueryBytes)
	var query Query
	typed := query.read(input)
	asks := len(query.Sequence) >= shortQuery && isAsked(input, typed[0])
	spaced := strings.Fields(input)
	describes := len(query.Phrases) == 0 && readsLikeANeed(spaced)
	if asks || describes || len(query.Sequence) > shortQuery {
		typed = withoutStopWords(typed)
	}
	for _, word := range typed {
		query.add(word)
	}
	free := query.count(func(word Word) bool { return !word.Optional && !word.Quoted })
	query.Question = free >= longQuery
	if asks {
		query.Question = free > 0
	}
	if len(query.Phrases) == 0 && free > 0 {
		query.Need, query.Terse = query.Question || describes, len(spaced) == shortQuery && !isName(spaced)
	}
	query.Pasted = len(query.Phrases) > 0 && free >= longQuery
	return query
}

func isAsked(input string, first Word) bool {
	return slices.Contains(questionWords, first.Form) || strings.ContainsAny(input, "?？؟")
}

// Unquote makes a need of the query's words, whether they were quoted or not.
func (q *Query) Unquote() { q.Phrases, q.Pasted, q.Need = nil, false, true }

// readsLikeANeed is true of "kill a query" and of anything longer, but for a name.
func readsLikeANeed(spaced []string) bool {
	if len(spaced) < shortQuery || isName(spaced) {
		return false
	}
	return len(spaced) > shortQuery || slices.Contains(determiners, strings.ToLower(spaced[1]))
}

// isName is true of "Bank of England": all but the stop words have capitals.
func isName(spaced []string) bool {
	return !slices.ContainsFunc(spaced, func(word string) bool {
		first, _ := utf8.DecodeRuneInString(word)
		return !unicode.IsUpper(first) && !text.IsStopWord(word)
	})
}

var determiners = strings.Fields(`a an the my our your`)

var questionWords = strings.Fields(`what which who whom whose when where why how
	is are was were do does did can could should would has have`)

var quotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`, "「", `"`, "」", `"`)

// read fills in the phrases and the sequence, and returns every word typed.
func (q *Query) read(input string) []Word {
	var typed []Word
	parts := strings.Split(quotes.Replace(input), `"`)
	for i, part := range parts {
		// A quote that is still open marks nothing, so hits keep coming while it is typed.
		last := i == len(parts)-1
		quoted := i%2 == 1 && !last
		start := len(q.Sequence)
		for token := range text.Tokens(part) {
			if token.Class == text.Character || token.Class == text.Variant {
				continue
			}
			word := Word{Term: token.Term, Form: token.Form, Quoted: quoted}
			if !quoted && token.Class != text.Bigram {
				word.Prefix, word.Typos = last && token.End == len(part), typosIn(token.Form)
			}
			if token.Class == text.Pair {
				demoteParts(typed)
			} else {
				q.Sequence = append(q.Sequence, token.Term)
			}
			typed = append(typed, word)
		}
		if quoted && len(q.Sequence) > start && len(q.Phrases) < maxPhrases {
			q.Phrases = append(q.Phrases, slices.Clone(q.Sequence[start:]))
		}
	}
	return typed
}

// demoteParts makes the last two words that are not pairs optional.
func demoteParts(typed []Word) {
	for i, left := len(typed)-1, 2; i >= 0 && left > 0; i-- {
		if word := &typed[i]; !strings.Contains(word.Term, text.Joiner) {
			word.Optional, word.Prefix, word.Typos = true, false, 0
			left--
		}
	}
}

// typosIn allows none in a short word or one with a digit, where one edit makes
// another word, nor in a very long one, for which the search would be slow.
func typosIn(form string) int {
	switch length := utf8.RuneCountInString(form); {
	case length < 4 || length > 30 || strings.ContainsFunc(form, unicode.IsDigit):
		return 0
	case length < 8:
		return 1
	default:
		return 2
	}
}

// withoutStopWords keeps them if they are all there is: "to be or not to be".
func withoutStopWords(typed []Word) []Word {
	telling := slices.DeleteFunc(slices.Clone(typed), func(word Word) bool { return text.IsStopWord(word.Form) })
	if len(telling) == 0 {
		return typed
	}
	return telling
}

func (q *Query) add(typed Word) {
	known := slices.IndexFunc(q.Words, func(word Word) bool { return word.Term == typed.Term })
	switch {
	case known >= 0:
		q.Words[known].Optional = q.Words[known].Optional && typed.Optional
		q.Words[known].Quoted = q.Words[known].Quoted && typed.Quoted
	case len(q.Words) < MaxWords:
		q.Words = append(q.Words, typed)
	}
}

func (q *Query) count(wanted func(Word) bool) int {
	count := 0
	for _, word := range q.Words {
		if wanted(word) {
			count++
		}
	}
	return count
}

// Required counts the words that are not optional.
func (q *Query) Required() int { return q.count(func(word Word) bool { return !word.Optional }) }

// Relaxes reports whether a document that lacks one of the words can be a hit.
func (q *Query) Relaxes() bool { return q.Question || q.Required() >= 3 }

// Threshold returns how many required words a hit must hold, given the most
// that any document holds. Keywords must all be there, or half of three or
// more when no document has them all. A question settles for much less.
func (q *Query) Threshold(most int) int {
	switch required := q.Required(); {
	case q.Question:
		return max(1, (most+2)/3)
	case most == required || !q.Relaxes():
		return required
	default:
		return (required + 1) / 2
	}
}

// ShareNaming returns how much of the query is one of the names, word for word, from 0 to 1.
func (q *Query) ShareNaming(names []string) (share float64) {
	telling := q.count(func(word Word) bool { return !strings.Contains(word.Term, text.Joiner) })
	for _, name := range names {
		var terms []string
		weight := 0
		for token := range text.Tokens(name) {
			if token.InSequence() {
				terms = append(terms, token.Term)
			}
			if token.Class != text.Variant && token.Class != text.Character && !text.IsStopWord(token.Form) {
				weight++ // A name such as os.path counts its pair as well, for it cannot be there by chance.
			}
		}
		if weight > 0 && q.holds(terms) {
			share = max(share, float64(weight)/float64(max(telling, weight)))
		}
	}
	return share
}

func (q *Query) holds(terms []string) bool {
	for start := range len(q.Sequence) - len(terms) + 1 {
		if slices.Equal(q.Sequence[start:start+len(terms)], terms) {
			return true
		}
	}
	return false
}
