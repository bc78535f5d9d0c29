package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// Gaps between lines, in ems.
const (
	// paragraphGap is how much wider than the usual gap one between paragraphs is, at least.
	paragraphGap = 0.28
	// doubleSpacing is the widest gap within a paragraph.
	doubleSpacing = 1.7
)

// lines joins the free phrases that are read one after another on a line, from top to bottom.
func (s *sheet) lines() []geom.Phrase {
	var lines []geom.Phrase
	for _, row := range geom.Rows(s.free) {
		for start, i := 0, 1; i <= len(row); i++ {
			if i == len(row) || !readsOn(row[i-1], row[i]) {
				lines, start = append(lines, geom.Join(row[start:i]...)), i
			}
		}
	}
	for i, line := range lines {
		if s.mirrored {
			lines[i].Text = strings.Join(textsOf(runsOf(line, s.mirrored, true)), "")
		}
	}
	slices.SortStableFunc(lines, func(a, b geom.Phrase) int { return cmp.Compare(a.Top, b.Top) })
	return lines
}

// readsOn reports whether two phrases of a row are one line, and not lines of two columns.
func readsOn(left, right geom.Phrase) bool {
	gap := (right.Left - left.Right) / right.Size
	if left.IsWide() && right.IsWide() && gap > 1.5 {
		return false
	}
	labels := len(left.Words) == 1 && gap < 4 && geom.IsFigure(left.Text)
	return right.DrawnAfter(left) == 1 || gap < 0.9 || labels || geom.IsMarker(left.Text) || isNumber(right.Text)
}

// stacks returns the runs of lines in one type that stand close under one another.
func (s *sheet) stacks() []*block {
	lines := s.lines()
	above := make([]int, len(lines))
	below := make([]int, len(lines))
	var gaps []float64
	for i, line := range lines {
		if above[i] = lineAbove(lines, i); above[i] < 0 {
			continue
		}
		upper := lines[above[i]]
		if below[above[i]]++; upper.IsWide() && runsOn(upper, line) {
			gaps = append(gaps, (line.Top-upper.Bottom)/line.Size)
		}
	}
	usual := max(geom.Median(gaps), 0.15)
	var stacks []*block
	stackOf := make([]*block, len(lines))
	for i, phrase := range lines {
		if at := above[i]; at >= 0 && below[at] == 1 && s.stacksOn(stackOf[at], phrase, usual) {
			stackOf[i] = stackOf[at]
			stackOf[i].Box, stackOf[i].lines = stackOf[i].Union(phrase.Box), append(stackOf[i].lines, line{Phrase: phrase, sheet: s})
		} else {
			stackOf[i] = s.block(paragraph, phrase)
			stacks = append(stacks, stackOf[i])
		}
	}
	return stacks
}

// lineAbove returns the index of the one line that stands just above line i, or -1.
func lineAbove(lines []geom.Phrase, i int) int {
	own, found := &lines[i], -1
	for j := i - 1; j >= 0 && own.Top-lines[j].Top < (doubleSpacing+2)*own.Size; j-- {
		other := &lines[j]
		if other.OverlapX(own.Box) <= 0 || other.Level(own.Box) || other.Size > 2*own.Size {
			continue
		}
		if found >= 0 {
			if other.Level(lines[found].Box) {
				return -1
			}
			break
		}
		found = j
	}
	return found
}

// runsOn reports whether a sentence plainly goes on from one line to the next.
func runsOn(upper, lower geom.Phrase) bool {
	return !geom.EndsSentence(upper.Text) && !geom.IsMarker(lower.First().Text) &&
		(geom.StartsLower(lower.Text) || isCaseless(lower.Text))
}

func isCaseless(text string) bool { return geom.HasLetters(text) && !geom.HasCase(text) }

func (s *sheet) stacksOn(stack *block, lower geom.Phrase, usual float64) bool {
	upper := stack.last().Phrase
	gap := (lower.Top - upper.Bottom) / lower.Size
	if !sameSize(upper.Style, lower.Style) || gap > doubleSpacing {
		return false
	}
	if count := len(stack.lines); count > 1 {
		usual = (upper.Top - stack.lines[count-2].Bottom) / upper.Size
	} else if upper.Bold || lower.Size > 1.2*s.usual.Size {
		usual = max(usual, 0.35)
	}
	if geom.StartsLower(lower.Text) && runsOn(upper, lower) {
		return gap < usual+paragraphGap || upper.IsWide()
	}
	return gap < usual+paragraphGap && !restyled(upper, lower)
}

func sameSize(a, b geom.Style) bool { return geom.Near(a.Size, b.Size, 0.07*max(a.Size, b.Size)) }

