package document

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"semantic-browser/internal/browse/document/markup"
)

// The parser's time is quadratic in the nesting of a line and in the unclosed
// markers of a paragraph, it pads every short row of a table, and it cannot be
// interrupted. Written Markdown stays far below these limits.
const (
	maxMarkdownNesting = 100
	maxInlineMarkers   = 5000
	maxPaddedCells     = 200_000
)

var (
	// HTML in Markdown is kept: it holds content, and is no less trusted than any page.
	markdown = goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote),
		goldmark.WithParserOptions(parser.WithAutoHeadingID(), parser.WithASTTransformers(util.Prioritized(strayTags{}, 0))),
		goldmark.WithRendererOptions(html.WithUnsafe()),
	)
	containerMarkers = regexp.MustCompile(`^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t]))+`)
)

func fromMarkdown(text string) (markup.Content, error) {
	found, text := cutFrontMatter(text)
	if isTooDense(text) || paddedCells(text) > maxPaddedCells {
		plain, err := fromText(text)
		plain.Diagnostics.Add("markdown_as_text",
			"the Markdown is too deeply nested or too dense with markup, and was read as plain text")
		return plain, err
	}
	var body strings.Builder
	if err := markdown.Convert([]byte(text), &body); err != nil {
		return markup.Content{}, fmt.Errorf("convert Markdown: %w", err)
	}
	found.Body = body.String()
	return found, nil
}

func isTooDense(text string) bool {
	markers := 0
	for line := range strings.Lines(text) {
		containers := containerMarkers.FindString(line)
		if strings.TrimSpace(line) == "" || strings.ContainsAny(containers, "-+*") || line[0] == '|' {
			markers = 0 // A new paragraph, item or table row.
		}
		for _, marker := range []string{"[", "*", "_", "`", "<", "~"} {
			markers += strings.Count(line, marker)
		}
		if markers > maxInlineMarkers || len(containers)-strings.Count(containers, " ") > maxMarkdownNesting {
			return true
		}
	}
	return false
}

// paddedCells is at least the number of cells that tables leave out.
func paddedCells(text string) int {
	padded, columns := 0, 0
	for line := range strings.Lines(text) {
		bars := strings.Count(line, "|")
		if strings.TrimSpace(line) == "" {
			columns = 0
		} else if strings.Trim(line, "|:-> \t\n") == "" { // The rule below a header.
			columns = max(columns, bars)
		}
		padded += max(0, columns-bars)
	}
	return padded
}
