package summary

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/prose"
	"semantic-browser/internal/page"
)

// essentials returns what an abstract of this kind of page must hold: beside
// the tl;dr, a product's name and price, or a thread's question and accepted answer.
func essentials(gist *candidate, all []*candidate, in Input) []*candidate {
	chosen := []*candidate{gist}
	add := func(c *candidate) {
		if c != nil && !slices.ContainsFunc(chosen, func(other *candidate) bool { return other.Span.Overlaps(c.Span) }) {
			chosen = append(chosen, c)
		}
	}
	products := slices.DeleteFunc(slices.Clone(in.Items), func(item page.Item) bool { return item.Type != "Product" })
	if len(products) == 1 && products[0].Fields["price"].Span.Len() > 0 {
		fields := products[0].Fields
		if name := fields["name"]; !strings.Contains(gist.Text, name.Value.Value) {
			add(excerpt(in.Blocks, name.Span))
		}
		price := fields["price"].Span
		if currency := fields["priceCurrency"].Span; currency.Len() > 0 && currency.Start() <= price.End()+1 && price.Start() <= currency.End()+1 {
			price = page.Span{min(price.Start(), currency.Start()), max(price.End(), currency.End())}
		}
		// A label such as "$59 $49 Save $10" would mislead.
		add(cmp.Or(bestIn(all, price), excerpt(in.Blocks, price)))
	}
	if post := openingPost(in.Items); post != nil {
		add(excerpt(in.Blocks, cmp.Or(post["name"].Span, post["headline"].Span)))
		add(bestIn(all, post["text"].Span))
		add(bestIn(all, post["acceptedAnswer"].Span))
	}
	return chosen
}

// openingPost returns the fields of the post that starts a thread, or nil. A FAQ's questions have no text.
func openingPost(items []page.Item) map[string]page.Field {
	for _, item := range items {
		if (item.Type == "DiscussionForumPosting" || item.Type == "Question") && item.Fields["text"].Span.Len() > 0 {
			return item.Fields
		}
	}
	return nil
}

// bestIn returns the whole sentence that best stands for a part of the page, or nil.
func bestIn(all []*candidate, part page.Span) (best *candidate) {
	for _, c := range all {
		if c.grade == gradeWhole && c.Span.Overlaps(part) && (best == nil || c.gistScore() > best.gistScore()) {
			best = c
		}
	}
	return best
}

// excerpt returns a part of one block, or nil if no block holds it.
func excerpt(blocks []page.Block, part page.Span) *candidate {
	at := slices.IndexFunc(blocks, func(b page.Block) bool { return part.Len() > 0 && b.Span.Contains(part) })
	if at < 0 {
		return nil
	}
	chars, start := []rune(blocks[at].Text), blocks[at].Span.Start()
	for part.Start() > start && unicode.In(chars[part.Start()-start-1], unicode.Sc, unicode.Lu) {
		part[0]-- // A price keeps its "US$".
	}
	text := part.Shift(-start).In(chars)
	return &candidate{Sentence: clip(prose.Sentence{Text: text, Plain: text, Span: part}), block: &blocks[at], order: -1}
}
