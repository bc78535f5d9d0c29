// Package items finds the things that a page describes, in its markup and in its structure.
// Markup says what a thing is, and the page says what holds: where they disagree, the page wins.
package items

import (
	"context"
	"slices"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

// Model names these rules in an analysis's provenance.
const Model = "items/1"

// maxItems is more than the longest page of a catalogue or a thread has.
const maxItems = 1000

// finder reads one page.
type finder struct {
	*metadata.Evidence
	ctx         context.Context
	about       metadata.Metadata
	items       []page.Item
	diagnostics page.Diagnostics
	// own reaches from the title, or the first main block, to the last.
	own    page.Span
	labels map[string]page.Value
}

// Find returns the items of a page whose blocks are classified, given what metadata.Read made of it.
// The list is never nil. It fails only when ctx ends.
func Find(ctx context.Context, doc *segment.Document, about metadata.Metadata) ([]page.Item, page.Diagnostics, error) {
	// A converted file has no markup, and its structure is the converter's.
	if doc.SourceType != "" {
		return []page.Item{}, nil, ctx.Err()
	}
	f := &finder{Evidence: about.Evidence, ctx: ctx, about: about, items: []page.Item{}}
	f.own = f.ownSpan()
	for _, find := range []func(){f.findRecipes, f.findJobs, f.findEvents, f.findProducts, f.findArticle, f.findPosts, f.findFAQ} {
		if !f.isDone() {
			find()
		}
	}
	if len(f.items) > maxItems {
		f.items = f.items[:maxItems]
		f.diagnostics.Add("items_truncated", "the page has more than %d items, and the later ones were left out", maxItems)
	}
	if f.Markup.Truncated {
		f.diagnostics.Add("items_truncated", "the page's markup is too large or too deeply nested, and a part of it was not read")
	}
	if f.IsExhausted() {
		f.diagnostics.Add("items_truncated", "the markup declares too many values to look for, so some that are shown have no span")
	}
	return f.items, f.diagnostics, ctx.Err()
}

func (f *finder) isDone() bool { return len(f.items) > maxItems || f.ctx.Err() != nil }

func (f *finder) ownSpan() page.Span {
	first, last := len(f.Blocks), view.None
	for i := range f.Blocks {
		if f.Blocks[i].IsMain() || i == f.Heading {
			first, last = min(first, i), i
		}
	}
	return f.Around(first, last)
}

func (f *finder) add(kind string, values fields) {
	if len(values) > 0 {
		f.items = append(f.items, page.Item{Type: kind, Fields: values})
	}
}

// declared returns the page's nodes of some types, also those that it lists.
func (f *finder) declared(types ...string) []*schema.Node {
	nodes := f.Markup.Of(types...)
	for _, list := range f.Markup.Of("ItemList") {
		for _, member := range list.Nodes("itemListElement") {
			if member.Is(types...) {
				nodes = append(nodes, member)
			} else if listed := member.Value("item").Node; listed.Is(types...) {
				nodes = append(nodes, listed)
			}
		}
	}
	return nodes
}

// distinct drops the nodes that repeat another in some properties, as JSON-LD and microdata do each other.
func distinct(nodes []*schema.Node, properties ...string) []*schema.Node {
	seen := map[string]bool{}
	return slices.DeleteFunc(nodes, func(node *schema.Node) bool {
		key := ""
		for _, property := range properties {
			key += view.Fold(node.Value(property).Name()) + " "
		}
		isRepeated := seen[key]
		seen[key] = true
		return isRepeated
	})
}

// fields are an item's. A value that is empty is left out.
type fields map[string]page.Field

func (fs fields) set(name string, value page.Value) {
	if value.Value != "" {
		fs[name] = page.Field{Value: value}
	}
}

// setList sets a field that is a list however many values it has.
func (fs fields) setList(name string, values []page.Value) {
	if values = slices.DeleteFunc(values, func(value page.Value) bool { return value.Value == "" }); len(values) > 0 {
		fs[name] = page.Field{List: values}
	}
}

// setSome sets a field that is a list only if it has several values.
func (fs fields) setSome(name string, values []page.Value) {
	if fs.setList(name, values); len(fs[name].List) == 1 {
		fs.set(name, fs[name].List[0])
	}
}
