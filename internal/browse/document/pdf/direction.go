package pdf

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// inReadingOrder mends a block that has Hebrew or Arabic, which poppler's layout
// gives as it stands on the page: from left to right, and so backwards.
func inReadingOrder(block pdfBlock) pdfBlock {
	backward, forward := 0, 0
	for _, line := range block {
		for _, char := range line.text {
			if isRightToLeft(char) {
				backward++
			} else if unicode.IsLetter(char) {
				forward++
			}
		}
	}
	if backward == 0 {
		return block
	}
	for i, line := range block {
		chars := []rune(line.text)
		if backward > forward {
			turn(chars)
			// Mirrored, its margins and indents are those of any other block.
			block[i].left, block[i].right = -line.right, -line.left
		} else {
			eachRun(chars, isRightToLeft, isLeftToRight, turn)
		}
		block[i].text = unshaped(chars)
	}
	return block
}

// turn reverses right-to-left text, but not the numbers and the foreign words in it.
func turn(chars []rune) {
	slices.Reverse(chars)
	eachRun(chars, func(char rune) bool { return isLeftToRight(char) || unicode.IsDigit(char) || char == '%' }, isRightToLeft, func(run []rune) {
		if slices.ContainsFunc(run, isLeftToRight) {
			slices.Reverse(run)
			return
		}
		// Numbers that a space parts follow one another from right to left.
		eachRun(run, func(char rune) bool { return unicode.IsDigit(char) || char == '%' }, unicode.IsSpace, func(number []rune) {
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
