package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/charset"
)

const (
	typeHTML     = "text/html"
	typeXHTML    = "application/xhtml+xml"
	typePDF      = "application/pdf"
	typeText     = "text/plain"
	typeMarkdown = "text/markdown"
	typeJSON     = "application/json"
)

// sniffBytes is the start of a file in which its signature must stand.
const sniffBytes = 1024

var (
	formats = map[string]string{
		typeHTML: typeHTML, typeXHTML: typeXHTML, typeText: typeText,
		typePDF: typePDF, "application/x-pdf": typePDF,
		typeMarkdown: typeMarkdown, "text/x-markdown": typeMarkdown,
		typeJSON: typeJSON, "text/json": typeJSON,
	}
	// genericTypes say nothing about the content.
	genericTypes = []string{
		"", "*/*", "unknown/unknown", "application/unknown", "application/octet-stream",
		"binary/octet-stream", "application/download", "application/x-download", "application/force-download",
	}
	extensions = map[string]string{".md": typeMarkdown, ".markdown": typeMarkdown, ".mdx": typeMarkdown, ".json": typeJSON}
	// fileTypes also names the formats that would pass for plain text, and be garbled as that.
	fileTypes = map[string]string{
		".html": typeHTML, ".htm": typeHTML, ".xhtml": typeXHTML, ".txt": typeText, ".pdf": typePDF,
		".mhtml": "multipart/related", ".mht": "multipart/related", ".eml": "message/rfc822", ".rtf": "application/rtf",
		".csv": "text/csv", ".tsv": "text/tab-separated-values", ".svg": "image/svg+xml",
	}
)

// File is the Source of a saved file. An unknown extension leaves the type to
// the content: the system's table differs between machines, and a saved page
// may end in .php or .org.
func File(name string, data []byte) Source {
	extension := strings.ToLower(path.Ext(name))
	return Source{Data: data, ContentType: cmp.Or(fileTypes[extension], extensions[extension]), Name: name}
}

// Response is the Source of a reply's body.
func Response(address string, header http.Header, data []byte) Source {
	_, disposition, _ := mime.ParseMediaType(header.Get("Content-Disposition")) // A malformed header names nothing.
	return Source{Data: data, ContentType: header.Get("Content-Type"), URL: address, Name: disposition["filename"]}
}

// CheckType fails with unsupported_content if nothing of this content type can
// be read, which saves downloading it.
func CheckType(contentType string) error {
	if mediaType := MediaType(contentType); formatOf(mediaType) == "" && !slices.Contains(genericTypes, mediaType) {
		return errUnsupported(mediaType)
	}
	return nil
}

// MediaType returns a content type in lower case, without parameters.
func MediaType(contentType string) string {
	if end := strings.IndexAny(contentType, ";,"); end >= 0 {
		contentType = contentType[:end]
	}
	return strings.ToLower(strings.TrimSpace(contentType))
}

func errUnsupported(mediaType string) error {
	return page.Errorf(page.CodeUnsupportedContent,
		"the content is %.100q, which cannot be read; give the address of HTML, PDF, plain text, Markdown or JSON", mediaType)
}

// formatOf returns the one name of a readable media type, or "".
func formatOf(mediaType string) string {
	if strings.HasSuffix(mediaType, "+json") {
		return typeJSON
	}
	return formats[mediaType]
}

// typeOf believes the server, unless it said nothing useful or mislabelled a
// PDF. Plain text is refined by its extension, and never becomes HTML.
func typeOf(source Source) string {
	mediaType := MediaType(source.ContentType)
	if bytes.HasPrefix(source.Data, []byte("%PDF-")) {
		return typePDF
	}
	byExtension := cmp.Or(extensions[strings.ToLower(path.Ext(source.Name))], extensions[extensionOf(source.URL)])
	if slices.Contains(genericTypes, mediaType) {
		mediaType = sniff(source.Data)
		if mediaType == typeHTML && byExtension == typeMarkdown { // Markdown may open with a tag.
			return typeMarkdown
		}
	}
	if mediaType == typeText && byExtension != "" {
		return byExtension
	}
	return mediaType
}

func sniff(data []byte) string {
	start := data[:min(len(data), sniffBytes)]
	mediaType := MediaType(http.DetectContentType(start))
	text, _ := charset.Decode(start, typeText)
	text = strings.ToLower(strings.TrimSpace(text))
	switch {
	case mediaType != typeText && mediaType != "text/xml":
		return mediaType
	case strings.HasPrefix(text, "<?xml") && strings.Contains(text, "<html"):
		return typeXHTML
	case strings.HasPrefix(text, "<") && containsAny(text, "<!doctype html", "<html", "<meta ", "<body", "</p>", "</div>"):
		return typeHTML
	case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "["):
		if whole, _ := charset.Decode(data, typeJSON); json.Valid([]byte(whole)) {
			return typeJSON
		}
	}
	return mediaType
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func extensionOf(address string) string {
	parsed, err := url.Parse(page.EscapeStrayPercents(address))
	if err != nil {
		return ""
	}
	return strings.ToLower(path.Ext(parsed.Path))
}
