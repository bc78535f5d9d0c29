package segment_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// numbered repeats a format with each number below the count.
func numbered(format string, count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func TestSmallPageThatMakesAHugeTreeIsRefused(t *testing.T) {
	unclosed, paragraphs := "<p>"+numbered("<b id=%d>", 300), strings.Repeat("<p>a", 20_000)
	for name, source := range map[string]string{
		"CellOutsideATable":   unclosed + "<td>" + paragraphs,
		"AfterATable":         unclosed + "<table><td></table>" + paragraphs,
		"ClosedOutOfScope":    unclosed + "<table><td>" + strings.Repeat("</b>", 300) + "</table>" + paragraphs,
		"InsideForeignStyle":  "<svg><style>" + unclosed + paragraphs,
		"ManyAttributes":      "<p><b" + numbered(" a%d", 900) + ">" + paragraphs,
		"AttributesAfterATag": `<p><a title=">"` + numbered(" a%d", 900) + ">" + paragraphs,
		"RepeatedBody":        "<body" + numbered(" a%d", 5000) + ">" + strings.Repeat("<body b>", 5000),
		"StrayEndTags":        "a" + strings.Repeat("</p>", segment.MaxElements+1),
		"Comments":            strings.Repeat("a<!>", segment.MaxElements+2),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := segment.Parse(t.Context(), source, baseURL)
			require.Equal(t, page.CodeTooLarge, page.CodeOf(err))
		})
	}
}

func TestSloppyPageIsRead(t *testing.T) {
	for name, source := range map[string]string{
		"FontInEachParagraph": strings.Repeat("<p><font size=2>a", 5000),
		"FontInEachCell":      "<table>" + numbered("<tr><td><font color=#%06d>a<td><b>b", 5000),
		"UnclosedAnchors":     numbered("<p><a name=n%d><b>a</b>", 5000),
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, 5000, strings.Count(parse(t, source).Text, "a")) })
	}
}
