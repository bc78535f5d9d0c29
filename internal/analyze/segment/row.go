package segment

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// maxRowBytes holds an ingredient with a note on how to cut it.
const maxRowBytes = 200

// quantity matches a number, a fraction or a range of them, and perhaps a short unit.
var quantity = regexp.MustCompile(`^\pN[\pN .,/⁄–-]*(?: ?\pL{1,4}\.?)?$`)

// isQuantityRow reports whether an element is one short line that has a box for a quantity, and then others for what it measures.
func isQuantityRow(row *html.Node) bool {
	first := row.FirstChild
	for range peekNodes {
		if first == nil || hasText(first) || first.FirstChild != nil {
			break
		}
		first = first.NextSibling
	}
	if first == nil || !startsWithNumber(first) {
		return false
	}
	amount, _ := ShortText(first, maxAmountBytes)
	line, isShort := ShortText(row, maxRowBytes)
	if !isShort || !quantity.MatchString(amount) || !strings.ContainsFunc(strings.TrimPrefix(line, amount), unicode.IsLetter) {
		return false
	}
	return peek(row, func(node *html.Node) bool { return isStructural(node.DataAtom) }) == nil
}

// startsWithNumber is asked of every box, and so looks no deeper than a box with its wrappers.
func startsWithNumber(root *html.Node) bool {
	const wrappers = 6
	node := root
	for range wrappers {
		if node = following(node, root); node == nil {
			break
		}
		if hasText(node) {
			first, _ := utf8.DecodeRuneInString(strings.TrimSpace(node.Data))
			return unicode.IsNumber(first)
		}
	}
	return false
}
