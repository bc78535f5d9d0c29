// Package extract finds the words and lines on a PDF's pages with poppler's programs, and the
// words in a picture with Tesseract.
package extract

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/page"
)

const (
	// MaxPages is above the longest manuals and statutes.
	MaxPages = 5000
	// maxWords is about what fits in page.MaxBytes of HTML, and takes half a gigabyte to hold.
	maxWords = 3_000_000
)

// File is a PDF that opens.
type File struct {
	Title, Author string
	Pages         []geom.Page
	Diagnostics   page.Diagnostics

	data []byte
}

var pageCount = regexp.MustCompile(`(?m)^Pages: +(\d+)$`)

// lossOfText matches the complaints after which poppler goes on without some of a page.
var lossOfText = regexp.MustCompile(`(?i)(?:bad|unexpected end of file|unknown compression method).{0,40} stream|` +
	`missing language pack for '[\w-]+'|unknown font tag|no font in show|weird page contents|unknown filter`)

// Open reads the words of a PDF, with their styles and links.
func Open(ctx context.Context, data []byte) (*File, error) {
	if isCutOff(data) {
		return nil, page.Errorf(page.CodeUnsupportedContent, "the PDF is cut off or damaged: its end is missing; download it again")
	}
	info, err := output(ctx, data, "pdfinfo", "-")
	if err != nil {
		return nil, explain(err)
	}
	// The title comes before the count, and could hold such a line.
	if counts := pageCount.FindAllSubmatch(info, -1); len(counts) > 0 {
		if count, _ := strconv.Atoi(string(counts[len(counts)-1][1])); count > MaxPages {
			return nil, page.Errorf(page.CodeTooLarge, "the PDF has %d pages, over the limit of %d; split it", count, MaxPages)
		}
	}

	file, complete := &File{data: data}, false
	complaints, err := run(ctx, data, func(r io.Reader) { complete = file.parseWords(r) },
		"pdftotext", "-raw", "-bbox", "-enc", "UTF-8", "-", "-")
	if err != nil {
		return nil, explain(err)
	}
	if !complete {
		return nil, page.Errorf(page.CodeTooLarge, "the PDF has over %d words; split it", maxWords)
	}
	if fault := lossOfText.FindString(complaints); fault != "" {
		file.Diagnostics.Add("pdf_damaged", "some text may be missing; poppler says %q", fault)
	}
	// Sizes are whole numbers, so the zoom keeps their thirds. No file is written under the name at the end.
	_, err = run(ctx, data, func(r io.Reader) { parseStyles(r, file.Pages) },
		"pdftohtml", "-xml", "-stdout", "-i", "-hidden", "-nodrm", "-fontfullname", "-noroundcoord",
		"-zoom", strconv.Itoa(zoom), "-enc", "UTF-8", "-", "self")
	if err != nil {
		return nil, explain(err)
	}
	for i := range file.Pages {
		file.Pages[i].Words = tidy(file.Pages[i].Words)
	}
	return file, nil
}

// Draw fills in the Drawing of the pages with the given numbers, which ascend.
func (f *File) Draw(ctx context.Context, numbers []int) error {
	for _, pages := range ranges(numbers) {
		first, last := pages[0], pages[len(pages)-1]
		_, err := run(ctx, f.data, func(r io.Reader) { parseDrawings(r, f.Pages[first-1:last]) },
			"pdftops", "-f", strconv.Itoa(first), "-l", strconv.Itoa(last), "-level3", "-rasterize", "never",
			"-noembt1", "-noembtt", "-noembcidps", "-noembcidtt", "-passfonts",
			"-origpagesizes", "-nocrop", "-noshrink", "-nocenter", "-", "-")
		if ctx.Err() != nil {
			return ctx.Err()
		}
		// The words are in hand, and most tables can be found from them alone.
		if err != nil {
			f.Diagnostics.Add("pdf_rules_skipped", "the lines drawn on some pages could not be read, so tables may be wrong: %s",
				page.Public(explain(err)).Message)
		}
	}
	return nil
}

// ranges groups page numbers across the smallest gaps, so that few programs must open the file.
func ranges(numbers []int) [][]int {
	const most = 8
	for gap := 3; ; gap *= 2 {
		var groups [][]int
		for start, i := 0, 1; i <= len(numbers); i++ {
			if i == len(numbers) || numbers[i]-numbers[i-1] > gap {
				groups, start = append(groups, numbers[start:i]), i
			}
		}
		if len(groups) <= most {
			return groups
		}
	}
}

// isCutOff reports whether no trailer follows the last object. Poppler would read some such files in part.
func isCutOff(data []byte) bool {
	last := func(keyword string) int { return bytes.LastIndex(data, []byte(keyword)) }
	return bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) && last("endobj") >= max(last("trailer"), last("startxref"))
}

// explain names the cause of a poppler program's failure.
func explain(err error) error {
	failed, ok := errors.AsType[*failure](err)
	if !ok {
		return err
	}
	says := func(text string) bool { return strings.Contains(failed.complaints, text) }
	switch {
	case says("Incorrect password"), says("Permission Error"), says("security handler"):
		return page.Errorf(page.CodeUnsupportedContent, "the PDF is encrypted; serve a copy without the password")
	case says("Out of memory"), says("bad_alloc"):
		return page.Errorf(page.CodeTooLarge, "the PDF needs over %d MiB of memory to read; split it", childMemory>>20).Because(err)
	}
	return page.Errorf(page.CodeUnsupportedContent, "the file is damaged or is not a PDF; check that it opens in a viewer").Because(err)
}
