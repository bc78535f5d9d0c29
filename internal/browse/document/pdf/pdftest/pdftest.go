// Package pdftest writes small PDFs for tests and benchmarks.
package pdftest

import (
	"bytes"
	"fmt"
	"strings"
)

// Page is a page of US Letter size. Places on it are in points from its top left corner.
type Page struct {
	// Content is its content stream, as Text, Bold and Rule write it.
	Content string
	// Entries are added to its dictionary, such as "/Rotate 90".
	Entries string
}

// File is a PDF to be written.
type File struct {
	Title, Author string
	Pages         []Page
	// Trailer is added to the trailer's dictionary.
	Trailer string
}

const pageHeight = 792

var escaper = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "•", `\225`, "–", `\226`)

// Text sets a line in Helvetica, with its baseline starting at x, y.
func Text(size, x, y float64, text string) string { return show("Regular", size, x, y, text) }

// Bold is Text in bold.
func Bold(size, x, y float64, text string) string { return show("Bold", size, x, y, text) }

// Typed is Text in Courier.
func Typed(size, x, y float64, text string) string { return show("Typed", size, x, y, text) }

func show(font string, size, x, y float64, text string) string {
	return fmt.Sprintf("BT /%s %g Tf %g %g Td (%s) Tj ET\n", font, size, x, pageHeight-y, escaper.Replace(text))
}

// Rule draws a straight line.
func Rule(x0, y0, x1, y1 float64) string {
	return fmt.Sprintf("%g %g m %g %g l S\n", x0, pageHeight-y0, x1, pageHeight-y1)
}

// Of returns a PDF with a page for each content stream.
func Of(contents ...string) []byte {
	var file File
	for _, content := range contents {
		file.Pages = append(file.Pages, Page{Content: content})
	}
	return file.Bytes()
}

// Bytes writes the file.
func (f File) Bytes() []byte {
	const font = "<< /Type /Font /Subtype /Type1 /Encoding /WinAnsiEncoding /BaseFont /%s >>"
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"", // The pages, once their numbers are known.
		fmt.Sprintf("<< /Title (%s) /Author (%s) >>", escaper.Replace(f.Title), escaper.Replace(f.Author)),
		fmt.Sprintf(font, "Helvetica"),
		fmt.Sprintf(font, "Helvetica-Bold"),
		fmt.Sprintf(font, "Courier"),
	}
	var kids strings.Builder
	for _, page := range f.Pages {
		objects = append(objects,
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(page.Content), page.Content),
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 %d] /Contents %d 0 R %s "+
				"/Resources << /Font << /Regular 4 0 R /Bold 5 0 R /Typed 6 0 R >> >> >>", pageHeight, len(objects)+1, page.Entries))
		fmt.Fprintf(&kids, "%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", &kids, len(f.Pages))

	file, offsets := bytes.NewBufferString("%PDF-1.4\n"), bytes.NewBufferString("0000000000 65535 f \n")
	for i, object := range objects {
		fmt.Fprintf(offsets, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "xref\n0 %d\n%strailer\n<< /Size %[1]d /Root 1 0 R /Info 3 0 R %[3]s >>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, offsets, f.Trailer, file.Len())
	return file.Bytes()
}
