// Package pdf turns a PDF, or a picture of a page, into HTML.
//
// Package extract finds the words and rules on each page, and package layout makes blocks of them.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/browse/document/pdf/extract"
	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/layout"
	"semantic-browser/internal/browse/document/pdf/logit"
	"semantic-browser/internal/page"
)

// Options say how to read.
type Options struct {
	// OCRLanguages are Tesseract's names, such as "eng" and "deu". The default is English.
	OCRLanguages []string
}

// Document is what was read. Only Body is markup.
type Document struct {
	Title, Author string
	Body          string
	Diagnostics   page.Diagnostics
}

// Read reads a PDF. It fails with unsupported_content, too_large or timeout.
func Read(ctx context.Context, data []byte, options Options) (Document, error) {
	file, err := Load(ctx, data, options)
	if err != nil {
		return Document{}, explainTimeout(err)
	}
	body, err := layout.HTML(ctx, file.Pages, logit.Trained().Judge)
	if err != nil {
		return Document{}, explainTimeout(err)
	}
	return Document{Title: file.Title, Author: file.Author, Body: body, Diagnostics: file.Diagnostics}, nil
}

// ReadImage reads a PNG or JPEG of a page, and fails as Read does.
func ReadImage(ctx context.Context, data []byte, options Options) (Document, error) {
	found, err := extract.RecognizeImage(ctx, data, options.OCRLanguages)
	if err != nil {
		return Document{}, explainTimeout(err)
	}
	if len(found.Words) == 0 {
		return Document{}, page.Errorf(page.CodeUnsupportedContent, "no text was recognised in the picture")
	}
	var read Document
	read.Diagnostics.Add(diagnosticOCR, recognised, pageList([]int{1}))
	read.Body, err = layout.HTML(ctx, []geom.Page{found}, logit.Trained().Judge)
	return read, explainTimeout(err)
}

// Load is the first half of Read: it finds what stands on each page.
func Load(ctx context.Context, data []byte, options Options) (*extract.File, error) {
	file, err := extract.Open(ctx, data)
	if err != nil {
		return nil, err
	}
	var undrawn []int
	for _, p := range file.Pages {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if hasFewWords(p) || layout.NeedsDrawing(p) {
			undrawn = append(undrawn, p.Number)
		}
	}
	if err := file.Draw(ctx, undrawn); err != nil {
		return nil, err
	}
	if err := recognizeScans(ctx, file, options.OCRLanguages); err != nil {
		return nil, err
	}
	if crowded := numbersOf(file.Pages, layout.IsCrowded); len(crowded) > 0 {
		file.Diagnostics.Add("pdf_layout_skipped", "columns and tables were not looked for among the many words of %s",
			pageList(crowded))
	}
	return file, nil
}

func explainTimeout(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return page.Errorf(page.CodeTimeout, "reading the file took too long; split it, or raise wait.maxWaitMs").Because(err)
	}
	return err
}

func numbersOf(pages []geom.Page, test func(geom.Page) bool) []int {
	var numbers []int
	for _, p := range pages {
		if test(p) {
			numbers = append(numbers, p.Number)
		}
	}
	return numbers
}

// pageList spells page numbers as "page 2" or "pages 2-4, 7".
func pageList(numbers []int) string {
	if len(numbers) == 1 {
		return "page " + strconv.Itoa(numbers[0])
	}
	numbers = slices.Sorted(slices.Values(numbers))
	var ranges []string
	for start, i := 0, 1; i <= len(numbers); i++ {
		if i < len(numbers) && numbers[i] == numbers[i-1]+1 {
			continue
		}
		if i-start > 1 {
			ranges = append(ranges, fmt.Sprintf("%d-%d", numbers[start], numbers[i-1]))
		} else {
			ranges = append(ranges, strconv.Itoa(numbers[start]))
		}
		start = i
	}
	return "pages " + strings.Join(ranges, ", ")
}
