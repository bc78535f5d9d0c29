package segment

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"
)

// A formula that KaTeX or MathJax typeset ahead of time may come without its
// source. Its markup is then spelled out as TeX, since in markup order a
// denominator may come first, and a glyph may be no text at all.

// maxTypesetDepth is a fraction nested a dozen times. Each level copies the text below it.
const maxTypesetDepth = 128

// unreadFormula stands for a formula that is only drawn.
const unreadFormula = "[formula]"

// typesetSource returns the TeX for a formula's glyphs, and whether it is set on a line of its own.
func (w *walker) typesetSource(e *element) (source string, displayed bool) {
	switch {
	case e.Data == "mjx-container":
		source, displayed = spellMathJax(e.Node, maxTypesetDepth), Attr(e.Node, "display") == "true"
	case hasClass(e.class, "katex") || hasClass(e.class, "katex-display"):
		// Before its script has run, the element holds the source.
		if peek(e.Node, func(node *html.Node) bool { return isKaTeX(node, "html") }) == nil {
			return "", false
		}
		source, displayed = spellKaTeX(e.Node, maxTypesetDepth), hasClass(e.class, "katex-display")
	}
	if source != "" && !strings.Contains(source, unreadFormula) {
		return source, displayed
	}
	drawing := peek(e.Node, func(node *html.Node) bool { return node.DataAtom == atom.Svg || hasClass(classOf(node), "mjx-math") })
	if drawing == nil {
		return source, displayed
	}
	if label := cmp.Or(Attr(e.Node, "aria-label"), Attr(drawing, "aria-label")); label != "" && len(label) <= maxFormulaLength {
		return label, displayed
	}
	if text, short := ShortText(e.Node, maxFormulaLength); source == "" && short && text == "" {
		return unreadFormula, displayed
	}
	return source, displayed
}

func scripted(base, sub, sup string) string {
	for _, script := range [...][2]string{{"_", sub}, {"^", sup}} {
		switch text := strings.TrimSpace(script[1]); {
		case text == "":
		case strings.Trim(text, "′") == "":
			base += text
		case utf8.RuneCountInString(text) == 1:
			base = strings.TrimSpace(base) + script[0] + text + " "
		default:
			base = strings.TrimSpace(base) + script[0] + "{" + text + "}"
		}
	}
	return base
}

