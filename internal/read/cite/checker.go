package cite

import (
	"context"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
)

// selectorChars is the context that annotation tools commonly keep.
const selectorChars = 32

var (
	// blockID matches the line that markdown.Options.BlockIDs adds, and the indent after it.
	blockID = regexp.MustCompile(`<!-- block \S* -->\s*(?:> *)*`)
	// recased matches the brackets of "[T]he", which own up to a change of case.
	recased = regexp.MustCompile(`(^|[\s"'“‘])\[(\pL)\](\pL)`)
	// wrapped matches a quote that came with its quotation marks.
	wrapped = regexp.MustCompile(`(?s)^["'“‘„«「](.+)["'”’“»」]$`)
)

// checker does one check. Once its context has ended its views are empty, so that nothing is found, and quickly.
type checker struct {
	ctx context.Context
	*Page
	*pageText
}

// marked returns the spans of some kinds of mark, in order. One within another is left out.
func marked(blocks []page.Block, kinds ...page.MarkKind) (spans []page.Span) {
	for _, b := range blocks {
		for _, mark := range b.Marks {
			if slices.Contains(kinds, mark.Kind) && (len(spans) == 0 || !spans[len(spans)-1].Contains(mark.Span)) {
				spans = append(spans, mark.Span)
			}
		}
	}
	return spans
}

func (c *checker) check(quote string) Result {
	var misleading hit
	var distortions []Difference
	forms := formsOf(quote)
	readings := readingsOf(forms)
	for view := range c.viewsFor(quote) {
		for _, pieces := range readings {
			var fair []hit
			for _, m := range view.hits(pieces) {
				if differences := append(c.unfairSkips(m.hit), c.changedUnits(view, m, pieces)...); len(differences) == 0 {
					fair = append(fair, m.hit)
				} else if misleading == nil {
					misleading, distortions = m.hit, differences
				}
			}
			if len(fair) > 0 {
				return c.verified(quote, fair)
			}
		}
	}
	if misleading != nil {
		return Result{Match: MatchApproximate, Occurrences: c.occurrences([]hit{misleading}), Differences: distortions}
	}
	return c.approximate(forms[len(forms)-1])
}

// formsOf lists a quote as it came, without block ids, and without what its quoter added too.
func formsOf(quote string) []string {
	bare := strings.TrimSpace(blockID.ReplaceAllString(quote, ""))
	return slices.Compact([]string{quote, bare, recased.ReplaceAllString(wrapped.ReplaceAllString(bare, "$1"), "$1$2$3")})
}

// readingsOf lists what a quote may mean, most literal first. Each reading is
// the pieces to find, one after the other.
func readingsOf(forms []string) (readings [][]*lexer) {
	for _, form := range forms {
		readings = append(readings, []*lexer{lex([]rune(form))})
		if pieces := piecesOf(form); len(pieces) > 0 {
			readings = append(readings, pieces)
		}
	}
	return readings
}

// unfairSkips returns the words whose skipping changes what a hit says.
func (c *checker) unfairSkips(h hit) (differences []Difference) {
	for i := 1; i < len(h); i++ {
		if c.text.misleads(h, i) {
			differences = append(differences, Difference{Quote: "…", Page: c.excerpt(h.skipped(i)).Text})
		}
	}
	return differences
}

func (c *checker) verified(quote string, hits []hit) Result {
	listed := min(len(hits), MaxOccurrences)
	result := Result{Verified: true, Match: MatchNormalized, Occurrences: c.occurrences(hits[:listed]), Omitted: len(hits) - listed}
	if slices.ContainsFunc(hits, func(h hit) bool { return h.span().In(c.runes) == quote }) {
		result.Match = MatchExact
	}
	return result
}

// approximate compares a quote that looks like Markdown with the Markdown
// first, so that its syntax is not reported as a difference.
func (c *checker) approximate(quote string) Result {
	views := []*view{c.text}
	if strings.Contains(quote, "](") {
		views = []*view{c.markdown(markdownForm{}), c.text}
	} else if strings.ContainsAny(quote, "*`|#\\") {
		views = []*view{c.markdown(markdownForm{dropLinks: true}), c.text}
	}
	runes := []rune(quote)
	words := lex(runes)
	for _, v := range views {
		passage, edits := v.nearest(words)
		if span := v.spanOf(passage); span.Len() > 0 {
			result := Result{Match: MatchApproximate, Occurrences: c.occurrences([]hit{{span}})}
			for _, e := range edits {
				result.Differences = append(result.Differences, Difference{words.spanOf(e.quote).In(runes), v.spanOf(e.page).In(c.runes)})
			}
			return result
		}
	}
	return Result{Match: MatchAbsent, Occurrences: []Occurrence{}}
}

func (c *checker) occurrences(hits []hit) []Occurrence {
	spans := make([]page.Span, len(hits))
	for i, h := range hits {
		spans[i] = h.span()
	}
	occurrences := make([]Occurrence, len(hits))
	for i, link := range c.linker.links(spans) {
		selector := c.selector(spans[i])
		occurrences[i] = Occurrence{Span: spans[i], Text: selector.Exact, URL: link, Selector: selector}
		c.locate(&occurrences[i])
		occurrences[i].Struck = c.struckIn(hits[i])
		for piece := 1; piece < len(hits[i]); piece++ {
			if skipped := c.excerpt(hits[i].skipped(piece)); skipped.Text != "" {
				occurrences[i].Skipped = append(occurrences[i].Skipped, skipped)
			}
		}
	}
	return occurrences
}

// struckIn returns the quoted words that the page strikes out.
func (c *checker) struckIn(h hit) (excerpts []Excerpt) {
	for _, piece := range h {
		first := sort.Search(len(c.struck), func(i int) bool { return c.struck[i].End() > piece.Start() })
		for _, span := range c.struck[first:] {
			if span.Start() >= piece.End() {
				break
			}
			excerpts = append(excerpts, c.excerpt(page.Span{max(span.Start(), piece.Start()), min(span.End(), piece.End())}))
		}
	}
	return excerpts
}

func (c *checker) selector(span page.Span) Selector {
	return Selector{
		Type:   "TextQuoteSelector",
		Exact:  span.In(c.runes),
		Prefix: string(c.runes[max(span.Start()-selectorChars, 0):span.Start()]),
		Suffix: string(c.runes[span.End():min(span.End()+selectorChars, len(c.runes))]),
	}
}

// excerpt leaves out the white space at a span's ends.
func (c *checker) excerpt(span page.Span) Excerpt {
	for span.Len() > 0 && unicode.IsSpace(c.runes[span[0]]) {
		span[0]++
	}
	for span.Len() > 0 && unicode.IsSpace(c.runes[span[1]-1]) {
		span[1]--
	}
	return Excerpt{Span: span, Text: span.In(c.runes)}
}

// locate names the block and the page in which an occurrence starts, and says whether any of it was recognised.
func (c *checker) locate(o *Occurrence) {
	first := sort.Search(len(c.doc.Blocks), func(i int) bool { return c.doc.Blocks[i].Span.End() > o.Span.Start() })
	if first == len(c.doc.Blocks) {
		return
	}
	o.Block, o.Page = c.doc.Blocks[first].ID, c.doc.Blocks[first].PageAt(o.Span.Start()).Page
	for i := first; i < len(c.doc.Blocks) && c.doc.Blocks[i].Span.Start() < o.Span.End(); i++ {
		b := &c.doc.Blocks[i]
		for end := o.Span.End(); end > max(o.Span.Start(), b.Span.Start()); {
			at := b.PageAt(end - 1)
			o.OCR, end = o.OCR || at.OCR, at.Offset
		}
	}
}
