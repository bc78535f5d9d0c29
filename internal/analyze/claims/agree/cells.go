package agree

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/figure"
	"semantic-browser/internal/text/sentence"
)

const (
	// longestLabel is the most terms in a cell that names its row.
	longestLabel = 5
	// longestCell, in bytes, bounds the work on a cell that many rows share.
	longestCell = 120
	// mostNamesakes is how many rows may share a label before it picks out none.
	mostNamesakes = 4
	// mostColumns bounds the work for one sentence; no one quotes from a wider table.
	mostColumns = 40
)

// Rows finds the table rows that a statement speaks of.
type Rows struct {
	byLabel map[string][]row
	headers map[*page.Table][]header
}

type row struct {
	id    int
	table *page.Table
	cells []string
}

// NewRows returns an empty index.
func NewRows() *Rows { return &Rows{map[string][]row{}, map[*page.Table][]header{}} }

// Add indexes a row under its label: its first cell, or the second after a rank.
func (r *Rows) Add(id int, table *page.Table, at int) {
	cells := table.Rows[at]
	if len(cells) > mostColumns {
		return
	}
	for column, cell := range cells[:min(2, len(cells))] {
		words := parseText(cell).words()
		if rank, err := strconv.Atoi(cell); err == nil && rank < 1000 || len(words) == 0 {
			continue
		}
		if key := strings.Join(words, " "); len(words) <= longestLabel {
			labelless := slices.Clone(cells)
			clear(labelless[:column+1])
			r.byLabel[key] = append(r.byLabel[key], row{id, table, labelless})
		}
		return
	}
}

// parseText reads a cell. A long one is prose, which gives neither a label nor a figure.
func parseText(text string) *Statement {
	if len(text) > longestCell {
		return &Statement{}
	}
	return Parse(sentence.Tokens(text))
}

// words returns the terms with each figure spelled out, and the years last.
func (s *Statement) words() []string {
	figures := inOrder(s.figures)
	years := len(figures)
	if at := slices.IndexFunc(figures, func(f figure.Figure) bool { return !f.IsYear }); at >= 0 {
		years = at
	}
	words, next := slices.Clone(s.terms), years
	for i, term := range words {
		if strings.HasPrefix(term, "#") {
			words[i], next = figures[next].String(), next+1
		}
	}
	for _, year := range figures[:years] {
		words = append(words, year.String())
	}
	return words
}

// inOrder puts years first, as "in 2020" may stand at either end of a sentence.
func inOrder(figures []figure.Figure) []figure.Figure {
	years := slices.DeleteFunc(slices.Clone(figures), func(f figure.Figure) bool { return !f.IsYear })
	return append(years, slices.DeleteFunc(slices.Clone(figures), func(f figure.Figure) bool { return f.IsYear })...)
}

// Pair relates two claims by their places in a list.
type Pair struct {
	Type     page.RelationType
	From, To int
}

// Check returns the rows, as From, that support or contradict a statement.
func (r *Rows) Check(s *Statement, id int) []Pair {
	if len(r.byLabel) == 0 || len(s.figures) == 0 || s.negated || s.conditional {
		return nil
	}
	words := s.words()
	var named []row
	for start := 0; start < len(words); start++ {
		for end := min(len(words), start+longestLabel); end > start; end-- {
			if rows := r.byLabel[strings.Join(words[start:end], " ")]; len(rows) > 0 && len(rows) <= mostNamesakes {
				named, start = append(named, rows...), end-1
				break
			}
		}
	}
	var supports, contradicts []Pair
	for _, candidate := range named {
		switch r.verdict(candidate, s, words) {
		case page.RelationSupports:
			supports = append(supports, Pair{page.RelationSupports, candidate.id, id})
		case page.RelationContradicts:
			contradicts = append(contradicts, Pair{page.RelationContradicts, candidate.id, id})
		default:
		}
	}
	if len(named) == 1 {
		return append(supports, contradicts...)
	}
	return supports // With several rows in one sentence, a figure may belong to another.
}

