package tagger

import (
	"math"
	"slices"

	"semantic-browser/internal/page"
)

// Types lists the types in the order of Name.Scores.
var Types = [...]page.EntityType{
	page.EntityPerson, page.EntityOrganization, page.EntityLocation,
	page.EntityProduct, page.EntityEvent, page.EntityOther,
}

// Label 0 is outside any name. Each type then has a label for each place in a name.
const (
	first = iota
	middle
	last
	only
	places

	outside    = 0
	labelCount = 1 + places*len(Types)
)

func labelOf(kind, place int) uint8 { return uint8(1 + places*kind + place) } //nolint:gosec // below labelCount

// decode appends the names in a stretch of consecutive tokens that starts at
// offset. They are the best-scoring labels in which every name is closed.
func (w *workspace) decode(names []Name, scores []int16, offset int) []Name {
	length, before := len(scores)/scoreWidth, len(names)
	label, end := w.bestPaths(scores), 0
	for i := length - 1; i >= 0; i-- {
		if label != outside {
			kind, place := int(label-1)/places, int(label-1)%places
			if place == last || place == only {
				end = i + 1
			}
			if place == first || place == only {
				names = append(names, Name{
					First: offset + i, End: offset + end, Type: Types[kind],
					Scores: typeScores(scores[i*scoreWidth : end*scoreWidth]),
				})
			}
		}
		label = w.from[i][label]
	}
	slices.Reverse(names[before:])
	return names
}

// bestPaths is Viterbi's algorithm. It fills w.from with the label that best
// precedes each label, and returns the label that best ends the stretch.
func (w *workspace) bestPaths(scores []int16) uint8 {
	var totals [labelCount]int32
	for label := 1; label < labelCount; label++ {
		totals[label] = math.MinInt32 / 2
	}
	closed := uint8(outside)
	for i := range len(scores) / scoreWidth {
		from, previous := &w.from[i], totals
		from[outside] = closed
		for kind := range Types {
			open := better(&previous, labelOf(kind, first), labelOf(kind, middle))
			from[labelOf(kind, first)], from[labelOf(kind, only)] = closed, closed
			from[labelOf(kind, middle)], from[labelOf(kind, last)] = open, open
		}
		for label, score := range scores[i*scoreWidth:][:labelCount] {
			totals[label] = previous[from[label]] + int32(score)
		}
		closed = outside
		for kind := range Types {
			closed = better(&totals, closed, better(&totals, labelOf(kind, last), labelOf(kind, only)))
		}
	}
	return closed
}

func better(totals *[labelCount]int32, a, b uint8) uint8 {
	if totals[b] > totals[a] {
		return b
	}
	return a
}

// typeScores returns Name.Scores for the rows of one name.
func typeScores(scores []int16) (byType [len(Types)]int) {
	length := len(scores) / scoreWidth
	for kind := range Types {
		for i := range length {
			row := scores[i*scoreWidth:]
			byType[kind] += int(row[labelOf(kind, placeOf(i, length))]) - int(row[outside])
		}
		byType[kind] /= length
	}
	return byType
}

func placeOf(i, length int) int {
	switch {
	case length == 1:
		return only
	case i == 0:
		return first
	case i == length-1:
		return last
	}
	return middle
}
