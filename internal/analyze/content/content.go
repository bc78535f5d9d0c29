// Package content tells a page's own content from the boilerplate around it.
package content

import (
	"context"
	_ "embed"
	"sync"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Model names the classifier in an analysis's provenance.
const Model = "content-trees-2"

//go:embed model.bin
var model []byte

var embedded = sync.OnceValue(func() *Classifier {
	var classifier Classifier
	if err := classifier.UnmarshalBinary(model); err != nil {
		panic(err)
	}
	return &classifier
})

// Classify sets the Region of every block. A page with text always has some
// main block. A document that was not HTML has no boilerplate but what it marks so.
// It fails only with the context's error.
func Classify(ctx context.Context, doc *segment.Document) error {
	return embedded().Classify(ctx, doc)
}

// Classify does the same by another classifier than the embedded one.
func (c *Classifier) Classify(ctx context.Context, doc *segment.Document) error {
	for i := range doc.Blocks {
		doc.Blocks[i].Region = page.RegionMain
		if doc.SourceType != "" && doc.Origins[i].Boilerplate {
			doc.Blocks[i].Region = page.RegionBoilerplate
		}
	}
	if doc.SourceType != "" || len(doc.Blocks) < 2 {
		return nil
	}
	described, err := feature.Describe(ctx, doc)
	if err != nil {
		return err
	}
	estimates, err := c.Estimate(ctx, described)
	if err != nil {
		return err
	}
	for i, isMain := range Decide(doc, described, estimates) {
		if !isMain {
			doc.Blocks[i].Region = page.RegionBoilerplate
		}
	}
	if described.Title >= 0 {
		doc.Blocks[described.Title].Role = page.RoleTitle
	}
	doc.TraceSections()
	return nil
}
