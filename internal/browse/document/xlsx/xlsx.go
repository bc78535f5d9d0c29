// Package xlsx converts a workbook: each sheet is a heading above its tables, with the cells as Excel shows them.
//
// The sheets are streamed here. excelize's own row reader ends in silence at damage, and gives merged cells, links
// and hidden columns only by loading a whole sheet.
package xlsx

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/browse/document/ooxml"
	"semantic-browser/internal/browse/document/sheet"
)

type workbook struct {
	*ooxml.File
	strings, formatCodes []string
	// recalculates is set by programs that write formulas without working them out.
	recalculates bool
	// cells counts those read, and uncalculated the formulas without a result.
	cells, uncalculated int
}

// Read converts an XLSX file. Formulas are never run: their cells hold the results that were saved.
func Read(ctx context.Context, data []byte) (markup.Content, error) {
	file, err := ooxml.Open(ctx, data)
	if err != nil {
		return markup.Content{}, err
	}
	root := file.Main.XML()
	file.Numbers.From1904 = root.Child("workbookPr").Is("date1904")
	w := &workbook{
		File: file, formatCodes: formatCodes(file.Main.Related("styles").OptionalXML()),
		recalculates: root.Child("calcPr").Is("fullCalcOnLoad"),
	}
	w.readStrings()
	var flow markup.Flow
	for _, entry := range root.Child("sheets").All("sheet") {
		name, part := entry.Attr("name"), file.Main.Target(entry.Attr("r:id"))
		isHidden := strings.HasSuffix(entry.Attr("state"), "idden") // or veryHidden
		switch {
		case file.Stopped():
		case part != nil && isHidden:
			file.SetAside("hidden sheets", w.sheet(name, part, 2))
		case part != nil:
			flow.Markup(w.sheet(name, part, 1))
		case !isHidden: // Modules of macros are listed as hidden sheets without a part.
			file.Fail(markup.ErrDamaged(fmt.Sprintf("its sheet %.100q is missing", name), nil))
		}
	}
	content, err := file.Content(&flow)
	if w.uncalculated > 0 {
		content.Diagnostics.Add("formulas_not_calculated", "%d cells show a formula, since the file holds no result for it; "+
			"open it in a spreadsheet program and save it again", w.uncalculated)
	}
	return content, err
}

func (w *workbook) readStrings() {
	part := w.Main.Related("sharedStrings")
	if part == nil || !w.Has(part.Name) {
		return
	}
	for item := range w.Stream(part.Name, "si") {
		if w.strings = append(w.strings, richText(item)); len(w.strings) > sheet.MaxCells {
			w.Fail(sheet.ErrTooManyCells())
		}
	}
}

// richText returns a string without its phonetic guide. A superscript follows a caret, or 10³ would read as 103.
func richText(item *archive.Node) string {
	var text strings.Builder
	for _, child := range item.Children() {
		switch child.Name {
		case "t":
			text.WriteString(child.Text())
		case "r":
			run := markup.InFont(child.Child("t").Text(), child.Child("rPr", "rFont").Attr("val"))
			if child.Child("rPr", "vertAlign").Attr("val") == "superscript" && strings.TrimSpace(run) != "" {
				run = "^" + strings.TrimLeft(run, " ")
			}
			text.WriteString(run)
		}
	}
	return unescape(text.String())
}

// escaped is how Excel writes a character that XML cannot hold.
var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(match string) string {
		code, _ := strconv.ParseInt(match[2:6], 16, 32)
		return string(rune(code))
	})
}

// sheet returns the blocks of a sheet below a heading, or "" if it is empty.
func (w *workbook) sheet(name string, part *ooxml.Part, level int) string {
	grid := w.readGrid(part)
	if w.Stopped() {
		return ""
	}
	var flow markup.Flow
	flow.Heading(level, markup.Escape(name))
	empty := flow.Len()
	hiddenRows, hiddenColumns := grid.cutHidden()
	grid.Write(&flow)
	for kind, hidden := range map[string]*sheet.Sheet{"hidden rows": hiddenRows, "hidden columns": hiddenColumns} {
		if hidden != nil {
			var aside markup.Flow
			aside.Heading(2, markup.Escape(name))
			hidden.Write(&aside)
			w.SetAside("sheets' "+kind, aside.HTML())
		}
	}
	w.drawing(&flow, part.Related("drawing"))
	w.comments(name, part)
	if flow.Len() == empty {
		return ""
	}
	return flow.HTML()
}

// drawing reads the text boxes of a sheet. Its charts show values that are in the cells.
func (w *workbook) drawing(flow *markup.Flow, part *ooxml.Part) {
	root := part.OptionalXML()
	for _, shape := range root.All("sp") {
		flow.Markup(part.Text(shape.Child("txBody"), ooxml.Bullets{}))
	}
	for _, graphic := range root.All("graphicData") {
		if graphic.Child("chart") != nil {
			w.Skip("charts")
		} else {
			flow.Markup(part.Graphic(graphic))
		}
	}
	for range root.All("pic") {
		w.Skip("pictures")
	}
}

func (w *workbook) comments(sheetName string, part *ooxml.Part) {
	add := func(comment *archive.Node, text string) {
		place := w.Repeat(sheetName) + "!" + comment.Attr("ref")
		w.SetAside("comments", markup.Comment(place, markup.Paragraph(markup.Escape(strings.TrimSpace(text)))))
	}
	threaded := map[string]bool{}
	for _, comment := range part.Related("threadedComment").OptionalXML().All("threadedComment") {
		threaded[comment.Attr("ref")] = true
		add(comment, comment.Child("text").Text())
	}
	for _, comment := range part.Related("comments").OptionalXML().All("comment") {
		if !threaded[comment.Attr("ref")] { // A thread has a copy here, for old programs.
			add(comment, richText(comment.Child("text")))
		}
	}
}
