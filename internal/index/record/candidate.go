package record

import (
	"cmp"
	"slices"

	"semantic-browser/internal/index/rank"
)

// candidate is a hit, with the evidence for it.
type candidate struct {
	Hit
	evidence rank.Evidence
	// near lists those of the hit's passages that are close in meaning, closest first.
	near []nearPassage
	// passage is the one that a segment stands for, if it is known.
	passage *passageSource
}

// candidates keeps the order in which they came, which settles ties.
type candidates struct {
	list  []*candidate
	byRef map[Ref]*candidate
}

// at returns the candidate for a record, which it adds if need be.
func (c *candidates) at(ref Ref) *candidate {
	if c.byRef[ref] == nil {
		if c.byRef == nil {
			c.byRef = map[Ref]*candidate{}
		}
		c.byRef[ref] = &candidate{Hit: Hit{Ref: ref}}
		c.list = append(c.list, c.byRef[ref])
	}
	return c.byRef[ref]
}

func refsOf(list []*candidate) []Ref {
	refs := make([]Ref, len(list))
	for i, c := range list {
		refs[i] = c.Ref
	}
	return refs
}

func sortByScore(list []*candidate) {
	slices.SortStableFunc(list, func(a, b *candidate) int { return cmp.Compare(b.Score, a.Score) })
}

// highest returns the position of the first of the best scores.
func highest(scores []float64) int { return slices.Index(scores, slices.Max(scores)) }
