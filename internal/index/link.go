package index

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
)

// linker makes the links that open one page at its blocks.
type linker struct {
	// address has no fragment. It is empty if a browser should not be sent there.
	address string
	// route is the fragment that a single-page application needs to show the page.
	route string
	// firsts has the first block with each text, to which a browser would scroll.
	firsts map[string]*page.Block

	// block is the last that linkPart saw, with what it worked out.
	block     *page.Block
	blockLink string
	inserted  []page.Span
}

func newLinker(address string, blocks []page.Block) *linker {
	parsed, err := page.ParseURL(address)
	if err != nil {
		return &linker{}
	}
	parsed.User, parsed.Fragment, parsed.RawFragment = nil, "", ""
	l := &linker{address: parsed.String(), firsts: make(map[string]*page.Block, len(blocks))}
	_, l.route, _ = strings.Cut(page.NormalizeURL(address), "#")
	for i := range blocks {
		if l.firsts[blocks[i].Text] == nil {
			l.firsts[blocks[i].Text] = &blocks[i]
		}
	}
	return l
}

// link gives a text fragment, and an anchor for browsers that cannot find the text.
func (l *linker) link(block *page.Block) string {
	if l.address == "" {
		return ""
	}
	if block.Page > 0 {
		return l.address + "#page=" + strconv.Itoa(block.Page)
	}
	fragment := l.route
	anchored := l.route == "" && block.Anchor != "" && len(block.Anchor) <= maxRepeatedBytes
	if anchored {
		fragment = (&url.URL{Fragment: block.Anchor}).EscapedFragment()
	}
	// A heading's words often stand earlier too, in a table of contents.
	if ambiguous := block.Kind == page.KindHeading || l.firsts[block.Text] != block; !ambiguous || !anchored {
		fragment += cite.TextFragment(shown(block.Text, block.Span.Start(), insertedIn(block)))
	}
	return strings.TrimSuffix(l.address+"#"+fragment, "#")
}

// linkPart links to a piece of a block. Pieces of one block come in a row.
func (l *linker) linkPart(block *page.Block, piece Passage) string {
	if l.block != block {
		l.block, l.blockLink, l.inserted = block, l.link(block), insertedIn(block)
	}
	if len(piece.Text) == len(block.Text) {
		return l.blockLink
	}
	return LinkTo(piece, l.blockLink, l.inserted)
}

var pdfPage = regexp.MustCompile(`#page=[0-9]+$`)

// LinkTo narrows a block's link to a part of it. Inserted lists the block's
// characters that the browser does not show, in order.
func LinkTo(part Passage, blockLink string, inserted []page.Span) string {
	if !strings.Contains(blockLink, "#") || pdfPage.MatchString(blockLink) {
		return blockLink
	}
	base, _, _ := strings.Cut(blockLink, ":~:")
	return strings.TrimSuffix(base+cite.TextFragment(shown(part.Text, part.Span.Start(), inserted)), "#")
}

// insertedIn returns the spans of a block that the browser does not show, in order and apart.
func insertedIn(block *page.Block) []page.Span {
	var spans, merged []page.Span
	for _, mark := range block.Marks {
		if mark.Kind == page.MarkInserted && mark.Span.Start() < mark.Span.End() {
			spans = append(spans, mark.Span)
		}
	}
	slices.SortFunc(spans, func(a, b page.Span) int { return cmp.Compare(a.Start(), b.Start()) })
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start() <= merged[last].End() {
			merged[last][1] = max(merged[last].End(), span.End())
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// shown drops the inserted characters from a text that starts at an offset.
func shown(text string, offset int, inserted []page.Span) string {
	inserted = inserted[sort.Search(len(inserted), func(i int) bool { return inserted[i].End() > offset }):]
	if len(inserted) == 0 {
		return text
	}
	at := offset - 1
	return strings.Map(func(char rune) rune {
		if at++; len(inserted) > 0 && inserted[0].End() <= at {
			inserted = inserted[1:]
		}
		if len(inserted) > 0 && inserted[0].Start() <= at {
			return -1
		}
		return char
	}, text)
}
