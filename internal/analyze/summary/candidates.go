package summary

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze/prose"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

const (
	// A whole sentence has between fewestWords and mostWords. Shorter ones are
	// labels and asides; longer ones are lists that lost their line breaks.
	fewestWords = 5
	mostWords   = 90
	// longestScrap, in bytes, is where text with no sentence end in sight is cut.
	longestScrap = 1200
)

// grade says how fit a sentence is. An abstract draws on the best grade that the page has.
type grade int

const (
	gradeScrap    grade = iota // of a table, a caption, a footnote or code
	gradeHeading               // names the page, at least
	gradeFragment              // of a paragraph
	gradeWhole                 // a statement in a paragraph
)

type candidate struct {
	prose.Sentence
	block *page.Block
	// order counts the page's sentences, and section its headings.
	order, section int
	opensBlock     bool
	words          int
	grade          grade
	linked         float64
	terms          vector
	cues           cues
	signals
}

// candidatesOf returns the sentences and fragments of paragraphs, or failing those the best that there is.
func candidatesOf(ctx context.Context, in Input) []*candidate {
	var pool []*candidate
	words, least, order, section := vocabulary{map[string]int{}, text.StopWords(in.Language)}, gradeScrap, 0, 0
	for i := range until.Done(ctx, in.Blocks) {
		block := &in.Blocks[i]
		if block.Kind == page.KindHeading {
			if section++; i == 0 {
				in.Title = cmp.Or(in.Title, block.Text)
			}
		}
		if ceilingOf(block) < least {
			continue
		}
		for n, found := range until.Done(ctx, prose.At(in.Blocks, i)) {
			order++
			c := &candidate{Sentence: clip(found), block: block, order: order, section: section, opensBlock: n == 0}
			tokens := sentence.Tokens(c.Plain)
			c.words, c.cues, c.linked = countWords(tokens), cuesOf(tokens), linkedShare(block.Links, c.Span)
			if c.grade = c.gradeOf(in.Title); c.words == 0 || c.grade < least {
				continue
			}
			if fit := min(c.grade, gradeFragment); fit > least {
				least, pool = fit, nil
			}
			c.terms = words.termsOf(c.Plain)
			pool = append(pool, c)
		}
	}
	rate(pool, words.termsOf(text.Clip(in.Title, longestScrap)), words.termsOf(in.Description), len(words.ids))
	return pool
}

// ceilingOf returns the best grade that a block's sentences can have.
func ceilingOf(block *page.Block) grade {
	switch {
	case block.Kind == page.KindHeading:
		return gradeHeading
	case block.Kind != page.KindParagraph,
		slices.Contains([]page.Role{page.RoleFigure, page.RoleFormula, page.RoleFootnote}, block.Role):
		return gradeScrap
	case block.Role == page.RoleTerm:
		return gradeFragment
	}
	return gradeWhole
}

func (c *candidate) gradeOf(title string) grade {
	ceiling := ceilingOf(c.block)
	if c.words < fewestWords {
		return min(ceiling, gradeHeading)
	}
	opening, _ := utf8.DecodeRuneInString(c.Text)
	closed := sentence.Ends(c.Plain) && !strings.HasSuffix(c.Text, "...") && !strings.HasSuffix(c.Text, "…") ||
		unicode.Is(unicode.Thai, opening) // Thai has no full stop.
	if !closed || c.Interrupted || c.words > mostWords || sentence.Asks(c.Plain) || c.linked > mostlyLinks || c.cues.furniture ||
		c.cues.cutOff || c.Text == title || strings.ContainsRune(",;:)", opening) || isPatchwork(c.Text) {
		return min(ceiling, gradeFragment)
	}
	return ceiling
}

// isPatchwork recognises a label with its text on the next line, and the cells of a table drawn in text.
func isPatchwork(text string) bool {
	const longestLabel = 30 // bytes
	label, _, broken := strings.Cut(text, "\n")
	return broken && len(label) < longestLabel && !strings.Contains(label, " ") || strings.Contains(text, " | ") || strings.Contains(text, "\t")
}

// countWords takes two characters for a word where a script sets no spaces.
func countWords(tokens []sentence.Token) int {
	halves := 0
	for _, token := range tokens {
		switch {
		case token.IsUnspaced():
			halves++
		case token.IsWord():
			halves += 2
		}
	}
	return (halves + 1) / 2
}

func clip(found prose.Sentence) prose.Sentence {
	if len(found.Text) <= longestScrap {
		return found
	}
	end := len(text.Clip(found.Text, longestScrap))
	if space := strings.LastIndexFunc(found.Text[:end], unicode.IsSpace); space > end/2 {
		end = len(strings.TrimRightFunc(found.Text[:space], unicode.IsSpace))
	}
	found.Text, found.Plain = found.Text[:end], found.Plain[:end]
	found.Span[1] = found.Span.Start() + utf8.RuneCountInString(found.Text)
	return found
}

// mostlyLinks is the linked share from which a sentence is a teaser for another page.
const mostlyLinks = 0.8

// linkedShare returns the part of a span that a block's links cover.
func linkedShare(links []page.Link, span page.Span) float64 {
	linked := 0
	for i := sort.Search(len(links), func(i int) bool { return links[i].Span.End() > span.Start() }); i < len(links) && links[i].Span.Overlaps(span); i++ {
		linked += min(links[i].Span.End(), span.End()) - max(links[i].Span.Start(), span.Start())
	}
	return float64(linked) / float64(max(1, span.Len()))
}
