package pdf_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/document/pdf"
	"semantic-browser/internal/browse/document/pdf/extract"
	"semantic-browser/internal/browse/document/pdf/pdftest"
	"semantic-browser/internal/page"
)

var (
	text, bold, lines = pdftest.Text, pdftest.Bold, pdftest.Lines
	cells, grid, rule = pdftest.Cells, pdftest.Grid, pdftest.Rule
)

var tides = []string{
	"The tide comes in twice a day, and the boats that lie on the mud are lifted",
	"for about three hours each time, which is long enough to reach the channel",
	"and to be back before dark.",
}

const tidesHTML = "<p>The tide comes in twice a day, and the boats that lie on the mud are lifted for about three " +
	"hours each time, which is long enough to reach the channel and to be back before dark.</p>"

func read(t *testing.T, data []byte) pdf.Document {
	t.Helper()
	document, err := pdf.Read(t.Context(), data, pdf.Options{})
	require.NoError(t, err)
	return document
}

var frame = regexp.MustCompile(`</?section[^>]*>|\n`)

// blocksOf returns the HTML of a PDF with the given pages, without its sections and line ends.
func blocksOf(t *testing.T, pages ...string) string {
	t.Helper()
	return frame.ReplaceAllString(read(t, pdftest.Of(pages...)).Body, "")
}

func TestPagesBecomeSections(t *testing.T) {
	document := read(t, pdftest.File{Title: "Tides & <moons>", Author: "Harbour Office", Pages: []pdftest.Page{
		{Content: text(24, 72, 90, "Tides") + lines(72, 130, tides...)},
		{},
		{Content: text(10, 72, 200, "Depth < 3 m.")},
	}}.Bytes())

	assert.Equal(t, pdf.Document{
		Title: "Tides & <moons>", Author: "Harbour Office",
		Body: `<section id="page=1" data-sb-page="1">
<h1>Tides</h1>
` + tidesHTML + `
</section>
<section id="page=2" data-sb-page="2">
</section>
<section id="page=3" data-sb-page="3">
<p>Depth &lt; 3 m.</p>
</section>
`,
		Diagnostics: page.Diagnostics{"pdf_pages_without_text: no text was found on page 2"},
	}, document)
}

func TestLinksLeadOnlyToTheWeb(t *testing.T) {
	for address, want := range map[string]string{
		"https://quay.example/?a=1&b=2": `<p>See <a href="https://quay.example/?a=1&amp;b=2">the timetable</a> today.</p>`,
		"javascript:alert(1)":           "<p>See the timetable today.</p>",
		"file:///notes.txt":             "<p>See the timetable today.</p>",
	} {
		file := pdftest.File{Pages: []pdftest.Page{{
			Content: text(10, 72, 200, "See") + "0 0 1 rg\n" + text(10, 93, 200, "the timetable") + "0 g\n" + text(10, 153, 200, "today."),
			Entries: pdftest.Link(92, 190, 151, 203, address),
		}}}
		assert.Contains(t, read(t, file.Bytes()).Body, want)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	readable := []pdftest.Page{{Content: lines(72, 200, tides...)}}
	whole, key := pdftest.File{Pages: readable}.Bytes(), strings.Repeat("ab", 32)
	encrypted := pdftest.File{
		Pages: readable, Trailer: "/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <" + key + "> /U <" + key + "> >>",
	}
	for cause, c := range map[string]struct {
		data []byte
		code page.Code
	}{
		"no text":       {pdftest.Of(""), page.CodeUnsupportedContent},
		"is not a PDF":  {[]byte("Dear reader,"), page.CodeUnsupportedContent},
		"cut off":       {whole[:len(whole)*2/3], page.CodeUnsupportedContent},
		"encrypted":     {encrypted.Bytes(), page.CodeUnsupportedContent},
		"5001 pages":    {pdftest.Of(make([]string, extract.MaxPages+1)...), page.CodeTooLarge},
		"scanned pages": {pdftest.Of(make([]string, pdf.MaxScannedPages+1)...), page.CodeTooLarge},
	} {
		t.Run(cause, func(t *testing.T) {
			_, err := pdf.Read(t.Context(), c.data, pdf.Options{})
			require.Equal(t, c.code, page.CodeOf(err))
			assert.Contains(t, page.Public(err).Message, cause)
		})
	}
	t.Run("deadline", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 0)
		defer cancel()
		_, err := pdf.Read(ctx, whole, pdf.Options{})
		assert.Equal(t, page.CodeTimeout, page.CodeOf(err))
	})
	t.Run("no poppler", func(t *testing.T) {
		t.Setenv("PATH", t.TempDir())
		_, err := pdf.Read(t.Context(), whole, pdf.Options{})
		assert.ErrorContains(t, err, "install poppler-utils")
	})
}

func TestDamageIsReported(t *testing.T) {
	document := read(t, pdftest.Of(lines(72, 200, tides...)+"BT /Lost 10 Tf 72 300 Td (gone) Tj ET"))
	assert.True(t, document.Diagnostics.Has("pdf_damaged"), document.Diagnostics)
}

func TestCrowdedPageKeepsItsWords(t *testing.T) {
	var content strings.Builder
	for row := range 250 {
		content.WriteString(text(2, 20, 20+3*float64(row), strings.Join(slices.Repeat([]string{"ebb"}, 50), " ")))
	}
	document := read(t, pdftest.Of(content.String()))
	assert.Equal(t, 250*50, strings.Count(document.Body, "ebb"))
	assert.True(t, document.Diagnostics.Has("pdf_layout_skipped"))
}
