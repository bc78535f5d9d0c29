package document_test

import (
	"html"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
)

func mustConvert(t *testing.T, contentType, data string) document.Converted {
	t.Helper()
	converted, err := document.ToHTML(t.Context(), document.Source{Data: []byte(data), ContentType: contentType})
	require.NoError(t, err)
	return converted
}

func bodyOf(converted document.Converted) string {
	_, body, _ := strings.Cut(converted.HTML, "<body>")
	return strings.TrimSpace(strings.TrimSuffix(body, "</body></html>"))
}

func TestToHTMLChoosesType(t *testing.T) {
	for _, test := range []struct{ name, contentType, url, data, want string }{
		{"Declared", "Text/HTML; charset=utf-8", "", "words", "text/html"},
		{"SniffedHTML", "", "", "\ufeff <!doctype html><p>a", "text/html"},
		{"SniffedFragment", "application/octet-stream", "", "<main><p>a</p></main>", "text/html"},
		{"SniffedXHTML", "", "", `<?xml version="1.0"?><html/>`, "application/xhtml+xml"},
		{"SniffedJSON", "", "", `{"a": 1}`, "application/json"},
		{"SniffedText", "", "", "[a] note", "text/plain"},
		{"MarkdownByExtension", "text/plain", "http://a.test/README.MD?raw", "# a", "text/markdown"},
		{"MarkdownOpeningWithTag", "", "http://a.test/a.md", "<p>a</p>", "text/markdown"},
		{"TextStaysText", "text/plain", "", "<html><p>a", "text/plain"},
		{"JSONSuffix", "application/ld+json", "", "{}", "application/ld+json"},
		{"MislabelledPDF", "text/html", "", pdfOf("", line(12, 72, 700, "a")), "application/pdf"},
	} {
		t.Run(test.name, func(t *testing.T) {
			converted, err := document.ToHTML(t.Context(), document.Source{Data: []byte(test.data), ContentType: test.contentType, URL: test.url})
			require.NoError(t, err)
			assert.Equal(t, test.want, converted.ContentType)
			assert.Equal(t, !strings.Contains(test.want, "html"), strings.Contains(converted.HTML, page.AttrDocument+`="`+test.want+`"`))
		})
	}
}

func TestToHTMLChoosesTypeByName(t *testing.T) {
	const saved = "<html><p>a"
	attached := http.Header{"Content-Type": {"application/octet-stream"}, "Content-Disposition": {`attachment; filename="a.md"`}}
	for want, sources := range map[string][]document.Source{
		"text/html":     {document.Upload("index.php", "", []byte(saved)), document.Upload("example.org", "", []byte(saved)), document.Upload("A.HTM", "", []byte("a"))},
		"text/plain":    {document.Upload("build.log", "", []byte("a")), document.Upload("a.txt", "", []byte(saved))},
		"text/markdown": {document.Upload("C# at 100%.md", "", []byte("a")), document.Response("http://a.test/get?id=1", attached, []byte("a"))},
	} {
		for _, source := range sources {
			converted, err := document.ToHTML(t.Context(), source)
			require.NoError(t, err, source.Name)
			assert.Equal(t, want, converted.ContentType, source.Name)
		}
	}
	_, err := document.ToHTML(t.Context(), document.Upload("page.mhtml", "", []byte("From: <Saved by Blink>")))
	assert.Equal(t, page.CodeUnsupportedContent, page.CodeOf(err))
}

func TestToHTMLRefuses(t *testing.T) {
	for _, test := range []struct {
		name, contentType, data string
		want                    page.Code
	}{
		{"Picture", "image/png", "words", page.CodeUnsupportedContent},
		{"SniffedArchive", "application/octet-stream", "PK\x03\x04", page.CodeUnsupportedContent},
		{"SniffedBinary", "", "\x00\x01\x02", page.CodeUnsupportedContent},
		{"Oversize", "text/html", strings.Repeat("a", page.MaxBytes+1), page.CodeTooLarge},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := document.ToHTML(t.Context(), document.Source{Data: []byte(test.data), ContentType: test.contentType})
			assert.Equal(t, test.want, page.CodeOf(err))
		})
	}
}

