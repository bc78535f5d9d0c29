// Package metadata reads what a page says about itself: in JSON-LD, in meta
// tags and in its own text.
package metadata

import (
	"net/url"
	"strings"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Metadata describes a page. What is unknown is empty, except that Language is then "und".
type Metadata struct {
	Title string
	// Author joins several names with "; ".
	Author string
	// Published is RFC 3339 when the page gives a time with its zone, and else a date: 2006-01-02.
	Published    string
	CanonicalURL string
	// Language is a BCP 47 tag.
	Language string
	// Next is the address of the page on which the text goes on.
	Next        string
	Diagnostics page.Diagnostics
}

// Read finds the metadata of the page at an address. Classify its blocks first.
func Read(doc *segment.Document, address string) Metadata {
	linked := readLinkedData(doc.JSONLD)
	heading := titleHeading(doc)
	shown := readByline(doc, heading)
	return Metadata{
		Title:        title(doc, linked, heading, address),
		Author:       author(doc.Meta, linked, shown),
		Published:    published(doc.Meta, linked, shown, address),
		CanonicalURL: canonicalURL(doc.Meta, address),
		Language:     languageOf(doc, linked),
	}
}

func canonicalURL(meta map[string]string, address string) string {
	base, err := url.Parse(address)
	if err != nil {
		base = &url.URL{}
	}
	for _, declared := range []string{meta["canonical"], meta["og:url"]} {
		if resolved, err := base.Parse(declared); err == nil && declared != "" {
			resolved.User = nil
			if _, err := page.ParseURL(resolved.String()); err == nil {
				return resolved.String()
			}
		}
	}
	return ""
}

// firstOf returns the first candidate that clean leaves something of.
func firstOf(clean func(string) string, candidates ...string) string {
	for _, candidate := range candidates {
		if candidate == "" {
			continue
		}
		if value := clean(candidate); value != "" {
			return value
		}
	}
	return ""
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
