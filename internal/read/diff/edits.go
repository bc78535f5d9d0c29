package diff

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/clipperhouse/uax29/v2/words"

	"semantic-browser/internal/page"
)

// EditKind is what an edit changed.
type EditKind string

// The kinds of edit.
const (
	EditText      EditKind = "text"
	EditLink      EditKind = "link"      // From and To are addresses
	EditStrikeOut EditKind = "strikeOut" // From and To are what was struck out
)

// Edit is one difference within a block. From is empty for an insertion, and To for a deletion.
type Edit struct {
	Kind EditKind `json:"kind"`
	From string   `json:"from"`
	To   string   `json:"to"`
	// FromSpan and ToSpan index the text of each snapshot. An empty one is where the other's words would stand.
	FromSpan page.Span `json:"fromSpan,omitzero"`
	ToSpan   page.Span `json:"toSpan,omitzero"`
	// Row and Column name a table's cell.
	Row    string `json:"row,omitempty"`
	Column string `json:"column,omitempty"`
}

func editsOf(from, to side) []Edit {
	var edits []Edit
	if from.Table != nil && to.Table != nil {
		edits = cellEdits(from.Table, to.Table)
	}
	if len(edits) == 0 {
		edits = wordEdits(from.Block, to.Block)
	}
	marks := slices.Concat(markEdits(EditStrikeOut, from.struck(), to.struck()), markEdits(EditLink, from.links(), to.links()))
	if to.Table != nil {
		nameCells(marks, to.Table)
	}
	return append(edits, marks...)
}

// pieces are the parts of a text that are compared whole.
type pieces struct {
	texts []string
	// starts has one more entry, for the end.
	starts []int
}

func wordsOf(block *page.Block) pieces {
	p := pieces{starts: []int{block.Span.Start()}}
	for tokens := words.FromString(block.Text); tokens.Next(); {
		p.texts = append(p.texts, tokens.Value())
		p.starts = append(p.starts, p.starts[len(p.starts)-1]+utf8.RuneCountInString(tokens.Value()))
	}
	return p
}

// wordEdits takes linear time, because the search is of bounded depth: past some fifty edits they grow coarser.
func wordEdits(from, to *page.Block) []Edit {
	before, after := wordsOf(from), wordsOf(to)
	var runs []lcs.Diff
	for _, run := range lcs.DiffLines(before.texts, after.texts) {
		// A space that two rewritten words happen to share does not part them.
		if last := len(runs) - 1; last >= 0 && run.Start == runs[last].End+1 && before.texts[run.Start-1] == " " {
			runs[last].End, runs[last].ReplEnd = run.End, run.ReplEnd
		} else {
			runs = append(runs, run)
		}
	}
	var edits []Edit
	for _, run := range runs {
		edits = append(edits, Edit{
			Kind: EditText,
			From: strings.Join(before.texts[run.Start:run.End], ""), To: strings.Join(after.texts[run.ReplStart:run.ReplEnd], ""),
			FromSpan: page.Span{before.starts[run.Start], before.starts[run.End]},
			ToSpan:   page.Span{after.starts[run.ReplStart], after.starts[run.ReplEnd]},
		})
	}
	return edits
}

// marked is the links or the strike-outs of a block: what is compared of each, and what is shown.
type marked struct {
	keys   []string
	values []page.Value
}

func (s side) links() (m marked) {
	for _, link := range s.Links {
		m.keys, m.values = append(m.keys, s.target(link)), append(m.values, page.Value{Value: link.URL, Span: link.Span})
	}
	return m
}

func (s side) struck() (m marked) {
	runes := []rune(s.Text)
	for _, mark := range s.Marks {
		if mark.Kind == page.MarkDeleted && s.Span.Contains(mark.Span) {
			text := mark.Span.Shift(-s.Span.Start()).In(runes)
			m.keys, m.values = append(m.keys, text), append(m.values, page.Value{Value: text, Span: mark.Span})
		}
	}
	return m
}

func markEdits(kind EditKind, from, to marked) []Edit {
	var edits []Edit
	for i, j := range differing(from.keys, to.keys) {
		before, after := at(from.values, i), at(to.values, j)
		edits = append(edits, Edit{Kind: kind, From: before.Value, To: after.Value, FromSpan: before.Span, ToSpan: after.Span})
	}
	return edits
}
