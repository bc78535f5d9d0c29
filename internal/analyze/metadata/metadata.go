// Package metadata reads what a page says about itself.
package metadata

import (
	"cmp"

	"semantic-browser/internal/segment"
)

// Metadata describes a page. What is unknown is empty, except that Language is then "und".
type Metadata struct {
	Title, Author, Published, CanonicalURL, Language string
}

// Read finds the metadata of the page at url. Classify its blocks first.
func Read(doc *segment.Document, _ string) Metadata {
	return Metadata{
		Title:        cmp.Or(doc.Meta["og:title"], doc.Meta["title"]),
		Author:       doc.Meta["author"],
		Published:    doc.Meta["article:published_time"],
		CanonicalURL: doc.Meta["canonical"],
		Language:     cmp.Or(doc.Meta["lang"], "und"),
	}
}
