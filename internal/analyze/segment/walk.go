package segment

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// maxAnchorLength bounds an anchor, which every block of its section repeats.
const maxAnchorLength = 256

// Links and merged cells are copied, so a small page could yield a huge result.
// Real pages copy less than their own size.
const (
	copyAllowance     = 4 << 20
	copiesPerHTMLByte = 8
)

// state is what an element inherits from its ancestors.
type state struct {
	element, container int32
	kind               page.Kind
	role               page.Role
	level, page        int
	// startByte is the length that the text had at the element's start.
	startByte  int
	language   string
	termAnchor string
	base       *base
	list       *list

	collapsed, keepsSpace, inCell, inFrame, boilerplate, ocr bool
	// inListing is set in a table of code, outside any <pre> of its own.
	inListing bool
	// struck is set where CSS strikes the text out.
	struck bool
}

// walker makes a Document in one pass over the tree.
type walker struct {
	ctx context.Context
	doc *Document
	at  state
	out writer

	composed, scripting bool
	// visual is set under the rules of page.TextVisual.
	visual bool
	sheets sheets
	// row is the last answer of laysOutRow.
	row struct {
		parent *html.Node
		isRow  bool
	}
	checklists map[*html.Node]bool
	// controlled holds the ids of the panels that a button or tab opens.
	controlled map[string]bool

	block   openBlock
	inBlock bool
	extents []extent
	nesting []page.Container
	ranges  [rangeKinds]openRange
	// waiting is set when an open range may not have started.
	waiting bool
	linkURL string
	seam    seam
	prefix  prefix
	// anchor is the fragment that leads to the next block.
	anchor string

	seenLinks              map[string]bool
	linkBudget, cellBudget int
	baseDeclared           bool
	noscriptBytes          int
	framesSkipped          int
}

func newWalker(ctx context.Context, root *html.Node, sourceBytes int, how options) *walker {
	budget := copyAllowance + copiesPerHTMLByte*sourceBytes
	w := &walker{
		doc:        &Document{Meta: map[string]string{}, Version: how.version},
		at:         state{element: -1, container: -1, kind: page.KindParagraph, base: newBase(how.baseURL)},
		scripting:  !how.noscript,
		ctx:        ctx,
		controlled: map[string]bool{},
		sheets:     newSheets(),
		visual:     how.version >= page.TextVisual,
		checklists: map[*html.Node]bool{},
		seenLinks:  map[string]bool{},
		linkBudget: budget,
		cellBudget: budget,
	}
	for top := range root.ChildNodes() {
		if top.DataAtom == atom.Html {
			w.composed = hasAttr(top, page.AttrComposed)
			w.doc.SourceType = Attr(top, page.AttrDocument)
			w.setMeta("lang", Attr(top, "lang"))
			w.setMeta("lang", Attr(top, "xml:lang"))
		}
	}
	return w
}

func (w *walker) children(parent *html.Node) {
	for node := parent.FirstChild; node != nil && !w.stopped(); node = node.NextSibling {
		switch node.Type {
		case html.TextNode:
			if !w.at.inListing || !isSourceLayout(node) {
				w.text(node.Data)
			}
		case html.ElementNode:
			w.element(node)
		}
	}
}

// stopped reports whether the rest of the walk would be in vain.
func (w *walker) stopped() bool { return len(w.doc.Blocks) > MaxBlocks || w.ctx.Err() != nil }

func (w *walker) element(node *html.Node) {
	var e element
	outer := w.at
	if !w.enter(node, &e) {
		return
	}
	isBlock := w.isBlock(&e) || w.at.collapsed != outer.collapsed || w.at.boilerplate != outer.boilerplate
	switch {
	case w.formula(&e):
	case isBlock:
		w.blockElement(&e)
	default:
		w.inlineElement(&e)
	}
	w.leave(&outer)
}

// enter makes node the current element, unless it shows no text.
func (w *walker) enter(node *html.Node, e *element) bool {
	e.read(node)
	sight := w.sight(e)
	if sight == unseen {
		w.harvestAll(node)
		if w.visual && e.DataAtom == atom.Svg && !e.markedHidden {
			w.seam.hasPicture = true
		}
		return false
	}
	w.doc.Elements = append(withRoom(w.doc.Elements, 1), Element{Node: node, Parent: w.at.element, Span: page.Span{w.out.position}})
	w.at.startByte = len(w.out.text)
	w.at.element = int32(len(w.doc.Elements) - 1)
	w.at.collapsed = w.at.collapsed || sight == collapsed
	w.at.keepsSpace = w.at.keepsSpace || e.keepsSpace
	if e.frame != "" {
		w.at.base, w.at.inFrame = newBase(e.frame), true
	}
	if e.page > 0 {
		w.at.page = e.page
	}
	w.at.ocr = w.at.ocr || e.ocr
	w.at.boilerplate = w.at.boilerplate || e.boilerplate
	if w.visual && !w.at.struck && w.at.kind != page.KindCode && w.isStruck(e) {
		w.at.struck = true
		w.open(rangeDeleted)
	}
	if e.controls != "" {
		for id := range strings.FieldsSeq(e.controls) {
			w.controlled[strings.TrimPrefix(id, "#")] = true
		}
	}
	if !w.composed {
		attachShadow(node)
	}
	return true
}

