package document

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/charset"
)

// Source is a file or a response body. ContentType is the header as it was sent, and may be empty.
type Source struct {
	Data        []byte
	ContentType string
	URL         string
	// Name is the name of a saved or attached file. Its extension counts before the URL's.
	Name string
	// OCRLanguages are Tesseract's names for the languages of scans and pictures, as in "eng+deu".
	OCRLanguages string
}

// unreadTypes are those of files that would pass for plain text, and be garbled as that.
var unreadTypes = map[string]string{
	".mhtml": "multipart/related", ".mht": "multipart/related", ".eml": "message/rfc822", ".svg": "image/svg+xml",
}

// Upload is the Source of a saved or posted file. Its name counts before its type, which is often only the default
// of the client that sent it. An unknown extension leaves the type to the content: the system's table differs between
// machines, and a saved page may end in .php or .org.
func Upload(name, contentType string, data []byte) Source {
	format, _ := ByName(name)
	if byName := cmp.Or(format.MediaType, unreadTypes[extensionOf(name)]); byName != "" {
		contentType = withMediaType(contentType, byName)
	}
	return Source{Data: data, ContentType: contentType, Name: name}
}

// Response is the Source of a reply's body.
func Response(address string, header http.Header, data []byte) Source {
	_, disposition, _ := mime.ParseMediaType(header.Get("Content-Disposition")) // A malformed header names nothing.
	return Source{Data: data, ContentType: header.Get("Content-Type"), URL: address, Name: disposition["filename"]}
}

// CheckResponse fails with unsupported_content if a reply's headers show that it cannot be read, which saves
// downloading it.
func CheckResponse(address string, header http.Header) error {
	source := Response(address, header, nil)
	mediaType := MediaType(source.ContentType)
	if _, readable := ByMediaType(mediaType); readable || source.isVague() {
		return nil
	}
	return errUnsupported(mediaType)
}

// MediaType returns a content type in lower case, without parameters.
func MediaType(contentType string) string {
	if end := strings.IndexAny(contentType, ";,"); end >= 0 {
		contentType = contentType[:end]
	}
	return strings.ToLower(strings.TrimSpace(contentType))
}

// withMediaType keeps the parameters of a content type, such as its charset.
func withMediaType(contentType, mediaType string) string {
	if _, parameters, found := strings.Cut(contentType, ";"); found {
		return mediaType + ";" + parameters
	}
	return mediaType
}

var (
	// genericTypes say nothing about the content.
	genericTypes = []string{
		"", "*/*", "unknown/unknown", "application/unknown", "application/octet-stream", "binary/octet-stream",
		"application/download", "application/x-download", "application/force-download", "application/x-www-form-urlencoded",
	}
	// looseTypes cannot be read, but feeds are sent as XML, and both CSV and new Office files as old ones.
	looseTypes = []string{
		typeXML, "application/xml", "application/rdf+xml", "application/msword", typeOldExcel, "application/vnd.ms-powerpoint",
	}
)

// isVague reports whether only the bytes can tell the format.
func (s Source) isVague() bool {
	mediaType := MediaType(s.ContentType)
	if _, readable := ByMediaType(mediaType); readable {
		return false
	}
	if mediaType == typeZIP || mediaType == "application/x-zip-compressed" {
		return extensionOf(s.fileName()) != ".zip"
	}
	named, _ := ByName(s.fileName())
	return named.read != nil || slices.Contains(genericTypes, mediaType) || slices.Contains(looseTypes, mediaType)
}

// fileName returns the name of the file if that has a known extension, or else the path of its URL.
func (s Source) fileName() string {
	parsed, err := url.Parse(page.EscapeStrayPercents(s.URL))
	if _, known := ByName(s.Name); known || err != nil {
		return s.Name
	}
	return cmp.Or(parsed.Path, s.Name)
}

func (s Source) text() string {
	text, _ := charset.Decode(s.Data, s.ContentType)
	return text
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// lines returns the text with one kind of line break.
func (s Source) lines() string { return newlines.Replace(s.text()) }
