package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// readsRightToLeft reports whether most of the letters are Hebrew, Arabic or the like.
func readsRightToLeft(phrases []geom.Phrase) bool {
	balance := 0
	for _, phrase := range phrases {
		for _, char := range phrase.Text {
			if isRightToLeft(char) {
				balance++
			} else if unicode.IsLetter(char) {
				balance--
			}
		}
	}
	return balance > 0
}

// mirror flips a page, so that its margins, indents and columns are those of any other.
func (s *sheet) mirror() {
	flip := func(box geom.Box) geom.Box {
		box.Left, box.Right = s.Width-box.Right, s.Width-box.Left
		return box
	}
	for _, boxes := range []*[]geom.Box{&s.Horizontal, &s.Vertical, &s.Figures} {
		*boxes = slices.Clone(*boxes)
		for i, box := range *boxes {
			(*boxes)[i] = flip(box)
		}
	}
	slices.Reverse(s.Vertical)
	// The words of a line are drawn from the left, and are numbered again as they are read.
	drawn := slices.Clone(s.free)
	slices.SortFunc(drawn, func(a, b geom.Phrase) int { return a.First().Order - b.First().Order })
	s.Words, s.free, s.mirrored = nil, nil, true
	for _, phrase := range drawn {
		start := len(s.Words)
		for _, word := range slices.Backward(phrase.Words) {
			word.Box, word.Order = flip(word.Box), len(s.Words)
			s.Words = append(s.Words, word)
		}
		s.free = append(s.free, geom.NewPhrase(slices.Clone(s.Words[start:])))
	}
	slices.SortStableFunc(s.free, func(a, b geom.Phrase) int { return cmp.Compare(a.Top, b.Top) })
}

// inLogicalOrder mends a line that has Hebrew or Arabic, which poppler gives as it stands on the page:
// from left to right, and so backwards.
func inLogicalOrder(runs []run, rightToLeft bool) []run {
	for i, run := range runs {
		if !rightToLeft && !strings.ContainsFunc(run.text, isRightToLeft) {
			continue
		}
		chars := []rune(run.text)
		if rightToLeft {
			turn(chars)
		} else {
			eachRun(chars, isRightToLeft, isLeftToRight, turn)
		}
		runs[i].text = unshaped(chars)
	}
	if rightToLeft {
		slices.Reverse(runs)
	}
	return runs
}

// turn reverses right-to-left text, but not the numbers and the foreign words in it.
func turn(chars []rune) {
	slices.Reverse(chars)
	inNumber := func(char rune) bool { return unicode.IsDigit(char) || char == '%' }
	foreign := func(char rune) bool { return isLeftToRight(char) || inNumber(char) }
	eachRun(chars, foreign, isRightToLeft, func(run []rune) {
		if slices.ContainsFunc(run, isLeftToRight) {
			slices.Reverse(run)
			return
		}
		// Numbers that a space parts follow one another from right to left.
		eachRun(run, inNumber, unicode.IsSpace, func(number []rune) {
			if number[len(number)-1] == '%' { // Arabic sets it to the left of the digits.
				number = number[:len(number)-1]
			}
			slices.Reverse(number)
		})
	})
	// Some PDFs name a bracket by its shape, and others by its meaning.
	for _, pair := range [][2]rune{{'(', ')'}, {'[', ']'}} {
		if closes := slices.Index(chars, pair[1]); closes < 0 || slices.Index(chars, pair[0]) < closes {
			continue
		}
		for i, char := range chars {
			if side := slices.Index(pair[:], char); side >= 0 {
				chars[i] = pair[1-side]
			}
		}
	}
}

// eachRun visits the longest runs that start and end with a member, and hold no stop.
func eachRun(chars []rune, member, stop func(rune) bool, visit func([]rune)) {
	start, end := 0, 0
	for i, char := range chars {
		switch {
		case member(char):
			if start == end {
				start = i
			}
			end = i + 1
		case stop(char) && start < end:
			visit(chars[start:end])
			start = end
		}
	}
	if start < end {
		visit(chars[start:end])
	}
}

// unshaped replaces Arabic's joined forms by the letters that people type.
func unshaped(chars []rune) string {
	var text strings.Builder
	for _, char := range chars {
		if isRightToLeft(char) {
			text.WriteString(norm.NFKC.String(string(char)))
		} else {
			text.WriteRune(char)
		}
	}
	return text.String()
}

func isRightToLeft(char rune) bool {
	return char >= '\u0590' && !unicode.IsDigit(char) && !unicode.IsPunct(char) &&
		unicode.In(char, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// isLeftToRight leaves out the stroke that stretches Arabic words, which Unicode gives to no script.
func isLeftToRight(char rune) bool {
	return unicode.IsLetter(char) && !isRightToLeft(char) && char != '\u0640'
}
