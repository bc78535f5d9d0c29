package pdf

import (
	"fmt"
	"html"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/page"
)

const (
	// Type this many times the body's height is a heading, or a top-level one.
	headingScale, titleScale = 1.15, 1.6
	// maxHeadingLines tells a heading from a lead paragraph in large type.
	maxHeadingLines = 3
)

// reflow joins a PDF's lines into paragraphs and headings, in a section for each page.
func reflow(pages []pdfPage) string {
	bodyHeight, compounds := commonestHeight(pages), compoundsIn(pages)
	var body strings.Builder
	for i, blocks := range pages {
		fmt.Fprintf(&body, "<section id=\"page=%d\" %s=\"%[1]d\">\n", i+1, page.AttrPage)
		for _, lines := range paragraphsOf(blocks) {
			fmt.Fprintf(&body, "<%s>%s</%[1]s>\n", tagOf(lines, bodyHeight), html.EscapeString(joinLines(lines, compounds)))
		}
		body.WriteString("</section>\n")
	}
	return body.String()
}

// paragraphsOf splits blocks where a paragraph ends, and joins them where a
// sentence runs on into the next column.
func paragraphsOf(blocks pdfPage) [][]pdfLine {
	var paragraphs [][]pdfLine
	var previous pdfLine
	for _, block := range blocks {
		margin := math.Inf(-1)
		for _, line := range block {
			margin = max(margin, line.right)
		}
		for i, line := range block {
			if len(paragraphs) == 0 || !continues(previous, line, i > 0, margin) {
				paragraphs = append(paragraphs, nil)
			}
			last := &paragraphs[len(paragraphs)-1]
			*last, previous = append(*last, line), line
		}
	}
	return paragraphs
}

func continues(previous, line pdfLine, sameBlock bool, margin float64) bool {
	closed := strings.ContainsRune(".!?:。！？؟", lastRune(strings.TrimRight(previous.text, `"”’)`)))
	runsOn := !closed && unicode.IsLower(firstRune(line.text))
	resized := max(previous.height, line.height) > headingScale*min(previous.height, line.height)
	listed := line.text[0] != '[' && entryStart.MatchString(line.text)
	if !sameBlock {
		drop := line.top - previous.top
		nextColumn := drop < 0 && runsOn
		hanging := 0 < drop && drop < 1.5*line.height && !closed && !listed && len(previous.text) >= 40
		return !resized && (nextColumn || hanging)
	}
	if runsOn {
		return true
	}
	word, _, _ := strings.Cut(line.text, " ")
	wordWidth := (line.right - line.left) * float64(len(word)) / float64(len(line.text))
	if isUnspaced(firstRune(word)) {
		wordWidth = line.height
	}
	wouldFit := previous.right+wordWidth+line.height < margin
	indented := closed && line.left > previous.left+line.height/2
	return !resized && !wouldFit && !indented && !listed
}

func tagOf(lines []pdfLine, bodyHeight float64) string {
	height := math.Inf(1)
	for _, line := range lines {
		height = min(height, line.height)
	}
	switch {
	case len(lines) > maxHeadingLines || height < headingScale*bodyHeight || !strings.ContainsFunc(lines[0].text, unicode.IsLetter):
		return "p"
	case height < titleScale*bodyHeight:
		return "h2"
	}
	return "h1"
}

// joinLines mends words that were hyphenated at the end of a line. The hyphen
// stays in a compound that the document also has in mid-line.
func joinLines(lines []pdfLine, compounds map[string]bool) string {
	var text strings.Builder
	for i, line := range lines[:len(lines)-1] {
		next := lines[i+1].text
		stem, hyphenated := strings.CutSuffix(line.text, "-")
		switch {
		case strings.HasSuffix(line.text, "\u00ad"):
			text.WriteString(strings.TrimSuffix(line.text, "\u00ad"))
		case hyphenated && unicode.IsLower(lastRune(stem)) && unicode.IsLower(firstRune(next)):
			ending, _, _ := strings.Cut(next, " ")
			if text.WriteString(stem); compounds[bareWord(line.text[strings.LastIndexByte(stem, ' ')+1:]+ending)] {
				text.WriteByte('-')
			}
		case hyphenated && !strings.HasSuffix(stem, " "), isUnspaced(lastRune(line.text)) && isUnspaced(firstRune(next)):
			text.WriteString(line.text)
		default:
			text.WriteString(line.text + " ")
		}
	}
	return text.String() + lines[len(lines)-1].text
}

func compoundsIn(pages []pdfPage) map[string]bool {
	compounds := map[string]bool{}
	eachLine(pages, func(line pdfLine) {
		for word := range strings.FieldsSeq(line.text) {
			if strings.Contains(word, "-") {
				compounds[bareWord(word)] = true
			}
		}
	})
	return compounds
}

// commonestHeight is the height of the lines that hold most of the text.
func commonestHeight(pages []pdfPage) float64 {
	letters, commonest := map[float64]int{}, 0.0
	eachLine(pages, func(line pdfLine) {
		height := math.Round(line.height*10) / 10
		if letters[height] += len(line.text); letters[height] > letters[commonest] {
			commonest = height
		}
	})
	return commonest
}

func eachLine(pages []pdfPage, visit func(pdfLine)) {
	for _, blocks := range pages {
		for _, block := range blocks {
			for _, line := range block {
				visit(line)
			}
		}
	}
}

func bareWord(word string) string { return strings.ToLower(strings.TrimFunc(word, unicode.IsPunct)) }

// isUnspaced reports whether a letter's script puts no spaces between words.
func isUnspaced(letter rune) bool {
	return unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || strings.ContainsRune("、。，ー", letter)
}

func firstRune(text string) rune {
	letter, _ := utf8.DecodeRuneInString(text)
	return letter
}

func lastRune(text string) rune {
	letter, _ := utf8.DecodeLastRuneInString(text)
	return letter
}

var entryStart = regexp.MustCompile(`^(?:[-*•◦▪‣–]\s|\d+[.)]\s|\d+[-:/]\d|\[)`)
