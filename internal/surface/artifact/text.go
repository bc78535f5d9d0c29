package artifact

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strings"
)

// dropProse reports text that belongs to no file: once for its prose and once for its fences.
func (p *Parser) dropProse(text []byte, line int) {
	var sawFence, sawProse bool
	for content := range bytes.Lines(bytes.TrimPrefix(text, []byte(byteOrderMark))) {
		switch content = bytes.TrimSpace(content); {
		case len(content) == 0:
		case isFence(content):
			if !sawFence {
				p.report(FenceDropped, line, "a Markdown fence was dropped: write the tags without one")
			}
			sawFence = true
		case !sawProse:
			p.report(ProseDropped, line, "text outside the tags was dropped, from %.60q on: put remarks in <goose_thought>", content)
			sawProse = true
		}
		line++
	}
}

func (p *Parser) report(code IssueCode, line int, format string, args ...any) {
	switch issues := &p.result.Issues; {
	case len(*issues) < maxIssues:
		*issues = append(*issues, Issue{code, line, fmt.Sprintf(format, args...)})
	case len(*issues) == maxIssues:
		*issues = append(*issues, Issue{TooManyIssues, line, "there are more issues from this line on, which are not listed"})
	}
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

// isFence recognises a trimmed line that opens or closes a Markdown code block.
func isFence(line []byte) bool {
	if !bytes.HasPrefix(line, []byte("```")) && !bytes.HasPrefix(line, []byte("~~~")) {
		return false
	}
	return !bytes.ContainsAny(bytes.TrimLeft(line, "`~ "), " `<>;(")
}

// isPadding reports whether a text holds only white space and fences.
func isPadding(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && !isFence(line) {
			return false
		}
	}
	return true
}

// unfence returns the lines between a first and a last line that are fences.
func unfence(text []byte) (inner []byte, fenced bool) {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	end := bytes.LastIndexByte(rest, '\n') + 1
	return rest[:end], isFence(bytes.TrimSpace(first)) && isFence(bytes.TrimSpace(rest[end:]))
}

// leadingLines counts the blank lines that a text starts with.
func leadingLines(text []byte) int {
	return bytes.Count(text[:len(text)-len(bytes.TrimLeft(text, " \t\r\n"))], []byte("\n"))
}

var entity = regexp.MustCompile(`^&(?:lt|gt|amp|quot|apos|#\d{1,7}|#x[[:xdigit:]]{1,6});`)

// unescape decodes a text that is well-formed XML character data. A bare "<"
// or "&" shows that the model escaped nothing, and then the text stands as it is.
func unescape(text string) string {
	if strings.Contains(text, "<") {
		return text
	}
	for i := range len(text) {
		if text[i] == '&' && !entity.MatchString(text[i:min(i+len("&#x10FFFF;"), len(text))]) {
			return text
		}
	}
	return html.UnescapeString(text)
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
