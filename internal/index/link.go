package index

import (
	"net/url"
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
		fragment += cite.TextFragment(shownText(block))
	}
	return strings.TrimSuffix(l.address+"#"+fragment, "#")
}

// shownText is a block's text without the characters that the browser does not show.
func shownText(block *page.Block) string {
	// Marks may overlap, so each only notes where it opens and closes.
	var change map[int]int
	for _, mark := range block.Marks {
		span := mark.Span.Shift(-block.Span.Start())
		if start := max(span.Start(), 0); mark.Kind == page.MarkInserted && start < span.End() {
			if change == nil {
				change = map[int]int{}
			}
			change[start]++
			change[span.End()]--
		}
	}
	if change == nil {
		return block.Text
	}
	at, open := -1, 0
	return strings.Map(func(char rune) rune {
		at++
		if open += change[at]; open > 0 {
			return -1
		}
		return char
	}, block.Text)
}
