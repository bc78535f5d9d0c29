package segment

import (
	"context"
	"slices"
	"unicode"

	"semantic-browser/internal/page"
)

// Align moves the document onto a text that another program made from the same
// page. Each block takes its text from there. Blocks that the text lacks are
// dropped, and text that no block claims becomes paragraphs.
func (d *Document) Align(text string) { _ = d.align(context.Background(), text) }

func (d *Document) align(ctx context.Context, text string) error {
	if text = validUTF8(text); text == d.Text {
		return nil
	}
	a := alignment{ours: []rune(d.Text), theirs: []rune(text)}
	// A block that is absent can steal its neighbour's first letters, so a
	// second pass goes without it.
	present := a.match(ctx, d.Blocks, nil)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	present = a.match(ctx, d.Blocks, present)
	if ctx.Err() != nil {
		return ctx.Err()
	}

	old := *d
	d.Text, d.Blocks, d.Origins = text, nil, nil
	spans := a.blockSpans(old.Blocks, present)
	end, origin := 0, Origin{}
	for n, i := range present {
		d.addUnclaimed(a.theirs, page.Span{end, spans[n].Start()}, origin)
		d.Blocks, d.Origins = append(d.Blocks, a.move(old.Blocks[i], spans[n])), append(d.Origins, old.Origins[i])
		end, origin = spans[n].End(), old.Origins[i]
	}
	d.addUnclaimed(a.theirs, page.Span{end, len(a.theirs)}, origin)
	if len(present) == 0 {
		d.Elements, d.pictures, d.SourceType = nil, nil, "text/plain"
	}
	a.moveElements(d.Elements)
	if missing := len(old.Blocks) - len(present); missing > 0 {
		d.Diagnostics.Add("blocks_not_in_text", "%d blocks of the HTML are not in rendered.text and were left out; leave the text empty to have it derived", missing)
	}
	d.identify()
	d.TraceSections()
	return nil
}

// addUnclaimed adds text that the HTML lacks, as if it lay beside the block before it.
func (d *Document) addUnclaimed(text []rune, span page.Span, beside Origin) {
	for _, block := range paragraphs(span.In(text), span.Start(), MaxBlocks-len(d.Blocks)) {
		d.Blocks = append(d.Blocks, block)
		d.Origins = append(d.Origins, Origin{Container: beside.Container, Inner: beside.Container})
	}
}

// alignment maps the code points of our text to those of theirs.
type alignment struct {
	ours, theirs []rune
	// twins holds, for each of ours, an offset into theirs or unmatched.
	twins []int32
}

// match aligns the candidate blocks (nil means all), whatever their white
// space and letter case, and returns those that were mostly found.
func (a *alignment) match(ctx context.Context, blocks []page.Block, candidates []int) []int {
	if candidates == nil {
		for i := range blocks {
			candidates = append(candidates, i)
		}
	}
	var ours, theirs folded
	starts := []int{0}
	for _, i := range candidates {
		ours.add(a.ours, blocks[i].Span)
		starts = append(starts, len(ours.runes))
	}
	theirs.add(a.theirs, page.Span{0, len(a.theirs)})
	a.twins = slices.Repeat([]int32{unmatched}, len(a.ours))
	twins := matchRunes(ctx, ours.runes, theirs.runes)
	for n := range candidates {
		gather(ours.runes[starts[n]:starts[n+1]], theirs.runes, twins[starts[n]:starts[n+1]])
	}
	for i, twin := range twins {
		if twin != unmatched {
			a.twins[ours.offsets[i]] = theirs.offsets[twin]
		}
	}
	return slices.DeleteFunc(append([]int{}, candidates...), func(i int) bool {
		found, missed := a.count(blocks[i].Span)
		return found <= missed
	})
}

// folded is text without white space or letter case, and where each rune came from.
type folded struct {
	runes   []rune
	offsets []int32
}

func (f *folded) add(text []rune, span page.Span) {
	for offset := span.Start(); offset < span.End(); offset++ {
		if char := text[offset]; !isBlank(char) && !isInvisible(char) {
			f.runes, f.offsets = append(f.runes, unicode.ToLower(char)), append(f.offsets, int32(offset))
		}
	}
}

func (a *alignment) count(span page.Span) (found, missed int) {
	for offset := span.Start(); offset < span.End(); offset++ {
		if a.twins[offset] != unmatched {
			found++
		} else if !isBlank(a.ours[offset]) {
			missed++
		}
	}
	return found, missed
}

