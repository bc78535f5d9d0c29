package markdown_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/markdown/markdowntest"
)

// parser lets raw HTML and every scheme through, so that any that escaped shows.
var parser = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
	goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()),
)

// syntax is text that means something to a Markdown parser.
var syntax = []string{
	"a", "word", "潮", "é", "1", "1.", "2)", " ", " ", "    ", "\n", "\n\n", "\t", "\r", "\u00a0", "\x00", "\x1b", "€", "“",
	"*", "**", "_", "__", "`", "```", "~", "~~~", "#", ">", "-", "---", "+", "=", "===", ":", "|", "\\", "!", "[", "]", "]:", "(", ")",
	"<", "<b>", "<!--", "-->", "<script>", "<http://a.example>", "&", "&amp;", "&#42;", ";", "[x]", "[^1]", "[a](javascript:b)", "| --- |",
}

func hostileText() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(syntax), 1, 12), func(parts []string) string { return strings.Join(parts, "") })
}

func hostileBlock(t *rapid.T) page.Block {
	kinds := []page.Kind{page.KindParagraph, page.KindParagraph, page.KindHeading, page.KindCode, page.KindTable}
	b := page.Block{
		ID: hostileText().Draw(t, "id"), Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Level: rapid.IntRange(1, 6).Draw(t, "level"),
		Language: hostileText().Draw(t, "language"),
	}
	if b.Kind == page.KindTable {
		b = tableOf(rapid.SliceOfN(rapid.SliceOfN(hostileText(), 2, 2), 2, 3).Draw(t, "grid"))
	} else {
		b.Text = hostileText().Draw(t, "text")
	}
	size := utf8.RuneCountInString(b.Text)
	b.Span = page.Span{0, size}
	span := func() page.Span {
		start := rapid.IntRange(0, size).Draw(t, "start")
		return page.Span{start, rapid.IntRange(start, size).Draw(t, "end")}
	}
	marks := []page.MarkKind{page.MarkCode, page.MarkStrong, page.MarkEmphasis, page.MarkDeleted}
	for range rapid.IntRange(0, 4).Draw(t, "marks") {
		b.Marks = append(b.Marks, page.Mark{Kind: rapid.SampledFrom(marks).Draw(t, "mark"), Span: span()})
	}
	for range rapid.IntRange(0, 2).Draw(t, "links") {
		scheme := rapid.SampledFrom([]string{"https://a.example/", "https://a.example/", "javascript:", " JavaScript:", "data:", ""}).Draw(t, "scheme")
		b.Links = append(b.Links, page.Link{URL: scheme + hostileText().Draw(t, "url"), Span: span()})
	}
	containers := []page.ContainerKind{page.ContainerBullet, page.ContainerNumber, page.ContainerQuote, page.ContainerDefinition}
	for range rapid.IntRange(0, 3).Draw(t, "depth") {
		b.Nesting = append(b.Nesting, page.Container{
			Kind: rapid.SampledFrom(containers).Draw(t, "container"), Number: rapid.IntRange(0, 2).Draw(t, "number"), Continued: rapid.Bool().Draw(t, "continued"),
		})
	}
	return b
}

// tableOf makes a table whose first row is its header.
func tableOf(grid [][]string) page.Block {
	b := page.Block{Kind: page.KindTable, Table: &page.Table{Columns: grid[0], Rows: grid[1:]}}
	var spans [][]page.Span
	for _, row := range grid {
		var rowSpans []page.Span
		for _, cell := range row {
			start := utf8.RuneCountInString(b.Text)
			rowSpans = append(rowSpans, page.Span{start, start + utf8.RuneCountInString(cell)})
			b.Text += cell + "\t"
		}
		spans = append(spans, rowSpans)
	}
	b.Table.ColumnSpans, b.Table.CellSpans = spans[0], spans[1:]
	return b
}

// visible reduces text to what a reader sees of it.
func visible(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r == '\ufeff':
			return ' '
		case unicode.IsControl(r) && !unicode.IsSpace(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)), " ")
}

