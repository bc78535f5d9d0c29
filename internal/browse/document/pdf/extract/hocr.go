package extract

import (
	"io"
	"strings"

	"golang.org/x/net/html"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// ocrLine is a line of hOCR, in pixels.
type ocrLine struct {
	geom.Box
	// The baseline starts at offset below the box's bottom left corner.
	slope, offset, size float64
	turn                int
	words               []geom.Word
}

// parseHOCR reads Tesseract's output. A pixel is scale points.
func parseHOCR(r io.Reader, scale float64) []geom.Word {
	var (
		lines []ocrLine
		word  *geom.Word
	)
	for token := range tokens(r) {
		title := attribute(token, "title")
		switch {
		case strings.Contains(title, "x_size"):
			baseline := property(title, "baseline")
			lines = append(lines, ocrLine{
				Box: bbox(title), slope: baseline[0], offset: baseline[1], size: property(title, "x_size")[0],
				turn: (4 - int(property(title, "textangle")[0])/90%4) % 4,
			})
		case attribute(token, "class") == "ocrx_word" && len(lines) > 0:
			word = &geom.Word{Box: bbox(title)}
		case word != nil && token.Type == html.TextToken:
			word.Text += printable(token.Data)
		case word != nil && tagOf(token) == "/span":
			// A table's rules are read as bars.
			if line := &lines[len(lines)-1]; strings.Trim(word.Text, "|") != "" {
				line.words = append(line.words, *word)
			}
			word = nil
		}
	}
	return straighten(lines, scale)
}

// straighten undoes the slant at which a page was scanned, and gives the words of a line one height.
func straighten(lines []ocrLine, scale float64) []geom.Word {
	var slopes, sizes []float64
	for _, line := range lines {
		for range line.words {
			slopes, sizes = append(slopes, line.slope), append(sizes, line.size)
		}
	}
	slope, usual := geom.Median(slopes), geom.Median(sizes)
	var words []geom.Word
	for _, line := range lines {
		// Sizes are estimates, and a small difference would end a paragraph.
		if geom.Near(line.size, usual, 0.17*usual) {
			line.size = usual
		}
		for i, word := range line.words {
			if word.Turn = line.turn; line.turn%2 == 1 {
				word.Left, word.Right = line.Left, line.Right
			} else if line.turn == 2 {
				word.Top, word.Bottom = line.Top, line.Bottom
			} else {
				baseline := line.Bottom + line.offset + line.slope*(word.MidX()-line.Left)
				shift, level := slope*baseline, baseline-slope*word.MidX()
				word.Box = geom.Box{Left: word.Left + shift, Top: level - 0.8*line.size, Right: word.Right + shift, Bottom: level + 0.2*line.size}
			}
			word.Box = geom.Box{Left: scale * word.Left, Top: scale * word.Top, Right: scale * word.Right, Bottom: scale * word.Bottom}
			word.Size, word.Order = max(1, scale*line.size), len(words)
			// A box is that of the ink, which can reach over the space.
			if i > 0 && word.Turn == 0 && !geom.IsUnspaced(geom.FirstRune(word.Text)) {
				before := &words[len(words)-1]
				before.Right = max(before.Left, min(before.Right, word.Left-2*geom.TouchGap*word.Size))
			}
			words = append(words, word)
		}
	}
	return words
}

// property returns the numbers that follow a name in an hOCR title, such as "bbox 1 2 3 4; x_size 20".
func property(title, name string) (values [4]float64) {
	_, rest, _ := strings.Cut(title, name+" ")
	rest, _, _ = strings.Cut(rest, ";")
	for i, field := range strings.Fields(rest) {
		if i < len(values) {
			values[i] = number(field)
		}
	}
	return values
}

func bbox(title string) geom.Box {
	corners := property(title, "bbox")
	return point(corners[0], corners[1]).Union(point(corners[2], corners[3]))
}
