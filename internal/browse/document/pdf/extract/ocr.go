package extract

import (
	"bytes"
	"context"
	"errors"
	"image"
	_ "image/jpeg" // DecodeConfig reads the formats that are registered.
	_ "image/png"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/page"
)

const (
	tesseract = "tesseract"
	// scanDPI is what Tesseract was trained for. A page larger than A3 gets less, to stay within maxScanPixels.
	scanDPI       = 300
	maxScanPixels = 18e6
	// MaxImagePixels is above a phone's photograph, and an A4 page at 600 dpi.
	MaxImagePixels = 64_000_000
	// imageHeight, in points, is given to a picture, whose true size is unknown: that of a page.
	imageHeight = 800
)

// Recognize finds the words in a picture of the page with the given number. A blank page is not
// worth Tesseract's time.
func (f *File) Recognize(ctx context.Context, number int, languages []string) (geom.Page, error) {
	blank := f.Pages[number-1]
	dpi := max(1, int(min(scanDPI, 72*math.Sqrt(maxScanPixels/max(1, blank.Width*blank.Height)))))
	picture, err := output(ctx, f.data, "pdftoppm", "-gray", "-r", strconv.Itoa(dpi),
		"-f", strconv.Itoa(number), "-l", strconv.Itoa(number), "-")
	if err != nil {
		return geom.Page{}, explain(err)
	}
	scale := 72 / float64(dpi)
	if !hasInk(picture) {
		return geom.Page{}, nil
	}
	return recognize(ctx, picture, geom.Page{Number: number, Width: blank.Width, Height: blank.Height}, scale, languages,
		"--dpi", strconv.Itoa(dpi))
}

// hasInk reports whether a PGM picture has more than one shade.
func hasInk(picture []byte) bool {
	const header = 32 // bytes at most
	pixels := picture[min(len(picture), header):]
	return len(pixels) > 0 && bytes.Count(pixels, pixels[:1]) < len(pixels)
}

// RecognizeImage finds the words in a PNG or JPEG.
func RecognizeImage(ctx context.Context, data []byte, languages []string) (geom.Page, error) {
	// Tesseract would take anything that is not a picture for a list of files and URLs to open.
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return geom.Page{}, errBadImage(err)
	}
	if config.Width*config.Height > MaxImagePixels {
		return geom.Page{}, page.Errorf(page.CodeTooLarge, "the picture has %d × %d pixels, over the limit of %d million; scale it down",
			config.Width, config.Height, MaxImagePixels/1_000_000)
	}
	// Tesseract reads the top of a JPEG that is cut off, and does not say so.
	if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
		return geom.Page{}, errBadImage(err)
	}
	scale := imageHeight / float64(max(config.Width, config.Height))
	blank := geom.Page{Number: 1, Width: scale * float64(config.Width), Height: scale * float64(config.Height)}
	return recognize(ctx, data, blank, scale, languages)
}

func errBadImage(cause error) error {
	return page.Errorf(page.CodeUnsupportedContent, "the picture is cut off or damaged, or is not a PNG or JPEG").Because(cause)
}

var missingLanguage = regexp.MustCompile(`Failed loading language '([^']*)'`)

func recognize(ctx context.Context, picture []byte, found geom.Page, scale float64, languages []string, args ...string) (geom.Page, error) {
	if len(languages) > 0 {
		args = append(args, "-l", strings.Join(languages, "+"))
	}
	// Mode 1 also finds which way up the page is.
	args = slices.Concat([]string{"stdin", "stdout", "--psm", "1"}, args, []string{"-c", "tessedit_create_hocr=1"})
	complaints, err := run(ctx, picture, func(r io.Reader) { found.Words = parseHOCR(r, scale) }, tesseract, args...)
	// With one language of several missing, Tesseract goes on, and garbles that language.
	if missing := missingLanguage.FindStringSubmatch(complaints); missing != nil && missing[1] != "osd" {
		return geom.Page{}, page.Errorf(page.CodeUnsupportedContent, "Tesseract lacks the language %q; install tesseract-ocr-%s",
			missing[1], strings.ReplaceAll(missing[1], "_", "-")).Because(ErrNotInstalled)
	}
	if _, failed := errors.AsType[*failure](err); failed {
		return geom.Page{}, page.Errorf(page.CodeUnsupportedContent, "Tesseract could not read the picture").Because(err)
	}
	found.OCR = true
	return found, err
}
