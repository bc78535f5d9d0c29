package pdftest

import (
	"fmt"
	"math"
	"strings"
)

// Lines sets lines of ten-point text under one another, with the first baseline at x, y.
func Lines(x, y float64, lines ...string) string {
	var content strings.Builder
	for i, line := range lines {
		content.WriteString(Text(10, x, y+12*float64(i), line))
	}
	return content.String()
}

// Turned is Text that runs at an angle, in degrees counterclockwise.
func Turned(size, x, y, angle float64, text string) string {
	sin, cos := math.Sincos(angle * math.Pi / 180)
	return fmt.Sprintf("BT /Regular %g Tf %.4f %.4f %.4f %.4f %g %g Tm (%s) Tj ET\n",
		size, cos, sin, -sin, cos, x, pageHeight-y, escaper.Replace(text))
}

// RowHeight is that of a row of Cells and Grid.
const RowHeight = 18

// Cells sets rows such as "a|b||d" in columns of one width. The table's top left corner is at x, y.
func Cells(x, y, width float64, rows ...string) string {
	var content strings.Builder
	for r, row := range rows {
		for c, cell := range strings.Split(row, "|") {
			if cell != "" {
				content.WriteString(Text(10, x+4+width*float64(c), y+13+RowHeight*float64(r), cell))
			}
		}
	}
	return content.String()
}

// Grid draws the rules around Cells.
func Grid(x, y, width float64, columns, rows int) string {
	var content strings.Builder
	right, bottom := x+width*float64(columns), y+RowHeight*float64(rows)
	for r := range rows + 1 {
		content.WriteString(Rule(x, y+RowHeight*float64(r), right, y+RowHeight*float64(r)))
	}
	for c := range columns + 1 {
		content.WriteString(Rule(x+width*float64(c), y, x+width*float64(c), bottom))
	}
	return content.String()
}

// Link returns the Entries that make a box on a page a link.
func Link(left, top, right, bottom float64, address string) string {
	return fmt.Sprintf("/Annots [<< /Subtype /Link /Rect [%g %g %g %g] /A << /S /URI /URI (%s) >> >>]",
		left, pageHeight-bottom, right, pageHeight-top, escaper.Replace(address))
}

// Picture fills the page with a grey JPEG of the given size in pixels, as a scanner does.
func Picture(jpeg []byte, width, height int) string {
	return fmt.Sprintf("q 612 0 0 %d 0 0 cm BI /W %d /H %d /BPC 8 /CS /G /F [/AHx /DCT] ID %x> EI Q\n",
		pageHeight, width, height, jpeg)
}
