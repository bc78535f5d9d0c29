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
	"semantic-browser/internal/text"
)

// seam is the inline markup between the last visible character and the next.
// Where it has no white space, layout may still set the two apart.
type seam struct {
	// closed and opened are the elements that ended and began there, in that order.
	closed, opened []*html.Node
	hasPicture     bool
}

func (s *seam) open(node *html.Node) { s.opened = append(s.opened, node) }

func (s *seam) close(node *html.Node) {
	if last := len(s.opened) - 1; last >= 0 && s.opened[last] == node {
		s.opened = s.opened[:last]
	}
	s.closed = append(s.closed, node)
}

func (s *seam) isEmpty() bool { return len(s.closed)+len(s.opened) == 0 && !s.hasPicture }

func (s *seam) reset() { *s = seam{closed: s.closed[:0], opened: s.opened[:0]} }

// crossSeam owes a space before the text that follows, if layout parts it from the text so far.
func (w *walker) crossSeam(following string) {
	defer w.seam.reset()
	if !w.touchesWord() || w.at.kind == page.KindCode || w.isOpen(rangeCode) {
		return
	}
	next, size := utf8.DecodeRuneInString(following)
	second, _ := utf8.DecodeRuneInString(following[size:])
	if isHyphen := next == '-' && unicode.IsLetter(second); isHyphen || !startsWord(next) || !w.endsWordBefore(next) {
		return
	}
	if w.seam.hasPicture || w.seamHasRoom() || w.seamLooksLikeARow(next) {
		w.out.owe(gapSpace)
	}
}

// startsWord is false of what clings to the word before it, whatever the layout.
func startsWord(char rune) bool {
	if strings.ContainsRune("®™°", char) {
		return false
	}
	return isWordRune(char) || unicode.In(char, unicode.Sc, unicode.So) || strings.ContainsRune("(#+-−", char)
}

// endsWordBefore reports whether a space could stand between the text so far and a character.
func (w *walker) endsWordBefore(next rune) bool {
	written := w.out.text[w.block.startByte:]
	last, size := utf8.DecodeLastRune(written)
	beforeLast, _ := utf8.DecodeLastRune(written[:len(written)-size])
	switch {
	case unicode.Is(unicode.Sc, last):
		return unicode.IsDigit(beforeLast) || !unicode.IsDigit(next)
	case last == '.' || last == ',':
		return !unicode.IsDigit(beforeLast) || !unicode.IsDigit(next)
	case len(written) == size && unicode.IsUpper(last):
		return !unicode.IsLower(next) // a drop cap
	}
	return isWordRune(last) || unicode.Is(unicode.So, last) || strings.ContainsRune(":;!?%)]", last)
}

// seamHasRoom reports whether CSS puts room at the seam.
func (w *walker) seamHasRoom() bool {
	return slices.ContainsFunc(w.seam.closed, func(node *html.Node) bool { return w.roomAround(node).after }) ||
		slices.ContainsFunc(w.seam.opened, func(node *html.Node) bool { return w.roomAround(node).before })
}

// room says on which sides of an element there is a gap as wide as a space.
type room struct{ before, after bool }

var (
	// spacingClass and rowClass match the utility classes of Tailwind and Bootstrap.
	spacingClass = regexp.MustCompile(`(?:^| )[mp]([lsrex])-[1-9]`)
	rowClass     = regexp.MustCompile(`(?:^| )(?:d-)?(?:inline-)?(?:flex|grid)(?: |$)`)
)

func (w *walker) roomAround(node *html.Node) (r room) {
	switch {
	case node.DataAtom == atom.Sub || node.DataAtom == atom.Sup:
		return room{}
	case w.composed:
		sides := Attr(node, page.AttrGap)
		return room{strings.Contains(sides, "before"), strings.Contains(sides, "after")}
	case w.laysOutRow(node.Parent):
		// An animated heading has a box for each letter.
		label, _ := ShortText(node, utf8.UTFMax)
		isWord := utf8.RuneCountInString(label) != 1 || !unicode.IsLetter([]rune(label)[0])
		return room{isWord, isWord}
	}
	for _, match := range spacingClass.FindAllStringSubmatch(classOf(node), -1) {
		r.before = r.before || strings.ContainsAny(match[1], "lsx")
		r.after = r.after || strings.ContainsAny(match[1], "rex")
	}
	for property, value := range declared(w.sheets.spacing.declarationsFor(node, w.sheets.texts)) {
		if isHighlight(node) && strings.HasPrefix(property, "padding") {
			continue
		}
		more := roomBy(property, keyword(value))
		r = room{r.before || more.before, r.after || more.after}
	}
	return r
}

// isHighlight reports whether an element's padding only frames a part of a word.
func isHighlight(node *html.Node) bool {
	return slices.Contains([]atom.Atom{atom.Mark, atom.Code, atom.Kbd, atom.Samp, atom.Tt}, node.DataAtom)
}

func (w *walker) laysOutRow(parent *html.Node) bool {
	// A parent may have very many children, each of which asks.
	if w.row.parent == parent {
		return w.row.isRow
	}
	isRow := rowClass.MatchString(classOf(parent))
	for property, value := range declared(w.sheets.spacing.declarationsFor(parent, w.sheets.texts)) {
		if property == "display" {
			isRow = strings.HasSuffix(keyword(value), "flex") || strings.HasSuffix(keyword(value), "grid")
		}
	}
	w.row.parent, w.row.isRow = parent, isRow
	return isRow
}

func roomBy(property, value string) room {
	values := strings.Fields(value)
	if len(values) == 0 {
		return room{}
	}
	// nth returns the first of the given places that a shorthand has.
	nth := func(places ...int) bool {
		return isWide(values[places[slices.IndexFunc(places, func(i int) bool { return i < len(values) })]])
	}
	switch strings.Replace(property, "padding", "margin", 1) {
	case "margin":
		return room{nth(3, 1, 0), nth(1, 0)}
	case "margin-inline":
		return room{nth(0), nth(1, 0)}
	case "margin-left", "margin-inline-start":
		return room{before: nth(0)}
	case "margin-right", "margin-inline-end", "width", "min-width":
		return room{after: nth(0)}
	case "float", "position", "display":
		isBox := slices.Contains([]string{"left", "right", "absolute", "block", "flex", "grid", "table-cell"}, value)
		return room{isBox, isBox}
	}
	return room{}
}

// The narrowest gap that reads as a space.
const (
	minGapPixels = 3
	minGapEms    = 0.18
)

func isWide(value string) bool {
	if strings.HasSuffix(value, "em") {
		return length(value) >= minGapEms
	}
	return length(value) >= minGapPixels || strings.HasPrefix(value, "var(")
}

// seamLooksLikeARow guesses, where no browser has applied the linked style
// sheets, whether the seam lies between a label and its value, or two tags.
func (w *walker) seamLooksLikeARow(next rune) bool {
	if w.composed || w.doc.SourceType != "" || w.at.keepsSpace {
		return false
	}
	var left, right *html.Node
	if len(w.seam.closed) > 0 {
		left = w.seam.closed[len(w.seam.closed)-1]
	}
	if len(w.seam.opened) > 0 {
		right = w.seam.opened[0]
	}
	last := w.out.lastRune()
	leftText, isLeftLabel := labelIn(left)
	rightText, isRightLabel := labelIn(right)
	switch {
	case isLeftLabel && isRightLabel:
		if w.isOneWord(left, right, leftText, rightText) {
			return false
		}
		isProse := text.IsUnspaced(last) && text.IsUnspaced(next)
		isNamed := hasOwnClass(left) && hasOwnClass(right) && !isProse
		return isNamed || standsAlone(left, right)
	case !unicode.IsDigit(next), !unicode.In(last, unicode.Ll, unicode.Nd):
		return false
	case isLeftLabel && right == nil:
		return len(leftText) > 2 && !hasText(left.PrevSibling) && isMarkedOut(left, last)
	case isRightLabel && left == nil:
		return !hasText(right.NextSibling) && isMarkedOut(right, last)
	}
	return false
}

// isOneWord recognises the reasons, other than layout, for which a word is split over two elements.
func (w *walker) isOneWord(left, right *html.Node, leftText, rightText string) bool {
	first, _ := utf8.DecodeRuneInString(rightText)
	firstWord, _, _ := strings.Cut(rightText, " ")
	switch {
	case utf8.RuneCountInString(leftText) == 1 && utf8.RuneCountInString(rightText) == 1:
		return true // an animated word, or a counter
	case !strings.ContainsFunc(rightText, isWordRune), qualifier.MatchString(leftText):
		return true // the tokens of a signature
	case !unicode.IsLower(first):
		return false
	}
	isCutPhrase := classOf(left) == classOf(right) && strings.Contains(leftText, " ")
	return isCutPhrase || isRun(left) || isRun(right) || w.isOrdinal(firstWord)
}

// qualifier matches the module in "json.dump".
var qualifier = regexp.MustCompile(`^[\w.]*[a-zA-Z]\w*\.$`)

// labelIn returns the text of an element that could be a whole label or value.
func labelIn(node *html.Node) (string, bool) {
	if node == nil || node.DataAtom == atom.Sub || node.DataAtom == atom.Sup {
		return "", false
	}
	label, short := ShortText(node, maxLabelLength)
	return label, short && label != ""
}

// generatedClass matches the classes that word processors give to runs of text, which may end within a word.
var generatedClass = regexp.MustCompile(`^[a-zA-Z]\d+(?: |$)|TextRun|^Mso|^css-|(?:Char|Grammar|Spell)|^Apple-`)

func hasOwnClass(node *html.Node) bool {
	class := classOf(node)
	return class != "" && !generatedClass.MatchString(class)
}

// isMarkedOut reports whether an element beside bare text is a label or a value. Between digits that takes a class.
func isMarkedOut(node *html.Node, last rune) bool {
	isPlainLabel := !unicode.IsDigit(last) && !isRun(node)
	return hasOwnClass(node) || isPlainLabel
}

// isRun reports whether an element is a stretch of an editor's text, which formats it in place.
func isRun(node *html.Node) bool {
	return node.DataAtom == atom.Font || hasAttr(node, "style") || hasAttr(node, "lang") ||
		generatedClass.MatchString(classOf(node))
}

// standsAlone reports whether two neighbours are items of a row, and not parts of a sentence.
func standsAlone(left, right *html.Node) bool {
	switch {
	case isRun(left) || isRun(right) || hasText(left.PrevSibling) || hasText(right.NextSibling):
		return false
	case left.DataAtom == atom.A && right.DataAtom == atom.A:
		return false // Two links that lead apart are parted already.
	}
	isEmphasis := func(node *html.Node) bool {
		return slices.Contains([]atom.Atom{atom.B, atom.Strong, atom.I, atom.Em, atom.U}, node.DataAtom)
	}
	isProse := isEmphasis(left) && isEmphasis(right)
	return left.Parent.DataAtom != atom.P && !isProse
}
