package segment

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// maxMarkLength is the most bytes in a footnote mark, such as "[citation needed]".
const maxMarkLength = 24

// maxLabelLength is the most bytes in a name, date or price that is set beside another.
const maxLabelLength = 100

func (w *walker) inlineElement(e *element) {
	if e.DataAtom == atom.A {
		e.id = cmp.Or(e.id, Attr(e.Node, "name"))
	}
	w.noteAnchor(e.id)
	if w.visual {
		if w.cents(e) {
			return
		}
		w.seam.open(e.Node)
		defer w.seam.close(e.Node)
	}
	if w.standsApart(e) {
		w.out.owe(gapSpace)
		defer w.out.owe(gapSpace)
	} else if w.followsNeighbour(e) {
		w.out.owe(gapSpace)
	}
	w.content(e)
}

// standsApart reports whether an inline element is a box, which no word runs into.
func (w *walker) standsApart(e *element) bool {
	if e.DataAtom == atom.Div && w.visual && isQuantityRow(e.Parent) {
		return true
	}
	return (e.DataAtom == atom.Button || e.DataAtom == atom.Input) && !w.at.keepsSpace
}

// followsNeighbour reports whether an element directly follows another, from
// which a style sheet that we cannot see must be parting it.
func (w *walker) followsNeighbour(e *element) bool {
	before := e.PrevSibling
	if before == nil || before.Type != html.ElementNode || !w.inBlock || w.out.owesSpace() || w.at.keepsSpace || w.isOpen(rangeCode) {
		return false
	}
	last := w.out.lastRune()
	if e.DataAtom == atom.A && before.DataAtom == atom.A {
		return isWordRune(last) && Attr(e.Node, "href") != Attr(before, "href")
	}
	if w.composed || !unicode.IsLower(last) || e.DataAtom != atom.Span && e.DataAtom != atom.Time {
		return false
	}
	text, _ := ShortText(e.Node, maxLabelLength)
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first) || unicode.IsDigit(first) && len(text) > 1
}

// content writes what is inside an element, with the mark or link that it stands for.
func (w *walker) content(e *element) {
	if w.visual && (e.DataAtom == atom.Input || e.role == "checkbox") {
		w.checkbox(e.Node)
	}
	switch e.DataAtom {
	case atom.Br:
		w.lineBreak()
	case atom.Img:
		w.image(e)
	case atom.A:
		w.link(e)
	case atom.Select:
		w.options(e.Node)
	case atom.Sup:
		w.superscript(e)
	case atom.Sub:
		w.subscript(e)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		w.marked(rangeCode, e.Node)
	case atom.Strong, atom.B:
		w.marked(rangeStrong, e.Node)
	case atom.Em, atom.I:
		w.marked(rangeEmphasis, e.Node)
	case atom.Del, atom.S, atom.Strike:
		w.deleted(e.Node)
	case atom.Details:
		if hasAttr(e.Node, "open") {
			w.children(e.Node)
		} else {
			w.closedDetails(e.Node)
		}
	case atom.Span, atom.Small, atom.Font:
		if e.raised {
			w.superscript(e)
		} else {
			w.children(e.Node)
		}
	default:
		w.children(e.Node)
	}
}

func (w *walker) marked(kind rangeKind, node *html.Node) {
	if w.at.kind == page.KindCode {
		w.children(node)
		return
	}
	w.open(kind)
	w.children(node)
	w.close(kind)
}

// deleted keeps an old price or word from fusing with the one that replaces it.
func (w *walker) deleted(node *html.Node) {
	w.marked(rangeDeleted, node)
	if next := node.NextSibling; next != nil && next.Type == html.ElementNode && !w.at.keepsSpace {
		w.out.owe(gapSpace)
	}
}

func (w *walker) image(e *element) {
	if e.hints&hintEmoji != 0 {
		w.text(Attr(e.Node, "alt"))
		return
	}
	w.seam.hasPicture = w.visual
	w.notePicture(e)
}

func (w *walker) link(e *element) {
	href, isLink := lookup(e.Node, "href")
	if !isLink || w.isOpen(rangeLink) {
		w.children(e.Node)
		return
	}
	_, fragment, hasFragment := strings.Cut(href, "#")
	if hasFragment && w.isPermalink(e.Node) {
		if w.at.kind == page.KindHeading {
			w.noteAnchor(fragment)
		}
		return
	}
	w.linkURL = w.noteLink(href)
	w.open(rangeLink)
	if isFootnoteLink(e, href) {
		w.footnoteMark(e.Node)
	} else {
		w.children(e.Node)
	}
	w.close(rangeLink)
}

// isPermalink recognises the glyph that links to a heading, or back from a footnote.
func (w *walker) isPermalink(link *html.Node) bool {
	text, _ := ShortText(link, 2*utf8.UTFMax)
	switch strings.TrimRight(text, "\ufe0e\ufe0f") {
	case "¶", "🔗", "⚓", "↩":
		return true
	case "#", "§", "∞":
		return w.at.kind == page.KindHeading || w.at.role == page.RoleTerm
	}
	return false
}