// twin returns the span of theirs from the first to the last match in a span of ours.
func (a *alignment) twin(span page.Span) (page.Span, bool) {
	start, end := span.Start(), span.End()
	for start < end && a.twins[start] == unmatched {
		start++
	}
	for start < end && a.twins[end-1] == unmatched {
		end--
	}
	if start == end {
		return page.Span{}, false
	}
	return page.Span{int(a.twins[start]), int(a.twins[end-1]) + 1}, true
}

// moveElements gives each element the span from the first to the last match in its own.
func (a *alignment) moveElements(elements []Element) {
	// ends[i] is where the matches before offset i end, and starts[i] where those from it start.
	ends, starts := make([]int32, len(a.twins)+1), make([]int32, len(a.twins)+1)
	for i, twin := range a.twins {
		ends[i+1] = max(ends[i], twin+1)
	}
	starts[len(a.twins)] = ends[len(a.twins)]
	for i, twin := range slices.Backward(a.twins) {
		if starts[i] = twin; twin == unmatched {
			starts[i] = starts[i+1]
		}
	}
	for i := range elements {
		span := &elements[i].Span
		end := int(ends[span.End()])
		*span = page.Span{min(int(starts[span.Start()]), end), end}
	}
}

// maxTrimming is the longest bullet, number or glyph beside a block's own text.
const maxTrimming = 8

// blockSpans returns where the present blocks lie in their text. Each takes
// the rest of its lines if that is little, and else the rest of its words.
func (a *alignment) blockSpans(blocks []page.Block, present []int) []page.Span {
	spans := make([]page.Span, len(present))
	for n, i := range present {
		spans[n], _ = a.twin(blocks[i].Span)
	}
	for n, i := range present {
		floor, ceiling := 0, len(a.theirs)
		if n > 0 {
			floor = spans[n-1].End()
		}
		if n+1 < len(spans) {
			ceiling = spans[n+1].Start()
		}
		_, missed := a.count(blocks[i].Span)
		spans[n][0] -= a.overhang(spans[n].Start()-1, floor-1, -1, missed+maxTrimming, blocks[i].Kind == page.KindCode)
		spans[n][1] += a.overhang(spans[n].End(), ceiling, 1, missed+maxTrimming, false)
	}
	return spans
}

// overhang counts the code points that a block takes, going by step from an offset up to a limit.
func (a *alignment) overhang(from, limit, step, allowance int, withIndentation bool) int {
	word, visible, length := 0, 0, 0
	for offset := from; offset != limit && a.theirs[offset] != '\n'; offset += step {
		if length++; isBlank(a.theirs[offset]) {
			continue
		}
		if word == length-1 {
			word = length
		}
		if visible = length; visible > allowance {
			return min(word, allowance)
		}
	}
	if withIndentation {
		return length
	}
	return visible
}

// move returns a block with all its spans in their text.
func (a *alignment) move(block page.Block, span page.Span) page.Block {
	end := block.Span.End()
	block.Span, block.Text = span, span.In(a.theirs)
	links, marks := block.Links, block.Marks
	block.Links, block.Marks = nil, nil
	for _, link := range links {
		if twin, found := a.twin(link.Span); found {
			block.Links = append(block.Links, page.Link{URL: link.URL, Span: twin})
		}
	}
	for _, mark := range marks {
		if twin, found := a.twin(mark.Span); found {
			block.Marks = append(block.Marks, page.Mark{Kind: mark.Kind, Span: twin})
		}
	}
	breaks := block.PageBreaks
	block.PageBreaks = nil
	for _, at := range breaks {
		if twin, found := a.twin(page.Span{at.Offset, end}); found {
			at.Offset = twin.Start()
			block.PageBreaks = append(block.PageBreaks, at)
		}
	}
	if block.Table != nil {
		a.moveCells(block.Table, span.Start())
	}
	return block
}

func (a *alignment) moveCells(table *page.Table, start int) {
	// A merged cell's slots share one search and one string.
	moved := map[page.Span]cell{}
	move := func(span page.Span) cell {
		if _, known := moved[span]; !known {
			twin, found := a.twin(span)
			if !found {
				twin = page.Span{start, start}
			}
			moved[span] = cell{span: twin, text: twin.In(a.theirs)}
		}
		return moved[span]
	}
	for x, span := range table.ColumnSpans {
		table.ColumnSpans[x] = move(span).span
	}
	for y, spans := range table.CellSpans {
		for x, span := range spans {
			c := move(span)
			spans[x], table.Rows[y][x] = c.span, c.text
		}
	}
}
