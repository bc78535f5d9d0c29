package segment

import (
	"context"
	"strings"

	"semantic-browser/internal/page"
)

const (
	// MaxDepth is how deeply elements may nest. Chromium's parser stops there too.
	MaxDepth = 512
	// MaxElements keeps the tree within some hundreds of megabytes. Comments count as elements.
	MaxElements = 1_000_000
	// maxDocumentElements admits a converted sheet of 100,000 rows of 20 bare cells.
	maxDocumentElements = 2_500_000
	// MaxBlocks is more paragraphs than a shelf of books has.
	MaxBlocks = 250_000
)

// An HTML parser copies each unclosed formatting element, with its attributes,
// into every later paragraph, so a small page can make a huge tree. The copies
// are weighed in attributes, of 48 bytes each.
const (
	elementWeight = 4
	// bytesPerWeight charges for long values, which are read again in each copy.
	bytesPerWeight = 64
	// maxCopiedWeight is about 400 MB.
	maxCopiedWeight = 8_000_000
)

func tagWeight(attributes, bytes int) int { return elementWeight + attributes + bytes/bytesPerWeight }

func checkLength(source string) error {
	if len(source) > page.MaxBytes {
		return page.Errorf(page.CodeTooLarge, "the page has %d bytes of HTML; the limit is %d", len(source), page.MaxBytes)
	}
	return nil
}

// maxRootTag is how far into a converted document its <html> tag has ended.
const maxRootTag = 256

// checkElements refuses a page before its tree is built, as the parser cannot be stopped by size.
func checkElements(ctx context.Context, source string, scripting bool) error {
	// A census takes half as long as parsing, and most pages do not need one.
	if isSurelySmall(source) {
		return nil
	}
	limit := MaxElements
	if strings.Contains(source[:min(len(source), maxRootTag)], page.AttrDocument) {
		limit = maxDocumentElements
	}
	switch c := takeCensus(ctx, source, scripting, limit); {
	case c.elements > limit:
		return page.Errorf(page.CodeTooLarge, "the page has more than %d elements; split it into smaller pages", limit)
	case c.copied > maxCopiedWeight:
		return page.Errorf(page.CodeTooLarge, "the page's markup makes too many elements; close its formatting tags, and give it one <body>")
	}
	return nil
}