func isFootnoteLink(e *element, href string) bool {
	if e.role == "doc-noteref" || e.hints&hintFootnoteMark != 0 {
		return true
	}
	holdsSup := e.FirstChild != nil && e.FirstChild == e.LastChild && e.FirstChild.DataAtom == atom.Sup
	return strings.Contains(href, "#") && (e.raised || holdsSup)
}

// footnoteMark writes a mark in brackets, which it adds if the page has none.
func (w *walker) footnoteMark(node *html.Node) {
	text, short := ShortText(node, maxMarkLength)
	if !short || w.isOpen(rangeFootnote) {
		w.children(node)
		return
	}
	w.open(rangeFootnote)
	if first, _ := utf8.DecodeRuneInString(text); isWordRune(first) {
		w.enclosed("[", node, "]")
	} else {
		w.children(node)
	}
	w.close(rangeFootnote)
}

// enclosed writes a node's content between two inserted strings.
func (w *walker) enclosed(before string, node *html.Node, after string) {
	w.insert(before)
	w.children(node)
	if w.inBlock {
		owed := w.out.gap
		w.out.gap = gapNone
		w.insert(after)
		w.out.owe(owed)
	}
}

// ordinalSuffixes belong to the number before them: 1st, 2ème.
var ordinalSuffixes = []string{"st", "nd", "rd", "th", "er", "re", "ère", "ème"}

func (w *walker) superscript(e *element) {
	text, short := ShortText(e.Node, maxMarkLength)
	switch {
	case w.isOpen(rangeFootnote):
		w.children(e.Node)
	case short && text != "" && (e.hints&hintFootnoteMark != 0 || text[0] == '[' || peek(e.Node, isLinkNode) != nil || w.followsSentence(text) && !w.opensWord(e.Node)):
		w.footnoteMark(e.Node)
	case w.visual && w.touchesWord() && isNumerator(e.Node, text):
		w.out.owe(gapSpace)
		w.marked(rangeSuperscript, e.Node)
	case !w.touchesWord() || short && (!strings.ContainsFunc(text, isWordRune) || w.isOrdinal(text)):
		w.marked(rangeSuperscript, e.Node)
	default:
		w.script(rangeSuperscript, "^", e.Node, text)
	}
}

// isNumerator recognises the "1" of a raised 1, a slash and a lowered 2, which is no power.
func isNumerator(node *html.Node, text string) bool {
	slash := node.NextSibling
	if slash == nil || slash.NextSibling == nil || strings.Trim(text, "0123456789") != "" {
		return false
	}
	return slices.Contains([]string{"/", "⁄", "∕"}, strings.TrimSpace(slash.Data)) && slash.NextSibling.DataAtom == atom.Sub
}

func isLinkNode(node *html.Node) bool { return node.DataAtom == atom.A && hasAttr(node, "href") }

func (w *walker) isOrdinal(suffix string) bool {
	return unicode.IsDigit(w.out.lastRune()) && slices.Contains(ordinalSuffixes, strings.ToLower(suffix))
}

// followsSentence reports whether a raised number stands after punctuation, where it is no power.
func (w *walker) followsSentence(text string) bool {
	return w.inBlock && '0' <= text[0] && text[0] <= '9' && strings.ContainsRune(`.,;:!?"”。`, w.out.lastRune())
}

// opensWord recognises the mass number in "carbon, ¹⁴C".
func (w *walker) opensWord(node *html.Node) bool { return !w.touchesWord() && wordFollows(node) }

func (w *walker) touchesWord() bool { return w.inBlock && !w.out.owesSpace() }

// subscript leaves H2O alone, and keeps only digits from running together.
func (w *walker) subscript(e *element) {
	text, _ := ShortText(e.Node, maxMarkLength)
	if first, _ := utf8.DecodeRuneInString(text); w.touchesWord() && unicode.IsDigit(first) && unicode.IsDigit(w.out.lastRune()) {
		w.script(rangeSubscript, "_", e.Node, text)
		return
	}
	w.marked(rangeSubscript, e.Node)
}

// script writes raised or lowered text behind its operator, in parentheses if its end would be unclear.
func (w *walker) script(kind rangeKind, operator string, node *html.Node, text string) {
	w.open(kind)
	if isOneTerm(text) && !wordFollows(node) {
		w.enclosed(operator, node, "")
	} else {
		w.enclosed(operator+"(", node, ")")
	}
	w.close(kind)
}

func isOneTerm(text string) bool {
	text = strings.Trim(text, "+-−–")
	return text != "" && !strings.ContainsFunc(text, func(char rune) bool { return !isWordRune(char) && char != '.' })
}

func wordFollows(node *html.Node) bool {
	next := node.NextSibling
	if next == nil || next.Type != html.TextNode {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next.Data)
	return first < utf8.RuneSelf && isWordRune(first)
}

func isWordRune(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }
