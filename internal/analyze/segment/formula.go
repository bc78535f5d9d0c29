package segment

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// maxFormulaLength is the most bytes of TeX that is looked for between delimiters.
const maxFormulaLength = 4096

// formula writes an element that is a formula as its TeX or alt text, in place
// of the glyphs that typeset it. It reports whether the element was one.
func (w *walker) formula(e *element) bool {
	if e.hints&(hintMath|hintMathCopy) == 0 && e.DataAtom != atom.Math && e.DataAtom != atom.Script && e.Data != "mjx-container" {
		return false
	}
	if e.hints&hintMathCopy != 0 && precedesTeXScript(e.Node) {
		return true
	}
	source, displayed := formulaSource(e.Node)
	if source = squeeze(source); source == "" && w.visual {
		source, displayed = w.typesetSource(e)
		source = tidyTeX(source)
		if strings.Contains(source, unreadFormula) || source == "" && e.hints&hintMathCopy != 0 && e.FirstChild != nil {
			w.doc.Diagnostics.Add("formula_unread", "a formula has no source that can be read, so its parts are missing or out of place")
		}
	}
	if source == "" {
		return e.DataAtom == atom.Script
	}
	displayed = (displayed || e.DataAtom == atom.Div) && !w.at.inCell && w.at.kind == page.KindParagraph
	if displayed {
		w.endBlock()
		w.at.role = page.RoleFormula
	}
	w.noteAnchor(e.id)
	w.open(rangeFormula)
	w.text(source)
	w.close(rangeFormula)
	if displayed {
		w.endBlock()
	}
	return true
}

// formulaSource also reports whether the formula is set on a line of its own.
func formulaSource(node *html.Node) (string, bool) {
	switch node.DataAtom {
	case atom.Script:
		return allText(node), strings.Contains(Attr(node, "type"), "mode=display")
	case atom.Img:
		return Attr(node, "alt"), false
	case atom.Math:
		return mathSource(node), Attr(node, "display") == "block"
	}
	if text, short := ShortText(node, maxFormulaLength); short {
		for i, pair := range [...][2]string{{`\[`, `\]`}, {"$$", "$$"}, {`\(`, `\)`}} {
			if rest, found := strings.CutPrefix(text, pair[0]); found && strings.HasSuffix(rest, pair[1]) {
				return strings.TrimSuffix(rest, pair[1]), i < 2
			}
		}
	}
	if inner := soleFormula(node); inner != nil {
		return formulaSource(inner)
	}
	return "", false
}

// soleFormula returns the MathML or image in a typesetter's wrapper. A
// wrapper that opens with text of its own is more than a formula.
func soleFormula(wrapper *html.Node) *html.Node {
	if wrapper.Data == "mjx-container" || classHints(Attr(wrapper, "class"))&hintMathCopy != 0 {
		// MathJax puts its MathML behind the glyphs.
		if last := wrapper.LastChild; last != nil {
			return peek(last, func(node *html.Node) bool { return node.DataAtom == atom.Math })
		}
		return nil
	}
	found := peek(wrapper, func(node *html.Node) bool { return node.DataAtom == atom.Math || node.DataAtom == atom.Img })
	for node := found; node != nil && node != wrapper; node = node.Parent {
		for sibling := range node.Parent.ChildNodes() {
			if sibling.Type == html.TextNode && strings.TrimSpace(sibling.Data) != "" || sibling != node && isStructural(sibling.DataAtom) {
				return nil
			}
		}
	}
	return found
}

func isTeXScript(node *html.Node) bool {
	return node.DataAtom == atom.Script && strings.HasPrefix(Attr(node, "type"), "math/tex")
}

// precedesTeXScript reports whether node is MathJax's rendering of a script that follows it.
func precedesTeXScript(node *html.Node) bool {
	for range 3 { // a preview, the glyphs, the script
		if node = node.NextSibling; node == nil {
			return false
		}
		if isTeXScript(node) {
			return node.FirstChild != nil
		}
	}
	return false
}

func mathSource(math *html.Node) string {
	tex := Attr(math, "alttext")
	for node := range math.Descendants() {
		if node.Type == html.ElementNode && node.Data == "annotation" && strings.HasSuffix(Attr(node, "encoding"), "tex") {
			tex = allText(node)
			break
		}
	}
	tex = strings.TrimSpace(tex)
	if inner, found := strings.CutPrefix(tex, `{\displaystyle `); found {
		tex = strings.TrimSuffix(inner, "}")
	}
	if tex != "" {
		return tex
	}
	var out strings.Builder
	writeTeX(&out, math)
	return out.String()
}

// texPrefixes holds what stands before each argument of a MathML element.
var texPrefixes = map[string][]string{
	"msup": {"", "^"}, "msub": {"", "_"}, "msubsup": {"", "_", "^"},
	"mover": {"", "^"}, "munder": {"", "_"}, "munderover": {"", "_", "^"},
	"mfrac": {`\frac`, ""}, "mroot": {"", "^{1/"},
}

// writeTeX spells out MathML that came without a source.
func writeTeX(out *strings.Builder, node *html.Node) {
	if node.Type == html.TextNode {
		out.WriteString(strings.TrimSpace(node.Data))
		return
	}
	if node.Type != html.ElementNode || strings.HasPrefix(node.Data, "annotation") || node.Data == "mphantom" || node.Data == "script" || node.Data == "style" {
		return
	}
	if node.Data == "msqrt" {
		out.WriteString(`\sqrt{`)
	}
	prefixes := texPrefixes[node.Data]
	for child := range node.ChildNodes() {
		if child.Type != html.ElementNode || len(prefixes) == 0 {
			writeTeX(out, child)
			continue
		}
		out.WriteString(prefixes[0])
		prefixes = prefixes[1:]
		writeArgument(out, child, node.Data == "mfrac")
	}
	out.WriteString(texSuffixes[node.Data])
}

var texSuffixes = map[string]string{"msqrt": "}", "mroot": "}", "mtd": " ", "mtr": `\\ `, "mspace": " "}

func writeArgument(out *strings.Builder, node *html.Node, alwaysBraced bool) {
	if text, _ := ShortText(node, utf8.UTFMax); utf8.RuneCountInString(text) == 1 && node.FirstChild.Type == html.TextNode && !alwaysBraced {
		out.WriteString(text)
		return
	}
	out.WriteByte('{')
	writeTeX(out, node)
	out.WriteByte('}')
}
