package markdown

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

// readPassages returns as many of the best passages as fit. Its offsets count passages.
func readPassages(blocks []page.Block, options Options) (Part, error) {
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(b page.Block) bool { return !Includes(&b) })
	ranked, err := passage.Rank(blocks, options.Query)
	if err != nil {
		return Part{}, err
	}
	if err := checkOffset(options.Offset, len(ranked)); err != nil || len(ranked) == 0 {
		return Part{}, err
	}
	rest, headings := ranked[options.Offset:], passage.Headings(blocks)
	render := func(count int) *Document { return renderPassages(blocks, headings, rest[:count], options) }

	// No passage is shorter than one character.
	count := sort.Search(min(len(rest), options.MaxChars), func(i int) bool { return len(render(i+1).text) > options.MaxChars })
	if count > 0 {
		fitting := render(count)
		return fitting.part(0, len(fitting.text)).before(options.Offset+count, len(ranked)), nil
	}
	// Not even the best one fits, so it goes without its headings, and is cut.
	best := renderPassages(blocks, nil, rest[:1], options)
	end := best.cut(0, options.MaxChars)
	part := best.part(0, end)
	if end < len(best.text) {
		part.Diagnostics.Add("passage_cut", "the passage has %d characters, and no later part has the rest; raise maxChars", len(best.text))
	}
	return part.before(options.Offset+1, len(ranked)), nil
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
