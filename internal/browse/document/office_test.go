package document_test

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
)

type files = map[string]string

func zipped(t testing.TB, parts files) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part, err := archive.Create(name)
		require.NoError(t, err)
		_, err = part.Write([]byte(parts[name]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.Bytes()
}

// mainOf returns the main content of a file as a reader gets it.
func mainOf(t *testing.T, name string, data []byte) (string, page.Diagnostics) {
	t.Helper()
	converted, err := document.ToHTML(t.Context(), document.Upload(name, "", data))
	require.NoError(t, err)
	doc, err := segment.Parse(t.Context(), converted.HTML, "")
	require.NoError(t, err)
	require.NoError(t, content.Classify(t.Context(), doc))
	part, err := markdown.Read(t.Context(), doc.Blocks, markdown.Options{})
	require.NoError(t, err)
	return part.Markdown, converted.Diagnostics
}

func assertHasAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.Contains(t, text, part)
	}
}

const (
	relationTypes = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	officeNames   = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + relationTypes + `"` +
		` xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"`
)

// relations takes pairs of a type, which is also the id, and a target.
func relations(pairs ...string) string {
	list := `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	for pair := range slices.Chunk(pairs, 2) {
		list += `<Relationship Id="` + pair[0] + `" Type="` + relationTypes + "/" + pair[0] + `" Target="` + pair[1] + `"`
		if strings.Contains(pair[1], ":") {
			list += ` TargetMode="External"`
		}
		list += "/>"
	}
	return list + "</Relationships>"
}

func contentTypes(kind string) string {
	return `<Types><Override ContentType="application/vnd.openxmlformats-officedocument.` + kind + `.main+xml"/></Types>`
}

const wordBody = `<w:p><w:pPr><w:pStyle w:val="K"/></w:pPr><w:r><w:t>Dues</w:t></w:r></w:p>
<w:p><w:r><w:t xml:space="preserve">A berth costs </w:t></w:r><w:del><w:r><w:delText>40</w:delText></w:r></w:del>
<w:ins><w:r><w:t>45</w:t></w:r></w:ins><w:r><w:t>.</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r></w:p>
<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>
<w:hyperlink r:id="hyperlink"><w:r><w:t>Pay</w:t></w:r></w:hyperlink></w:p>
<w:tbl><w:tr><w:tc><w:p><w:r><w:t>Quay</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>Fee</w:t></w:r></w:p></w:tc></w:tr>
<w:tr><w:tc><w:p/></w:tc><w:tc><w:p><w:r><w:t>&lt;9</w:t></w:r></w:p></w:tc></w:tr></w:tbl>`

func wordFile(body string) files {
	return files{
		"[Content_Types].xml": contentTypes("wordprocessingml.document"),
		"_rels/.rels":         relations("officeDocument", "word/document.xml"),
		"word/_rels/document.xml.rels": relations("styles", "styles.xml", "numbering", "numbering.xml",
			"footnotes", "footnotes.xml", "hyperlink", "https://quay.example/pay"),
		"word/document.xml": `<w:document` + officeNames + `><w:body>` + body + `</w:body></w:document>`,
		"word/styles.xml":   `<w:styles` + officeNames + `><w:style w:type="paragraph" w:styleId="K"><w:name w:val="heading 1"/></w:style></w:styles>`,
		"word/numbering.xml": `<w:numbering` + officeNames + `><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="3"/>
			<w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>
			<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
		"word/footnotes.xml": `<w:footnotes` + officeNames + `><w:footnote w:id="2"><w:p><w:r><w:t>With tax.</w:t></w:r></w:p></w:footnote></w:footnotes>`,
	}
}

func TestDOCX(t *testing.T) {
	text, _ := mainOf(t, "dues.docx", zipped(t, wordFile(wordBody)))
	assertHasAll(t, text, "# Dues\n", "A berth costs 45.", "With tax.", "3. [Pay](https://quay.example/pay)", "| Quay | Fee |", `|  | \<9 |`)
	assert.NotContains(t, text, "40")
}

func shape(placeholder, text string) string {
	return `<p:sp><p:nvSpPr><p:nvPr><p:ph type="` + placeholder + `"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>` + text +
		`</a:t></a:r></a:p></p:txBody></p:sp>`
}

var slideBody = shape("title", "Landings") + shape("body", "Up by a tenth")

func slideFile(body string) files {
	return files{
		"[Content_Types].xml":              contentTypes("presentationml.presentation"),
		"_rels/.rels":                      relations("officeDocument", "ppt/presentation.xml"),
		"ppt/_rels/presentation.xml.rels":  relations("slide", "slides/slide1.xml"),
		"ppt/slides/_rels/slide1.xml.rels": relations("notesSlide", "../notes.xml"),
		"ppt/presentation.xml":             `<p:presentation` + officeNames + `><p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst></p:presentation>`,
		"ppt/slides/slide1.xml":            `<p:sld` + officeNames + `><p:cSld><p:spTree>` + body + `</p:spTree></p:cSld></p:sld>`,
		"ppt/notes.xml":                    `<p:notes` + officeNames + `><p:cSld><p:spTree>` + shape("body", "Thank the crews.") + `</p:spTree></p:cSld></p:notes>`,
	}
}

