package layout

import (
	"regexp"
	"slices"
	"strconv"

	"semantic-browser/internal/browse/document/pdf/geom"
)

const (
	// edgeShare of a page's height, at its top and at its foot, is where running heads stand.
	edgeShare = 0.17
	// edgeLines is the most lines that a running head or foot has.
	edgeLines = 4
	// nearPages is how far to look for a repeat: facing pages differ, and a chapter's first has no head.
	nearPages = 4
)

var (
	digits     = regexp.MustCompile(`\d+`)
	pageNumber = regexp.MustCompile(`(?i)^[-–—|\[( ]*(?:(?:page|seite|página|pagina|p\.) ?)?(?:\d{1,4}|[ivx]{1,5})` +
		`(?: ?(?:of|von|de|sur|di|/) ?\d{1,4})?[-–—|\]) ]*$`)
)

// edge is the outermost lines at the top or the foot of a page, from the outside in.
type edge struct {
	lines []edgeLine
	sheet *sheet
}

type edgeLine struct {
	geom.Phrase
	parts []geom.Phrase
	// depth is the distance from the page's edge.
	depth float64
	// apart says that a blank line parts it from the text further in.
	apart bool
}

// takeRunningHeads takes the lines at the pages' edges that number them, or that nearby pages repeat.
func takeRunningHeads(sheets []*sheet, body geom.Style) {
	for _, foot := range []bool{false, true} {
		edges := make([]edge, len(sheets))
		for i, s := range sheets {
			edges[i] = s.edge(foot, body)
		}
		for i, e := range edges {
			near := slices.Concat(edges[max(0, i-nearPages):i], edges[i+1:min(len(edges), i+1+nearPages)])
			count := 0
			for j, line := range e.lines {
				numbers := j == 0 && pageNumber.MatchString(line.Text)
				if !numbers && !e.repeats(j, near) {
					break
				}
				if line.apart {
					count = j + 1
				}
			}
			for _, line := range e.lines[:count] {
				e.sheet.takeFurniture(line)
			}
		}
	}
}

func (s *sheet) takeFurniture(line edgeLine) {
	s.furniture = append(s.furniture, s.block(boilerplate, line.Phrase))
	s.free = slices.DeleteFunc(s.free, func(phrase geom.Phrase) bool {
		return slices.ContainsFunc(line.parts, func(part geom.Phrase) bool { return part.First() == phrase.First() })
	})
}

func (s *sheet) edge(foot bool, body geom.Style) edge {
	depth := func(box geom.Box) float64 { return box.Top }
	lines := geom.Lines(s.free)
	if foot {
		depth = func(box geom.Box) float64 { return s.Height - box.Bottom }
		slices.Reverse(lines)
	}
	e := edge{sheet: s}
	for i, parts := range lines[:min(len(lines), edgeLines)] {
		line := edgeLine{Phrase: geom.Join(parts...), parts: parts, apart: true}
		line.depth = depth(line.Box)
		// Slides repeat their titles, and a table may be nearer the edge.
		isTitle := line.Size > 1.3*body.Size && !isNumber(line.Text)
		outside := slices.ContainsFunc(s.blocks, func(b *block) bool { return depth(b.Box) < line.depth })
		if line.depth > edgeShare*s.Height || isTitle || outside || geom.IsCaption(line.Text) {
			break
		}
		if i+1 < len(lines) {
			line.apart = -geom.Around(lines[i+1]).OverlapY(line.Box) > 0.6*line.Size
		}
		e.lines = append(e.lines, line)
	}
	return e
}

// repeats reports whether one of the other edges has the line with the given index in the same place.
func (e edge) repeats(index int, others []edge) bool {
	line := e.lines[index]
	for _, other := range others {
		distance := other.sheet.Number - e.sheet.Number
		for _, twin := range other.lines {
			// A scan lies a little differently on each page.
			if !geom.Near(twin.depth, line.depth, line.Size) || !geom.Near(twin.Size, line.Size, 0.2*line.Size) {
				continue
			}
			if sameButForPage(line.Text, twin.Text, distance) {
				return true
			}
			// A head that names its section changes, but for the page's number at its end.
			if index == 0 && numberedAlike(line, twin, distance) {
				return true
			}
		}
	}
	return false
}

// sameButForPage reports whether two texts differ only in numbers that go up with the pages.
func sameButForPage(a, b string, distance int) bool {
	return slices.Equal(digits.Split(a, -1), digits.Split(b, -1)) &&
		slices.EqualFunc(digits.FindAllString(a, -1), digits.FindAllString(b, -1), func(a, b string) bool {
			return a == b || advances(a, b, distance)
		})
}

func numberedAlike(a, b edgeLine, distance int) bool {
	// A footnote's number stands close before its text, and may also go up by one a page.
	ends := func(line edgeLine) []string {
		if len(line.parts) == 1 {
			return nil
		}
		return []string{line.parts[0].Text, line.parts[len(line.parts)-1].Text}
	}
	return slices.ContainsFunc(ends(a), func(own string) bool {
		return slices.ContainsFunc(ends(b), func(other string) bool {
			return pageNumber.MatchString(own) && own != other && sameButForPage(own, other, distance)
		})
	})
}

func advances(from, to string, distance int) bool {
	a, errA := strconv.Atoi(from)
	b, errB := strconv.Atoi(to)
	return errA == nil && errB == nil && b-a == distance
}
