package segment

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// sight says whether a reader gets to see an element's text.
type sight uint8

const (
	seen sight = iota
	collapsed
	unseen
)

func (w *walker) sight(e *element) sight {
	switch {
	case isTeXScript(e.Node):
		return seen
	case w.showsNoText(e), e.markedHidden:
		return unseen
	case w.visual && w.isLineNumber(e):
		return unseen
	case !w.visual && e.Data == "mjx-container" && hasAttr(e.Node, page.AttrDrawn):
		// Captures used to hide such a formula, and an upgrade must not look like a change to the page.
		return unseen
	case e.markedCollapsed:
		return collapsed
	case w.composed:
		return seen
	}
	return w.sightByMarkup(e)
}

// isHidden judges an element that the walk does not enter by its own marks or styles.
func (w *walker) isHidden(node *html.Node) bool {
	var e element
	if e.read(node); w.composed {
		return e.markedHidden
	}
	return w.sightByMarkup(&e) == unseen
}

func (w *walker) showsNoText(e *element) bool {
	switch e.DataAtom {
	case atom.Head, atom.Title, atom.Meta, atom.Link, atom.Base, atom.Script, atom.Style, atom.Template,
		atom.Svg, atom.Canvas, atom.Audio, atom.Video, atom.Map, atom.Noembed, atom.Noframes,
		atom.Datalist, atom.Textarea, atom.Rt, atom.Rp:
		return true
	case atom.Select:
		return !w.visual || w.at.inCell || pricedOptions(e.Node) == nil
	case atom.Iframe, atom.Frame, atom.Object, atom.Embed:
		if !w.composed && w.sightByMarkup(e) != unseen && mayEmbedText(e.Node) {
			w.framesSkipped++
		}
		return true
	case atom.Button:
		if w.at.kind == page.KindCode {
			return true
		}
	case atom.Noscript:
		if w.scripting && !w.composed && e.FirstChild != nil {
			w.noscriptBytes += textOutsideTags(e.FirstChild.Data)
		}
		return w.scripting
	}
	return e.hints&(hintPermalink|hintLineNumbers|hintCopyButton) != 0 && isDecoration(e)
}

// mayEmbedText reports whether a browser could show text in a frame, object or embed.
func mayEmbedText(node *html.Node) bool {
	has := func(key string) bool { return strings.TrimSpace(Attr(node, key)) != "" }
	if node.DataAtom == atom.Iframe || node.DataAtom == atom.Frame {
		return has("src") || has("srcdoc")
	}
	kind, format, _ := strings.Cut(strings.ToLower(Attr(node, "type")), "/")
	isMedia := kind == "audio" || kind == "video" || kind == "image" && format != "svg+xml"
	_, lacksFallback := ShortText(node, 0)
	return !lacksFallback || !isMedia && (has("src") || has("data"))
}

// isDecoration guards against a page that gives a conventional class another meaning.
func isDecoration(e *element) bool {
	if e.hints&hintLineNumbers != 0 {
		return e.DataAtom != atom.Pre && e.DataAtom != atom.Code && e.DataAtom != atom.Table
	}
	text, short := ShortText(e.Node, maxMarkLength)
	return short && (e.DataAtom != atom.A || !strings.ContainsFunc(text, isWordRune))
}

func textOutsideTags(markup string) int {
	count := 0
	for markup != "" {
		text, rest, _ := strings.Cut(markup, "<")
		count += len(strings.TrimSpace(text))
		_, markup, _ = strings.Cut(rest, ">")
	}
	return count
}

// sightByMarkup estimates what a browser would show. It also takes the
// element's display, white space and alignment from its styles.
func (w *walker) sightByMarkup(e *element) sight {
	style := w.sheets.styleOf(e)
	style.hidden = style.hidden || style.obscures(e)
	if e.display == "" {
		e.display = style.display
	}
	e.keepsSpace, e.raised = e.keepsSpace || style.keepsSpace, e.raised || style.raised
	switch {
	case e.DataAtom == atom.Html || e.DataAtom == atom.Body:
		// A page hides itself only until its scripts have run.
		return seen
	case e.hints&hintOffScreen != 0, e.DataAtom == atom.Dialog && !hasAttr(e.Node, "open"):
		return unseen
	case e.hints&(hintPanel|hintOpen) == hintPanel:
		return collapsed
	case style.shown && !style.hidden, !style.hidden && !e.hiddenAttr && e.hints&(hintHidden|hintShownWhenWide) != hintHidden:
		return seen
	case e.hiddenAttr && isStreamedContent(e.id):
		return seen
	case w.canBeOpened(e):
		return collapsed
	}
	return unseen
}

// isStreamedContent recognises what React sends hidden, and moves into place as it arrives.
func isStreamedContent(id string) bool { return strings.HasPrefix(id, "S:") }

var panelWords = []string{"accordion", "collaps", "faq", "answer", "tab-", "tabs", "tabpanel", "tabcontent", "toggle", "spoiler"}

func (w *walker) canBeOpened(e *element) bool {
	switch {
	case e.role == "dialog" || e.role == "tooltip":
		return false
	case e.role == "tabpanel" || w.controlled[e.id] || strings.EqualFold(Attr(e.Node, "hidden"), "until-found"):
		return true
	}
	if before := previousElement(e.Node); before != nil && (isClosedToggle(before) || peek(before, isClosedToggle) != nil) {
		return true
	}
	return hasAnySubstring(strings.ToLower(e.class), panelWords)
}

func isClosedToggle(node *html.Node) bool {
	return Attr(node, "aria-expanded") == "false" && !hasAttr(node, "aria-controls")
}

func previousElement(node *html.Node) *html.Node {
	for node = node.PrevSibling; node != nil && node.Type != html.ElementNode; {
		node = node.PrevSibling
	}
	return node
}
