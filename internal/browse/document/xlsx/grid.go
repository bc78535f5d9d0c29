package xlsx

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/ooxml"
	"semantic-browser/internal/browse/document/sheet"
)

// grid is a worksheet as it is read.
type grid struct {
	sheet.Sheet
	*workbook
	hiddenRows, hiddenColumns map[int]bool
	// filtered is set if a filter hides rows, which its user shows again with a click.
	filtered bool
	// zeros are the formulas whose result is 0, which some programs write for all. calculated is set by any other.
	zeros      map[sheet.Ref]string
	calculated bool
}

func (w *workbook) readGrid(part *ooxml.Part) *grid {
	g := &grid{
		Sheet: sheet.Sheet{Merges: map[sheet.Ref]sheet.Ref{}, Links: map[sheet.Ref]string{}}, workbook: w,
		hiddenRows: map[int]bool{}, hiddenColumns: map[int]bool{}, zeros: map[sheet.Ref]string{},
	}
	number, nextColumn := 0, 0
	for node := range w.Stream(part.Name, "row", "col", "mergeCell", "hyperlink", "filterColumn") {
		switch node.Name {
		case "row":
			number = node.Int("r", number+1)
			g.readRow(node, number)
		case "col":
			nextColumn = max(nextColumn, node.Int("min", 1)-1)
			for ; isHidden(node) && nextColumn < min(node.Int("max", 0), excelize.MaxColumns); nextColumn++ {
				g.hiddenColumns[nextColumn] = true
			}
		case "mergeCell":
			if first, last, ok := parseRange(node.Attr("ref")); ok && g.count(1) {
				g.Merges[first] = last
			}
		case "hyperlink":
			if first, _, ok := parseRange(node.Attr("ref")); ok && g.count(1) {
				g.Links[first] = linkOf(part, node)
			}
		case "filterColumn":
			g.filtered = true
		}
	}
	for _, id := range part.IDs("table") {
		g.filtered = g.filtered || part.Target(id).OptionalXML().First("filterColumn") != nil
	}
	slices.SortStableFunc(g.Rows, func(a, b sheet.Row) int { return a.Number - b.Number })
	g.showUncalculated()
	return g
}

// isHidden is false of a row or column that is only folded into a group.
func isHidden(node *archive.Node) bool { return node.Is("hidden") && node.Int("outlineLevel", 0) == 0 }

func linkOf(part *ooxml.Part, link *archive.Node) string {
	address := part.Link(link.Attr("r:id"))
	if address != "" && link.Attr("location") != "" {
		address += "#" + link.Attr("location")
	}
	return address
}

func parseRange(ref string) (first, last sheet.Ref, ok bool) {
	from, to, isRange := strings.Cut(ref, ":")
	if first, ok = parseRef(from); !ok || !isRange {
		return first, first, ok
	}
	last, ok = parseRef(to)
	return first, last, ok && last.Row >= first.Row && last.Column >= first.Column
}

func parseRef(name string) (sheet.Ref, bool) {
	column, row, err := excelize.CellNameToCoordinates(name)
	return sheet.Ref{Row: row, Column: column - 1}, err == nil
}

// count charges the workbook for cells, and reports whether it may have them.
func (w *workbook) count(cells int) bool {
	if w.cells += cells; w.cells > sheet.MaxCells {
		w.Fail(sheet.ErrTooManyCells())
	}
	return w.Err() == nil
}

func (g *grid) readRow(row *archive.Node, number int) {
	var cells []string
	at := sheet.Ref{Row: number, Column: -1}
	for _, cell := range row.Children() {
		if cell.Name != "c" {
			continue
		}
		if at.Column++; cell.Attr("r") != "" {
			ref, ok := parseRef(cell.Attr("r"))
			if at.Column = ref.Column; !ok {
				g.Fail(markup.ErrDamaged("a cell has no valid address", nil))
			}
		}
		text, missing := g.Repeat(strings.TrimSpace(g.show(cell, at))), max(at.Column+1-len(cells), 0)
		if text != "" && !g.Stopped() && g.count(max(missing, 1)) {
			cells = append(cells, make([]string, missing)...)
			cells[at.Column] = text
		}
	}
	if len(cells) > 0 {
		g.Rows = append(g.Rows, sheet.Row{Number: number, Cells: cells})
		if isHidden(row) {
			g.hiddenRows[number] = true
		}
	}
}

