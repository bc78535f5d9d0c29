// Package sitemap reads the lists of pages that sites publish, as sitemaps.org
// describes them: XML, plain text or a feed, gzipped or not, and indexes of these.
package sitemap

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"semantic-browser/internal/text/charset"
)

const (
	// MaxBytes is the protocol's limit on a file, once unpacked.
	MaxBytes = 50 << 20
	// maxNesting is well above the four levels that the protocol's extensions use.
	maxNesting = 32
)

// roots are the outermost elements of a sitemap, an index, RSS 2, RSS 1 and Atom.
var roots = []string{"urlset", "sitemapindex", "rss", "rdf", "feed"}

// ErrNotSitemap says that a file is something else, such as the page that a site serves for any address.
var ErrNotSitemap = errors.New("it is not a sitemap")

// Sitemap holds addresses as they were written.
type Sitemap struct {
	Pages []string
	// Sitemaps are the entries of an index.
	Sitemaps []string
}

// Parse reads a sitemap. With an error it returns the entries before the fault.
func Parse(data []byte) (Sitemap, error) {
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(reader, MaxBytes+1))
		}
		if err != nil {
			return Sitemap{}, fmt.Errorf("its compression is damaged: %w", err)
		}
	}
	if len(data) > MaxBytes {
		return Sitemap{}, fmt.Errorf("it is over the limit of %d MiB", MaxBytes>>20)
	}
	text, _ := charset.Decode(data, "")
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "<") {
		return parseXML(text)
	}
	return parseText(text)
}

func parseText(text string) (Sitemap, error) {
	var sitemap Sitemap
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "http://") || strings.HasPrefix(line, "https://") {
			sitemap.Pages = append(sitemap.Pages, line)
		}
	}
	if len(sitemap.Pages) == 0 {
		return Sitemap{}, ErrNotSitemap
	}
	return sitemap, nil
}

func parseXML(text string) (Sitemap, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict = false // A bare "&" in an address is common.
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var (
		sitemap  Sitemap
		open     []string
		location []byte
	)
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return sitemap, nil
		} else if err != nil {
			return sitemap, fmt.Errorf("its XML is damaged: %w", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			open, location = append(open, strings.ToLower(token.Name.Local)), location[:0]
			if !slices.Contains(roots, open[0]) || len(open) > maxNesting {
				return sitemap, ErrNotSitemap
			}
			sitemap.add(open, alternateOf(token))
		case xml.CharData:
			location = append(location, token...)
		case xml.EndElement:
			sitemap.add(open, strings.TrimSpace(string(location)))
			open = open[:len(open)-1]
		}
	}
}

// alternateOf returns the address of an Atom link, if it leads to the entry's own page.
func alternateOf(link xml.StartElement) (address string) {
	for _, attribute := range link.Attr {
		switch name := attribute.Name.Local; {
		case name == "rel" && attribute.Value != "alternate":
			return ""
		case name == "href":
			address = strings.TrimSpace(attribute.Value)
		}
	}
	return address
}

// add takes only an entry's own address; those of its pictures and videos lie deeper.
func (s *Sitemap) add(path []string, location string) {
	if location == "" {
		return
	}
	switch strings.Join(path[1:], "/") {
	case "url/loc", "channel/item/link", "item/link", "entry/link":
		s.Pages = append(s.Pages, location)
	case "sitemap/loc":
		s.Sitemaps = append(s.Sitemaps, location)
	}
}
