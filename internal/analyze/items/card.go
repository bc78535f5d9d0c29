package items

import (
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/price"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

// maxCardLength, in code points, holds a plan with the list of its features.
const maxCardLength = 1500

// card is one of several elements of one template that each have a name and a price.
type card struct {
	span    page.Span
	name    page.Value
	address string
	amounts []amount
	lead    int
}

// cards returns the products or the plans that the page's own content lists.
func (f *finder) cards() []card {
	var cards []card
	var templates []string
	counts, end := map[string]int{}, 0
	for _, block := range f.BlocksIn(f.own) {
		if len(cards) > maxItems || f.ctx.Err() != nil {
			break
		}
		if block.Span.Start() < end || block.Span.Len() > view.MaxLine {
			continue
		}
		amounts := f.amountsIn(block.Span)
		at := slices.IndexFunc(amounts, isCardPrice)
		if at < 0 || f.IsIn(amounts[at].element, view.Chrome|view.Aside) {
			continue
		}
		if element, c := f.cardAround(amounts[at]); element != view.None && c.span.Start() >= end && f.IsMain(c.span) {
			template := f.Template(int(f.Elements[element].Parent)) + " " + f.Elements[element].Node.Data
			cards, templates, end = append(cards, c), append(templates, template), c.span.End()
			counts[template]++
		}
	}
	var repeated []card
	for i, c := range cards {
		if counts[templates[i]] > 1 {
			repeated = append(repeated, c)
		}
	}
	return repeated
}

func isCardPrice(a amount) bool { return a.isAlone && a.mayBePrice() }

// cardAround returns the smallest element around a price that also has a name.
func (f *finder) cardAround(a amount) (int, card) {
	for element := range f.Ancestors(a.element) {
		span := f.Elements[element].Span
		if span.Len() > maxCardLength || f.Heading != view.None && span.Overlaps(f.Blocks[f.Heading].Span) {
			break
		}
		if name, address := f.nameIn(span); name.Value != "" {
			c := card{span: span, name: name, address: address}
			c.amounts = slices.DeleteFunc(f.amountsIn(span), func(other amount) bool { return !span.Contains(other.Span) })
			c.lead = slices.IndexFunc(c.amounts, isCardPrice)
			return element, c
		}
	}
	return view.None, card{}
}

// nameIn returns a card's heading or else its longest link, and where that leads.
// An element with several headings of one rank is no card but a list of them.
func (f *finder) nameIn(span page.Span) (name page.Value, address string) {
	var heading *page.Block
	var longest page.Link
	for _, block := range f.BlocksIn(span) {
		if block.Kind == page.KindHeading && span.Contains(block.Span) && f.isName(block.Span) {
			if heading != nil && heading.Level == block.Level {
				return page.Value{}, ""
			} else if heading == nil {
				heading = block
			}
		}
		for _, link := range block.Links[:min(len(block.Links), maxLinePrices)] {
			if link.Span.Len() > longest.Span.Len() && span.Contains(link.Span) && f.isName(link.Span) {
				longest = link
			}
		}
	}
	if heading == nil {
		return f.Line(longest.Span), longest.URL
	}
	if len(heading.Links) > 0 {
		address = heading.Links[0].URL
	}
	return f.Line(heading.Span), address
}

// actionWords start the label of a button or a link, and no product's name.
var actionWords = strings.Fields(`add buy get start try choose select view see shop learn read more quick compare contact
	sign subscribe order book check save`)

func (f *finder) isName(span page.Span) bool {
	text := f.Slice(span)
	if span.Len() > view.MaxLine || !strings.ContainsFunc(text, unicode.IsLetter) || strings.HasSuffix(text, "reviews") {
		return false
	}
	first, _, _ := strings.Cut(strings.ToLower(text), " ")
	if slices.Contains(actionWords, first) && strings.Count(text, " ") < 4 {
		return false
	}
	return span.Len() > maxPriceWords || len(price.Find(text)) == 0
}

// isOthers reports whether an element is about another product than the page's:
// it lies beside the page's subject, or in a card that links to another page.
func (f *finder) isOthers(element int) bool {
	if element == view.None {
		return false
	}
	if f.IsIn(element, view.Chrome|view.Aside) {
		return true
	}
	for outer := range f.Ancestors(element) {
		span := f.Elements[outer].Span
		if span.Len() > maxCardLength || span.Overlaps(f.heading().Span) {
			break
		}
		if f.hasTwin(outer) {
			if _, address := f.nameIn(span); address != "" && !strings.Contains(address, "#") {
				return true
			}
		}
	}
	return false
}

// hasTwin reports whether an element's neighbour is of the same template, and has a price too.
func (f *finder) hasTwin(element int) bool {
	parent, template := f.Elements[element].Parent, f.Template(element)
	neighbours := []int{int(f.Elements[element].End)}
	for before := range f.Ancestors(element - 1) {
		if f.Elements[before].Parent == parent {
			neighbours = append(neighbours, before)
		}
		if f.Elements[before].Parent <= parent {
			break
		}
	}
	return slices.ContainsFunc(neighbours, func(other int) bool {
		if other >= len(f.Elements) || f.Elements[other].Parent != parent || f.Template(other) != template {
			return false
		}
		span := f.Elements[other].Span
		return span.Len() <= maxCardLength && len(price.Find(f.Slice(span))) > 0
	})
}
