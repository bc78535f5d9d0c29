// Package export writes an analysis in the formats that people hand on.
package export

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
)

// formulaStarts make a spreadsheet evaluate a cell. Some also take the full-width forms.
const formulaStarts = "=+-@＝＋－＠"

// harmless matches a signed number, amount or percentage, and a dash that stands for no value.
var harmless = regexp.MustCompile(`^(-|[-+]\p{Sc}?[.,]?\d[\d.,]*([eE][-+]?\d+)?( ?[%\p{Sc}])?)$`)

// TablesCSV returns the tables of the main content in page order, each with
// its header if it has one, and an empty line between two. A cell that a
// spreadsheet would run as a formula gets a leading apostrophe.
func TablesCSV(analysis *page.Analysis) []byte {
	var records [][]string
	for _, block := range analysis.Blocks {
		if block.Table == nil || !block.IsMain() {
			continue
		}
		if len(records) > 0 {
			records = append(records, nil)
		}
		if len(block.Table.Columns) > 0 {
			records = append(records, asText(block.Table.Columns))
		}
		for _, row := range block.Table.Rows {
			records = append(records, asText(row))
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(records) // a buffer cannot fail
	return out.Bytes()
}

func asText(cells []string) []string {
	record := make([]string, len(cells))
	for i, cell := range cells {
		if record[i] = cell; isFormula(cell) {
			record[i] = "'" + cell
		}
	}
	return record
}

func isFormula(cell string) bool {
	cell = strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return strings.IndexAny(cell, formulaStarts) == 0 && !harmless.MatchString(cell)
}