func (w *walker) leave(outer *state) {
	left := &w.doc.Elements[w.at.element]
	left.End, left.Span[1] = int32(len(w.doc.Elements)), w.out.position
	// White space that was owed before the element is written inside it.
	for _, char := range w.out.text[w.at.startByte:] {
		if char > ' ' {
			break
		}
		left.Span[0]++
	}
	if w.at.struck && !outer.struck {
		w.close(rangeDeleted)
	}
	if w.prefix.item == left.Node {
		w.prefix = prefix{}
	}
	w.at = *outer
}

// noteAnchor offers an id as the anchor of the next block, or of the open heading.
func (w *walker) noteAnchor(id string) {
	switch {
	case id == "" || len(id) > maxAnchorLength || w.at.inFrame:
	case !w.inBlock:
		w.anchor = id
	case w.block.Kind == page.KindHeading && w.block.origin.anchor == "":
		w.block.origin.anchor = id
	}
}

func (w *walker) blockElement(e *element) {
	switch {
	case w.at.inCell || w.at.kind == page.KindCode:
		w.at.keepsSpace = w.at.keepsSpace || isPreformatted(e)
		w.at.inListing = w.at.inListing && !isPreformatted(e)
		w.boundary()
		if !w.codeTable(e) {
			w.content(e)
		}
		w.boundary()
		return
	case w.at.kind == page.KindHeading && !isStructural(e.DataAtom):
		w.out.owe(gapSpace)
		w.content(e)
		w.out.owe(gapSpace)
		return
	}
	w.endBlock()
	w.at.container = w.at.element
	w.noteAnchor(e.id)
	depth, blocks := len(w.nesting), len(w.doc.Blocks)
	w.describe(e)
	if !w.codeTable(e) && !w.table(e) {
		w.content(e)
	}
	w.endBlock()
	w.nesting = w.nesting[:depth]
	if w.anchor == e.id {
		w.anchor = ""
	}
	if e.DataAtom == atom.Dt && w.at.list != nil && len(w.doc.Blocks) > blocks {
		w.at.list.termAnchor = w.doc.Origins[blocks].anchor
	}
}

// describe sets the kind, role and nesting of the blocks in an element.
func (w *walker) describe(e *element) {
	role := w.at.role
	switch tag := e.DataAtom; {
	case headingLevel(e) > 0:
		w.at.kind, w.at.level = page.KindHeading, headingLevel(e)
	case isPreformatted(e):
		w.at.kind, w.at.level, w.at.keepsSpace, w.at.language = page.KindCode, 0, true, codeLanguage(e.Node)
	case tag == atom.Caption:
		w.at.kind, w.at.level = page.KindCaption, 0
	case tag == atom.Figcaption:
		w.at.kind, w.at.level, role = page.KindCaption, 0, page.RoleFigure
	case tag == atom.Figure:
		role = page.RoleFigure
	case tag == atom.Ul || tag == atom.Ol || tag == atom.Menu || tag == atom.Dl || e.role == "list":
		w.at.list = w.newList(e)
	case tag == atom.Li || e.role == "listitem":
		role, w.nesting = page.RoleListItem, append(w.nesting, w.countItem(e))
		if w.visual {
			w.prefixItem(e.Node)
		}
	case tag == atom.Blockquote:
		role, w.nesting = page.RoleQuote, append(w.nesting, page.Container{Kind: page.ContainerQuote})
	case tag == atom.Dt:
		role = page.RoleTerm
	case tag == atom.Dd:
		role, w.nesting = page.RoleDefinition, append(w.nesting, page.Container{Kind: page.ContainerDefinition})
		if w.at.list != nil && w.at.list.termAnchor != "" {
			w.at.termAnchor = w.at.list.termAnchor
		}
	}
	if w.at.role == page.RoleFootnote || isFootnote(e) {
		role = page.RoleFootnote
	}
	w.at.role = role
}

func intAttr(node *html.Node, key string, otherwise int) int {
	if text, found := lookup(node, key); found {
		if value, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32); err == nil {
			return int(value)
		}
	}
	return otherwise
}

// closedDetails shows the summary, and marks the rest as collapsed.
func (w *walker) closedDetails(details *html.Node) {
	wasCollapsed := w.at.collapsed
	for node := range details.ChildNodes() {
		if collapsed := wasCollapsed || node.DataAtom != atom.Summary; collapsed != w.at.collapsed {
			w.boundary()
			w.at.collapsed = collapsed
		}
		switch node.Type {
		case html.TextNode:
			w.text(node.Data)
		case html.ElementNode:
			w.element(node)
		}
	}
}