func TestPPTX(t *testing.T) {
	text, _ := mainOf(t, "talk.pptx", zipped(t, slideFile(slideBody)))
	assertHasAll(t, text, "# Landings\n", "Up by a tenth", "Thank the crews.")
}

const openBody = `<text:tracked-changes><text:changed-region text:id="c"><text:deletion><text:p>Struck</text:p></text:deletion>
</text:changed-region></text:tracked-changes><text:h text:outline-level="2">Tides</text:h>
<text:p>See <text:a xlink:href="https://quay.example/">the table</text:a>.<text:note text:note-class="footnote">
<text:note-citation>1</text:note-citation><text:note-body><text:p>In metres.</text:p></text:note-body></text:note></text:p>
<text:list><text:list-item><text:p>Neap</text:p></text:list-item></text:list>
<table:table><table:table-row><table:table-cell><text:p>Day</text:p></table:table-cell><table:table-cell><text:p>Height</text:p></table:table-cell>
</table:table-row><table:table-row><table:table-cell table:number-columns-repeated="2"><text:p>4</text:p></table:table-cell></table:table-row></table:table>`

func openFile(body string) files {
	const urn = `="urn:oasis:names:tc:opendocument:xmlns:`
	return files{
		"mimetype": "application/vnd.oasis.opendocument.text",
		"content.xml": `<office:document-content xmlns:office` + urn + `office:1.0" xmlns:text` + urn + `text:1.0" xmlns:table` + urn +
			`table:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"><office:body><office:text>` + body +
			`</office:text></office:body></office:document-content>`,
	}
}

func TestODT(t *testing.T) {
	text, _ := mainOf(t, "tides.odt", zipped(t, openFile(openBody)))
	assertHasAll(t, text, "## Tides\n", "[the table](https://quay.example/)", "In metres.", "- Neap", "| Day | Height |", "| 4 | 4 |")
	assert.NotContains(t, text, "Struck")
}

const chapterBody = `<h1>Ebb</h1><p>The water left.</p><script>fetch("/")</script>`

