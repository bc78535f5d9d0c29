package ooxml

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/sheet"
)

// Description returns what the author says of a picture or shape, from its non-visual properties.
func Description(properties *archive.Node) string {
	return cmp.Or(properties.Attr("descr"), properties.Attr("title"))
}

// Graphic returns the blocks of a table, chart or diagram, and counts any other graphic as skipped.
func (p *Part) Graphic(data *archive.Node) string {
	var flow markup.Flow
	switch {
	case data.Child("tbl") != nil:
		p.table(&flow, data.Child("tbl"))
	case data.Child("chart") != nil:
		p.Target(data.Child("chart").Attr("r:id")).chart(&flow)
	case data.Child("relIds") != nil:
		p.Target(data.Child("relIds").Attr("r:dm")).diagram(&flow)
	}
	if flow.Len() == 0 {
		p.File.Skip("embedded objects")
	}
	return flow.HTML()
}

func (p *Part) table(flow *markup.Flow, table *archive.Node) {
	var rows [][]*markup.Cell
	for _, row := range table.All("tr") {
		var cells []*markup.Cell
		for _, cell := range row.All("tc") {
			if !cell.Is("hMerge") && !cell.Is("vMerge") {
				cells = append(cells, &markup.Cell{
					HTML: p.Text(cell.Child("txBody"), Bullets{}), Columns: cell.Int("gridSpan", 1), Rows: cell.Int("rowSpan", 1),
				})
			}
		}
		rows = append(rows, cells)
	}
	flow.Table(rows, 1)
}

// chart writes the values that a chart keeps a copy of: a row for each point, and a column for each series.
func (p *Part) chart(flow *markup.Flow) {
	root := p.OptionalXML()
	chart := root.Child("chart")
	if chart == nil {
		return
	}
	p.File.Numbers.From1904 = root.Child("date1904").Is("val")
	flow.Block("p", p.Title(chart.Child("title", "tx", "rich")))
	var (
		columns    []column
		categories map[int]string
	)
	for _, series := range chart.All("ser") {
		if own := p.pointsOf(cmp.Or(series.Child("cat"), series.Child("xVal"))); !maps.Equal(own, categories) {
			columns, categories = append(columns, column{points: own}), own
		}
		name := cmp.Or(series.Child("tx").First("v").Text(), "Value")
		columns = append(columns, column{name, p.pointsOf(cmp.Or(series.Child("val"), series.Child("yVal")))})
	}
	p.columns(flow, columns)
}

// column is a series of a chart, or its categories, by the index of each point.
type column struct {
	name   string
	points map[int]string
}

func (p *Part) pointsOf(data *archive.Node) map[int]string {
	points, format := map[int]string{}, p.File.Numbers.Parse(data.First("formatCode").Text())
	for _, point := range data.All("pt") {
		// Categories of several levels come innermost first.
		index := point.Int("idx", 0)
		points[index] = p.File.Repeat(strings.TrimSpace(format.Number(point.Child("v").Text()) + " " + points[index]))
		if p.File.Stopped() {
			break
		}
	}
	return points
}

func (p *Part) columns(flow *markup.Flow, columns []column) {
	var header []*markup.Cell
	indexes := map[int]bool{}
	for _, column := range columns {
		header = append(header, &markup.Cell{HTML: markup.Paragraph(markup.Escape(column.name))})
		for index := range column.points {
			indexes[index] = true
		}
	}
	if p.File.chartCells += len(indexes) * len(columns); p.File.chartCells > sheet.MaxCells {
		p.File.Fail(sheet.ErrTooManyCells())
		return
	}
	rows := [][]*markup.Cell{header}
	for _, index := range slices.Sorted(maps.Keys(indexes)) {
		var row []*markup.Cell
		for _, column := range columns {
			row = append(row, &markup.Cell{HTML: markup.Paragraph(markup.Escape(column.points[index]))})
		}
		rows = append(rows, row)
	}
	flow.Table(rows, 1)
}

// diagram writes SmartArt as the outline that it was typed as.
func (p *Part) diagram(flow *markup.Flow) {
	model := p.OptionalXML()
	points, children := model.Index("pt", "modelId"), map[string][]*archive.Node{}
	for _, connection := range model.All("cxn") {
		if kind := connection.Attr("type"); kind == "" || kind == "parOf" {
			children[connection.Attr("srcId")] = append(children[connection.Attr("srcId")], connection)
		}
	}
	var write func(id string, depth int)
	write = func(id string, depth int) {
		point := points[id]
		if point == nil {
			return
		}
		delete(points, id) // Connections may form a ring.
		flow.Item(markup.ClampDepth(depth), markup.Marker{}, p.Title(point.Child("t")))
		slices.SortStableFunc(children[id], func(a, b *archive.Node) int { return a.Int("srcOrd", 0) - b.Int("srcOrd", 0) })
		for _, connection := range children[id] {
			write(connection.Attr("destId"), depth+1)
		}
	}
	for _, point := range model.All("pt") {
		if point.Attr("type") == "doc" {
			write(point.Attr("modelId"), -1)
		}
	}
}
