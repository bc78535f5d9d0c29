package geom

import "slices"

const (
	// proseWidth, in ems, is the narrowest column of running text: a newspaper's.
	proseWidth = 11
	// proseLines make a column.
	proseLines = 3
	// cellWords is the most that a table's cell is taken to hold when judging the order of drawing.
	cellWords = 60
)

// IsWide reports whether a phrase could be a full line of running text.
func (p Phrase) IsWide() bool {
	if p.Width() < proseWidth*p.Size {
		return false
	}
	return IsUnspaced(FirstRune(p.Text)) || Count(p.Words, func(word Word) bool { return !IsFigure(word.Text) }) >= 4
}

// Rows chains the phrases that stand level, but not across the gutter between a page's columns.
func Rows(phrases []Phrase) [][]Phrase {
	columns := proseColumns(phrases)
	return Chains(phrases, func(left, right Phrase) bool {
		drawn := right.DrawnAfter(left)
		together := 0 < drawn && drawn <= cellWords
		beside := 0
		for _, pair := range [][2]Phrase{{left, right}, {right, left}} {
			own, other := pair[0], pair[1]
			parted := Filter(columns, func(column Box) bool {
				return column.OverlapX(own.Box) > own.Width()/2 && column.OverlapX(other.Box) <= 0
			})
			if len(parted) > 0 && !together {
				return false
			}
			if slices.ContainsFunc(parted, func(column Box) bool { return column.OverlapY(own.Box) > -2*own.Size }) {
				beside++
			}
		}
		return beside < 2
	})
}

// proseColumns returns the boxes of stacked lines that wrap as running text does.
func proseColumns(phrases []Phrase) []Box {
	type stack struct {
		Box
		last           Phrase
		lines, wrapped int
	}
	var stacks []stack
	for _, phrase := range Filter(phrases, Phrase.IsWide) {
		at := slices.IndexFunc(stacks, func(s stack) bool {
			// A paragraph's short last line and a blank one may stand between two full lines.
			resumes := s.wrapped > 0 && Near(s.last.Bottom, phrase.Top, 3*phrase.Size) && Near(s.last.Left, phrase.Left, 1)
			follows := Near(s.last.Bottom, phrase.Top, 1.3*phrase.Size) && Near(s.last.Left, phrase.Left, 3*phrase.Size)
			return follows || resumes
		})
		if at < 0 {
			stacks = append(stacks, stack{Box: phrase.Box, last: phrase, lines: 1})
			continue
		}
		s := &stacks[at]
		if s.Box, s.last, s.lines = s.Union(phrase.Box), phrase, s.lines+1; StartsLower(phrase.Text) || !HasCase(phrase.Text) {
			s.wrapped++
		}
	}
	var columns []Box
	for _, s := range stacks {
		if s.lines >= proseLines && 3*s.wrapped >= s.lines {
			columns = append(columns, s.Box)
		}
	}
	return columns
}
