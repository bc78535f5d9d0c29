package summary

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze/prose"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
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

// grade says how fit a sentence is. A summary draws on the best grade that the page has.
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
	terms          vector
	cues           cues
	signals
}

func candidatesOf(ctx context.Context, main []page.Block, title string, words *vocabulary) []*candidate {
	var pool []*candidate
	bestGrade, order, section := gradeScrap, 0, 0
	for i := range until.Done(ctx, main) {
		block := &main[i]
		if block.Kind == page.KindHeading {
			section++
		}
		if ceilingOf(block) < bestGrade {
			continue
		}
		links := linkCursor{block.Links}
		for n, found := range until.Done(ctx, prose.At(main, i)) {
			order++
			c := &candidate{Sentence: clip(found), block: block, order: order, section: section, opensBlock: n == 0}
			tokens := sentence.Tokens(c.Plain)
			c.words, c.cues = countWords(tokens), cuesOf(tokens)
			fit := c.grade(title, links.share(c.Span))
			if c.words == 0 || fit < bestGrade {
				continue
			}
			if fit > bestGrade {
				bestGrade, pool = fit, nil
			}
			c.terms = words.terms(tokens)
			pool = append(pool, c)
		}
	}
	return pool
}

// ceilingOf returns the best grade that a block's sentences can have.
func ceilingOf(block *page.Block) grade {
	switch {
	case block.Kind == page.KindHeading && block.Level == 1:
		return gradeFragment // A listing's headline says more than any of its entries.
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

func (c *candidate) grade(title string, linked float64) grade {
	ceiling := ceilingOf(c.block)
	if c.words < fewestWords {
		return min(ceiling, gradeHeading)
	}
	opening, _ := utf8.DecodeRuneInString(c.Text)
	closed := sentence.Ends(c.Plain) && !strings.HasSuffix(c.Text, "...") && !strings.HasSuffix(c.Text, "…") ||
		unicode.Is(unicode.Thai, opening) // Thai has no full stop.
	if !closed || c.Interrupted || c.words > mostWords || sentence.Asks(c.Plain) || linked > mostlyLinks || c.cues.furniture ||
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
	end := longestScrap
	if space := strings.LastIndexFunc(found.Text[:end], unicode.IsSpace); space > end/2 {
		end = len(strings.TrimRightFunc(found.Text[:space], unicode.IsSpace))
	}
	for end > 0 && !utf8.RuneStart(found.Text[end]) {
		end--
	}
	found.Text, found.Plain = found.Text[:end], found.Plain[:end]
	found.Span[1] = found.Span.Start() + utf8.RuneCountInString(found.Text)
	return found
}

// mostlyLinks is the linked share from which a sentence is a teaser for another page.
const mostlyLinks = 0.8

// linkCursor walks a block's links along with its sentences.
type linkCursor struct{ links []page.Link }

// share returns the part of a span that is linked. Spans must come in order.
func (l *linkCursor) share(span page.Span) float64 {
	for len(l.links) > 0 && l.links[0].Span.End() <= span.Start() {
		l.links = l.links[1:]
	}
	linked := 0
	for _, link := range l.links {
		if link.Span.Start() >= span.End() {
			break
		}
		linked += max(0, min(link.Span.End(), span.End())-max(link.Span.Start(), span.Start()))
	}
	return float64(linked) / float64(max(1, span.Len()))
}
