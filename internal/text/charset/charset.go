// Package charset turns bytes into text. x/net reads what they declare, and chardet judges those that declare nothing.
package charset

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
)

// sampleBytes holds the head of a page, or enough text to judge by.
const sampleBytes = 64 << 10

var (
	metaCharset = regexp.MustCompile(`(?is)^<meta.*charset`)
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)`)
)

// Encoding is what bytes were read as.
type Encoding struct {
	// Name is the WHATWG's.
	Name string
	// Guessed is set when nothing was declared and the bytes are not UTF-8. On a few words the guess is often wrong.
	Guessed bool
}

// Decode returns data as valid UTF-8 without a byte order mark.
func Decode(data []byte, contentType string) (string, Encoding) {
	_, name, certain := charset.DetermineEncoding(data, contentType)
	if !certain {
		name = declared(data, contentType)
	}
	guessed := name == "" && !utf8.Valid(data)
	if name == "" {
		name = cmp.Or(detected(data), "windows-1252")
	}
	encoding, _ := charset.Lookup(name)
	decoded, _ := encoding.NewDecoder().Bytes(data) // A decoder replaces bad bytes instead of failing.
	return strings.TrimPrefix(string(decoded), "\ufeff"), Encoding{name, guessed}
}

// declared hands x/net the label in an XML declaration, and a page's meta tags one by one, since it stops at 1,024
// bytes and browsers do not.
func declared(data []byte, contentType string) string {
	data = data[:min(len(data), sampleBytes)]
	if match := xmlEncoding.FindSubmatch(data); match != nil && strings.Contains(strings.ToLower(contentType), "xml") {
		// A declaration that reads as ASCII is not in UTF-16, whatever it says.
		if _, name := charset.Lookup(string(match[1])); name != "" && !strings.HasPrefix(name, "utf-16") {
			return name
		}
	}
	tokens := html.NewTokenizer(bytes.NewReader(data))
	for strings.Contains(strings.ToLower(contentType), "html") && tokens.Next() != html.ErrorToken {
		tokens.NextIsNotRawText() // As in the HTML standard's prescan.
		if metaCharset.Match(tokens.Raw()) {
			if encoding, name, _ := charset.DetermineEncoding(tokens.Raw(), ""); encoding != charmap.Windows1252 {
				return name
			}
		}
	}
	return ""
}

// detected shows chardet the text from the first line that is not ASCII, since it reads only the start.
func detected(data []byte) string {
	first := slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })
	if first < 0 {
		return ""
	}
	if utf8.Valid(data) {
		return "utf-8"
	}
	start := max(bytes.LastIndexAny(data[:first], ">\n")+1, first-sampleBytes)
	sample := data[start:min(len(data), first+sampleBytes)]
	results, _ := chardet.NewHtmlDetector().DetectAll(sample) // It fails only by finding none.
	// Ties come in any order, and the same bytes must always give the same text.
	slices.SortFunc(results, func(a, b chardet.Result) int {
		return cmp.Or(b.Confidence-a.Confidence, strings.Compare(a.Charset, b.Charset))
	})
	for _, result := range results {
		if _, name := charset.Lookup(result.Charset); name != "" {
			return name
		}
	}
	return ""
}
