// Package diff says how the blocks of a page changed between two snapshots.
package diff

import "semantic-browser/internal/page"

// Changes lists each kind of change in page order. No list is nil.
type Changes struct {
	Added   []page.Block `json:"added"`
	Removed []page.Block `json:"removed"`
	Changed []Change     `json:"changed"`
}

// Change is one block before and after an edit.
type Change struct {
	From page.Block `json:"from"`
	To   page.Block `json:"to"`
}

// Blocks compares two versions of a page. A block that only moved is no change.
//
// It follows Heckel (1978), which takes linear time: blocks that occur once in
// each version anchor the rest.
func Blocks(from, to []page.Block) Changes {
	p := newPairing(from, to)
	p.pairUnique()
	p.pairNeighbours()
	p.pairRepeats()
	p.pairEdits()

	changes := Changes{Added: []page.Block{}, Removed: []page.Block{}, Changed: []Change{}}
	for i, j := range p.toOf {
		if j == unpaired {
			changes.Removed = append(changes.Removed, from[i])
		}
	}
	for j, i := range p.fromOf {
		switch {
		case i == unpaired:
			changes.Added = append(changes.Added, to[j])
		case !p.same(i, j):
			changes.Changed = append(changes.Changed, Change{From: from[i], To: to[j]})
		}
	}
	return changes
}