// restyled reports whether the type changes between two lines, and not within one of them.
func restyled(upper, lower geom.Phrase) bool {
	differ := func(a, b geom.Style) bool {
		return a.Bold != b.Bold || a.Color != b.Color || a.Family != b.Family || a.Italic != b.Italic
	}
	if upper.Last().Link != "" || lower.First().Link != "" {
		return false
	}
	return differ(upper.Last().Style, lower.First().Style) && differ(upper.Style, lower.Style)
}

var monospaced = regexp.MustCompile(`(?i)mono|courier|consol|menlo|typewriter|^cmtt|^sftt|nimbusmon`)

// paragraphs parts a stack of lines where a paragraph or an item ends.
func (s *sheet) paragraphs(stack *block, body geom.Style) []*block {
	if stack.kind != paragraph {
		return []*block{stack}
	}
	if s.isCode(stack, body) {
		stack.kind = code
		return []*block{stack}
	}
	var blocks []*block
	for start, i := 0, 1; i <= len(stack.lines); i++ {
		upper := &stack.lines[i-1]
		margin := math.Inf(-1)
		// The margin moves where text flows round a picture.
		for _, line := range stack.lines[max(0, i-4):min(len(stack.lines), i+3)] {
			margin = max(margin, line.Right)
		}
		upper.full = upper.IsWide() && upper.Right > margin-0.12*stack.Width()
		if i < len(stack.lines) && !endsParagraph(stack.lines[start:i], stack.lines[i].Phrase, margin) {
			continue
		}
		lines := stack.lines[start:i:i]
		blocks, start = append(blocks, &block{Box: geom.Around(lines), lines: lines}), i
	}
	return blocks
}

func (s *sheet) isCode(stack *block, body geom.Style) bool {
	return !monospaced.MatchString(body.Family) && !slices.ContainsFunc(stack.lines, func(l line) bool {
		return !monospaced.MatchString(l.First().Family) || !monospaced.MatchString(l.Last().Family) || l.First().Link != ""
	})
}

// joinCode joins the listings that only a blank line or an indent parts.
func joinCode(blocks []*block) (joined []*block) {
	const blankLine = 2.2 // ems
	for _, b := range blocks {
		if n := len(joined); n > 0 && b.kind == code && joined[n-1].kind == code {
			last := joined[n-1]
			if gap := (b.Top - last.Bottom) / b.style().Size; -0.5 < gap && gap < blankLine {
				last.Box, last.lines = last.Union(b.Box), append(last.lines, b.lines...)
				continue
			}
		}
		joined = append(joined, b)
	}
	return joined
}

// isContentsEntry reports whether a line ends with a page number that is set apart.
func isContentsEntry(line geom.Phrase) bool {
	count := len(line.Words)
	return count > 1 && isNumber(line.Last().Text) && line.Last().Left-line.Words[count-2].Right > 2*line.Size
}

// datedEntry starts a line of a log or a timetable.
var datedEntry = regexp.MustCompile(`^\d+[-:/]\d`)

// endsParagraph reports whether a paragraph ends before the next line.
func endsParagraph(lines []line, next geom.Phrase, margin float64) bool {
	first, last := lines[0].Phrase, lines[len(lines)-1].Phrase
	opening, closed := next.First(), geom.EndsSentence(last.Text)
	wordWidth := opening.Width()
	if geom.IsUnspaced(geom.FirstRune(opening.Text)) {
		wordWidth = next.Size
	}
	centred := geom.Near(last.MidX(), next.MidX(), 0.3*next.Size) && !geom.Near(last.Left, next.Left, 0.3*next.Size)
	wouldFit := last.Right+wordWidth+next.Size < margin
	if geom.IsMarker(opening.Text) && len(next.Words) > 1 {
		// A sentence may also break before a dash, or before the number that ends it.
		inList := geom.IsMarker(first.First().Text) && next.Left < first.Words[min(1, len(first.Words)-1)].Left-1
		return geom.IsBullet(opening.Text) || inList || closed || wouldFit || !last.IsWide()
	}
	switch {
	case geom.EndsOpen(last.Text) && !wouldFit:
		return false
	case geom.StartsLower(next.Text) && !closed && last.IsWide():
		return false
	case centred:
		return closed && wouldFit
	case wouldFit:
		return true
	case !last.IsWide() && len(last.Words) < 3 && !geom.StartsLower(next.Text) && !last.Bold && len(lines) == 1:
		return closed || strings.Contains(next.Text, ":") || !geom.HasLetters(next.Text)
	case isContentsEntry(last):
		return true
	}
	indent := (next.Left - last.Left) / next.Size
	if len(lines) == 1 {
		return datedEntry.MatchString(next.Text) && datedEntry.MatchString(first.Text)
	}
	// An indent starts a paragraph, and where lines hang, the lack of one.
	return indent < -0.5 || closed && indent > 0.5
}
