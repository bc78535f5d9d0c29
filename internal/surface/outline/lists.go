package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// list is nil for a list that has neither a name nor a row with text: a layout, or a strip of icons.
func (r *reader) list(node *html.Node, role string) *Part {
	part := &Part{Kind: List, Role: "list", Label: cmp.Or(r.name(node), r.headingBefore(node))}
	items := r.itemsOf(node, role, nil)
	labelled := false
	for i, item := range items {
		if selected := isTrue(item, "aria-selected"); part.wants(i, selected) {
			label := r.itemLabel(item)
			labelled = labelled || label != ""
			part.Rows = append(part.Rows, &Row{Position: i + 1, Label: label, Selected: selected})
		}
	}
	if part.Total = len(items); len(items) > 0 {
		part.Total = declaredTotal(items[0], "aria-setsize", 0, len(items))
	}
	if !labelled && part.Label == "" && !isTrue(node, "aria-busy") {
		return nil
	}
	for _, row := range part.Rows {
		r.rowOf[items[row.Position-1]] = row
	}
	return part
}

func (p *Part) wants(row int, selected bool) bool {
	if row < MaxRows {
		return true
	}
	return selected && len(p.Rows) < 2*MaxRows
}

// itemsOf appends a list's items, which frameworks may wrap in other elements.
func (r *reader) itemsOf(parent *html.Node, listRole string, items []*html.Node) []*html.Node {
	for node := range parent.ChildNodes() {
		role := explicitRole(node)
		switch {
		case !r.shows(node) || role == "separator":
		case node.DataAtom == atom.Li, role == "listitem", role == "option", role == "treeitem",
			listRole == "feed" && role == "article", listRole == "feed" && node.DataAtom == atom.Article:
			items = append(items, node)
		case !isList(node):
			items = r.itemsOf(node, listRole, items)
		}
	}
	return items
}

func isList(node *html.Node) bool {
	switch cmp.Or(explicitRole(node), implicitRoles[node.DataAtom]) {
	case "list", "listbox", "feed", "tree":
		return true
	}
	return false
}

// itemLabel leaves nested lists to speak for themselves, and falls back on an icon's name.
func (r *reader) itemLabel(item *html.Node) string {
	if text := r.textWithout(item, isList); text != "" {
		return text
	}
	iconName := func(node *html.Node) string {
		return squeeze(cmp.Or(segment.Attr(node, "aria-label"), segment.Attr(node, "alt")))
	}
	if icon := r.find(item, func(node *html.Node) bool { return iconName(node) != "" }); icon != nil {
		return iconName(icon)
	}
	return ""
}

func (r *reader) table(node *html.Node, table *page.Table) *Part {
	part := &Part{Kind: List, Role: "table", Label: cmp.Or(table.Caption, r.name(node), r.headingBefore(node))}
	headerRows := max(len(table.HeaderRows), min(len(table.Columns), 1))
	part.Total = declaredTotal(node, "aria-rowcount", headerRows, len(table.Rows))

	// The grid drops empty rows. Where it has, a selection could land on the wrong row, so none is given,
	// and fields stay with the table.
	elements := r.rowsOf(node, nil)
	aligned := len(elements) == headerRows+len(table.Rows)
	for i, cells := range table.Rows {
		// The fields of a row that is left out go with it.
		row := &Row{}
		if selected := aligned && isTrue(elements[headerRows+i], "aria-selected"); part.wants(i, selected) {
			*row = tableRow(table.Columns, cells)
			row.Position, row.Selected = i+1, selected
			part.Rows = append(part.Rows, row)
			r.work += factWork * len(row.Facts)
		}
		if aligned {
			r.rowOf[elements[headerRows+i]] = row
			r.nameCells(elements[headerRows+i], table.Columns)
		}
	}
	return part
}

// nameCells notes each cell's column, unless merged cells leave that in doubt.
func (r *reader) nameCells(row *html.Node, columns []string) {
	cells := slices.DeleteFunc(slices.Collect(row.ChildNodes()), func(node *html.Node) bool { return !r.shows(node) })
	if len(cells) != len(columns) {
		return
	}
	for i, cell := range cells {
		r.columnOf[cell] = columns[i]
	}
}

func (r *reader) rowsOf(parent *html.Node, rows []*html.Node) []*html.Node {
	for node := range parent.ChildNodes() {
		switch {
		case !r.shows(node):
		case node.DataAtom == atom.Tr || explicitRole(node) == "row":
			rows = append(rows, node)
		case r.tables[node] == nil:
			rows = r.rowsOf(node, rows)
		}
	}
	return rows
}

// tableRow has a fact for each cell with text, and is named by the first.
var checkboxes = strings.NewReplacer("[ ]", "", "[x]", "")

func tableRow(columns, cells []string) Row {
	var row Row
	for i, cell := range cells {
		// A checkbox is a field of the row.
		if cell = squeeze(checkboxes.Replace(cell)); cell == "" || len(row.Facts) == maxFacts {
			continue
		}
		label := strconv.Itoa(i + 1)
		if i < len(columns) {
			label = cmp.Or(squeeze(columns[i]), label)
		}
		fact := labelled(OfColumn, label, cell)
		if len(columns) == 0 && len(cells) == 2 && i == 1 && labelled(OfColumn, cells[0], cell).Value == nil {
			fact.Value = nil
		}
		if row.Label == "" && fact.Value != nil {
			row.Label = cell
		}
		row.Facts = append(row.Facts, fact)
	}
	return row
}

// declaredTotal reads the length that a paged or virtual list claims, less its header.
func declaredTotal(node *html.Node, attribute string, header, present int) int {
	total, err := strconv.Atoi(segment.Attr(node, attribute))
	switch {
	case err != nil:
		return present
	case total < 0:
		return Unknown
	default:
		return max(total-header, present)
	}
}
