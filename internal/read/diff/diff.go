// Package diff says how a page changed between two snapshots.
package diff

import (
	"slices"

	"semantic-browser/internal/page"
)

// Changes lists each kind of change in page order. No list is nil.
type Changes struct {
	Added   []page.Block  `json:"added"`
	Removed []page.Block  `json:"removed"`
	Changed []Change      `json:"changed"`
	Fields  []FieldChange `json:"fields"`
}

// Change is one block before and after it was edited.
type Change struct {
	From  page.Block `json:"from"`
	To    page.Block `json:"to"`
	Edits []Edit     `json:"edits,omitempty"`
}

// Compare says how the analyses of two snapshots differ. Both must be by the same text rules and models.
// A block that only moved within its section is no change, and nor is a new date in the boilerplate.
func Compare(from, to *page.Analysis) Changes {
	return CompareAcross(Readings{from, from}, Readings{to, to})
}

// Readings are two analyses of one snapshot.
type Readings struct {
	// Own is by the text rules that made the snapshot's text. Its blocks show what changed.
	Own *page.Analysis
	// Common is by the rules that the other snapshot's Common is by. It decides what changed.
	Common *page.Analysis
}

// CompareAcross is Compare for snapshots whose texts may have been made by different rules.
func CompareAcross(from, to Readings) Changes {
	p := pair(newVersion(from.Common), newVersion(to.Common))
	earlier, later := from.sides(p.from), to.sides(p.to)
	changes := Changes{
		Added: []page.Block{}, Removed: []page.Block{}, Changed: []Change{}, Fields: compareFields(from.Common, to.Common),
	}
	for i, j := range p.toOf {
		if j == unpaired {
			changes.Removed = append(changes.Removed, *earlier(i).Block)
		}
	}
	for j, i := range p.fromOf {
		switch after := later(j); {
		case i == unpaired:
			changes.Added = append(changes.Added, *after.Block)
		case !p.same(i, j) && !p.isNewDate(i, j):
			before := earlier(i)
			changes.Changed = append(changes.Changed, Change{*before.Block, *after.Block, editsOf(before, after)})
		}
	}
	return changes
}

// sides gives, for each block of the common reading, the snapshot's own block that stands for it.
func (r Readings) sides(common *version) func(i int) side {
	if r.Own == r.Common || len(r.Own.Blocks) == 0 {
		return common.side
	}
	p := pair(common, newVersion(r.Own))
	counterparts := p.counterparts()
	return func(i int) side { return p.to.side(counterparts[i]) }
}

// InContent reports whether the page's title, items or own content changed, and not just its boilerplate.
func (c *Changes) InContent() bool {
	hasOwn := func(blocks ...page.Block) bool {
		return slices.ContainsFunc(blocks, func(block page.Block) bool { return block.IsShown() })
	}
	return len(c.Fields) > 0 || hasOwn(c.Added...) || hasOwn(c.Removed...) ||
		slices.ContainsFunc(c.Changed, func(change Change) bool { return hasOwn(change.From, change.To) })
}

// Fingerprint is a digest of all that InContent looks at, and not of the page's address.
// Where two are equal, the content did not change. Where they differ it did, unless they are by
// different releases, or the classifier moved an untouched block to the other region: Compare knows.
func Fingerprint(analysis *page.Analysis) string {
	v := newVersion(analysis)
	var parts []string
	for i := range v.blocks {
		if v.blocks[i].IsShown() {
			parts = append(parts, string(v.placed[i][:]))
		}
	}
	for _, item := range analysis.Semantics.Items {
		parts = append(parts, digestOfItem(item))
	}
	slices.Sort(parts)
	return page.Digest(append(parts, analysis.Envelope.Title, analysis.Envelope.DocumentTitle)...)
}