func (r *Rows) verdict(candidate row, s *Statement, words []string) page.RelationType {
	var kind page.RelationType
	var quoted bool
	for column, text := range candidate.cells {
		cell := parseText(text)
		if len(cell.figures) != 1 {
			continue
		}
		const longestUnit = 2 // terms beside the figure
		value, header := cell.figures[0], r.header(candidate.table, column)
		some, all := header.sharedWith(words)
		same := slices.ContainsFunc(s.figures, func(f figure.Figure) bool { return !f.Bounds && quotes(f, value, header) })
		quoted = quoted || same && !value.IsYear
		switch {
		case len(cell.terms) > 1+longestUnit:
		case same && (some || value.IsDistinctive() || len(candidate.cells) == 2) && header.allowsYearsOf(s):
			kind = page.RelationSupports
		case !same && all && kind == "" && s.measures(cell, header, words):
			kind = page.RelationContradicts
		}
	}
	if kind == page.RelationContradicts && quoted {
		return ""
	}
	return kind
}

// header is a column's name. What stands in brackets is its unit.
type header struct {
	name  *Statement
	scale float64
	text  string
}

func newHeader(text string) header {
	text = text[:min(len(text), longestCell)]
	name, _, _ := strings.Cut(text, "(")
	h := header{parseText(name), 1, strings.ToLower(text)}
	for _, token := range sentence.Tokens(text) {
		h.scale = max(h.scale, figure.Magnitude(token.Lower))
	}
	return h
}

func (r *Rows) header(table *page.Table, column int) header {
	if _, known := r.headers[table]; !known {
		for _, name := range table.Columns {
			r.headers[table] = append(r.headers[table], newHeader(name))
		}
	}
	if headers := r.headers[table]; column < len(headers) {
		return headers[column]
	}
	return newHeader("")
}

// sharedWith reports whether a sentence has some, and all, of the header's words.
func (h header) sharedWith(words []string) (some, all bool) {
	shared, own := 0, h.name.words()
	for _, word := range own {
		if slices.Contains(words, word) {
			shared++
		}
	}
	return shared > 0, shared > 0 && shared == len(own)
}

// allowsYearsOf reports whether the column is of no year, or of one that the statement could mean.
func (h header) allowsYearsOf(s *Statement) bool {
	isYear := func(f figure.Figure) bool { return f.IsYear }
	at := slices.IndexFunc(h.name.figures, isYear)
	return at < 0 || !slices.ContainsFunc(s.figures, isYear) || slices.ContainsFunc(s.figures, h.name.figures[at].Equals)
}

// quotes reports whether a sentence's figure is a cell's, whose header may give the scale.
func quotes(f, cell figure.Figure, h header) bool {
	if f.Unit != cell.Unit && f.Unit != "" && cell.Unit != "" {
		return false
	}
	scaled := cell
	scaled.Value, scaled.Step = cell.Value*h.scale, cell.Step*h.scale
	if f.Step > 1 && cell.Step < 1 && !f.Names {
		// "Revenue ($m)" over 4.2 is "$4.2 million", however the header spells its scale.
		if f.Value/f.Step == math.Round(cell.Value/cell.Step) {
			return true
		}
	}
	return f.Equals(cell) || f.Equals(scaled)
}

// differences turn a figure into a change, or into a share of something else.
var differences = sentence.Set(`by than more less per averag combin total increas decreas rise fall grow drop ad gain lose`)

// measures reports whether the statement gives one plain value for the very thing in a cell.
func (s *Statement) measures(cell *Statement, h header, words []string) bool {
	values := slices.DeleteFunc(slices.Clone(s.figures), func(f figure.Figure) bool {
		return f.Names || f.IsYear && strings.Contains(h.text, f.String())
	})
	if len(values) != 1 || s.partial || slices.ContainsFunc(words, func(word string) bool { return differences[word] && !h.name.Mentions(word) }) {
		return false
	}
	f, value := values[0], cell.figures[0]
	// Beyond this factor the two are in different units, not in dispute.
	const sameUnit = 3
	ratio := f.Value / (value.Value * h.scale)
	_, sameMeasure := (header{name: &Statement{terms: cell.terms[min(1, len(cell.terms)):]}}).sharedWith(words)
	return !f.Bounds && !f.Rough && f.IsYear == value.IsYear && ratio > 1.0/sameUnit && ratio < sameUnit &&
		(f.Unit == value.Unit || value.Unit == "" && strings.Contains(h.text, f.Unit)) && (len(cell.terms) <= 1 || sameMeasure)
}
