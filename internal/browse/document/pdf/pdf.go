// Package pdf turns a PDF, or a picture of a page, into HTML.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"semantic-browser/internal/page"
)

const (
	// pdfTimeout is several times what a book of a thousand pages takes.
	pdfTimeout = 60 * time.Second
	// maxLayoutBytes bounds pdftotext's output, in which a word takes about 110
	// bytes: some two million words.
	maxLayoutBytes = 256 << 20
	// maxComplaintBytes holds pdftotext's first errors; a damaged file can cause millions.
	maxComplaintBytes = 4 << 10
)

// pdfSlots keeps a burst of PDFs from starting more processes than there are cores.
var pdfSlots = make(chan struct{}, runtime.GOMAXPROCS(0))

// pdfLayout is a PDF's text in reading order, as poppler groups it.
type pdfLayout struct {
	title, author string
	pages         []pdfPage
	cut           bool
}

type (
	pdfPage  []pdfBlock
	pdfBlock []pdfLine
	pdfLine  struct {
		text                     string
		left, right, top, height float64
	}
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

// ReadImage reads a PNG or JPEG of a page.
func ReadImage(context.Context, []byte, Options) (Document, error) {
	return Document{}, page.Errorf(page.CodeUnsupportedContent, "pictures are not read; run it through OCR first")
}

// Read reads a PDF.
func Read(ctx context.Context, data []byte, _ Options) (Document, error) {
	var diagnostics page.Diagnostics
	ctx, cancel := context.WithTimeout(ctx, pdfTimeout)
	defer cancel()
	layout, err := runPDFToText(ctx, data)
	if err != nil {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = page.Errorf(page.CodeTimeout, "reading the PDF took too long; split it into smaller files").Because(err)
		}
		return Document{}, err
	}
	blank := 0
	for _, blocks := range layout.pages {
		if len(blocks) == 0 {
			blank++
		}
	}
	if blank == len(layout.pages) {
		return Document{}, page.Errorf(page.CodeUnsupportedContent, "the PDF has no text, as with a scan; run it through OCR first")
	}
	if blank > 0 {
		diagnostics.Add("pdf_pages_without_text", "%d of %d pages are blank or hold only pictures", blank, len(layout.pages))
	}
	if layout.cut {
		diagnostics.Add("pdf_truncated", "the text is too long, and was cut on page %d", len(layout.pages))
	}
	return Document{Title: layout.title, Author: layout.author, Body: reflow(layout.pages), Diagnostics: diagnostics}, nil
}

func runPDFToText(ctx context.Context, data []byte) (pdfLayout, error) {
	select {
	case pdfSlots <- struct{}{}:
		defer func() { <-pdfSlots }()
	case <-ctx.Done():
		return pdfLayout{}, ctx.Err()
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	var complaints headWriter
	command := exec.CommandContext(running, "pdftotext", "-bbox-layout", "-enc", "UTF-8", "-", "-")
	command.Stdin, command.Stderr = bytes.NewReader(data), &complaints
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return pdfLayout{}, page.Errorf(page.CodeUnsupportedContent, "reading a PDF needs pdftotext, which is not on the server's PATH; install poppler-utils")
	} else if err != nil {
		return pdfLayout{}, fmt.Errorf("start pdftotext: %w", err)
	}
	limited := &io.LimitedReader{R: output, N: maxLayoutBytes}
	layout := parseLayout(limited)
	if layout.cut = limited.N == 0; layout.cut {
		stop()
	}
	switch err := command.Wait(); {
	case err == nil || layout.cut:
		return layout, nil
	case ctx.Err() != nil:
		return pdfLayout{}, ctx.Err()
	case bytes.Contains(complaints, []byte("Incorrect password")), bytes.Contains(complaints, []byte("Permission Error")):
		return pdfLayout{}, page.Errorf(page.CodeUnsupportedContent, "the PDF is encrypted; serve a copy without the password")
	default:
		return pdfLayout{}, page.Errorf(page.CodeUnsupportedContent, "the file is damaged or is not a PDF; check that it opens in a viewer").
			Because(fmt.Errorf("pdftotext: %w: %s", err, complaints))
	}
}

// headWriter keeps the first maxComplaintBytes of what it is given.
type headWriter []byte

func (w *headWriter) Write(data []byte) (int, error) {
	*w = append(*w, data[:min(len(data), maxComplaintBytes-len(*w))]...)
	return len(data), nil
}

// parseLayout reads the output of -bbox-layout. It is meant to be XML, but may
// hold control characters that an XML parser refuses.
func parseLayout(output io.Reader) pdfLayout {
	var (
		layout pdfLayout
		block  pdfBlock
		line   pdfLine
		words  []pdfLine
	)
	tokens := html.NewTokenizer(output)
	nextText := func() string {
		tokens.Next()
		return strings.TrimSpace(strings.ToValidUTF8(string(tokens.Text()), "\ufffd"))
	}
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		name, _ := tokens.TagName()
		switch tag, opens := string(name), kind != html.EndTagToken; {
		case opens && tag == "word":
			word := lineAt(attributes(tokens))
			word.text = nextText()
			words = append(words, word)
		case opens && tag == "line":
			line, words = lineAt(attributes(tokens)), words[:0]
		case opens && tag == "page":
			layout.pages = append(layout.pages, nil)
		case opens && tag == "title":
			layout.title = nextText()
		case opens && tag == "meta":
			if meta := attributes(tokens); meta["name"] == "Author" {
				layout.author = strings.ToValidUTF8(meta["content"], "\ufffd")
			}
		case tag == "line":
			if line.text = strings.TrimSpace(ligatures.Replace(joinWords(words))); line.text != "" {
				block = append(block, line)
			}
		case tag == "block" && len(block) > 0 && len(layout.pages) > 0:
			last := &layout.pages[len(layout.pages)-1]
			*last, block = append(*last, inReadingOrder(block)), nil
		}
	}
	return layout
}

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

func attributes(tokens *html.Tokenizer) map[string]string {
	values := map[string]string{}
	for more := true; more; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		values[string(key)] = string(value)
	}
	return values
}

func lineAt(box map[string]string) pdfLine {
	edge := func(name string) float64 {
		value, _ := strconv.ParseFloat(box[name], 64)
		return value
	}
	return pdfLine{left: edge("xmin"), right: edge("xmax"), top: edge("ymin"), height: edge("ymax") - edge("ymin")}
}
