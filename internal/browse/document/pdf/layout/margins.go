package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// watermarkScale is how many times the body's size a watermark has at least.
const watermarkScale = 2

// takeWatermarks takes large text that is slanted, or printed over other text. Other slanted text,
// such as a chart's labels, is set aside.
func (s *sheet) takeWatermarks(body geom.Style) {
	isLarge := func(word geom.Word) bool { return word.Size >= watermarkScale*body.Size }
	covers := func(mark geom.Word) bool {
		// An initial or a bracket stands among the lines, but is a single character.
		if !isLarge(mark) || utf8.RuneCountInString(mark.Text) < 2 {
			return false
		}
		ink := mark.Grow(0, -0.25*mark.Height())
		return geom.Count(s.Words, func(word geom.Word) bool {
			return watermarkScale*word.Size <= mark.Size && ink.Holds(word.Box)
		}) > 1
	}
	styles := map[geom.Style]bool{}
	for _, word := range s.Words {
		if word.Turn == 0 && !styles[word.Style] && covers(word) {
			styles[word.Style] = true
		}
	}
	var marks []geom.Word
	marks, s.Words = geom.Split(s.Words, func(word geom.Word) bool { return word.Turn == geom.Slanted || styles[word.Style] })
	for _, phrase := range linesAsDrawn(marks) {
		// A line that slants through the text is a watermark at any size.
		if isLarge(phrase.First()) || phrase.Width() > s.Width/3 {
			s.furniture = append(s.furniture, s.block(boilerplate, phrase))
		} else {
			s.aside = append(s.aside, s.block(paragraph, phrase))
		}
	}
}

// minLineNumbers in a row could hardly be anything else.
const minLineNumbers = 4

// takeLineNumbers takes the columns of numbers that count the lines of running text beside them.
func (s *sheet) takeLineNumbers() {
	numbers := geom.Filter(s.Words, func(word geom.Word) bool { return isNumber(word.Text) })
	slices.SortStableFunc(numbers, func(a, b geom.Word) int { return cmp.Compare(a.MidX(), b.MidX()) })
	for start, i := 0, 1; i <= len(numbers); i++ {
		if i < len(numbers) && numbers[i].MidX()-numbers[start].MidX() < numbers[start].Size {
			continue
		}
		column := numbers[start:i]
		slices.SortStableFunc(column, func(a, b geom.Word) int { return cmp.Compare(a.Top, b.Top) })
		if column = longestCount(column); len(column) >= minLineNumbers && s.countsLines(column) {
			s.Words = slices.DeleteFunc(s.Words, func(word geom.Word) bool { return slices.Contains(column, word) })
			s.furniture = append(s.furniture, s.block(boilerplate, linesAsDrawn(column)...))
		}
		start = i
	}
}

func isNumber(text string) bool { return len(text) <= 5 && strings.Trim(text, "0123456789") == "" }

// longestCount returns the longest run of numbers that count up by ones, fives or tens.
func longestCount(numbers []geom.Word) []geom.Word {
	var longest []geom.Word
	value := func(i int) int {
		number, _ := strconv.Atoi(numbers[i].Text)
		return number
	}
	for _, step := range []int{1, 5, 10} {
		for start, i := 0, 1; i <= len(numbers); i++ {
			if i < len(numbers) && value(i) == value(i-1)+step {
				continue
			}
			if i-start > len(longest) {
				longest = numbers[start:i]
			}
			start = i
		}
	}
	return longest
}

// countsLines reports whether numbers stand in a margin, beside text that wraps from one to the next.
// The rows of a table and the items of a list each start afresh.
func (s *sheet) countsLines(numbers []geom.Word) bool {
	margin := geom.Around(numbers)
	beside := geom.Filter(s.Words, func(word geom.Word) bool {
		return word.OverlapY(margin) > 0 && !slices.Contains(numbers, word)
	})
	if slices.ContainsFunc(beside, func(word geom.Word) bool { return word.OverlapX(margin) > -0.4*word.Size }) {
		return false
	}
	phrases := geom.Phrases(beside, nil)
	distance := func(phrase geom.Phrase) float64 { return -phrase.OverlapX(margin) }
	var lines []geom.Phrase
	for _, number := range numbers {
		if level := geom.Filter(phrases, func(p geom.Phrase) bool { return p.Level(number.Box) }); len(level) > 0 {
			lines = append(lines, slices.MinFunc(level, func(a, b geom.Phrase) int { return cmp.Compare(distance(a), distance(b)) }))
		}
	}
	wraps := func(line geom.Phrase) bool { return geom.StartsLower(line.Text) || !geom.HasCase(line.Text) }
	// Pleading paper numbers its blank lines too.
	numbersBlanks := len(numbers) >= 5*minLineNumbers && len(lines) < len(numbers) && margin.Height() > 0.7*s.Height
	return numbersBlanks || min(geom.Share(lines, geom.Phrase.IsWide)/2, geom.Share(lines, wraps)) >= 0.25
}

// takeTypedRules makes rules of the rows of dashes by which a typewriter draws them.
func (s *sheet) takeTypedRules() {
	const shortest = 8
	var typed []geom.Word
	typed, s.Words = geom.Split(s.Words, func(word geom.Word) bool {
		return utf8.RuneCountInString(word.Text) >= shortest && strings.Trim(word.Text, "-=─━+|") == ""
	})
	s.Horizontal = slices.Clip(s.Horizontal)
	for _, word := range typed {
		s.Horizontal = append(s.Horizontal, geom.Box{Left: word.Left, Top: word.MidY(), Right: word.Right, Bottom: word.MidY()})
	}
}
