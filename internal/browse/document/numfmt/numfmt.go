// Package numfmt shows a value as a spreadsheet's number format does.
//
// excelize writes the digits and dates. It takes no notice of a format's conditions, of its section for zero or of
// the words around General, and rounds in binary. So the section is chosen here, and the value rounded.
package numfmt

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// maxCodeBytes and maxStyles are a few times Excel's own limits, of 255 characters and 250 formats.
	maxCodeBytes, maxStyles = 1024, 2000
	// digits is the precision of a spreadsheet. Beyond it lies the noise of binary fractions.
	digits = 15
	// daysFrom1900To1904 turns a date of the old Mac system into one of the usual.
	daysFrom1900To1904 = 1462

	scratchSheet = "Sheet1"
)

// Formatter holds the formats of one file. The zero value is ready.
type Formatter struct {
	// From1904 says that dates count from that year.
	From1904 bool
	// Unformatted counts the numbers whose format could not be applied.
	Unformatted int

	formats map[string]*Format
	// scratch has a cell for each section, since excelize formats only cells.
	scratch *excelize.File
	styles  int
}

// Format is a parsed format code.
type Format struct {
	formatter *Formatter
	// numbers are the sections for positive numbers, negative ones and zero, unless they have conditions.
	numbers []*section
	text    *section
}

// Parse returns the format of a code such as "0.0%".
func (f *Formatter) Parse(code string) *Format {
	if format, ok := f.formats[code]; ok {
		return format
	}
	format := &Format{formatter: f}
	if len(code) > maxCodeBytes {
		format.numbers = []*section{{code: code, hasDigits: true, decimals: -1}}
	} else if code != "" {
		for i, s := range parseSections(code) {
			if s.isText || i == 3 {
				format.text = s
			} else if i < 3 {
				format.numbers = append(format.numbers, s)
			}
		}
	}
	if f.formats == nil {
		f.formats = map[string]*Format{}
	}
	f.formats[code] = format
	return format
}

// Text shows a value that is text.
func (f *Format) Text(value string) string {
	if f.text == nil || value == "" {
		return value
	}
	return f.text.around(value)
}

// Number shows a number as a file holds it, such as "1.5E-3". Anything else is returned as it is.
func (f *Format) Number(value string) string {
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return value
	}
	s, signed := f.choose(number)
	switch {
	case s == nil:
		return general(number)
	case !s.hasDigits && !s.isDate:
		return s.around(general(signed))
	case s.isDate && !s.isDuration && f.formatter.From1904:
		signed += daysFrom1900To1904
	}
	shown, err := f.formatter.apply(s, signed)
	if err != nil {
		f.formatter.Unformatted++
		return general(number)
	}
	return shown
}

// choose returns the section for a number, and the number without its sign if the section shows that in its own way.
func (f *Format) choose(number float64) (*section, float64) {
	for i, s := range f.numbers {
		last := i == len(f.numbers)-1
		var matches, onlyNegative bool
		switch {
		case s.comparison != "":
			matches, onlyNegative = s.holdsFor(number), s.comparison[0] == '<' && s.bound <= 0
		case i == 0 && len(f.numbers) == 3:
			matches = number > 0
		case i == 0:
			matches = last || number >= 0
		case i == 1:
			matches, onlyNegative = last || number < 0, !last || f.numbers[0].comparison == ""
		default:
			matches = true
		}
		// A section that differs only in colour would lose the sign.
		if differs := i == 0 || s.code != f.numbers[0].code; matches && onlyNegative && differs {
			return s, math.Abs(number)
		} else if matches {
			return s, number
		}
	}
	return nil, number
}

// general shows a number that has no format.
func general(number float64) string {
	short := strconv.FormatFloat(number, 'G', digits, 64)
	if size := math.Abs(number); !strings.Contains(short, "E") || size < 1e-9 || size >= 1e21 {
		return short
	}
	rounded, _ := strconv.ParseFloat(short, 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

var spaces = regexp.MustCompile(` {2,}`)

func (f *Formatter) apply(s *section, number float64) (shown string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // The code comes from a stranger's file.
			err = fmt.Errorf("apply the number format: %v", cause)
		}
	}()
	if err := f.prepare(s); err != nil {
		return "", err
	}
	value := general(number)
	if exact, ok := new(big.Rat).SetString(value); ok && s.decimals >= 0 {
		value = exact.FloatString(s.decimals)
	}
	if err := f.scratch.SetCellDefault(scratchSheet, s.cell, value); err != nil {
		return "", err
	}
	shown, err = f.scratch.GetCellValue(scratchSheet, s.cell)
	if strings.Contains(shown, "  ") {
		shown = spaces.ReplaceAllString(shown, " ")
	}
	return strings.TrimSpace(shown), err
}

// prepare gives a section its cell.
func (f *Formatter) prepare(s *section) error {
	if s.cell != "" {
		return nil
	}
	if f.styles++; f.styles > maxStyles || len(s.code) > maxCodeBytes {
		return excelize.ErrCustomNumFmt
	}
	if f.scratch == nil {
		f.scratch = excelize.NewFile() // It lives in memory, and needs no closing.
	}
	style, err := f.scratch.NewStyle(&excelize.Style{CustomNumFmt: &s.code})
	if err != nil {
		return err
	}
	s.cell = "A" + strconv.Itoa(f.styles)
	return f.scratch.SetCellStyle(scratchSheet, s.cell, s.cell, style)
}