var linkFormula = regexp.MustCompile(`^(?i)HYPERLINK\(\s*"([^"]+)"\s*[,)]`)

// show returns a cell as its user sees it.
func (g *grid) show(cell *archive.Node, at sheet.Ref) string {
	kind, value := cell.Attr("t"), cell.Child("v").Text()
	if formula := cell.Child("f"); formula != nil {
		if match := linkFormula.FindStringSubmatch(formula.Text()); match != nil {
			g.Links[at] = match[1]
		}
		switch hasText := kind == "str" && cell.Child("v") != nil; {
		case value == "" && !hasText && kind != "inlineStr":
			g.uncalculated++
			return "=" + formula.Text()
		case value == "0" && g.recalculates && !g.calculated:
			g.zeros[at] = formula.Text()
		default:
			g.calculated = true
		}
	}
	code := ""
	if style := cell.Int("s", 0); style >= 0 && style < len(g.formatCodes) {
		code = g.formatCodes[style]
	}
	format := g.Numbers.Parse(code)
	switch {
	case kind == "inlineStr" && cell.Child("is") != nil:
		return format.Text(richText(cell.Child("is")))
	case value == "" || kind == "e":
		return value
	case kind == "s":
		return format.Text(g.sharedString(value))
	case kind == "str" || kind == "inlineStr":
		return format.Text(unescape(value))
	case kind == "b" && value != "0" && value != "false":
		return "TRUE"
	case kind == "b":
		return "FALSE"
	case kind == "d" && code != "":
		return format.Number(g.serialOf(value))
	}
	return format.Number(value)
}

func (w *workbook) sharedString(index string) string {
	i, err := strconv.Atoi(strings.TrimSpace(index))
	if err != nil || i < 0 || i >= len(w.strings) {
		w.Fail(markup.ErrDamaged("a cell names a text that is not there", err))
		return ""
	}
	return w.strings[i]
}

// serialOf returns the number of days that a date in ISO 8601 stands for, or the date if it is of another form.
func (w *workbook) serialOf(date string) string {
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if w.Numbers.From1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly} {
		if parsed, err := time.Parse(layout, strings.TrimSuffix(date, "Z")); err == nil {
			return strconv.FormatFloat(float64(parsed.Unix()-epoch.Unix())/(24*time.Hour).Seconds(), 'f', -1, 64)
		}
	}
	return date
}

// showUncalculated puts formulas in the place of zeros that no program has worked out.
func (g *grid) showUncalculated() {
	if g.calculated || len(g.zeros) == 0 {
		return
	}
	for _, row := range g.Rows {
		for column := range row.Cells {
			if formula, ok := g.zeros[sheet.Ref{Row: row.Number, Column: column}]; ok {
				row.Cells[column] = "=" + g.Repeat(formula)
				g.uncalculated++
			}
		}
	}
}

// cutHidden takes the hidden rows and columns out of the grid. Each is nil if none holds anything.
func (g *grid) cutHidden() (rows, columns *sheet.Sheet) {
	rows, columns = &sheet.Sheet{Links: g.Links}, &sheet.Sheet{Links: g.Links}
	var shown []sheet.Row
	for _, row := range g.Rows {
		if g.hiddenRows[row.Number] && !g.filtered {
			rows.Rows = append(rows.Rows, row)
			continue
		}
		shown = append(shown, row)
		var hidden []string
		for column, text := range row.Cells {
			if text != "" && g.hiddenColumns[column] {
				hidden = append(hidden, make([]string, column-len(hidden))...)
				hidden, row.Cells[column] = append(hidden, text), ""
			}
		}
		if len(hidden) > 0 {
			if hidden[0] == "" {
				hidden[0] = row.Cells[0] // Its label.
			}
			columns.Rows = append(columns.Rows, sheet.Row{Number: row.Number, Cells: hidden})
		}
	}
	if g.Rows = shown; len(rows.Rows) == 0 {
		rows = nil
	}
	if len(columns.Rows) == 0 {
		columns = nil
	}
	return rows, columns
}
