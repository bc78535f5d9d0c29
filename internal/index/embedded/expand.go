package embedded

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	api "github.com/blevesearch/bleve_index_api"

	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/words"
	"semantic-browser/internal/text"
)

const (
	// maxVariants is how many completions or corrections stand in for one word.
	maxVariants = 32
	// maxScanned bounds the walk through a dictionary for a prefix of a letter or two.
	maxScanned = 2000
)

// clause is a word of the query, with the terms that stand for it, best first.
type clause struct {
	words.Word
	variants []variant
	// known is set if the collection holds the word as typed, and corrected if the variants mend a typo.
	known, corrected bool
}

type variant struct {
	term     string
	postings postings
	rarity   float64
}

func (c *clause) rankTerm() rank.Term {
	var term rank.Term
	for _, variant := range c.variants {
		term.Variants = append(term.Variants, variant.term)
		term.Rarity = max(term.Rarity, variant.rarity)
	}
	return term
}

// expand looks each word up, completing the last and mending those that the collection lacks.
func (v *view) expand(query *words.Query) []clause {
	clauses := make([]clause, len(query.Words))
	corrections := 0
	for i, word := range query.Words {
		clause := clause{Word: word}
		if exact := v.postings(fieldText, word.Term); exact.count > 0 {
			clause.known, clause.variants = true, []variant{{word.Term, exact, v.corpus().Rarity(exact.count)}}
		}
		if word.Prefix {
			v.addVariants(&clause, v.completions(word.Form))
		}
		if len(clause.variants) == 0 && word.Typos > 0 && corrections < words.MaxCorrections {
			corrections++
			clause.corrected = true
			for edits := 1; edits <= word.Typos && len(clause.variants) == 0; edits++ {
				v.addVariants(&clause, v.neighbours(word.Form, edits))
			}
		}
		clauses[i] = clause
	}
	return clauses
}

// addVariants gives all guesses one rarity, or the oddest would rank first.
func (v *view) addVariants(clause *clause, guesses []string) {
	known, holders := len(clause.variants), 0
	if known > 0 {
		holders = clause.variants[0].postings.count
	}
	for _, term := range guesses {
		if len(clause.variants) == maxVariants {
			break
		}
		if term == clause.Term {
			continue
		}
		if found := v.postings(fieldText, term); found.count > 0 {
			clause.variants = append(clause.variants, variant{term: term, postings: found})
			holders += found.count
		}
	}
	for i := known; i < len(clause.variants); i++ {
		clause.variants[i].rarity = rank.GuessWeight * v.corpus().Rarity(holders)
	}
}

// completions returns the terms of the words that start with prefix, commonest first.
func (v *view) completions(prefix string) []string {
	return v.guess(prefix, func(field string) (api.FieldDict, error) {
		return v.snapshot.FieldDictPrefix(field, []byte(prefix))
	})
}

// neighbours returns the terms of the words within so many edits of form.
func (v *view) neighbours(form string, edits int) []string {
	return v.guess(form, func(field string) (api.FieldDict, error) {
		return v.snapshot.FieldDictFuzzy(field, form, edits, "")
	})
}

func (v *view) guess(typed string, open func(field string) (api.FieldDict, error)) []string {
	counts := map[string]uint64{}
	for _, field := range []string{fieldText, fieldForm} {
		dictionary, err := open(field)
		if !v.ok(err) {
			break
		}
		for range maxScanned {
			entry, err := dictionary.Next()
			if !v.ok(err) || entry == nil {
				break
			}
			term := entry.Term
			if field == fieldForm {
				term = text.Stem(term)
			}
			if strings.Contains(term, text.Joiner) == strings.Contains(typed, text.Joiner) {
				counts[term] = max(counts[term], entry.Count)
			}
		}
		v.ok(dictionary.Close())
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
}
