package diff

import (
	"cmp"
	"maps"
	"slices"

	"semantic-browser/internal/page"
)

// FieldChange is a change of the page's title, or of one value of an item. A value that is absent is empty.
type FieldChange struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
	// Type and Item are the type and the name of the item that has the field.
	Type string `json:"type,omitempty"`
	Item string `json:"item,omitempty"`
}

func compareFields(from, to *page.Analysis) []FieldChange {
	changes := []FieldChange{}
	switch before, after := from.Envelope, to.Envelope; {
	case before.Title != after.Title:
		changes = append(changes, FieldChange{Field: "title", From: before.Title, To: after.Title})
	case before.DocumentTitle != after.DocumentTitle:
		changes = append(changes, FieldChange{Field: "title", From: before.DocumentTitle, To: after.DocumentTitle})
	}
	before, after := changedItems(from.Semantics.Items, to.Semantics.Items), changedItems(to.Semantics.Items, from.Semantics.Items)
	for _, pair := range matchByName(keysOf(before), keysOf(after)) {
		a, b := at(before, pair[0]), at(after, pair[1])
		if a.Type != b.Type {
			changes = slices.Concat(changes, compareItems(a, page.Item{}), compareItems(page.Item{}, b))
		} else {
			changes = append(changes, compareItems(a, b)...)
		}
	}
	return changes
}

// changedItems returns the items that have no equal among the others.
func changedItems(items, others []page.Item) []page.Item {
	counts := map[string]int{}
	for _, item := range others {
		counts[digestOfItem(item)]++
	}
	return slices.DeleteFunc(slices.Clone(items), func(item page.Item) bool {
		key := digestOfItem(item)
		counts[key]--
		return counts[key] >= 0
	})
}

func digestOfItem(item page.Item) string {
	parts := []string{item.Type}
	for _, name := range slices.Sorted(maps.Keys(item.Fields)) {
		parts = append(parts, name, page.Digest(valuesOf(item, name)...))
	}
	return page.Digest(parts...)
}

func keysOf(items []page.Item) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = item.Type + " " + nameOf(item)
	}
	return keys
}

// nameOf names a post by its author.
func nameOf(item page.Item) string {
	first := func(field string) string { return at(valuesOf(item, field), 0) }
	return cmp.Or(first("name"), first("headline"), first("title"), first("author"))
}

func valuesOf(item page.Item, field string) []string {
	var values []string
	for _, value := range item.Fields[field].Values() {
		values = append(values, value.Value)
	}
	return values
}

func compareItems(from, to page.Item) []FieldChange {
	fields := slices.AppendSeq(slices.Collect(maps.Keys(from.Fields)), maps.Keys(to.Fields))
	slices.Sort(fields)
	var changes []FieldChange
	for _, field := range slices.Compact(fields) {
		before, after := valuesOf(from, field), valuesOf(to, field)
		for i, j := range differing(before, after) {
			changes = append(changes, FieldChange{
				Field: field, From: at(before, i), To: at(after, j),
				Type: cmp.Or(to.Type, from.Type), Item: cmp.Or(nameOf(to), nameOf(from)),
			})
		}
	}
	return changes
}
