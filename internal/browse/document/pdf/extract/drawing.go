package extract

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strings"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// maxShapes is ten times what a page full of bordered cells takes. More is a map or a plot.
const maxShapes = 100_000

// matrix maps x, y to ax+cy+e, bx+dy+f.
type matrix [6]float64

func (m matrix) apply(x, y float64) geom.Box { return point(m[0]*x+m[2]*y+m[4], m[1]*x+m[3]*y+m[5]) }

// after returns the mapping that applies n, and then m.
func (m matrix) after(n matrix) matrix {
	origin := m.apply(n[4], n[5])
	return matrix{
		m[0]*n[0] + m[2]*n[1], m[1]*n[0] + m[3]*n[1], m[0]*n[2] + m[2]*n[3], m[1]*n[2] + m[3]*n[3],
		origin.Left, origin.Top,
	}
}

type graphicsState struct {
	matrix matrix
	clip   geom.Box
	color  string
}

// subpath is a line through points. A curve's are its ends.
type subpath struct {
	points []geom.Box
	curved bool
}

// painter follows the PostScript that pdftops writes: the PDF's own operators, one a line. Nothing is run.
type painter struct {
	graphicsState
	saved []graphicsState
	path  []subpath
	shapes
}

// parseDrawings reads the output of pdftops, and gives each page its Drawing.
func parseDrawings(r io.Reader, pages []geom.Page) {
	var p *painter
	inPicture := false
	lines := bufio.NewReaderSize(r, 64<<10)
	for len(pages) > 0 {
		line, err := lines.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
		switch line = bytes.TrimSpace(line); {
		case inPicture:
			inPicture = !bytes.HasSuffix(line, []byte("%-EOD-"))
		case string(line) == "pdfStartPage":
			height := pages[0].Height
			p = &painter{graphicsState: graphicsState{
				matrix: matrix{1, 0, 0, -1, 0, height}, clip: geom.Box{Right: pages[0].Width, Bottom: height},
			}}
		case p == nil:
		case string(line) == "pdfEndPage":
			pages[0].Drawing = p.drawing()
			pages, p = pages[1:], nil
		case string(line) == "pdfIm", string(line) == "pdfImM":
			p.picture()
			inPicture = true
		case len(line) > 0 && line[0] != '(' && p.count() < maxShapes && len(p.path) < maxShapes:
			p.operate(line)
		}
	}
}

var arity = map[string]int{
	"q": 0, "Q": 0, "cm": 6, "translate": 2, "rotate": 1, "scale": 2,
	"m": 2, "l": 2, "c": 6, "re": 4, "h": 0, "S": 0, "f": 0, "f*": 0, "W": 0, "W*": 0, "Ws": 0,
}

func (p *painter) operate(line []byte) {
	split := bytes.LastIndexByte(line, ' ') + 1
	operands, operator := bytes.Trim(line[:split], "[] "), line[split:]
	if string(operator) == "sc" {
		p.color = string(operands)
	}
	count, known := arity[string(operator)]
	if !known {
		return
	}
	var n matrix
	for field := range strings.FieldsSeq(string(operands)) {
		if count--; count < 0 {
			return
		}
		n[arity[string(operator)]-count-1] = number(field)
	}
	if count == 0 {
		p.transform(string(operator), n)
		p.trace(string(operator), n)
	}
}

func (p *painter) transform(operator string, n matrix) {
	switch operator {
	case "q":
		p.saved = append(p.saved, p.graphicsState)
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.graphicsState, p.saved = p.saved[last], p.saved[:last]
		}
	case "cm":
		p.matrix = p.matrix.after(n)
	case "translate":
		p.matrix = p.matrix.after(matrix{1, 0, 0, 1, n[0], n[1]})
	case "scale":
		p.matrix = p.matrix.after(matrix{n[0], 0, 0, n[1], 0, 0})
	case "rotate":
		sin, cos := math.Sincos(n[0] * math.Pi / 180)
		p.matrix = p.matrix.after(matrix{cos, sin, -sin, cos, 0, 0})
	}
}

func (p *painter) trace(operator string, n matrix) {
	at := p.matrix.apply
	switch operator {
	case "m":
		p.path = append(p.path, subpath{points: []geom.Box{at(n[0], n[1])}})
	case "re":
		x, y, right, top := n[0], n[1], n[0]+n[2], n[1]+n[3]
		p.path = append(p.path, subpath{points: []geom.Box{at(x, y), at(right, y), at(right, top), at(x, top), at(x, y)}})
	case "l", "c", "h":
		if len(p.path) == 0 {
			return
		}
		last := &p.path[len(p.path)-1]
		end := map[string]geom.Box{"l": at(n[0], n[1]), "c": at(n[4], n[5]), "h": last.points[0]}[operator]
		last.points, last.curved = append(last.points, end), last.curved || operator == "c"
	case "S":
		for _, part := range p.path {
			p.stroke(part, p.clip)
		}
		p.path = nil
	case "f", "f*":
		for _, part := range p.path {
			p.fill(part, p.clip, p.color)
		}
		p.path = nil
	case "W", "W*", "Ws":
		var points []geom.Box
		for _, part := range p.path {
			points = append(points, part.points...)
		}
		// Only the ends of curves are known, so the clip is taken a little wide.
		p.clip, p.path = p.clip.Intersect(geom.Around(points).Grow(1, 1)), nil
	}
}

// picture paints the unit square. Some programs draw every rule as a picture.
func (p *painter) picture() {
	if box, shown := clipped(p.matrix.apply(0, 0).Union(p.matrix.apply(1, 1)), p.clip); shown && isThin(box) {
		p.addRule(box)
	} else if shown {
		p.figures = append(p.figures, box)
	}
}