// expected lists what a reader should see: each text, after the elements around it.
func expected(blocks []page.Block) (lines []string) {
	for _, b := range blocks {
		var path string
		for _, container := range b.Nesting {
			path += map[page.ContainerKind]string{page.ContainerBullet: "ul ", page.ContainerNumber: "ol ", page.ContainerQuote: "blockquote "}[container.Kind]
		}
		texts := []string{b.Text}
		switch b.Kind {
		case page.KindTable:
			path, texts = path+"table ", slices.Concat(b.Table.Columns, slices.Concat(b.Table.Rows...))
		case page.KindHeading:
			path += fmt.Sprintf("h%d ", b.Level)
		case page.KindCode:
			path += "pre "
		}
		for _, text := range texts {
			if visible(text) != "" {
				lines = append(lines, path+"→ "+visible(text))
			}
		}
	}
	return lines
}

var (
	inlineTags  = []string{"a", "br", "code", "del", "em", "strong"}
	wrapperTags = []string{"p", "li", "thead", "tbody", "tr", "th", "td"}
	blockID     = regexp.MustCompile(`^ block [\pL\pN_-]* $`)
)

// shown parses Markdown and lists what a reader sees, in the form of expected.
func shown(t require.TestingT, source string) (lines []string) {
	var out bytes.Buffer
	require.NoError(t, parser.Convert([]byte(source), &out))
	var path []string
	var text string
	for tokens := html.NewTokenizer(&out); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		switch {
		case token.Type == html.TextToken:
			text += token.Data
			continue
		case token.Type == html.CommentToken:
			require.Regexp(t, blockID, token.Data, source)
		case slices.Contains(inlineTags, token.Data):
			if token.Data == "a" && token.Type == html.StartTagToken {
				require.Len(t, token.Attr, 1, source)
				require.True(t, strings.HasPrefix(token.Attr[0].Val, "https://a.example/"), source)
			}
			continue
		}
		if visible(text) != "" {
			lines = append(lines, strings.Join(path, "")+"→ "+visible(text))
		}
		switch text = ""; {
		case token.Type == html.CommentToken || slices.Contains(wrapperTags, token.Data):
		case token.Type == html.EndTagToken:
			path = path[:len(path)-1]
		default:
			path = append(path, token.Data+" ")
		}
	}
	require.Empty(t, path, source)
	return lines
}

func readsBack(t *rapid.T) {
	blocks := rapid.SliceOfN(rapid.Custom(hostileBlock), 1, 3).Draw(t, "blocks")
	source := markdowntest.Render(t, blocks, markdown.Options{BlockIDs: rapid.Bool().Draw(t, "ids"), DropLinks: rapid.Bool().Draw(t, "drop")}).String()
	require.Equal(t, expected(blocks), shown(t, source), "%q", source)
}

func TestRender_TextNeverBecomesMarkup(t *testing.T) { rapid.Check(t, readsBack) }

func FuzzRender(f *testing.F) {
	f.Add("# a *b* [c](javascript:d) <e>", uint8(2), uint8(9))
	f.Add("a | b\n--- | ---\n```", uint8(0), uint8(4))
	f.Fuzz(func(t *testing.T, text string, start, end uint8) {
		text = strings.ToValidUTF8(text, "?")
		span := page.Span{int(start), int(end)}
		var blocks []page.Block
		for _, mark := range []page.MarkKind{page.MarkCode, page.MarkStrong, page.MarkDeleted} {
			for _, b := range []page.Block{
				{Kind: page.KindParagraph, Text: text},
				{Kind: page.KindHeading, Level: 2, Text: text},
				{Kind: page.KindCode, Text: text, Language: text},
				tableOf([][]string{{text, "a"}, {"b", text}}),
			} {
				b.Marks = []page.Mark{{Kind: mark, Span: span}}
				b.Links = []page.Link{{URL: "https://a.example/" + text, Span: span.Shift(span.Len() / 2)}}
				blocks = append(blocks, b)
			}
		}
		source := markdowntest.Render(t, blocks, markdown.Options{}).String()
		require.Equal(t, expected(blocks), shown(t, source), "%q", source)
		require.Equal(t, expected([]page.Block{{Text: text}}), shown(t, markdown.Escape(text)))
	})
}
