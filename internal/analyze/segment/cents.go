package segment

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// currency is not package price's list, which may grow: a version of the text rules never changes.
const currency = `\p{Sc}|\b(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|PLN|SEK|NOK|DKK|CZK|RON|BRL|MXN|INR|kr|lei|Rs)\b\.?|zł|Kč|руб|лв`

// maxAmountBytes holds a currency and nine digits.
const maxAmountBytes = 32

var (
	// wholeAmount matches a text that ends in a currency, a whole number and a separator. Only the number must be there.
	wholeAmount = regexp.MustCompile(`(?:(` + currency + `) ?|^|[^\d.,])(\d{1,3}(?:[., ]\d{3})+|\d+) ?([.,]|\p{Sc})?$`)
	// centsText matches a separator, two digits and a currency, of which only the digits must be there.
	centsText     = regexp.MustCompile(`^([.,]|\p{Sc})? ?\d\d ?(` + currency + `)?\*?$`)
	currencyAhead = regexp.MustCompile(`^[\s\x{a0}]*(?:` + currency + `)`)

	centsWords = []string{"cent", "cents", "fraction", "decimal", "decimals", "mantissa", "pence", "sup", "super", "superscript"}
	priceWords = []string{"price", "prices", "pricing", "amount", "money", "preis", "prix", "precio"}
)

// cents writes an element that holds a price's cents, which shops set small
// and high, often with no point. It reports whether the element did.
func (w *walker) cents(e *element) bool {
	if !w.inBlock || w.at.kind == page.KindCode || w.out.gap > gapSpace || !continuesAmount(w.out.lastRune()) {
		return false
	}
	text, _ := ShortText(e.Node, maxAmountBytes)
	cents := centsText.FindStringSubmatch(text)
	if cents == nil || isLinkNode(e.Node) || e.hints&hintFootnoteMark != 0 || peek(e.Node, isLinkNode) != nil {
		return false
	}
	whole := wholeAmount.FindStringSubmatch(string(w.out.text[max(w.block.startByte, len(w.out.text)-maxAmountBytes):]))
	if whole == nil {
		return false
	}
	signBefore, number, separator := whole[1], whole[2], whole[3]+cents[1]
	signs := slices.DeleteFunc([]string{signBefore, whole[3], cents[1], cents[2]}, func(sign string) bool {
		return strings.Trim(sign, ".,") == ""
	})
	if len(signs) > 1 {
		return false // They are two prices.
	}
	isMoney := len(signs) == 1 || isInPrice(e.Node)
	var isCents bool
	switch {
	case e.raised || isSetAsCents(e.Node):
		// "10" has powers such as ".25".
		hasOwnPoint := cents[1] != "" && number != "10"
		isCents = isMoney || hasOwnPoint
	case cents[1] != "":
		isCents = isMoney && strings.ContainsAny(cents[1], ".,")
	case !w.composed && !w.out.owesSpace():
		isCents = signBefore != "" && hasOwnClass(e.Node) && !w.seamHasRoom() && !w.roomAround(e.Node).before
	}
	if !isCents {
		return false
	}
	w.out.forget()
	w.seam.reset()
	switch {
	case separator != "":
	case strings.Contains(number, "."):
		w.insert(",")
	default:
		w.insert(".")
	}
	w.text(text)
	w.seam.close(e.Node)
	return true
}

func continuesAmount(char rune) bool {
	return char == '.' || char == ',' || unicode.IsDigit(char) || unicode.Is(unicode.Sc, char)
}

func isSetAsCents(node *html.Node) bool {
	return node.DataAtom == atom.Sup || node.DataAtom == atom.Small || hasAttr(node, page.AttrSmall) ||
		hasWord(classOf(node), centsWords)
}

// isInPrice reports whether a currency follows an element, or a class around it names a price.
func isInPrice(node *html.Node) bool {
	const wrappers = 3
	for range wrappers {
		if hasWord(classOf(node), priceWords) || currencyAhead.MatchString(textAfter(node)) {
			return true
		}
		if node = node.Parent; node == nil {
			break
		}
	}
	return false
}

// textAfter returns the text of the next sibling that has any, if that is near.
func textAfter(node *html.Node) string {
	next := node.NextSibling
	if next != nil && next.Type != html.ElementNode && !hasText(next) {
		next = next.NextSibling
	}
	if next == nil {
		return ""
	}
	if next.Type == html.TextNode {
		return next.Data
	}
	text, _ := ShortText(next, maxAmountBytes)
	return text
}

// isPricePart reports whether a box holds the sign, the units or the cents of a price that has a box for each.
func (w *walker) isPricePart(e *element) bool {
	if !w.visual || isStructural(e.DataAtom) || !hasText(e.FirstChild) || e.FirstChild != e.LastChild {
		return false
	}
	if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(e.FirstChild.Data)); !continuesAmount(first) {
		return false
	}
	if _, short := ShortText(e.Parent, maxAmountBytes); !short {
		return false
	}
	return peek(e.Parent, func(node *html.Node) bool {
		text, _ := ShortText(node, maxAmountBytes)
		return node.Parent == e.Parent && isSetAsCents(node) && centsText.MatchString(text)
	}) != nil
}
