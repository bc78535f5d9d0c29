package segment

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// element is a node with the attributes that matter here, read once.
type element struct {
	*html.Node
	id, class, role, style string
	// display is "block", "inline", or empty for the tag's default.
	display  string
	controls string
	frame    string
	page     int
	hints    hint

	markedHidden, markedCollapsed, hiddenAttr, keepsSpace, raised, boilerplate, ocr bool
	// These count only under page.TextVisual.
	struck, inRow bool
}

func (e *element) read(node *html.Node) {
	e.Node = node
	for i := range node.Attr {
		switch value := node.Attr[i].Val; node.Attr[i].Key {
		case "id":
			e.id = value
		case "class":
			e.class, e.hints = value, classHints(value)
		case "role":
			e.role = strings.ToLower(value)
		case "style":
			e.style = value
		case "hidden":
			e.hiddenAttr = true
		case "aria-controls", "data-target", "data-bs-target":
			e.controls = value
		case page.AttrHidden:
			e.markedHidden = true
		case page.AttrCollapsed:
			e.markedCollapsed = true
		case page.AttrDisplay:
			e.display = value
		case page.AttrPreformatted:
			e.keepsSpace = true
		case page.AttrRaised:
			e.raised = true
		case page.AttrStruck:
			e.struck = true
		case page.AttrInRow:
			e.inRow = true
		case page.AttrFrame:
			e.frame = value
		case page.AttrBoilerplate:
			e.boilerplate = true
		case page.AttrOCR:
			e.ocr = true
		case page.AttrPage:
			e.page, _ = strconv.Atoi(value)
		}
	}
}

// hint is what a class name means by a convention of widespread frameworks and generators.
type hint uint16

const (
	hintOffScreen hint = 1 << iota
	hintHidden
	hintShownWhenWide
	hintPanel
	hintOpen
	hintPermalink
	hintLineNumbers
	hintCopyButton
	hintFootnote
	hintFootnoteMark
	hintMath
	hintMathCopy
	hintEmoji
	hintStruck
)

func classHints(class string) hint {
	var hints hint
	for class != "" {
		var name string
		name, class, _ = strings.Cut(class, " ")
		hints |= classHint(name)
	}
	return hints
}

func classHint(name string) hint {
	switch name {
	case "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "element-invisible":
		return hintOffScreen
	case "hidden", "d-none":
		return hintHidden
	case "tab-pane", "collapse":
		return hintPanel
	case "active", "show", "in", "navbar-collapse":
		return hintOpen
	case "headerlink", "hash-link", "anchorjs-link", "mw-editsection", "mw-cite-backlink":
		return hintPermalink
	case "linenos", "lineno", "linenodiv", "line-numbers-rows", "rouge-gutter", "lnt", "hljs-ln-numbers":
		return hintLineNumbers
	case "copybutton", "copybtn", "copy-button", "copy-btn", "copy-code-button", "md-clipboard":
		return hintCopyButton
	case "footnote", "footnotes", "endnotes", "references":
		return hintFootnote
	case "footnote-ref", "footnote-reference", "footnote-anchor", "noteref":
		return hintFootnoteMark
	case "math", "katex", "katex-display", "mwe-math-element", "arithmatex", "latex", "tex":
		return hintMath
	case "MathJax", "MathJax_Preview", "MathJax_Display", "MathJax_CHTML", "MathJax_SVG", "MathJax_SVG_Display", "MJXc-display":
		return hintMathCopy
	case "emoji", "wp-smiley":
		return hintEmoji
	case "line-through", "text-decoration-line-through", "strikethrough", "strike-through", "a-text-strike":
		return hintStruck
	}
	if len(name) > 3 && (name[2] == ':' || name[1] == '-') && showsWhenWide(name) {
		return hintShownWhenWide
	}
	return 0
}

// showsWhenWide recognises utility classes such as md:flex and d-lg-block.
func showsWhenWide(name string) bool {
	for _, display := range [...]string{"block", "flex", "grid", "inline", "table", "contents"} {
		if strings.Contains(name, display) {
			return true
		}
	}
	return false
}

func (w *walker) isBlock(e *element) bool {
	if !makesBox(e) {
		return false
	}
	return !w.isRowPart(e) && !w.isPricePart(e)
}

// isRowPart reports whether a box is a row's label, quantity or value, which are read as one line.
func (w *walker) isRowPart(e *element) bool {
	if !w.visual {
		return false
	}
	return e.inRow || e.DataAtom == atom.Div && isQuantityRow(e.Parent)
}

func makesBox(e *element) bool {
	switch {
	case e.DataAtom == atom.Br:
		return false
	case isStructural(e.DataAtom) || e.role == "heading":
		return true
	case e.display != "":
		return e.display == "block"
	}
	switch e.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Center, atom.Details, atom.Dialog, atom.Dir, atom.Div,
		atom.Fieldset, atom.Footer, atom.Form, atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Main,
		atom.Nav, atom.Noscript, atom.Search, atom.Section, atom.Summary:
		return true
	}
	isPage := e.page > 0 && e.DataAtom != atom.Span
	return e.frame != "" || isPage
}

// isStructural reports whether a tag makes blocks of its own, however it is styled.
func isStructural(tag atom.Atom) bool {
	switch tag {
	case atom.Html, atom.Body, atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Ul, atom.Ol, atom.Menu, atom.Li, atom.Dl, atom.Dt, atom.Dd, atom.Blockquote,
		atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext, atom.Figure, atom.Figcaption,
		atom.Table, atom.Caption, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th:
		return true
	}
	return false
}

func isPreformatted(e *element) bool {
	switch e.DataAtom {
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		return true
	}
	return e.DataAtom == atom.Code && e.keepsSpace
}

// headingLevel is 0 for what is no heading.
func headingLevel(e *element) int {
	switch e.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(e.Data[1] - '0')
	}
	if e.role == "heading" {
		return min(max(intAttr(e.Node, "aria-level", 2), 1), 6)
	}
	return 0
}

func isFootnote(e *element) bool {
	switch e.role {
	case "doc-footnote", "doc-endnote", "doc-endnotes", "doc-bibliography", "doc-biblioentry":
		return true
	}
	if e.hints&hintFootnote != 0 {
		return true
	}
	for _, prefix := range [...]string{"fn", "footnote", "cite_note"} {
		if rest, found := strings.CutPrefix(e.id, prefix); found && rest != "" && strings.ContainsRune("0123456789-:_", rune(rest[0])) {
			return true
		}
	}
	return false
}
