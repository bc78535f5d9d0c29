// Package outline finds the parts of a page that a user would name: landmarks,
// forms, lists, tables and open dialogs, with the labelled values in each. It
// reads only what is on screen, so hidden and collapsed content stays out.
package outline

import (
	"cmp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Limits on a huge page, each well above what a Surface can hold.
const (
	maxParts = 2000
	maxFacts = 128
	// maxWork bounds the nodes and bytes that are examined, since any number of
	// fields can share one long label. Past it, only dialogs are looked for.
	maxWork = 4 << 20
	// factWork is about what it costs to judge whether a fact is a secret.
	factWork = 100
)

// maxHeadings gives a part's subject without crowding out its other facts.
const maxHeadings = 8

// MaxRows is how many rows of a list are read, apart from selected ones.
// Producers of Surfaces stop at about as many.
const MaxRows = 20

// Outline is a page's parts, each after its parent. The first is the page itself.
type Outline struct {
	Parts []*Part
	// Truncated says that a limit left out a part or a fact.
	Truncated bool
	// Places has each control of a live page by its ref, and is nil for any other.
	Places map[string]Place
}

// Kind is what a Part is, in the words of Semantic Surface.
type Kind string

// The kinds of part.
const (
	Page    Kind = "page"
	Region  Kind = "region"
	Form    Kind = "form"
	List    Kind = "list"
	Overlay Kind = "overlay"
)

// Part is a piece of the screen.
type Part struct {
	Kind Kind
	// Role is its ARIA role, such as "navigation" or "table".
	Role   string
	Label  string
	Parent *Part
	Busy   bool
	Facts  []Fact
	// Rows are a list's first and selected rows, of Total, which is Unknown if the page says so.
	Rows  []*Row
	Total int

	headings int
}

// Unknown is the total of a list that does not know how long it is.
const Unknown = -1

// Row is an item of a list, or a row of a table.
type Row struct {
	// Position counts from 1.
	Position int
	Label    string
	Facts    []Fact
	// Selected is what the page says, never a guess.
	Selected bool
}

// Fact is a value, and the label that it stands under.
type Fact struct {
	Group Group
	Label string
	// Value is a string, a bool or a float64, and nil for a secret.
	Value any
	Unit  string
}

// Group says where a fact comes from.
type Group string

// The groups.
const (
	// OfPage facts have our own labels: heading, text, status, alert, tab and current.
	OfPage   Group = "page"
	OfField  Group = "field"
	OfColumn Group = "column"
	OfValue  Group = "value"
)

// Of outlines a document.
func Of(doc *segment.Document) Outline { return of(doc, nil) }

// OfLive outlines the document of a page.View. Its controls are placed, and give no facts.
func OfLive(doc *segment.Document) Outline { return of(doc, map[string]Place{}) }

func of(doc *segment.Document, places map[string]Place) Outline {
	top := &Part{Kind: Page, Role: "page", Label: doc.Meta["title"]}
	r := reader{Outline: Outline{Parts: []*Part{top}, Places: places}, rowOf: map[*html.Node]*Row{}, columnOf: map[*html.Node]string{}}
	if len(doc.Elements) > 0 {
		r.screen = newScreen(doc)
		r.visit(doc.Elements[0].Node, place{part: top})
	}
	return r.Outline
}

type reader struct {
	screen
	Outline
	// rowOf and columnOf place the elements of the lists and tables that were read.
	rowOf    map[*html.Node]*Row
	columnOf map[*html.Node]string
}

// place is what an element inherits from those around it.
type place struct {
	part *Part
	// legend names the enclosing group of fields, and label the enclosing <label>.
	legend string
	label  *html.Node
	// row is the enclosing row of part, and column names the enclosing cell.
	row    *Row
	column string
	// sectioned says that a header or footer here is not the page's own.
	sectioned bool
	// inRow says that the text here is told already, by a row or a labelled value.
	inRow bool
}

func (r *reader) visit(node *html.Node, at place) {
	if !r.shows(node) {
		r.placeUnseen(node, at)
		return
	}
	if r.work < maxWork {
		at = r.read(node, at)
	} else if r.Truncated = true; isDialog(node) {
		at = r.open(r.dialog(node), at)
	}
	r.placeControl(node, at)
	switch node.DataAtom {
	case atom.Fieldset:
		at.legend = cmp.Or(r.text(firstChild(node, atom.Legend)), r.name(node))
	case atom.Label:
		at.label = node
	case atom.Article, atom.Aside, atom.Main, atom.Nav, atom.Section:
		at.sectioned = true
	case atom.Select, atom.Textarea:
		return
	}
	for child := range node.ChildNodes() {
		r.visit(child, at)
	}
}

// read takes in one element, and returns the place within it.
func (r *reader) read(node *html.Node, at place) place {
	role := r.roleOf(node, at)
	if row := r.rowOf[node]; row != nil {
		at.row = row
	}
	at.column = cmp.Or(r.columnOf[node], at.column)
	at = r.open(r.partOf(node, role), at)
	if role == "radiogroup" || role == "group" {
		at.legend = cmp.Or(r.name(node), at.legend)
	}
	at.part.Busy = at.part.Busy || isTrue(node, "aria-busy")
	r.readCurrent(node, at.part)
	if !r.readControl(node, role, at) && !at.inRow {
		at.inRow = r.readText(node, role, at.part)
	}
	return at
}

// open adds a part, if there is one, and returns the place within it. Dialogs
// tend to end a page, so they have room of their own.
func (r *reader) open(part *Part, at place) place {
	if part == nil {
		return at
	}
	room := maxParts
	if part.Kind == Overlay {
		room *= 2
	}
	if len(r.Parts) >= room {
		r.Truncated = true
		return at
	}
	part.Parent = at.part
	if part.Kind == Overlay {
		part.Parent = r.Parts[0]
	}
	r.Parts = append(r.Parts, part)
	at.part, at.inRow = part, part.Kind == List
	at.row, at.sectioned = nil, true
	return at
}

func (r *reader) partOf(node *html.Node, role string) *Part {
	switch role {
	case "banner", "complementary", "contentinfo", "main", "navigation", "region":
		return &Part{Kind: Region, Role: role, Label: r.name(node)}
	case "form", "search":
		inSearch := node.Parent.DataAtom == atom.Search || segment.Attr(node.Parent, "role") == "search"
		if node.DataAtom == atom.Form && inSearch {
			return nil
		}
		return &Part{Kind: Form, Role: role, Label: r.name(node)}
	case "dialog", "alertdialog":
		return r.dialog(node)
	case "list", "listbox", "feed", "tree":
		if r.isMenu(node) {
			return nil
		}
		return r.list(node, role)
	}
	if block := r.tables[node]; block != nil && !isKeyValue(node, block.Table) {
		return r.table(node, block.Table)
	}
	return nil
}

func isDialog(node *html.Node) bool {
	role := explicitRole(node)
	return node.DataAtom == atom.Dialog || role == "dialog" || role == "alertdialog"
}

// dialog is nil for the empty shell that a page keeps ready.
func (r *reader) dialog(node *html.Node) *Part {
	text := r.text(node)
	if text == "" && r.find(node, isField) == nil {
		return nil
	}
	part := &Part{Kind: Overlay, Role: "dialog", Label: r.name(node)}
	if part.Label == "" {
		part.Label = r.text(r.find(node, isHeading))
	}
	if text != "" {
		part.Facts = []Fact{{Group: OfPage, Label: "text", Value: text}}
	}
	return part
}

func (r *reader) add(part *Part, fact Fact) {
	r.work += factWork
	isHeading := fact.Group == OfPage && fact.Label == "heading"
	if isHeading {
		part.headings++
	}
	if isSurplus := isHeading && part.headings > maxHeadings; isSurplus || len(part.Facts) == maxFacts {
		r.Truncated = true
		return
	}
	part.Facts = append(part.Facts, fact)
}

// isKeyValue recognises a table whose every row is a label and its value.
func isKeyValue(node *html.Node, table *page.Table) bool {
	if len(table.Columns) > 0 || len(table.Rows) == 0 || len(table.Rows[0]) != 2 {
		return false
	}
	return firstChild(firstChild(firstChild(node, atom.Tbody), atom.Tr), atom.Th) != nil
}
