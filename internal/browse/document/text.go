package document

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/browse/document/markup"
)

// Prose is wrapped at a width between these. Lines outside them were broken on purpose.
const minWrapWidth, maxWrapWidth = 40, 120

var (
	blankLines = regexp.MustCompile(`\n(?:[ \t\f]*\n)+`)
	// columnGap is wider than the two spaces that typists put after a full stop.
	columnGap = regexp.MustCompile(`\S(?: {3,}|\t+)\S`)
	// entryStart opens a list item or a line of a log.
	entryStart = regexp.MustCompile(`^(?:[-*•◦▪‣–]\s|\d+[.)]\s|\d+[-:/]\d|\[)`)
)

// fromText makes a paragraph of each run of lines. Text in columns, and text
// whose indentation means something, is kept as it is.
func fromText(text string) (markup.Content, error) {
	var body strings.Builder
	for _, run := range blankLines.Split(text, -1) {
		if run = strings.Trim(run, "\n\f"); strings.TrimSpace(run) == "" {
			continue
		}
		lines := strings.Split(run, "\n")
		wrapped := wrappedLines(lines)
		hasColumns := len(lines) > 1 && len(columnGap.FindAllStringIndex(run, 2)) == 2
		if hasColumns || isNested(lines, wrapped) {
			body.WriteString("<pre>" + html.EscapeString(run) + "</pre>\n")
		} else {
			writeUnwrapped(&body, lines, wrapped)
		}
	}
	return markup.Content{Body: body.String()}, nil
}

// wrappedLines reports for each line whether word wrapping explains the break before it.
func wrappedLines(lines []string) []bool {
	widths := make([]int, len(lines))
	for i, line := range lines {
		widths[i] = utf8.RuneCountInString(line)
	}
	width := slices.Max(widths)
	wrapped := make([]bool, len(lines))
	if width < minWrapWidth || width > maxWrapWidth {
		return wrapped
	}
	for i := 1; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		word, _, _ := strings.Cut(line, " ")
		// People wrap by eye, so a word that would only just have fitted counts as wrapped.
		wouldFit := widths[i-1]+utf8.RuneCountInString(word) < width*4/5
		wrapped[i] = !wouldFit && !entryStart.MatchString(line)
	}
	return wrapped
}

// isNested is true of code and outlines: a line steps in on purpose, and at
// most half of the breaks look wrapped.
func isNested(lines []string, wrapped []bool) bool {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	stepsIn, wraps := false, 0
	for i := 1; i < len(lines); i++ {
		if wrapped[i] {
			wraps++
		} else if strings.TrimSpace(lines[i]) != "" && indent(lines[i]) > indent(lines[i-1]) {
			stepsIn = true
		}
	}
	return stepsIn && 2*wraps < len(lines)
}

// writeUnwrapped keeps only the line breaks that word wrapping does not explain.
func writeUnwrapped(body *strings.Builder, lines []string, wrapped []bool) {
	body.WriteString("<p>")
	for i, line := range lines {
		if wrapped[i] {
			body.WriteString(" ")
		} else if i > 0 {
			body.WriteString("<br>")
		}
		body.WriteString(html.EscapeString(strings.TrimSpace(line)))
	}
	body.WriteString("</p>\n")
}
