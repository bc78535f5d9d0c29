package segment

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

const (
	// MaxDepth is how deeply elements may nest. Chromium's parser stops there too.
	MaxDepth = 512
	// MaxElements keeps the tree within some hundreds of megabytes.
	MaxElements = 1_000_000
	// MaxBlocks is more paragraphs than a shelf of books has.
	MaxBlocks = 250_000
)

func checkLength(source string) error {
	if len(source) > page.MaxBytes {
		return page.Errorf(page.CodeTooLarge, "the page has %d bytes of HTML; the limit is %d", len(source), page.MaxBytes)
	}
	return nil
}

// checkElements refuses a page before its tree is built. An HTML parser opens
// unclosed formatting elements again in each later paragraph, so a small page
// can make millions of elements.
func checkElements(source string) error {
	// Counting takes half as long as parsing, and real pages stay far below the bound.
	const leeway = 4
	if tags, formatting := countTags(source); tags <= MaxElements && tags*min(formatting, MaxDepth) <= leeway*MaxElements {
		return nil
	}
	if countElements(source) > MaxElements {
		return page.Errorf(page.CodeTooLarge, "the page makes more than %d elements; split it, or close its open formatting tags", MaxElements)
	}
	return nil
}

// countTags returns upper bounds on the start tags, and on those that format.
func countTags(source string) (tags, formatting int) {
	for {
		at := strings.IndexByte(source, '<')
		if at < 0 || at+2 >= len(source) {
			return tags, formatting
		}
		first, second := source[at+1]|' ', source[at+2]|' '
		source = source[at+1:]
		if first < 'a' || first > 'z' {
			continue
		}
		tags++
		switch string([]byte{first, second}) {
		case "bi", "co", "em", "fo", "no", "sm", "st", "tt":
			formatting++
		default:
			if (second < 'a' || second > 'z') && strings.IndexByte("bisu", first) >= 0 {
				formatting++
			}
		}
	}
}

// countElements estimates the size of the tree, up to a little past the limit.
func countElements(source string) int {
	tokens := html.NewTokenizer(strings.NewReader(source))
	var unclosed []atom.Atom
	count := 0
	for kind := tokens.Next(); kind != html.ErrorToken && count <= MaxElements; kind = tokens.Next() {
		name, _ := tokens.TagName()
		switch tag, isEnd := atom.Lookup(name), kind == html.EndTagToken; {
		case name == nil:
		case isFormatting(tag) && isEnd:
			if at := slices.Index(unclosed, tag); at >= 0 {
				unclosed = slices.Delete(unclosed, at, at+1)
			}
		case isFormatting(tag):
			unclosed, count = append(unclosed[:min(len(unclosed), MaxDepth)], tag), count+1
		case tag == atom.Td || tag == atom.Th:
			// A cell closes what was opened in the one before.
			unclosed, count = unclosed[:0], count+1
		case !isEnd:
			count += 1 + len(unclosed)
		}
	}
	return count
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}
