package pdf

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/browse/document/pdf/extract"
	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/page"
)

const (
	// MaxScannedPages take about a quarter of an hour of one core.
	MaxScannedPages = 300
	// stampWords is the most that a scanner or a court's filing system stamps on a page.
	stampWords = 40
	// spareTime, before a deadline, is kept for laying out the pages that have been read.
	spareTime = 3 * time.Second
)

const (
	diagnosticOCR = "ocr"
	recognised    = "the text of %s was recognised in a picture, not read, and may have errors"
)

func hasFewWords(p geom.Page) bool { return len(p.Words) <= stampWords }

// isScan reports whether a page may show text that it does not hold: it has none, or a mere stamp on
// a picture of the page, or its fonts do not say which letters they draw.
func isScan(p geom.Page) bool {
	if len(p.Words) == 0 || isGarbled(p) {
		return true
	}
	pictured := 0.0
	for _, figure := range p.Figures {
		pictured += figure.Area()
	}
	return hasFewWords(p) && pictured > 0.6*p.Width*p.Height
}

func isGarbled(p geom.Page) bool {
	return geom.Share(p.Words, func(word geom.Word) bool {
		return strings.ContainsFunc(word.Text, func(char rune) bool {
			return char == unicode.ReplacementChar || unicode.Is(unicode.Co, char)
		})
	}) > 0.6
}

// recognizeScans gives scanned pages the words that Tesseract finds. Pages for which there is no time, or
// no Tesseract, are named in a diagnostic, unless nothing else is left to return.
func recognizeScans(ctx context.Context, file *extract.File, languages []string) error {
	scans := numbersOf(file.Pages, isScan)
	if len(scans) > MaxScannedPages && 2*len(scans) > len(file.Pages) {
		return page.Errorf(page.CodeTooLarge, "the PDF has %d scanned pages, over the limit of %d; split it",
			len(scans), MaxScannedPages)
	}
	unread, cause := recognizeAll(ctx, file, scans, languages)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	isBlank := func(p geom.Page) bool { return len(p.Words) == 0 }
	blank := numbersOf(file.Pages, isBlank)
	if len(blank) == len(file.Pages) {
		if cause != nil {
			return cause
		}
		return page.Errorf(page.CodeUnsupportedContent, "the PDF has no text, and none was recognised on its pages")
	}
	if read := numbersOf(file.Pages, func(p geom.Page) bool { return p.OCR }); len(read) > 0 {
		file.Diagnostics.Add(diagnosticOCR, recognised, pageList(read))
	}
	if len(unread) > 0 {
		file.Diagnostics.Add("ocr_skipped", "any text in the pictures on %s is missing: %s",
			pageList(unread), page.Public(explainTimeout(cause)).Message)
	}
	if blank = slices.DeleteFunc(blank, func(number int) bool { return slices.Contains(unread, number) }); len(blank) > 0 {
		file.Diagnostics.Add("pdf_pages_without_text", "no text was found on %s", pageList(blank))
	}
	return nil
}

// recognizeAll returns the pages that it could not do, and why.
func recognizeAll(ctx context.Context, file *extract.File, scans []int, languages []string) (unread []int, cause error) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-min(spareTime, time.Until(deadline)/4)))
		defer cancel()
	}
	failures := make([]error, len(scans))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, number := range scans {
		if i >= MaxScannedPages {
			failures[i] = page.Errorf(page.CodeTooLarge, "only %d scanned pages of a file are read; split it", MaxScannedPages)
			continue
		}
		group.Go(func() error {
			own := &file.Pages[number-1]
			found, err := file.Recognize(ctx, number, languages)
			// A slide's own words over a photograph are better than the same words recognised.
			if failures[i] = err; err == nil && outweighs(found, *own) {
				*own = found
			}
			if errors.Is(err, extract.ErrNotInstalled) {
				return err
			}
			return nil
		})
	}
	cause = group.Wait()
	for i, err := range failures {
		if err == nil {
			continue
		}
		if unread = append(unread, scans[i]); cause == nil {
			cause = err
		}
	}
	return unread, cause
}

func outweighs(recognised, own geom.Page) bool {
	if isGarbled(own) {
		return len(recognised.Words) > 0
	}
	return len(recognised.Words) > 2*len(own.Words)
}
