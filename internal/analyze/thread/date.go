package thread

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

const (
	// blocksAbove a text hold its post's head with the author's profile, and blocksBelow its foot.
	blocksAbove, blocksBelow = 24, 4
	// maxLabelLength, in code points, holds "Member since:".
	maxLabelLength = 16
)

// otherDate labels a date that is not the post's.
var otherDate = regexp.MustCompile(`(?i)join|regist|since|edit|modif|seit|bearbeitet|inscri|last|active`)

// date returns the date that is nearest to a post's text, above it or else below.
func (f frame) date(p *view.Page, body page.Span, language string) page.Value {
	first, last := p.BlockAt(body.Start()), p.BlockAt(body.End())
	above := page.Span{max(f.span.Start(), p.Around(first-blocksAbove, first).Start()), body.Start()}
	if dates := datesIn(p, above, language); len(dates) > 0 {
		return dates[len(dates)-1]
	}
	below := page.Span{body.End(), min(f.span.End(), p.Around(last, last+blocksBelow).End())}
	return cmp.Or(datesIn(p, below, language)...)
}

func datesIn(p *view.Page, within page.Span, language string) (dates []page.Value) {
	label := ""
	for _, block := range p.BlocksIn(within) {
		for _, found := range p.Dates(block, language) {
			// The label is in the date's own block or, as in a list of definitions, the one before.
			lead := p.Slice(page.Span{block.Span.Start(), found.Span.Start()})
			if within.Contains(found.Span) && !otherDate.MatchString(cmp.Or(lead, label)) {
				dates = append(dates, found)
			}
		}
		if label = ""; block.Span.Len() <= maxLabelLength && !strings.ContainsFunc(block.Text, unicode.IsDigit) {
			label = block.Text
		}
	}
	return dates
}
