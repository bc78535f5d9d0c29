package typesense

import (
	"context"
	"slices"

	"semantic-browser/internal/index/words"
	"semantic-browser/internal/text"
)

// vocabulary is what a collection knows of a query's words.
type vocabulary struct {
	// words are mended where the collection lacked them as typed.
	words       []knownWord
	corrections []string
	// documents is the size of the collection.
	documents int
	// any is set if it holds any of the words as typed.
	any bool
}

type knownWord struct {
	words.Word
	holders int
}

func wordsOf(known []knownWord) []words.Word {
	plain := make([]words.Word, len(known))
	for i, word := range known {
		plain[i] = word.Word
	}
	return plain
}

// present returns the words that some document holds, rarest first.
func (v *vocabulary) present() []knownWord {
	present := slices.DeleteFunc(slices.Clone(v.words), func(word knownWord) bool { return word.holders == 0 })
	slices.SortStableFunc(present, func(a, b knownWord) int { return a.holders - b.holders })
	return present
}

// lookUp counts the holders of each word, and tries to mend the words that have none.
func (x *Index) lookUp(ctx context.Context, slug string, typed []words.Word) (*vocabulary, error) {
	counts := make([]search, len(typed))
	for i, word := range typed {
		counts[i] = newSearch(slug, word.Term)
	}
	results, err := x.run(ctx, counts...)
	if err != nil {
		return nil, err
	}
	known := &vocabulary{words: make([]knownWord, len(typed))}
	var absent []*knownWord
	for i, word := range typed {
		known.words[i], known.documents = knownWord{word, results[i].Found}, results[i].Documents
		correctable := word.Typos > 0 && len(absent) < words.MaxCorrections
		if results[i].Found > 0 {
			known.any = true
		} else if word.Prefix || correctable {
			absent = append(absent, &known.words[i])
		}
	}
	if known.documents == 0 {
		return known, nil
	}
	known.corrections, err = x.mend(ctx, slug, absent)
	return known, err
}

// mend reads each word as unfinished if it can, and else as misspelt. It
// returns the terms that replaced misspelt words.
func (x *Index) mend(ctx context.Context, slug string, absent []*knownWord) (corrections []string, err error) {
	var probes []search
	for _, word := range absent {
		unfinished := newSearch(slug, word.Form).withForms()
		unfinished.Prefix = word.Prefix
		misspelt := newSearch(slug, word.Form).withForms()
		misspelt.Typos, misspelt.PerPage, misspelt.Highlight = word.Typos, 1, misspelt.QueryBy
		probes = append(probes, unfinished, misspelt)
	}
	results, err := x.run(ctx, probes...)
	if err != nil {
		return nil, err
	}
	for i, word := range absent {
		unfinished, misspelt := &results[2*i], &results[2*i+1]
		if word.Prefix && unfinished.Found > 0 {
			word.Term, word.holders = word.Form, unfinished.Found
		} else if term := matchedTerm(misspelt); term != "" {
			*word = knownWord{words.Word{Term: term, Form: term}, misspelt.Found}
			corrections = append(corrections, term)
		}
	}
	return corrections, nil
}

// matchedTerm returns the term that the best hit of a one-word search holds.
func matchedTerm(found *result) string {
	for _, hit := range found.Hits {
		for _, highlight := range hit.Highlights {
			switch {
			case len(highlight.Tokens) == 0:
			case highlight.Field == "forms":
				return text.Stem(highlight.Tokens[0])
			default:
				return highlight.Tokens[0]
			}
		}
	}
	return ""
}
