package document

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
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

// fromText makes a paragraph of each run of lines. Text in columns is kept as it is.
func fromText(text string) content {
	var body strings.Builder
	for _, run := range blankLines.Split(text, -1) {
		run = strings.Trim(run, "\n\f")
		switch {
		case strings.TrimSpace(run) == "":
		case strings.Contains(run, "\n") && len(columnGap.FindAllStringIndex(run, 2)) == 2:
			body.WriteString("<pre>" + html.EscapeString(run) + "</pre>\n")
		default:
			writeUnwrapped(&body, strings.Split(run, "\n"))
		}
	}
	return content{body: body.String()}
}

// writeUnwrapped keeps only the line breaks that word wrapping does not explain.
func writeUnwrapped(body *strings.Builder, lines []string) {
	widths := make([]int, len(lines))
	for i, line := range lines {
		widths[i] = utf8.RuneCountInString(line)
	}
	width := slices.Max(widths)
	wrapped := minWrapWidth <= width && width <= maxWrapWidth
	body.WriteString("<p>")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if i > 0 {
			word, _, _ := strings.Cut(line, " ")
			// People wrap by eye, so a word that would only just have fitted counts as wrapped.
			wouldFit := widths[i-1]+utf8.RuneCountInString(word) < width*4/5
			if wrapped && !wouldFit && !entryStart.MatchString(line) {
				body.WriteString(" ")
			} else {
				body.WriteString("<br>")
			}
		}
		body.WriteString(html.EscapeString(line))
	}
	body.WriteString("</p>\n")
}
