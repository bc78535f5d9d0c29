package pdf_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/document/pdf"
	"semantic-browser/internal/browse/document/pdf/pdftest"
	"semantic-browser/internal/page"
)

// photograph returns a page with the tides paragraph as a PNG, and the content of a PDF page that shows it.
func photograph(t *testing.T) (picture []byte, scan string) {
	t.Helper()
	render := exec.CommandContext(t.Context(), "pdftoppm", "-png", "-gray", "-r", "150", "-")
	render.Stdin = bytes.NewReader(pdftest.Of(lines(72, 200, tides...)))
	picture, err := render.Output()
	require.NoError(t, err)
	decoded, err := png.Decode(bytes.NewReader(picture))
	require.NoError(t, err)
	grey := image.NewGray(decoded.Bounds())
	for i := range grey.Pix {
		grey.Set(i%grey.Stride, i/grey.Stride, decoded.At(i%grey.Stride, i/grey.Stride))
	}
	var compressed bytes.Buffer
	require.NoError(t, jpeg.Encode(&compressed, grey, nil))
	return picture, pdftest.Picture(compressed.Bytes(), grey.Rect.Dx(), grey.Rect.Dy())
}

func TestScans(t *testing.T) {
	picture, scan := photograph(t)
	mixed := pdftest.Of(lines(72, 200, tides...), scan+text(8, 72, 770, "Filed 3 May"))

	t.Run("PagesAreNamed", func(t *testing.T) {
		document := read(t, mixed)
		assert.Contains(t, document.Body, `data-sb-page="1">`+"\n"+tidesHTML)
		assert.Contains(t, document.Body, `data-sb-page="2" data-sb-ocr>`+"\n"+tidesHTML)
		assert.Equal(t, page.Diagnostics{"ocr: the text of page 2 was recognised in a picture, not read, and may have errors"},
			document.Diagnostics)
	})
	t.Run("Picture", func(t *testing.T) {
		document, err := pdf.ReadImage(t.Context(), picture, pdf.Options{OCRLanguages: []string{"eng"}})
		require.NoError(t, err)
		assert.Contains(t, document.Body, "data-sb-ocr>\n"+tidesHTML)
		assert.True(t, document.Diagnostics.Has("ocr"))
	})
	t.Run("BadPictures", func(t *testing.T) {
		for _, data := range [][]byte{picture[:len(picture)/2], []byte("a-list-of-files.png\n")} {
			_, err := pdf.ReadImage(t.Context(), data, pdf.Options{})
			assert.ErrorContains(t, err, "cut off or damaged")
		}
	})
	t.Run("NoSuchLanguage", func(t *testing.T) {
		_, err := pdf.ReadImage(t.Context(), picture, pdf.Options{OCRLanguages: []string{"no_such"}})
		assert.ErrorContains(t, err, "install tesseract-ocr-no-such")
	})
	t.Run("NoTesseract", func(t *testing.T) {
		folder := t.TempDir()
		for _, program := range []string{"pdfinfo", "pdftotext", "pdftohtml", "pdftops", "pdftoppm"} {
			path, err := exec.LookPath(program)
			require.NoError(t, err)
			require.NoError(t, os.Symlink(path, filepath.Join(folder, program)))
		}
		t.Setenv("PATH", folder)

		_, err := pdf.Read(t.Context(), pdftest.Of(scan), pdf.Options{})
		assert.ErrorContains(t, err, "install tesseract-ocr")
		diagnostics := read(t, mixed).Diagnostics
		require.Len(t, diagnostics, 1)
		assert.Regexp(t, "^ocr_skipped: .* page 2 .*install tesseract-ocr", diagnostics[0])
	})
}