func bookFile(body string) files {
	chapter := func(body string) string {
		return `<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>` + body + `</body></html>`
	}
	return files{
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="book/p.opf"/></rootfiles></container>`,
		"book/p.opf": `<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
			<item id="b" href="b%201.xhtml" media-type="application/xhtml+xml"/></manifest>
			<spine><itemref idref="b"/><itemref idref="a"/></spine></package>`,
		"book/a.xhtml": chapter("<h1>Flood</h1>"), "book/b 1.xhtml": chapter(body),
	}
}

func TestEPUBIsReadInTheOrderOfItsSpine(t *testing.T) {
	text, _ := mainOf(t, "book.epub", zipped(t, bookFile(chapterBody)))
	assert.Equal(t, "# Ebb\n\nThe water left.\n\n# Flood", strings.TrimSpace(text))
}

func workbook(t testing.TB, options ...excelize.Options) []byte {
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetName("Sheet1", "Catch"))
	require.NoError(t, book.SetSheetRow("Catch", "A1", &[]any{"Day", "Share", "Tonnes", "Sum"}))
	require.NoError(t, book.SetSheetRow("Catch", "A2", &[]any{time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC), 0.125, 1234.5, 7}))
	require.NoError(t, book.SetCellFormula("Catch", "D2", "3+4"))
	for cell, code := range map[string]string{"A2": "yyyy-mm-dd", "B2": "0.0%", "C2": "#,##0.00"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle("Catch", cell, cell, style))
	}
	_, err := book.NewSheet("Draft")
	require.NoError(t, err)
	require.NoError(t, book.SetCellValue("Draft", "A1", "Guesses"))
	require.NoError(t, book.SetSheetVisible("Draft", false))
	var data bytes.Buffer
	require.NoError(t, book.Write(&data, options...))
	return data.Bytes()
}

func TestXLSXCellsReadAsTheyAreShown(t *testing.T) {
	text, diagnostics := mainOf(t, "catch.xlsx", workbook(t))
	assertHasAll(t, text, "# Catch\n", "| Day | Share | Tonnes | Sum |", "| 2025-03-04 | 12.5% | 1,234.50 | 7 |")
	assert.NotContains(t, text, "Guesses")
	assert.True(t, diagnostics.Has("content_set_aside"), diagnostics)
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const table = "| Quay | Fee | Note |\n| --- | --- | --- |\n| Île | 4,50 | by day |\n| North | 7 |  |"
	for name, data := range map[string]string{
		"Commas":      "Quay,Fee,Note\nÎle,\"4,50\",by day\nNorth,7,\n",
		"Semicolons":  "\uFEFFQuay;Fee;Note\r\nÎle;4,50;by day\r\nNorth;7;\r\n",
		"Tabs":        "Quay\tFee\tNote\nÎle\t4,50\tby day\nNorth\t7\t",
		"Declared":    "sep=|\nQuay|Fee|Note\nÎle|4,50|by day\nNorth|7|",
		"TitleAndGap": "Dues for 2025;;\n;;\nQuay;Fee;Note\nÎle;4,50;by day\n\nNorth;7;\n;;\n",
	} {
		t.Run(name, func(t *testing.T) {
			text, _ := mainOf(t, "DUES.CSV", []byte(data))
			assert.Contains(t, text, table)
		})
	}
}

var feeds = files{
	"a.rss": `<rss version="2.0"><channel><title>Notices</title><item><title>Pier shut</title><link>https://quay.example/1</link>
		<description>&lt;p&gt;Until &lt;b&gt;May&lt;/b&gt;.&lt;/p&gt;</description></item></channel></rss>`,
	"a.xml": `<feed xmlns="http://www.w3.org/2005/Atom"><title>Notices</title><entry><title>Pier shut</title>
		<link href="https://quay.example/1"/><content type="html">Until &lt;b&gt;May&lt;/b&gt;.</content></entry></feed>`,
}

func TestFeeds(t *testing.T) {
	for name, feed := range feeds {
		text, _ := mainOf(t, name, []byte(feed))
		assertHasAll(t, text, "# Notices\n", "## [Pier shut](https://quay.example/1)", "Until **May**.")
	}
}

func TestBadFilesNameTheirCause(t *testing.T) {
	word := zipped(t, wordFile(wordBody))
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 40})
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	for name, c := range map[string]struct {
		data  []byte
		code  page.Code
		cause string
	}{
		"locked.xlsx": {workbook(t, excelize.Options{Password: "tide"}), page.CodeUnsupportedContent, "encrypted"},
		"cut.docx":    {word[:len(word)/2], page.CodeUnsupportedContent, "cut off"},
		"notes.docx":  {[]byte("Only text."), page.CodeUnsupportedContent, "mislabelled"},
		"old.doc":     {[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 600)), page.CodeUnsupportedContent, ".doc"},
		"bomb.docx":   {bomb.Bytes(), page.CodeTooLarge, "limit"},
		"deep.docx":   {zipped(t, wordFile(strings.Repeat("<w:sdt>", 300)+strings.Repeat("</w:sdt>", 300))), page.CodeTooLarge, "nest"},
		"wide.csv":    {[]byte(strings.Repeat("a,b,c\n", 700_000)), page.CodeTooLarge, "cells"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := document.ToHTML(t.Context(), document.Upload(name, "", c.data))
			assert.Equal(t, c.code, page.CodeOf(err))
			assert.ErrorContains(t, err, c.cause)
		})
	}
}

// fuzzFormat checks that any content gives a page without scripts, or an error that a caller can act on.
func fuzzFormat(f *testing.F, name, seed string, fileOf func(t testing.TB, content string) []byte) {
	f.Add(seed)
	f.Fuzz(func(t *testing.T, content string) {
		converted, err := document.ToHTML(t.Context(), document.Upload(name, "", fileOf(t, content)))
		if err != nil {
			assert.Contains(t, []page.Code{page.CodeUnsupportedContent, page.CodeTooLarge}, page.CodeOf(err), err)
		} else if converted.ContentType != "text/html" {
			assert.NotContains(t, converted.HTML, "<script")
		}
	})
}

func zipping(filesOf func(string) files) func(testing.TB, string) []byte {
	return func(t testing.TB, content string) []byte { return zipped(t, filesOf(content)) }
}

func asItIs(_ testing.TB, content string) []byte { return []byte(content) }

func sheetFile(cellAndFormat string) files {
	format, cell, _ := strings.Cut(cellAndFormat, "\n")
	return files{
		"[Content_Types].xml":        contentTypes("spreadsheetml.sheet"),
		"_rels/.rels":                relations("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": relations("worksheet", "worksheets/sheet1.xml", "styles", "styles.xml"),
		"xl/workbook.xml":            `<workbook` + officeNames + `><sheets><sheet name="A" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
		"xl/worksheets/sheet1.xml":   `<worksheet><sheetData><row r="1">` + cell + `</row></sheetData></worksheet>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="` + format + `"/></numFmts>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	}
}

func FuzzDOCX(f *testing.F) { fuzzFormat(f, "a.docx", wordBody, zipping(wordFile)) }
func FuzzPPTX(f *testing.F) { fuzzFormat(f, "a.pptx", slideBody, zipping(slideFile)) }
func FuzzODT(f *testing.F)  { fuzzFormat(f, "a.odt", openBody, zipping(openFile)) }
func FuzzEPUB(f *testing.F) { fuzzFormat(f, "a.epub", chapterBody, zipping(bookFile)) }
func FuzzCSV(f *testing.F)  { fuzzFormat(f, "a.csv", "Dues\n\na;\"b\"\"\"\n1;2", asItIs) }
func FuzzFeed(f *testing.F) { fuzzFormat(f, "a.rss", feeds["a.rss"], asItIs) }
func FuzzXLSX(f *testing.F) {
	fuzzFormat(f, "a.xlsx", "#,##0.0%;[Red](0)\n"+`<c r="B1" s="1"><v>-1.5</v></c>`, zipping(sheetFile))
}
