package content

import (
	"iter"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/content/feature"
)

// indices yields the blocks of a range.
func indices(r feature.Range) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := int(r.First); i < int(r.End); i++ {
			if !yield(i) {
				return
			}
		}
	}
}

func fill(flags []bool, r feature.Range) {
	for i := range indices(r) {
		flags[i] = true
	}
}

func (v *verdicts) nodeOf(index int) *feature.Node { return &v.Nodes[v.Blocks[index].Node] }

// wrapperOf returns the outermost node that holds a block alone, or else the block's node.
func (v *verdicts) wrapperOf(index int) *feature.Node {
	node := v.nodeOf(index)
	for node.Parent >= 0 && v.Nodes[node.Parent].Len() == 1 {
		node = &v.Nodes[node.Parent]
	}
	return node
}

func (v *verdicts) textOf(index int) string { return v.doc.Blocks[index].Text }

// sums holds, for each block, the total of some value over the blocks before it.
type sums []float64

func (s sums) of(r feature.Range) float32 { return float32(s[r.End] - s[r.First]) }

func (v *verdicts) sum(value func(index int) float32) sums {
	totals := make(sums, len(v.Blocks)+1)
	for i := range v.Blocks {
		totals[i+1] = totals[i] + float64(value(i))
	}
	return totals
}

func (v *verdicts) count(flags []bool) sums {
	return v.sum(func(i int) float32 {
		if flags[i] {
			return 1
		}
		return 0
	})
}

// sumKept adds up the size of the blocks that are main so far.
func (v *verdicts) sumKept() sums {
	return v.sum(func(i int) float32 {
		if v.main[i] {
			return v.Blocks[i].Size
		}
		return 0
	})
}

const (
	// lineSize is the most text in a byline, a price or the like.
	lineSize = 100
	// maxLineElements bounds the look into such a line.
	maxLineElements = 24
)

// cuesAt returns the cues of the elements in a short block, and of those that wrap it and at most one more.
func (v *verdicts) cuesAt(index int) feature.Cue {
	var cues feature.Cue
	inner, span := v.doc.Origins[index].Inner, v.doc.Blocks[index].Span
	for _, element := range v.doc.Elements[inner:max(inner, min(v.doc.Elements[inner].End, inner+maxLineElements))] {
		if element.Span.Overlaps(span) {
			cues |= feature.CuesOf(element.Node)
			if element.Node.DataAtom == atom.Time {
				cues |= feature.CueDate
			}
		}
	}
	for node := v.nodeOf(index); node.Len() <= 2 && node.Parent >= 0; node = &v.Nodes[node.Parent] {
		cues |= node.OwnCues
	}
	return cues
}

// isControl recognises a button, and a link that stands in every card or post, such as "Add to cart".
// One with a figure is a fact too: a size, or a plan and its price.
func (v *verdicts) isControl(index int) bool {
	block, wrapper := &v.Blocks[index], v.wrapperOf(index)
	switch {
	case block.HasDigit():
		return false
	case v.nodeOf(index).Landmarks&feature.InControl != 0:
		return true
	case block.Copies <= 2 || block.Size >= lineSize/2:
		return false
	}
	// Where a whole card is a link, its lines are no links of their own.
	inLinkedCard := wrapper.Parent >= 0 && v.Nodes[wrapper.Parent].Landmarks&feature.InLink != 0
	isLink := block.LinkShare > linkedShare && !inLinkedCard
	return isLink || v.nodeOf(index).HasControl()
}

// isAround reports whether the markup puts a node among what surrounds the content.
func isAround(node *feature.Node) bool {
	const landmarks = feature.InNav | feature.InFooter | feature.InDialog
	return node.Landmarks&landmarks != 0 || node.Cues&(feature.CueFooter|feature.CueRelated|feature.CueConsent) != 0
}

// isAside reports whether the markup may put a node beside the content.
func isAside(node *feature.Node) bool {
	const landmarks = feature.InNav | feature.InFooter | feature.InDialog | feature.InAside
	return node.Landmarks&landmarks != 0 || node.Cues&(feature.CueRelated|feature.CueShare|feature.CueOverlay) != 0
}
