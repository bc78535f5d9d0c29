package segment

import (
	"context"
	"slices"
	"sort"
	"strings"

	"semantic-browser/internal/page"
)

// Select returns a classified document's blocks with new regions: what the
// caller wants is main, and the rest is boilerplate. A block that is wanted in
// part has the rest in Omitted. The document stays as it is.
func (s *Selector) Select(ctx context.Context, doc *Document) ([]page.Block, page.Diagnostics, error) {
	var diagnostics page.Diagnostics
	included, err := doc.match(ctx, s.include, &diagnostics)
	if err != nil {
		return nil, nil, err
	}
	excluded, err := doc.match(ctx, s.exclude, &diagnostics)
	if err != nil {
		return nil, nil, err
	}
	blocks := slices.Clone(doc.Blocks)
	for i := range blocks {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		block := &blocks[i]
		var wanted []page.Span
		if len(s.include) > 0 {
			wanted = clip(included.spans, block.Span)
		} else if s.wholePage || block.IsShown() {
			wanted = []page.Span{block.Span}
		}
		narrow(block, subtract(wanted, excluded.spans))
		block.Images = slices.Clone(block.Images)
	}
	for _, p := range doc.pictures {
		if p.block < 0 {
			continue
		}
		image := &blocks[p.block].Images[p.index]
		wanted := s.wholePage || image.Region == page.RegionMain
		if len(s.include) > 0 {
			wanted = included.elements[p.element]
		}
		image.Region = regionOf(wanted && !excluded.elements[p.element])
	}
	return blocks, diagnostics, nil
}

func regionOf(wanted bool) page.Region {
	if wanted {
		return page.RegionMain
	}
	return page.RegionBoilerplate
}

// clip returns the parts of spans, which are in order, that lie within bounds.
func clip(spans []page.Span, bounds page.Span) (parts []page.Span) {
	first := sort.Search(len(spans), func(i int) bool { return spans[i].End() > bounds.Start() })
	for _, span := range spans[first:] {
		if span.Start() >= bounds.End() {
			break
		}
		parts = append(parts, page.Span{max(span.Start(), bounds.Start()), min(span.End(), bounds.End())})
	}
	return parts
}

// subtract returns what lies in spans and not in holes. Both are in order.
func subtract(spans, holes []page.Span) (rest []page.Span) {
	for _, span := range spans {
		for _, hole := range append(clip(holes, span), page.Span{span.End(), span.End()}) {
			if span.Start() < hole.Start() {
				rest = append(rest, page.Span{span.Start(), hole.Start()})
			}
			span[0] = hole.End()
		}
	}
	return rest
}

// narrow makes a block show only the wanted spans.
func narrow(block *page.Block, wanted []page.Span) {
	if omitted := subtract([]page.Span{block.Span}, wanted); len(wanted) > 0 && len(omitted) > 0 {
		narrowed := omit(*block, omitted)
		if strings.TrimSpace(narrowed.Text) == "" {
			wanted = nil
		} else {
			*block = narrowed
		}
	}
	if block.Region = regionOf(len(wanted) > 0); len(wanted) == 0 && block.Role == page.RoleTitle {
		block.Role = ""
	}
}

// omit returns a copy of a block with spaces in place of the spans.
func omit(block page.Block, spans []page.Span) page.Block {
	text := []rune(block.Text)
	for _, span := range spans {
		if span = keepSeparator(text, span.Shift(-block.Span.Start()), block.Kind); span.Len() == 0 {
			continue
		}
		for i := span.Start(); i < span.End(); i++ {
			text[i] = ' '
		}
		block.Omitted = append(block.Omitted, span.Shift(block.Span.Start()))
	}
	block.Text = string(text)
	if block.Table != nil {
		narrowTable(&block, text)
	}
	return block
}

// keepSeparator shortens an omitted span by the white space at its end, which
// is the line break or indentation of the wanted text after it.
func keepSeparator(text []rune, span page.Span, kind page.Kind) page.Span {
	if span.End() == len(text) {
		return span
	}
	end := span.End()
	for end > span.Start() && isBlank(text[end-1]) {
		end--
	}
	if line := slices.Index(text[end:span.End()], '\n'); line >= 0 && span.Start() == 0 {
		end += line + 1
	} else if line < 0 && kind == page.KindCode && end > 0 {
		end = span.End()
	}
	return page.Span{span.Start(), end}
}

// narrowTable keeps the rows and columns in which some text is left. A lone cell is a paragraph.
func narrowTable(block *page.Block, text []rune) {
	old := block.Table
	textOf := func(span page.Span) string { return span.Shift(-block.Span.Start()).In(text) }
	hasText := func(span page.Span) bool { return strings.TrimSpace(textOf(span)) != "" }
	rows := slices.DeleteFunc(slices.Clone(old.CellSpans), func(row []page.Span) bool { return !slices.ContainsFunc(row, hasText) })
	var columns []int
	named := false
	for x := 0; len(rows) > 0 && x < len(rows[0]); x++ {
		hasName := x < len(old.ColumnSpans) && hasText(old.ColumnSpans[x])
		if hasName || slices.ContainsFunc(rows, func(row []page.Span) bool { return hasText(row[x]) }) {
			columns, named = append(columns, x), named || hasName
		}
	}
	if !named && len(rows)*len(columns) <= 1 {
		block.Kind, block.Table = page.KindParagraph, nil
		return
	}
	pick := func(row []page.Span) (texts []string, spans []page.Span) {
		for _, x := range columns {
			texts, spans = append(texts, textOf(row[x])), append(spans, row[x])
		}
		return texts, spans
	}
	table := &page.Table{Caption: old.Caption}
	for _, row := range rows {
		texts, spans := pick(row)
		table.Rows, table.CellSpans = append(table.Rows, texts), append(table.CellSpans, spans)
	}
	if named {
		table.Columns, table.ColumnSpans = pick(old.ColumnSpans)
		// Names that are joined from several rows stand as long as the header is whole.
		last := slices.MaxFunc(old.ColumnSpans, func(a, b page.Span) int { return a.End() - b.End() })
		if len(clip(block.Omitted, page.Span{block.Span.Start(), last.End()})) == 0 {
			for i, x := range columns {
				table.Columns[i] = old.Columns[x]
			}
		}
	}
	block.Table = table
}
