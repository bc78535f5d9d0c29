// Package content tells a page's own content from the boilerplate around it.
package content

import (
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
	"semantic-browser/internal/segment"
)

// Model names the classifier in an analysis's provenance.
const Model = "content-landmarks-1"

// Classify sets the Region of every block. A page with text always has some main block.
func Classify(doc *segment.Document) {
	outside := make([]bool, len(doc.Elements))
	for i, element := range doc.Elements {
		tag := element.Node.DataAtom
		outside[i] = tag == atom.Nav || tag == atom.Footer || tag == atom.Aside ||
			segment.Attr(element.Node, "role") == "navigation" || element.Parent >= 0 && outside[element.Parent]
	}
	anyMain := false
	for i := range doc.Blocks {
		doc.Blocks[i].Region = page.RegionMain
		if doc.SourceType == "" && outside[doc.Origins[i].Container] {
			doc.Blocks[i].Region = page.RegionBoilerplate
		}
		anyMain = anyMain || doc.Blocks[i].IsMain()
	}
	for i := 0; !anyMain && i < len(doc.Blocks); i++ {
		doc.Blocks[i].Region = page.RegionMain
	}
	doc.TraceSections()
}
