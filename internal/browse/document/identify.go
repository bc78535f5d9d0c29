package document

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/epub"
	"semantic-browser/internal/browse/document/feed"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/charset"
)

const (
	typeZIP      = "application/zip"
	typeXML      = "text/xml"
	typeOldExcel = "application/vnd.ms-excel"

	// sniffBytes is the start of a file in which its signature must stand.
	sniffBytes = 1024
	// compoundSignature opens the files of Office before 2007, and its encrypted ones since.
	compoundSignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// identify returns the media type to read a source as. A signature counts first, then the label, and then the name.
func identify(ctx context.Context, source Source) (string, error) {
	start := source.Data[:min(len(source.Data), sniffBytes)]
	detected := MediaType(http.DetectContentType(start))
	if format, _ := ByMediaType(detected); format.binary {
		return detected, nil
	}
	switch {
	case detected == typeZIP:
		return identifyArchive(ctx, source.Data)
	case bytes.HasPrefix(start, []byte(compoundSignature)):
		return "", errCompound(source.Data)
	}
	mediaType := MediaType(source.ContentType)
	expected, _ := ByMediaType(mediaType)
	named, _ := ByName(source.fileName())
	if source.isVague() {
		expected, mediaType = named, sniff(source.Data)
	}
	switch {
	case expected.MediaType == typePDF && bytes.Contains(start, []byte("%PDF-")): // Readers allow bytes before it.
		return typePDF, nil
	case mediaType == typeHTML && expected.MediaType == typeMarkdown: // It may open with a tag.
		return typeMarkdown, nil
	case mediaType == typeHTML: // Also a login page in place of a file.
		return cmp.Or(feed.TypeOf(source.Data), typeHTML), nil
	case expected.binary:
		return "", errMislabelled(expected, source.Data)
	case expected.tabular && !mayBeSeparated(start):
		return "", errMislabelled(expected, source.Data)
	case expected.tabular:
		return expected.MediaType, nil
	case expected.Auxiliary: // Either kind of feed is sent as the other.
		return cmp.Or(feed.TypeOf(source.Data), mediaType), nil
	case mediaType == typeText:
		return refineText(MediaType(source.ContentType), named), nil
	}
	return mediaType, nil
}

var (
	pageStart = regexp.MustCompile(`(?i)^\s*<(?:!doctype html|html|\?xml)`)
	control   = regexp.MustCompile(`[\x00-\x08\x0e-\x19]`)
)

// mayBeSeparated is false of the start of a page or of a binary file, which as CSV would be garbled in silence.
func mayBeSeparated(start []byte) bool {
	text, _ := charset.Decode(start, typeText)
	const rarity = 50 // Random bytes have a control character in every twelve, and an export a stray one.
	return !pageStart.MatchString(text) && rarity*len(control.FindAllString(strings.TrimRight(text, "\x00"), -1)) <= len(text)+rarity
}

// refineText returns the media type of plain text with a label and a name. It never becomes HTML.
func refineText(label string, named Format) string {
	switch {
	case named.read != nil && !named.binary:
		return named.MediaType
	case label == typeOldExcel:
		return typeCSV
	case slices.Contains(genericTypes, label):
		return typeText
	}
	return label
}

// sniff returns the media type of what has no useful label.
func sniff(data []byte) string {
	start := data[:min(len(data), sniffBytes)]
	mediaType := MediaType(http.DetectContentType(start))
	if mediaType != typeText && mediaType != typeXML {
		return mediaType
	}
	if feedType := feed.TypeOf(data); feedType != "" {
		return feedType
	}
	text, _ := charset.Decode(start, typeText)
	text = strings.ToLower(strings.TrimSpace(text))
	switch {
	case strings.HasPrefix(text, "<?xml") && strings.Contains(text, "<html"):
		return typeXHTML
	case strings.HasPrefix(text, "<") && containsAny(text, "<!doctype html", "<html", "<meta ", "<body", "</p>", "</div>"):
		return typeHTML
	case strings.HasPrefix(text, `{\rtf`):
		return "application/rtf"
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

// mainPart matches the type of an Office file's main part, also of templates and of files with macros.
var mainPart = regexp.MustCompile(`(word|spreadsheet|excel|presentation|powerpoint)[\w.]*\.main\+xml`)

func identifyArchive(ctx context.Context, data []byte) (string, error) {
	file, err := archive.Open(ctx, data)
	if err != nil {
		return "", err
	}
	mediaType := typeZIP
	switch {
	case file.Has(epub.Container):
		mediaType = typeEPUB
	case file.Has("mimetype"):
		mediaType = strings.TrimSuffix(MediaType(string(file.Bytes("mimetype"))), "-template")
	case file.Has("[Content_Types].xml"):
		if match := mainPart.FindSubmatch(file.Bytes("[Content_Types].xml")); match != nil {
			mediaType = map[string]string{
				"word": typeDOCX, "spreadsheet": typeXLSX, "excel": typeXLSX, "presentation": typePPTX, "powerpoint": typePPTX,
			}[string(match[1])]
		}
	}
	if format, _ := ByMediaType(mediaType); !format.binary {
		return "", cmp.Or(file.Err(), errUnsupported(mediaType))
	}
	return mediaType, nil
}

// errCompound names a compound file by the first stream of a known name, since embedded objects follow their host.
func errCompound(data []byte) error {
	old := func(program, extension, instead string) error {
		return page.Errorf(page.CodeUnsupportedContent,
			"the file is in the old %s format (%s), which cannot be read; save it as %s", program, extension, instead)
	}
	first, err := len(data), old("Office", ".doc, .xls or .ppt", "DOCX, XLSX or PPTX")
	for stream, cause := range map[string]error{
		"EncryptedPackage":    markup.ErrEncrypted(),
		"WordDocument":        old("Word", ".doc", "DOCX"),
		"Workbook":            old("Excel", ".xls", "XLSX"),
		"PowerPoint Document": old("PowerPoint", ".ppt", "PPTX"),
	} {
		inUTF16 := strings.Join(strings.Split(stream, ""), "\x00") + "\x00\x00\x00"
		if i := bytes.Index(data, []byte(inUTF16)); i >= 0 && i < first {
			first, err = i, cause
		}
	}
	return err
}

func errMislabelled(label Format, data []byte) error {
	if len(data) == 0 {
		return page.Errorf(page.CodeUnsupportedContent, "the %s file is empty; save or download it again", label.Name)
	}
	found := sniff(data)
	if format, readable := ByMediaType(found); readable {
		found = format.Name
	} else if found == "application/octet-stream" {
		found = "of no known format"
	}
	return page.Errorf(page.CodeUnsupportedContent, "the file is mislabelled or damaged: its name or type says %s, "+
		"but its content is %s; give it the right name or type, or save it again", label.Name, found)
}

func errUnsupported(mediaType string) error {
	return page.Errorf(page.CodeUnsupportedContent, "the content is %.100q, which cannot be read; give %s", mediaType, Names())
}