func command(name string, arguments ...string) string {
	for _, argument := range arguments {
		name += "{" + strings.TrimSpace(argument) + "}"
	}
	return `\` + name
}

func fraction(numerator, denominator string, hasBar bool) string {
	if !hasBar {
		return "{" + numerator + ` \atop ` + denominator + "}"
	}
	return command("frac", numerator, denominator)
}

func root(radicand, index string) string {
	if index != "" {
		return command("sqrt["+index+"]", radicand)
	}
	return command("sqrt", radicand)
}

var accents = map[string]string{
	"^": "hat", "ˆ": "hat", "~": "tilde", "˜": "tilde", "˙": "dot", "¨": "ddot", "\u20d7": "vec", "→": "vec",
	"¯": "overline", "ˉ": "overline", "–": "overline", "―": "overline",
}

func accented(base, above string) string {
	if name := accents[above]; name != "" {
		return command(name, base)
	}
	return scripted(base, "", above)
}

func matrix(rows []string) string {
	return `\begin{matrix}` + strings.Join(rows, `\\`) + `\end{matrix}`
}

// asOperator keeps the name of a function apart from its argument.
func asOperator(text string) string {
	if len(text) > 1 && !strings.ContainsFunc(text, func(char rune) bool { return char < 'a' || char > 'z' }) {
		return " " + text + " "
	}
	return text
}

// needlessSpace matches those that part no two letters or digits.
var needlessSpace = regexp.MustCompile(`([^\pL\pN ]) +| +([^\pL\pN \\])`)

func tidyTeX(source string) string { return needlessSpace.ReplaceAllString(squeeze(source), "$1$2") }

// isKaTeX reports whether an element has a class, to which later releases put "katex-" in front.
func isKaTeX(node *html.Node, class string) bool {
	return hasClass(classOf(node), class) || hasClass(classOf(node), "katex-"+class)
}

// negatingSlash is the glyph of KaTeX's font that it lays over a relation.
const negatingSlash = "\ue020"

func spellKaTeX(node *html.Node, depth int) string {
	switch {
	case node.Type == html.TextNode:
		return strings.ReplaceAll(strings.Map(dropInvisible, node.Data), negatingSlash, `\not`)
	case node.Type != html.ElementNode || node.DataAtom == atom.Svg || strings.Contains(Attr(node, "style"), "transparent"):
		return ""
	case depth == 0:
		return unreadFormula
	case isKaTeX(node, "mtable"):
		return spellKaTeXTable(node, depth)
	}
	var out strings.Builder
	index := ""
	for child := range node.ChildNodes() {
		switch {
		case isKaTeX(child, "root"):
			index = spellKaTeX(child, depth-1)
		case isKaTeX(child, "vlist-t"):
			out.WriteString(spellKaTeXStack(node, child, index, depth))
		default:
			out.WriteString(spellKaTeX(child, depth-1))
		}
	}
	switch text := out.String(); {
	case isKaTeX(node, "mop"):
		return asOperator(text)
	case isKaTeX(node, "llap") && text == "/":
		return "\u0338" // It lies over the relation before it.
	case isKaTeX(node, "tag"):
		return " " + text
	default:
		return text
	}
}

// stackRows returns the rows of one of KaTeX's vertical lists, and their TeX.
func stackRows(stack *html.Node, depth int) (rows []*html.Node, texts []string) {
	if list := peek(stack, func(node *html.Node) bool { return isKaTeX(node, "vlist") }); list != nil {
		for row := range list.ChildNodes() {
			if row.Type == html.ElementNode {
				rows, texts = append(rows, row), append(texts, spellKaTeX(row, depth-1))
			}
		}
	}
	return rows, texts
}

// spellKaTeXStack spells a vertical list, whose rows go upwards, by what its owner is.
func spellKaTeXStack(owner, stack *html.Node, index string, depth int) string {
	rows, texts := stackRows(stack, depth)
	if len(rows) == 0 {
		return ""
	}
	lowest, highest := texts[0], texts[len(texts)-1]
	// The list reaches below the baseline.
	isLowered := isKaTeX(stack, "vlist-t2")
	switch {
	case isKaTeX(owner, "mfrac"):
		return fraction(highest, lowest, len(rows) > 2)
	case isKaTeX(owner, "msupsub") && len(rows) > 1:
		return scripted("", lowest, highest)
	case isKaTeX(owner, "msupsub") && isLowered:
		return scripted("", lowest, "")
	case isKaTeX(owner, "msupsub"):
		return scripted("", "", highest)
	case isKaTeX(owner, "sqrt"):
		return root(lowest, index)
	case isKaTeX(owner, "overline"):
		return command("overline", lowest)
	case isKaTeX(owner, "accent"):
		return accented(lowest, cmp.Or(highest, "→"))
	case isKaTeX(owner, "op-limits"):
		// Limits are set smaller than their operator.
		base := max(slices.IndexFunc(rows, func(row *html.Node) bool { return row.LastChild == nil || !isKaTeX(row.LastChild, "sizing") }), 0)
		return scripted(texts[base], strings.Join(texts[:base], ""), strings.Join(texts[base+1:], ""))
	}
	slices.Reverse(texts)
	return strings.TrimSpace(strings.Join(texts, " "))
}

// spellKaTeXTable reads a table that is set column by column, each from the top.
func spellKaTeXTable(table *html.Node, depth int) string {
	var cells [][]string
	for column := range table.ChildNodes() {
		_, texts := stackRows(column, depth)
		for y, text := range texts {
			if y == len(cells) {
				cells = append(cells, nil)
			}
			cells[y] = append(cells[y], text)
		}
	}
	rows := make([]string, len(cells))
	for y := range cells {
		rows[y] = strings.Join(cells[y], "&")
	}
	return matrix(rows)
}

// mathMLName returns the MathML element that an element of MathJax's HTML or SVG stands for, or "".
func mathMLName(node *html.Node) string {
	name, isHTML := strings.CutPrefix(node.Data, "mjx-")
	if !isHTML {
		return strings.ToLower(Attr(node, "data-mml-node"))
	}
	if name == "texatom" || strings.HasPrefix(name, "m") && name != "mark" && name != "mid" {
		return name
	}
	return ""
}

var glyphClass = regexp.MustCompile(`\bmjx-c([0-9A-F]{2,6})\b`)

// glyphOf returns the character that an element of MathJax draws, or "".
func glyphOf(node *html.Node) string {
	code := Attr(node, "data-c")
	if match := glyphClass.FindStringSubmatch(classOf(node)); match != nil {
		code = match[1]
	}
	number, err := strconv.ParseInt(code, 16, 32)
	switch char := rune(number); {
	case err != nil || unicode.Is(unicode.Cf, char):
		return ""
	case isMathItalic(char):
		return norm.NFKC.String(string(char))
	default:
		return string(char)
	}
}

// isMathItalic is true of the letters that a variable is set in. Other alphabets have a meaning.
func isMathItalic(char rune) bool {
	return char == 'ℎ' || '𝐴' <= char && char <= '𝑧' || '𝛢' <= char && char <= '𝜛'
}

// mathJaxParts returns the nearest descendants that are MathML elements or glyphs, and their TeX.
func mathJaxParts(parent *html.Node, depth int) (parts []*html.Node, texts []string) {
	for node := following(parent, parent); node != nil; {
		switch glyph := glyphOf(node); {
		case node.Data == "defs" || node.Data == "mjx-assistive-mml":
		case hasText(node):
			parts, texts = append(parts, node), append(texts, node.Data)
		case mathMLName(node) != "":
			parts, texts = append(parts, node), append(texts, spellMathJax(node, depth-1))
		case glyph != "" && node.FirstChild == nil, glyph != "" && strings.HasPrefix(node.Data, "mjx-stretchy"):
			parts, texts = append(parts, node), append(texts, glyph)
		default:
			node = following(node, parent)
			continue
		}
		node = after(node, parent)
	}
	return parts, texts
}

// spellMathJax knows the order in which MathJax writes an element's parts, which differs between its HTML and SVG.
func spellMathJax(node *html.Node, depth int) string {
	name, isSVG := mathMLName(node), node.Namespace == "svg"
	if depth == 0 || name == "mmultiscripts" {
		return unreadFormula
	}
	parts, texts := mathJaxParts(node, depth)
	last := len(texts) - 1
	switch {
	case name == "mphantom":
		return ""
	case name == "mi" || name == "mo":
		return asOperator(strings.Join(texts, ""))
	case name == "mtable":
		return matrix(texts)
	case name == "mtr" || name == "mlabeledtr":
		return strings.Join(texts, "&")
	case last < 1:
	case name == "mfrac":
		return fraction(texts[0], texts[1], hasFractionBar(node))
	case name == "msqrt" && isSVG:
		return root(strings.Join(texts[:last], ""), "")
	case name == "msqrt":
		return root(strings.Join(texts[1:], ""), "")
	case name == "mroot" && isSVG:
		return root(texts[0], texts[1])
	case name == "mroot":
		return root(texts[last], texts[0])
	case parts[0].Parent.Data == "mjx-over":
		return accented(texts[1], texts[0])
	case name == "msub" || name == "munder":
		return scripted(texts[0], texts[1], "")
	case name == "mover":
		return accented(texts[0], texts[1])
	case name == "msup":
		return scripted(texts[0], "", texts[1])
	case name == "msubsup" || name == "munderover":
		if strings.Contains(Attr(parts[1], "transform"), ",-") {
			return scripted(texts[0], texts[1], texts[last])
		}
		return scripted(texts[0], texts[last], texts[1])
	}
	return strings.Join(texts, "")
}

func hasFractionBar(fraction *html.Node) bool {
	last := fraction.LastChild
	if fraction.Namespace == "svg" {
		return last.Data == "rect"
	}
	return Attr(last, "atop") != "true"
}
