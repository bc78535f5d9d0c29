package surface

import (
	"cmp"
	"math"
	"slices"
)

type lineKind int

const (
	headerLine lineKind = iota
	attentionLine
	scopeLine
	entityLine
	observationLine
	controlLine
	lineKinds
)

// unranked is the rank of a line that no budget keeps.
const unranked = math.MaxInt

// line is one line of a digest. Its text is written only if it might fit.
type line struct {
	kind lineKind
	// scope is the scope that the line is or lies in, and item is its index in its own list.
	scope, item int
	// rank is the line's place in the order of keeping.
	rank      int
	text      string
	shortened int
}

// digest holds every line that a snapshot could print.
type digest struct {
	snapshot *Snapshot
	options  DigestOptions
	forest   forest
	// lines are in reading order, and ranked lists them in the order of keeping.
	lines  []line
	ranked []int
	// head is the line of each scope, which its entities and observations follow.
	head  []int
	total [lineKinds]int
	text  []byte
}

func newDigest(s *Snapshot, options DigestOptions) *digest {
	count := 1 + len(s.Attention)
	for i := range s.Scopes {
		count += 1 + len(s.Scopes[i].Entities) + len(s.Scopes[i].Observations) + len(s.Scopes[i].controls)
	}
	d := &digest{
		snapshot: s, options: options, forest: newForest(s.Scopes),
		lines: make([]line, 0, count), ranked: make([]int, 0, count), head: make([]int, len(s.Scopes)),
		text: make([]byte, 0, 2*DefaultDigestBytes),
	}
	d.addLines(headerLine, noScope, 1)
	d.addLines(attentionLine, noScope, len(s.Attention))
	order, depth := d.forest.preorder()
	for _, i := range order {
		d.head[i] = len(d.lines)
		d.addLines(scopeLine, i, 1)
		d.addLines(entityLine, i, len(s.Scopes[i].Entities))
		d.addLines(observationLine, i, len(s.Scopes[i].Observations))
		d.addLines(controlLine, i, len(s.Scopes[i].controls))
	}
	d.rankLines(order, depth)
	return d
}

func (d *digest) addLines(kind lineKind, scope, count int) {
	for item := range count {
		d.lines = append(d.lines, line{kind: kind, scope: scope, item: item, rank: unranked})
	}
	d.total[kind] += count
}

// rankLines decides what a small budget keeps: what the user attends to, then
// what frames or qualifies it, then what lies in it and the rest, from the outside in.
func (d *digest) rankLines(order, depth []int) {
	const header, firstTarget = 0, 1
	var attended []int
	for i, target := range d.snapshot.Attention {
		d.keep(firstTarget + i)
		if scope := d.forest.find(target.ScopeID); scope != noScope {
			attended = append(attended, scope)
		}
	}
	for _, scope := range attended {
		d.keep(d.head[scope])
	}
	d.keep(header)
	defer d.rankControls(len(d.ranked))
	for _, scope := range attended {
		d.keepFacts(scope)
	}
	for _, scope := range attended {
		for up := 0; scope != noScope && up < len(order); scope, up = d.forest.parent[scope], up+1 {
			d.keep(d.head[scope])
		}
	}
	for _, scope := range order {
		if d.snapshot.Scopes[scope].State != (State{}) {
			d.keep(d.head[scope])
		}
	}

	salience := d.salience(order, attended)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(salience[a]-salience[b], depth[a]-depth[b]) })
	for _, scope := range order {
		d.keep(d.head[scope])
		d.keepFacts(scope)
	}
}

// salience gives each scope the position of the first attention target that it lies in.
func (d *digest) salience(order, attended []int) []int {
	salience := slices.Repeat([]int{len(attended)}, len(d.head))
	for position, scope := range slices.Backward(attended) {
		salience[scope] = position
	}
	for _, scope := range order {
		if parent := d.forest.parent[scope]; parent != noScope {
			salience[scope] = min(salience[scope], salience[parent])
		}
	}
	return salience
}

func (d *digest) keepFacts(scope int) {
	for i := d.head[scope] + 1; i < len(d.lines) && (d.lines[i].kind == entityLine || d.lines[i].kind == observationLine); i++ {
		d.keep(i)
	}
}

func (d *digest) keep(i int) {
	if d.lines[i].rank == unranked {
		d.lines[i].rank = len(d.ranked)
		d.ranked = append(d.ranked, i)
	}
}
