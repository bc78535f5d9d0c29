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
	asks := len(query.Sequence) > 2 && (slices.Contains(questionWords, typed[0].Form) || strings.ContainsAny(input, "?？"))
	if asks || len(query.Sequence) > shortQuery {
		typed = withoutStopWords(typed)
	}
	for _, word := range typed {
		query.add(word)
	}
	free := query.count(func(word Word) bool { return !word.Optional && !word.Quoted })
	query.Question = asks && free > 0 || free >= longQuery
	query.Pasted = len(query.Phrases) > 0 && free >= longQuery
	return query
}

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

func (q *Query) required() int { return q.count(func(word Word) bool { return !word.Optional }) }

// Relaxes reports whether a document that lacks one of the words can be a hit.
func (q *Query) Relaxes() bool { return q.Question || q.required() >= 3 }

// Threshold returns how many required words a hit must hold, given the most
// that any document holds. Keywords must all be there, or half of three or
// more when no document has them all. A question settles for much less.
func (q *Query) Threshold(most int) int {
	switch required := q.required(); {
	case q.Question:
		return max(1, (most+2)/3)
	case most == required || !q.Relaxes():
		return required
	default:
		return (required + 1) / 2
	}
}
