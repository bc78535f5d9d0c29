package view

import (
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/date"
)

// MaxLine is how many code points a line of names and dates may have.
const MaxLine = 200

// Dates returns the dates in a block that is no longer than a line: those that it writes out, and
// those of elements that say "2 days ago" and hold the date in an attribute. The language is a BCP 47 tag.
func (p *Page) Dates(block *page.Block, language string) []page.Value {
	if block.Span.Len() > MaxLine || block.Kind == page.KindCode {
		return nil
	}
	var dates []page.Value
	for _, match := range date.Find(block.Text, language) {
		span := p.Part(block.Span, match.Start, match.End)
		value := page.Value{Value: match.Date, Span: span}
		// The attribute adds the time, or settles whether 3/4 is in March. Where it names another day, the text wins.
		if declared := p.declaredDate(p.ElementAt(span), language); match.Date == "" || strings.HasPrefix(declared, match.Date) {
			value.Value = declared
		}
		if value.Value != "" {
			dates = append(dates, value)
		}
	}
	if dates != nil {
		return dates
	}
	for i, element := range p.ElementsIn(block.Span) {
		if declared := p.declaredDate(i, language); declared != "" {
			dates = append(dates, page.Value{Value: declared, Span: element.Span})
		}
	}
	return dates
}

func (p *Page) declaredDate(element int, language string) string {
	if element == None {
		return ""
	}
	if !p.Is(element, Date|Published) && p.Elements[element].Node.DataAtom != atom.Abbr {
		return ""
	}
	for _, key := range [...]string{"datetime", "content", "title"} {
		if text := p.Attr(element, key); text != "" && len(text) <= MaxLine {
			if parsed := date.Parse(text, language); parsed != "" {
				return parsed
			}
		}
	}
	return ""
}

// AreClose reports whether two dates, as date.Parse gives them, are the same day in some time zones.
func AreClose(a, b string) bool {
	const day = 24 * time.Hour
	first, errA := time.Parse(time.DateOnly, a[:min(len(a), len(time.DateOnly))])
	second, errB := time.Parse(time.DateOnly, b[:min(len(b), len(time.DateOnly))])
	return errA == nil && errB == nil && first.Sub(second).Abs() <= day
}
