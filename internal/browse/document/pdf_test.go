package document_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
)

func line(size, x, y int, text string) string {
	return fmt.Sprintf("BT /F %d Tf %d %d Td (%s) Tj ET\n", size, x, y, text)
}

// pdfOf writes a PDF with one content stream for each page.
func pdfOf(trailer string, pages ...string) string {
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Title (Tides & <moons>) /Author (Harbour Office) >>"}
	var kids string
	for _, stream := range pages {
		objects = append(objects,
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(stream), stream),
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R "+
				"/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Courier >> >> >> >>", len(objects)+1))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", kids, len(pages))
	file, offsets := "%PDF-1.4\n", "0000000000 65535 f \n"
	for i, object := range objects {
		offsets += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n%strailer\n<< /Size %[2]d /Root 1 0 R /Info 3 0 R %[4]s >>\nstartxref\n%d\n%%%%EOF\n",
		file, len(objects)+1, offsets, trailer, len(file))
}

func TestPDFBecomesParagraphsOnPages(t *testing.T) {
	converted := mustConvert(t, "application/pdf", pdfOf("",
		line(24, 72, 720, "Tides")+
			line(10, 72, 680, "The well-known rule is that the har-")+
			line(10, 72, 668, "bour fills twice a day. It is well-")+
			line(10, 72, 656, "known inland too.")+
			line(10, 72, 644, "Spring tides follow the new moon by")+
			line(10, 72, 632, "two days."),
		"",
		line(10, 72, 700, "Depth < 3 m.")))

	assert.Equal(t, `<section id="page=1" data-sb-page="1">
<h1>Tides</h1>
<p>The well-known rule is that the harbour fills twice a day. It is well-known inland too.</p>
<p>Spring tides follow the new moon by two days.</p>
</section>
<section id="page=2" data-sb-page="2">
</section>
<section id="page=3" data-sb-page="3">
<p>Depth &lt; 3 m.</p>
</section>`, bodyOf(converted))
	assert.Contains(t, converted.HTML, `<title>Tides &amp; &lt;moons&gt;</title><meta name="author" content="Harbour Office">`)
	assert.Equal(t, page.Diagnostics{"pdf_pages_without_text: no text was found on page 2"}, converted.Diagnostics)
}

func TestPDFFailuresNameTheirCause(t *testing.T) {
	readable := line(10, 72, 700, "a")
	key := strings.Repeat("ab", 32)
	convert := func(ctx context.Context, data string) error {
		_, err := document.ToHTML(ctx, document.Source{Data: []byte(data), ContentType: "application/pdf"})
		return err
	}
	for cause, data := range map[string]string{
		"no text":   pdfOf("", ""),
		"damaged":   "%PDF-1.4 and nothing more",
		"encrypted": pdfOf("/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <"+key+"> /U <"+key+"> >>", readable),
	} {
		t.Run(cause, func(t *testing.T) {
			err := convert(t.Context(), data)
			require.Equal(t, page.CodeUnsupportedContent, page.CodeOf(err))
			assert.Contains(t, page.Public(err).Message, cause)
		})
	}
	t.Run("deadline", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 0)
		defer cancel()
		assert.Equal(t, page.CodeTimeout, page.CodeOf(convert(ctx, pdfOf("", readable))))
	})
	t.Run("no pdftotext", func(t *testing.T) {
		t.Setenv("PATH", t.TempDir())
		assert.ErrorContains(t, convert(t.Context(), pdfOf("", readable)), "install poppler-utils")
	})
}
