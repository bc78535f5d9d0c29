package document

import (
	"context"
	"path"
	"slices"
	"strings"

	"semantic-browser/internal/browse/document/docx"
	"semantic-browser/internal/browse/document/epub"
	"semantic-browser/internal/browse/document/feed"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/odt"
	"semantic-browser/internal/browse/document/pdf"
	"semantic-browser/internal/browse/document/pptx"
	"semantic-browser/internal/browse/document/sheet"
	"semantic-browser/internal/browse/document/xlsx"
	"semantic-browser/internal/limit"
)

// Format is a kind of file that can be read.
type Format struct {
	// Name is what people call it.
	Name string
	// MediaType is the standard one, and aliases are others that servers send.
	MediaType string
	aliases   []string
	// extensions are in lower case, with their dot.
	extensions []string
	// Auxiliary is set for pictures and feeds, which sites link to everywhere. A crawl takes them only on request.
	Auxiliary bool
	// binary formats are known by their first bytes, whatever their label.
	binary bool
	// tabular formats have no title but the name of their file.
	tabular bool
	// read is nil for HTML, which needs no converting.
	read reader
}

// reader converts a source whose ContentType is the one that it is read as.
type reader func(context.Context, Source) (markup.Content, error)

const (
	typeHTML     = "text/html"
	typeXHTML    = "application/xhtml+xml"
	typeText     = "text/plain"
	typeMarkdown = "text/markdown"
	typeJSON     = "application/json"
	typeCSV      = "text/csv"
	typePDF      = "application/pdf"
	typeDOCX     = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	typeXLSX     = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	typePPTX     = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
	typeODT      = "application/vnd.oasis.opendocument.text"
	typeEPUB     = "application/epub+zip"
)

// formats is all that can be read.
var formats = []Format{
	{Name: "HTML", MediaType: typeHTML, extensions: []string{".html", ".htm"}},
	{Name: "XHTML", MediaType: typeXHTML, extensions: []string{".xhtml"}},
	{
		Name: "PDF", MediaType: typePDF, aliases: []string{"application/x-pdf"},
		extensions: []string{".pdf"}, binary: true, read: withOCR(pdf.Read),
	},
	{
		Name: "DOCX", MediaType: typeDOCX,
		extensions: []string{".docx", ".docm", ".dotx"}, binary: true, read: ofBytes(docx.Read),
	},
	{
		Name: "XLSX", MediaType: typeXLSX,
		extensions: []string{".xlsx", ".xlsm", ".xltx"}, binary: true, tabular: true, read: ofBytes(xlsx.Read),
	},
	{
		Name: "PPTX", MediaType: typePPTX,
		extensions: []string{".pptx", ".pptm", ".ppsx", ".potx"}, binary: true, read: ofBytes(pptx.Read),
	},
	{
		Name: "ODT", MediaType: typeODT,
		extensions: []string{".odt", ".ott"}, binary: true, read: ofBytes(odt.Read),
	},
	{
		Name: "EPUB", MediaType: typeEPUB,
		extensions: []string{".epub"}, binary: true, read: ofBytes(epub.Read),
	},
	{
		Name: "CSV", MediaType: typeCSV, aliases: []string{"application/csv", "text/x-csv", "text/comma-separated-values"},
		extensions: []string{".csv"}, tabular: true, read: separatedBy(','),
	},
	{
		Name: "TSV", MediaType: "text/tab-separated-values", aliases: []string{"text/tsv"},
		extensions: []string{".tsv", ".tab"}, tabular: true, read: separatedBy('\t'),
	},
	{
		Name: "Markdown", MediaType: typeMarkdown, aliases: []string{"text/x-markdown"},
		extensions: []string{".md", ".markdown", ".mdx"}, read: ofText(fromMarkdown),
	},
	{
		Name: "JSON", MediaType: typeJSON, aliases: []string{"text/json"},
		extensions: []string{".json"}, read: ofText(fromJSON),
	},
	{Name: "plain text", MediaType: typeText, extensions: []string{".txt"}, read: ofText(fromText)},
	{
		Name: "RSS", MediaType: feed.TypeRSS, aliases: []string{"application/x-rss+xml"},
		extensions: []string{".rss"}, Auxiliary: true, read: fromFeed,
	},
	{Name: "Atom", MediaType: feed.TypeAtom, extensions: []string{".atom"}, Auxiliary: true, read: fromFeed},
	{
		Name: "PNG", MediaType: "image/png",
		extensions: []string{".png"}, Auxiliary: true, binary: true, read: withOCR(pdf.ReadImage),
	},
	{
		Name: "JPEG", MediaType: "image/jpeg", aliases: []string{"image/jpg", "image/pjpeg"},
		extensions: []string{".jpg", ".jpeg"}, Auxiliary: true, binary: true, read: withOCR(pdf.ReadImage),
	},
}

// ByMediaType returns the format that a Content-Type names.
func ByMediaType(contentType string) (Format, bool) {
	mediaType := MediaType(contentType)
	if strings.HasSuffix(mediaType, "+json") {
		mediaType = typeJSON
	}
	return find(func(f Format) bool { return f.MediaType == mediaType || slices.Contains(f.aliases, mediaType) })
}

// ByName returns the format that the extension of a file's name, or of a URL's path, names.
func ByName(name string) (Format, bool) {
	extension := extensionOf(name)
	return find(func(f Format) bool { return slices.Contains(f.extensions, extension) })
}

// Names lists the formats for a sentence: "HTML, XHTML, … or JPEG".
func Names() string {
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func find(matches func(Format) bool) (Format, bool) {
	if i := slices.IndexFunc(formats, matches); i >= 0 {
		return formats[i], true
	}
	return Format{}, false
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

func ofBytes(read func(context.Context, []byte) (markup.Content, error)) reader {
	return func(ctx context.Context, source Source) (markup.Content, error) { return read(ctx, source.Data) }
}

func ofText(read func(string) (markup.Content, error)) reader {
	return func(_ context.Context, source Source) (markup.Content, error) { return read(source.lines()) }
}

func withOCR(read func(context.Context, []byte, pdf.Options) (pdf.Document, error)) reader {
	return func(ctx context.Context, source Source) (markup.Content, error) {
		languages := strings.FieldsFunc(source.OCRLanguages, func(char rune) bool { return strings.ContainsRune("+, ", char) })
		found, err := read(ctx, source.Data, pdf.Options{OCRLanguages: languages})
		return markup.Content{Title: found.Title, Author: found.Author, Body: found.Body, Diagnostics: found.Diagnostics}, err
	}
}

func separatedBy(usual rune) reader {
	return func(ctx context.Context, source Source) (markup.Content, error) {
		if err := reserveForText(ctx, source); err != nil {
			return markup.Content{}, err
		}
		return sheet.ReadCSV(ctx, source.lines(), usual)
	}
}

func fromFeed(ctx context.Context, source Source) (markup.Content, error) {
	if err := reserveForText(ctx, source); err != nil {
		return markup.Content{}, err
	}
	return feed.Read(ctx, source.text())
}

// reserveForText waits for the memory that a byte of text takes as cells or entries, and then as HTML.
func reserveForText(ctx context.Context, source Source) error {
	const memoryPerByte = 12
	return limit.ReserveWork(ctx, memoryPerByte*int64(len(source.Data)))
}
