package layout

import (
	"regexp"
	"slices"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/table"
)

// maxInterruptions is how many footnotes, captions and tables may stand within a paragraph.
const maxInterruptions = 8

// joinContinued joins the paragraphs and tables that go on in the next column or on the next page.
func joinContinued(sheets []*sheet) {
	var seen []*block
	for i, s := range sheets {
		// What is read is never joined to what is recognised, nor to anything across a page without text.
		if len(s.blocks) == 0 || s.OCR != sheets[max(0, i-1)].OCR {
			seen = nil
		}
		if len(seen) > 0 {
			s.continueTable(seen)
		}
		s.blocks = slices.DeleteFunc(s.blocks, func(b *block) bool {
			if start := startOf(b, seen); start != nil {
				start.lines = append(start.lines, b.lines...)
				return true
			}
			seen = append(seen[max(0, len(seen)-maxInterruptions):], b)
			return false
		})
	}
}

// startOf returns the paragraph that b is the rest of, or nil.
func startOf(b *block, seen []*block) *block {
	if b.kind != paragraph || geom.IsCaption(b.lines[0].Text) || geom.IsMarker(b.lines[0].First().Text) {
		return nil
	}
	next, interrupted := b.lines[0], false
	for _, start := range slices.Backward(seen) {
		if start.kind == heading || start.kind == code {
			return nil
		}
		if start.kind == tabular || start.style().Size < 0.93*next.Size || geom.IsCaption(start.lines[0].Text) {
			interrupted = true
			continue
		}
		last := start.last()
		moved := last.sheet != next.sheet || next.Top < last.Top
		if !moved || !sameSize(last.Style, next.Style) || !last.IsWide() || geom.EndsSentence(last.Text) {
			return nil
		}
		if geom.StartsLower(next.Text) || geom.EndsOpen(last.Text) {
			return start
		}
		// A name or a number may come next, if the lines on both sides are those of a paragraph's middle.
		flush := len(b.lines) == 1 || next.Left < b.lines[1].Left+1
		if len(start.lines) > 1 && last.full && flush && !interrupted && !restyled(last.Phrase, next.Phrase) {
			return start
		}
		return nil
	}
	return nil
}

var continued = regexp.MustCompile(`(?i)\b(?:continue[ds]|cont['’]?d|cont\.|fortsetzung|suite\))`)

// continueTable adds the table at the top of the page to the one that ended the page before.
func (s *sheet) continueTable(seen []*block) {
	isNotice := func(b *block) bool { return b.kind != tabular && len(b.lines) < 4 && continued.MatchString(b.text()) }
	at := slices.IndexFunc(s.blocks, func(b *block) bool { return !isNotice(b) })
	if at < 0 {
		return
	}
	for _, start := range slices.Backward(seen) {
		if start.kind != tabular {
			// Footnotes, and a note that the table goes on, may stand under it.
			small := start.style().Size < 0.95*s.usual.Size
			if isNotice(start) || small || len(start.lines) == 1 && start.Top > (1-edgeShare)*s.Height {
				continue
			}
			return
		}
		if start.parts[len(start.parts)-1].sheet.Number != s.Number-1 {
			return
		}
		if rest, ok := s.restOf(start.parts[0].Table, s.blocks[at]); ok {
			start.parts = append(start.parts, rest)
			for _, notice := range s.blocks[:at] {
				notice.kind = boilerplate
			}
			s.furniture, s.blocks = append(s.furniture, s.blocks[:at]...), s.blocks[at+1:]
		}
		return
	}
}

// restOf returns a block as the rest of a table, if it is that. A last row alone was not found as a table.
func (s *sheet) restOf(start *table.Table, b *block) (rest tablePart, ok bool) {
	switch {
	case b.kind == tabular:
		rest = b.parts[0]
		rest.skip, ok = rest.Continues(start)
	case b.kind == paragraph && len(b.lines) == 1:
		rest = tablePart{Table: start.RowOf(b.lines[0].Phrase), sheet: s}
		ok = rest.Table != nil
	}
	return rest, ok
}
