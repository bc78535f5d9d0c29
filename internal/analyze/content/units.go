package content

import (
	"slices"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/page"
)

// A unit is a row, a list item or a card. It may be longer if its tag says
// that it is one, or if it has only short lines, as a plan with its features does.
const (
	maxUnitSize, maxLongUnitSize = 2000, 6000
	listedLineSize               = 40
)

func (v *verdicts) isUnit(node *feature.Node) bool {
	size, limit := v.Size(node.Range), float32(maxUnitSize)
	if node.Tag == atom.Li || size <= listedLineSize*float32(node.Len()) {
		limit = maxLongUnitSize
	}
	return size <= limit && !node.Has(v.Title) && !v.settled[node.First]
}

// twinSets returns the siblings that look alike, outer sets before those within them.
func (v *verdicts) twinSets() [][]*feature.Node {
	type key struct {
		parent    int32
		signature uint32
	}
	var sets [][]*feature.Node
	numbers := map[key]int{}
	for i := range v.Nodes {
		node := &v.Nodes[i]
		if node.Twins < 2 && node.Tag != atom.Li {
			continue
		}
		k := key{node.Parent, uint32(node.Signature)}
		number, known := numbers[k]
		if !known {
			number, numbers[k] = len(sets), len(sets)
			sets = append(sets, make([]*feature.Node, 0, node.Twins))
		}
		sets[number] = append(sets[number], node)
	}
	return sets
}

const (
	// minUnitShare of a unit's text that is main makes all of it so, and minSetShare of a set's all its units.
	minUnitShare, minSetShare = 0.3, 0.35
	// likely is the estimate of a block that is too sure to be dropped with its unit.
	likely = 0.6
)

// keepUnitsWhole gives one verdict to all of a unit, since a quantity without its ingredient
// or a name without its price misleads. A list that is largely kept loses no item.
func (v *verdicts) keepUnitsWhole() {
	kept := v.sumKept()
	content := v.sum(func(i int) float32 {
		if v.main[i] || !v.isControl(i) {
			return v.Blocks[i].Size
		}
		return 0
	})
	// The likeliest block is never dropped, so that something stays main.
	sure := min(likely, slices.Max(v.estimates))
	done := make([]bool, len(v.main))
	for _, set := range v.twinSets() {
		units := v.unitsOf(set, done)
		var setKept, setSize float32
		for _, unit := range units {
			setKept, setSize = setKept+kept.of(unit.Range), setSize+content.of(unit.Range)
		}
		isList := len(units) > 2 || set[0].Tag == atom.Li
		keepAll := isList && setKept > minSetShare*setSize
		for _, unit := range units {
			own := kept.of(unit.Range)
			switch {
			case keepAll && !isAround(unit), own > minUnitShare*content.of(unit.Range):
				v.keepUnit(unit, len(units))
			case own > 0 && slices.Max(v.estimates[unit.First:unit.End]) >= sure:
				v.keepUnit(unit, len(units))
			default:
				clear(v.main[unit.First:unit.End])
			}
			fill(done, unit.Range)
		}
	}
}

// unitsOf returns the units among like siblings, but for those within another unit.
func (v *verdicts) unitsOf(set []*feature.Node, done []bool) []*feature.Node {
	var units []*feature.Node
	for _, node := range set {
		if done[node.First] || !v.isUnit(node) {
			continue
		}
		isCard := node.Len() > 1 && v.repeats(node, set)
		if isCard || node.Tag == atom.Li || node.Tag == atom.Tr {
			units = append(units, node)
		}
	}
	return units
}

// repeats tells a card from a box that only shares its class with others: a card starts or ends
// as another does. Of only two, both are asked.
func (v *verdicts) repeats(node *feature.Node, set []*feature.Node) bool {
	for _, other := range [...]*feature.Node{set[0], set[len(set)/2], set[len(set)-1]} {
		sameStart := v.Blocks[other.First].Template == v.Blocks[node.First].Template
		sameEnd := v.Blocks[other.End-1].Template == v.Blocks[node.End-1].Template
		isAlike := sameStart || sameEnd
		if len(set) == 2 {
			isAlike = sameStart && sameEnd
		}
		if other != node && isAlike {
			return true
		}
	}
	return false
}

// extras are what may stand in a unit without being part of it. A card's footer is part of it.
const extras = feature.Chrome&^feature.CueFooter | feature.CueAdvert

// keepUnit keeps all but the controls and extras of a unit, which is one of a set of so many.
func (v *verdicts) keepUnit(unit *feature.Node, setSize int) {
	shared := extras
	for i := range indices(unit.Range) {
		shared &= v.nodeOf(i).Cues
	}
	for i := range indices(unit.Range) {
		isExtra := v.nodeOf(i).Cues&extras&^shared != 0
		// A link that most of the set lack, such as an author or a category, tells the units apart.
		varies := 2*int(v.Blocks[i].Copies) < setSize && v.nodeOf(i).Landmarks&feature.InControl == 0
		isPart := varies || !v.isControl(i)
		v.main[i] = v.main[i] || isPart && !isExtra
	}
}

// keepPairsWhole keeps a term with its definition, and a definition with its term.
func (v *verdicts) keepPairsWhole() {
	for i := 1; i < len(v.main); i++ {
		isPair := v.doc.Blocks[i-1].Role == page.RoleTerm && v.doc.Blocks[i].Role == page.RoleDefinition
		if isPair && !v.settled[i] && v.main[i-1] != v.main[i] {
			v.main[i-1], v.main[i] = true, true
		}
	}
}
