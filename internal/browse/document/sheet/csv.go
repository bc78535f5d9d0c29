package sheet

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/page"
)

const (
	// separators are in the order that settles a tie: a comma is the likeliest to be part of a value.
	separators = "\t;|,"
	// sampleRecords outnumber the titles and notes around a table.
	sampleRecords = 100
	sampleBytes   = 1 << 20
)

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([\t;|,: ])"?\n`)

// ReadCSV converts separated values, whose lines end in "\n". usual is the separator that the file's type names,
// which gives way to one that fits the lines better.
func ReadCSV(ctx context.Context, text string, usual rune) (markup.Content, error) {
	var content markup.Content
	separator := chooseSeparator(text[:min(len(text), sampleBytes)], usual)
	if match := separatorLine.FindStringSubmatch(text); match != nil {
		separator, text = rune(match[1][0]), text[len(match[0])-1:]
	}
	var sheet Sheet
	records, cells := newRecords(text, separator), 0
	for ctx.Err() == nil {
		row, err := records.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return content, err
		}
		if cells += len(row.Cells); cells > MaxCells {
			return content, ErrTooManyCells()
		}
		if len(row.Cells) > 0 {
			sheet.Rows = append(sheet.Rows, row)
		}
	}
	if err := ctx.Err(); err != nil {
		return content, err
	}
	if records.strayQuote > 0 {
		content.Diagnostics.Add("csv_stray_quote",
			"line %d has text after a closing quote, so such lines were split at every separator", records.strayQuote)
	}
	if records.joined > 0 {
		content.Diagnostics.Add("csv_lines_joined", "the quote on line %d closes on a later line, so lines that look like "+
			`rows were read as one value; if they are rows, put that value within quotes and write its own as ""`, records.joined)
	}
	var flow markup.Flow
	sheet.Write(&flow)
	content.Body = flow.HTML()
	return content, nil
}

// columnOfNumbers is one name above numbers such as 1,200 or 3,5, whose commas part nothing.
var columnOfNumbers = regexp.MustCompile(`^[^\t;|,\n]+(?:\n+-?\d[\d.]*(?:,\d\d?|(?:,\d{3})*(?:\.\d+)?))+\n*$`)

// chooseSeparator returns the one that gives the most records the same number of fields.
func chooseSeparator(sample string, usual rune) rune {
	if columnOfNumbers.MatchString(sample) {
		return '\t'
	}
	best, bestCount := usual, 0
	for _, separator := range separators {
		records, total, counts := newRecords(sample, separator), 0, map[int]int{}
		for ; total < sampleRecords; total++ {
			if _, err := records.next(); err != nil {
				break
			}
			if records.fields > 1 && records.strayQuote == 0 {
				counts[records.fields]++
			}
			records.strayQuote = 0
		}
		for _, count := range counts {
			// A few semicolons in a list of one column do not make it a table.
			if fits := separator == usual || 3*count > total; fits && count > bestCount {
				best, bestCount = separator, count
			}
		}
	}
	return best
}

// records reads a text as encoding/csv does, and lets quotes within a value pass. That package's own lazy mode would
// let one stray quote swallow the rest of the file.
type records struct {
	text      string
	separator rune
	reader    *csv.Reader
	// line and number are the line on which the last record ended, and its row in a spreadsheet.
	line, number int
	// fields is the last record's number of them, blank ones included.
	fields int
	// strayQuote is the first line that had text after a closing quote.
	strayQuote int
	// joined is the first line on which a quoted value began that has as many separators in a line as a row has.
	joined int
}

func newRecords(text string, separator rune) *records {
	return &records{text: text, separator: separator, reader: newReader(text, separator)}
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t' && separator != ' '
	return reader
}

func (r *records) next() (Row, error) {
	start := r.reader.InputOffset()
	rest := r.text[start:]
	// A line of separators alone would otherwise be one huge record.
	if line, _, _ := strings.Cut(rest, "\n"); len(line) > MaxCells && strings.Count(line, string(r.separator)) > MaxCells {
		return Row{}, ErrTooManyCells()
	}
	fields, err := r.reader.Read()
	read := r.text[start:r.reader.InputOffset()]
	raw := strings.TrimLeft(read, "\n")
	first := r.line + len(read) - len(raw) + 1
	r.number += first - r.line
	r.line += strings.Count(read, "\n")
	raw = strings.TrimSuffix(raw, "\n")
	switch {
	case errors.Is(err, csv.ErrBareQuote):
		lazy := newReader(raw, r.separator)
		lazy.LazyQuotes = true
		fields, err = lazy.Read()
	case errors.Is(err, csv.ErrQuote) && !strings.Contains(raw, "\n") && strings.Count(raw, `"`)%2 == 0:
		fields, err = strings.Split(raw, string(r.separator)), nil
		if r.strayQuote == 0 {
			r.strayQuote = first
		}
	case errors.Is(err, csv.ErrQuote):
		err = page.Errorf(page.CodeUnsupportedContent, "a quote on line %d is never closed, so the file is cut off or "+
			`wrongly quoted; put a value with a quote within quotes, and write its own as ""`, first).Because(err)
	}
	if lines := strings.Split(raw, "\n"); r.joined == 0 && len(lines) > 1 && r.fields > 1 {
		isRow := func(line string) bool { return strings.Count(line, string(r.separator)) == r.fields-1 }
		if isRow(lines[0]) && isRow(lines[1]) {
			r.joined = first
		}
	}
	r.fields = len(fields)
	return NewRow(r.number, fields), err
}

// NewRow returns a row without space around its values, and without blank cells after the last.
func NewRow(number int, cells []string) Row {
	end := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			end = i + 1
		}
	}
	if end < len(cells) {
		cells = slices.Clone(cells[:end]) // The blank ones are not counted, so they must not be held.
	}
	return Row{number, cells}
}
