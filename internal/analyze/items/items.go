// Package items finds the things that a page describes, in its markup and in its structure.
package items

import (
	"context"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Model names these rules in an analysis's provenance.
const Model = "items/1"

// Find returns the items of a page whose blocks are classified. The list is never nil.
// It fails only when ctx ends.
func Find(ctx context.Context, doc *segment.Document, about metadata.Metadata) ([]page.Item, page.Diagnostics, error) {
	found := []page.Item{}
	if about.Author != "" && about.Published != "" && len(doc.Blocks) > 0 {
		found = append(found, page.Item{Type: "Article", Fields: map[string]page.Field{
			"headline":      {Value: page.Value{Value: about.Title}},
			"author":        {Value: page.Value{Value: about.Author}},
			"datePublished": {Value: page.Value{Value: about.Published}},
		}})
	}
	return found, nil, ctx.Err()
}
