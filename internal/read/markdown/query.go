package markdown

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

// readPassages returns as many of the best passages as fit. Its offsets count passages.
func readPassages(ctx context.Context, blocks []page.Block, options Options) (Part, error) {
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(b page.Block) bool { return !Includes(&b) })
	ranking, err := passage.Rank(ctx, blocks, options.Query, options.Embedder)
	if err != nil {
		return Part{}, err
	}
	total := len(ranking.Passages)
	if err := checkOffset(options.Offset, total); err != nil || total == 0 {
		return Part{Diagnostics: ranking.Diagnostics}, err
	}
	part, count := fitPassages(blocks, ranking.Passages[options.Offset:], options)
	part.Diagnostics.Merge(ranking.Diagnostics)
	return part.before(options.Offset+count, total), nil
}

// fitPassages writes the first passages that fit, and at least one.
func fitPassages(blocks []page.Block, passages []passage.Passage, options Options) (part Part, count int) {
	headings := passage.Headings(blocks)
	render := func(count int) *Document { return renderPassages(blocks, headings, passages[:count], options) }
	most := min(len(passages), options.MaxChars) // No passage is shorter than one character.
	if count = sort.Search(most, func(i int) bool { return len(render(i+1).text) > options.MaxChars }); count > 0 {
		fitting := render(count)
		return fitting.part(0, len(fitting.text)), count
	}
	// Not even the best one fits, so it goes without its headings, and is cut.
	best := renderPassages(blocks, nil, passages[:1], options)
	end := best.cut(0, options.MaxChars)
	if part = best.part(0, end); end < len(best.text) {
		part.Diagnostics.Add("passage_cut",
			"the passage has %d characters, and no later part has the rest; raise maxChars", len(best.text))
	}
	return part, 1
}

// renderPassages writes passages in page order, each under its headings.
func renderPassages(blocks []page.Block, headings []int, passages []passage.Passage, options Options) *Document {
	byBlock := map[int][]passage.Passage{}
	for _, p := range passages {
		byBlock[p.Block] = append(byBlock[p.Block], p)
	}
	for _, p := range passages {
		for i := p.Block; headings != nil && headings[i] != passage.NoHeading; i = headings[i] {
			byBlock[headings[i]] = nil
		}
	}
	w := writer{options: options}
	for _, i := range slices.Sorted(maps.Keys(byBlock)) {
		slices.SortFunc(byBlock[i], func(a, b passage.Passage) int { return cmp.Compare(a.Start, b.Start) })
		w.block(&blocks[i], byBlock[i])
	}
	return &w.Document
}
