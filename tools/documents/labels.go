package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/browse/document/pdf"
	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/logit"
)

// sample is a PDF with its labels. Headings is nil where they are not labelled.
type sample struct {
	File     string
	Tables   [][][]string
	Headings []string

	pages []geom.Page
	// cells holds the labelled cells' texts, and neighbours the pairs of them that stand side by side
	// or one above the other.
	cells      map[string]bool
	neighbours map[[2]string]bool
}

func loadSamples(ctx context.Context, folder string) ([]*sample, error) {
	lines, err := os.ReadFile(filepath.Join(folder, "labels.jsonl"))
	if err != nil {
		return nil, err
	}
	var samples []*sample
	for line := range bytes.Lines(lines) {
		s := &sample{}
		if err := json.Unmarshal(line, s); err != nil {
			return nil, fmt.Errorf("labels.jsonl: %w", err)
		}
		if s.pages, err = loadPages(ctx, filepath.Join(folder, s.File)); err != nil {
			return nil, fmt.Errorf("%s: %w", s.File, err)
		}
		s.index()
		samples = append(samples, s)
	}
	return samples, nil
}

func loadPages(ctx context.Context, path string) ([]geom.Page, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := pdf.Load(ctx, data, pdf.Options{})
	if err != nil {
		return nil, err
	}
	return file.Pages, nil
}

func (s *sample) index() {
	s.cells, s.neighbours = map[string]bool{}, map[[2]string]bool{}
	for _, grid := range s.Tables {
		for _, cell := range slices.Concat(grid...) {
			s.cells[normal(cell)] = true
		}
		for _, pair := range neighbours(grid) {
			s.neighbours[pair] = true
		}
	}
}

// normal keeps letters and digits, which is all that the labels are exact about.
func normal(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, norm.NFKC.String(text))
}

// neighbours pairs each cell of a grid with the next one to its right, and below it.
func neighbours(grid [][]string) [][2]string {
	var pairs [][2]string
	above := map[int]string{}
	for _, row := range grid {
		left := ""
		for c, cell := range row {
			if cell = normal(cell); cell == "" {
				continue
			}
			for _, before := range []string{left, above[c]} {
				if before != "" && before != cell {
					pairs = append(pairs, [2]string{before, cell})
				}
			}
			left, above[c] = cell, cell
		}
	}
	return pairs
}

// answer looks a question up in the labels, and reports whether they settle it.
func (s *sample) answer(question logit.Question) (yes, known bool) {
	switch question.Kind {
	case logit.Cell:
		return s.isOneCell(normal(question.Text[0][0]), normal(question.Text[0][1]))
	case logit.Table:
		pairs := neighbours(question.Text)
		right := geom.Share(pairs, func(pair [2]string) bool { return s.neighbours[pair] })
		labelled := geom.Share(pairs, func(pair [2]string) bool { return s.cells[pair[0]] || s.cells[pair[1]] })
		// Between the two is a table that was cut badly.
		return right >= 0.5, right >= 0.5 || min(10*right, 2*labelled) < 1
	default:
		own := normal(question.Text[0][0])
		exact := slices.ContainsFunc(s.Headings, func(heading string) bool { return normal(heading) == own })
		partial := slices.ContainsFunc(s.Headings, func(heading string) bool {
			return len(own) > 5 && strings.Contains(normal(heading), own)
		})
		return exact, s.Headings != nil && exact == (exact || partial)
	}
}

func (s *sample) isOneCell(upper, lower string) (yes, known bool) {
	if upper == "" || lower == "" {
		return false, false
	}
	if s.neighbours[[2]string{upper, lower}] {
		return false, true
	}
	var within, ends, starts bool
	for cell := range s.cells {
		// Two short figures may well stand together within a longer one.
		if len(upper+lower) > 8 || cell == upper+lower {
			within = within || strings.Contains(cell, upper+lower)
		}
		ends, starts = ends || strings.HasSuffix(cell, upper), starts || strings.HasPrefix(cell, lower)
	}
	if within {
		return true, true
	}
	return false, ends && starts
}
