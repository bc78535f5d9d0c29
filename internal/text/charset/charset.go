// Package charset decodes bytes from the web as a browser does.
package charset

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

const (
	utf8Name     = "utf-8"
	fallbackName = "windows-1252"
)

var byteOrderMarks = map[string]string{"\xef\xbb\xbf": utf8Name, "\xfe\xff": "utf-16be", "\xff\xfe": "utf-16le"}

// Decode returns data as valid UTF-8 without a byte order mark, and the WHATWG
// name of the encoding that it was in. The first of these decides: a byte order
// mark, the charset in contentType, a declaration in the markup (unless
// contentType names something other than HTML), the bytes themselves, and
// windows-1252.
func Decode(data []byte, contentType string) (text, encoding string) {
	for mark, name := range byteOrderMarks {
		if rest, ok := bytes.CutPrefix(data, []byte(mark)); ok {
			return decodeAs(rest, name), name
		}
	}
	mediaType, parameters, _ := strings.Cut(strings.ToLower(contentType), ";")
	encoding = nameOf(labelIn(parameters))
	if encoding == "" && (strings.TrimSpace(mediaType) == "" || strings.Contains(mediaType, "html")) {
		encoding = declared(data)
	}
	if encoding == "" {
		encoding = guess(data)
	}
	return decodeAs(data, encoding), encoding
}

// nameOf returns the name of the encoding that a label stands for, or "".
func nameOf(label string) string {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(encoding)
	return name
}

func decodeAs(data []byte, name string) string {
	if name == utf8Name && utf8.Valid(data) {
		return string(data)
	}
	// The name is the index's own, and its decoders replace bad bytes instead of failing.
	encoding, _ := htmlindex.Get(name)
	text, _ := encoding.NewDecoder().Bytes(data)
	return string(text)
}