func TestToHTMLConverts(t *testing.T) {
	const wrapped = "The river rose in the night, and by morning the lower\nfields were under water."
	for _, test := range []struct{ name, contentType, data, want string }{
		{"TextIsEscaped", "text/plain", "<b>a</b> & b", "<p>&lt;b&gt;a&lt;/b&gt; &amp; b</p>"},
		{"TextParagraphs", "text/plain", "a\n \n\nb", "<p>a</p>\n<p>b</p>"},
		{"TextUnwrapped", "text/plain", wrapped, "<p>" + strings.ReplaceAll(wrapped, "\n", " ") + "</p>"},
		{"TextKeepsShortLines", "text/plain", "eggs\nflour", "<p>eggs<br>flour</p>"},
		{"TextKeepsColumns", "text/plain", "a    1\nb    2", "<pre>a    1\nb    2</pre>"},
		{"TextKeepsNesting", "text/plain", "if a:\n  b()\nc()", "<pre>if a:\n  b()\nc()</pre>"},
		{"TextWithHangingIndent", "text/plain", strings.ReplaceAll(wrapped, "\n", "\n  "), "<p>" + strings.ReplaceAll(wrapped, "\n", " ") + "</p>"},
		{"TextInLatin2", "text/plain; charset=latin2", "\xb1", "<p>ą</p>"},
		{"Markdown", "text/markdown", "# Tides\n\n*a*", "<h1 id=\"tides\">Tides</h1>\n<p><em>a</em></p>"},
		{"MarkdownKeepsHTML", "text/markdown", "<details>a</details>", "<details>a</details>"},
		{"MarkdownTypeParameters", "text/markdown", "List<String>, Fn<A>, <b>a</b><BR>b", "<p>List&lt;String&gt;, Fn&lt;A&gt;, <b>a</b><BR>b</p>"},
		{"MarkdownNamesATag", "text/markdown", "A <script> tag:\n\n<script>\na\n</script>", "<p>A &lt;script&gt; tag:</p>\n<script>\na\n</script>"},
		{"MarkdownTagClosedLater", "text/markdown", "A <details>b\n\n</details>", "<p>A <details>b</p>\n</details>"},
		{"JSONIndented", "application/json", `{"a":"<é\u00e9\\u00e9\n"}`, "<pre><code class=\"language-json\">{\n  \"a\": \"&lt;éé\\\\u00e9\\n\"\n}</code></pre>"},
		{"XHTMLEmptyElements", "application/xhtml+xml", `<body><script src="a"/>a<br/>b`, `<script src="a"></script>a<br>b`},
		{"XHTMLBracketInAttribute", "application/xhtml+xml", `<body><b title="a > b"/>c`, `<b title="a > b"></b>c`},
		{"XHTMLCharacterData", "application/xhtml+xml", `<body><pre><![CDATA[a && <b/>]]></pre>`, `<pre>a &amp;&amp; &lt;b/&gt;</pre>`},
		{"XHTMLStyleStays", "application/xhtml+xml", `<body><style>/*<![CDATA[*/a>b{}/*]]>*/</style>`, `<style>/*<![CDATA[*/a>b{}/*]]>*/</style>`},
	} {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, test.want, bodyOf(mustConvert(t, test.contentType, test.data)))
		})
	}
}

func TestToHTMLReadsFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "---\ntitle: \"Tides & moons\"\n---\n# Tides\n\nOne.\n\nTwo.\n"
	for _, contentType := range []string{"text/plain", "text/markdown", "application/json"} {
		assert.Equal(t, mustConvert(t, contentType, clean), mustConvert(t, contentType, "\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n")))
	}
	assert.Contains(t, mustConvert(t, "text/markdown", clean).HTML, "<title>Tides &amp; moons</title>")
}

func TestToHTMLReadsFrontMatter(t *testing.T) {
	for _, test := range []struct{ name, matter, title, author string }{
		{"TOML", "+++\ntitle = \"Tides\"\nauthor = [\"Lee, Ann\", \"Bo\"]\n[menu]\ntitle = \"Home\"\n+++", "Tides", "Lee, Ann; Bo"},
		{"Comments", "---\n\n# draft\ntitle: C# at #1 # why\nauthor: Ann\n---", "C# at #1", "Ann"},
		{"Folded", "---\ntitle: >-\n  High\n  tides\nauthor:\n- Ann\n- 'O''Neil'\n...", "High tides", "Ann; O'Neil"},
		{"EndsInAQuote", "---\ntitle: The \"best\"\nauthor: [Ann Lee, Bo]\n---", `The "best"`, "Ann Lee; Bo"},
		{"Records", "---\ntitle: \"Say \\\"hi\\\"\"\nauthor:\n  - name: Ann\n    url: /ann\n---", `Say "hi"`, "Ann"},
	} {
		t.Run(test.name, func(t *testing.T) {
			converted := mustConvert(t, "text/markdown", test.matter+"\nText.")
			assert.Contains(t, converted.HTML, "<title>"+html.EscapeString(test.title)+"</title>")
			assert.Contains(t, converted.HTML, `content="`+html.EscapeString(test.author)+`"`)
			assert.Equal(t, "<p>Text.</p>", bodyOf(converted))
		})
	}
	assert.Contains(t, mustConvert(t, "text/markdown", "---\n\n# Slide\n\nText.\n\n---\n").HTML, "Slide", "rules are not front matter")
	assert.Contains(t, mustConvert(t, "text/markdown", "---\n\n# Slide\n\nNote: mind this.\n\n---\n").HTML, "mind this")
}

func TestToHTMLDegradesOpenly(t *testing.T) {
	assert.True(t, mustConvert(t, "application/json", `{"a":`).Diagnostics.Has("invalid_json"))
	assert.True(t, mustConvert(t, "text/markdown", strings.Repeat("> ", 5000)+"a").Diagnostics.Has("markdown_as_text"))
	assert.True(t, mustConvert(t, "text/markdown", strings.Repeat("[a](", 50000)).Diagnostics.Has("markdown_as_text"))
	wide := strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + "\n" + strings.Repeat("a\n", 1000)
	assert.True(t, mustConvert(t, "text/markdown", wide).Diagnostics.Has("markdown_as_text"))

	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	assert.Contains(t, mustConvert(t, "application/json", deep).HTML, deep, "deep JSON is not indented")
}

func FuzzToHTML(f *testing.F) {
	types := []string{"", "text/html", "application/xhtml+xml", "text/plain", "text/markdown", "application/json"}
	for i, seed := range []string{"[1]", "<p>\xff", "<a/>", "a\n\nb    c", "---\na: b\n---\n# c", `{"\ud83d":[]}`} {
		f.Add(seed, uint(i))
	}
	f.Fuzz(func(t *testing.T, data string, kind uint) {
		converted, err := document.ToHTML(t.Context(), document.Source{Data: []byte(data), ContentType: types[kind%uint(len(types))]})
		assert.NotEqual(t, page.CodeInternal, page.CodeOf(err))
		assert.True(t, utf8.ValidString(converted.HTML))
	})
}
