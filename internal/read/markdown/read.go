package markdown

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

// DefaultMaxChars is about 10,000 tokens of English, which common MCP clients
// accept as one reply.
const DefaultMaxChars = 40_000

// Options say which part of a page to read, and how.
type Options struct {
	// MaxChars bounds the part, in code points. Zero means DefaultMaxChars.
	MaxChars int
	// Offset is zero, or the Next of a part that was read from the same blocks
	// with the same Query, Embedder, BlockIDs, DropLinks and DropImages.
	Offset int
	// Query, unless blank, selects the passages that best answer it.
	Query string
	// Embedder, unless nil, lets the query find passages by their meaning too.
	Embedder passage.Embedder
	// BlockIDs puts a line "<!-- block ID -->" before each block.
	BlockIDs bool
	// DropLinks keeps only the text of links, and the alt text of pictures.
	DropLinks bool
	// DropImages leaves the pictures out. A query's passages never have any.
	DropImages bool
	// ListLinks fills in the part's Links.
	ListLinks bool
}

// Part is as much of a page as fits a budget.
type Part struct {
	Markdown string
	// Truncated says that another part follows.
	Truncated bool
	// Next is the Offset of the following part, or zero.
	Next int
	// Links are those in the part, each address once, if the options ask for them.
	Links []ListedLink
	// LeftOut is the same for every part.
	LeftOut LeftOut
	// Diagnostics say what no later part will bring.
	Diagnostics page.Diagnostics
}

// Read returns one part of the main blocks. Without a query the parts,
// concatenated, are the whole; with one, each holds the next best passages.
func Read(ctx context.Context, blocks []page.Block, options Options) (Part, error) {
	if options.MaxChars < 0 {
		return Part{}, page.Errorf(page.CodeInvalidRequest, "maxChars is %d; give 1 or more", options.MaxChars)
	}
	options.MaxChars = cmp.Or(options.MaxChars, DefaultMaxChars)
	var part Part
	var err error
	if strings.TrimSpace(options.Query) != "" {
		part, err = readPassages(ctx, blocks, options)
	} else {
		part, err = readOn(ctx, blocks, options)
	}
	if err != nil {
		return Part{}, err
	}
	part.LeftOut = leftOutOf(blocks)
	return part, nil
}

// unitShift packs a place in the Markdown into an offset: a unit's number, and below it the code points from its start.
const unitShift = 32

// readOn writes the page from an offset until the budget is spent.
func readOn(ctx context.Context, blocks []page.Block, options Options) (Part, error) {
	if options.Offset < 0 {
		return Part{}, errCursor()
	}
	type unitStart struct{ unit, offset int }
	var written []unitStart
	w := writer{options: options}
	skip, budget := options.Offset&(1<<unitShift-1), options.MaxChars
	start, linkBytes := 0, 0
	for unit := range w.units(blocks, options.Offset>>unitShift) {
		if err := ctx.Err(); err != nil {
			return Part{}, err
		}
		// Each unit has its own ration of addresses, so that it reads the same wherever writing began.
		linkBytes, w.linkBytes = linkBytes+w.linkBytes, 0
		if len(w.text) <= skip {
			skip, linkBytes = skip-len(w.text), 0
			w.discard()
			continue
		}
		written, start = append(written, unitStart{unit, start}), len(w.text)
		if len(w.text)-skip > budget {
			break
		}
		if linkBytes > maxLinkBytes {
			budget = len(w.text) - skip
		}
	}
	if len(written) == 0 && options.Offset > 0 {
		return Part{}, errCursor()
	}
	end := w.cut(skip, budget)
	part := w.part(skip, end)
	for _, at := range written {
		if at.offset <= end && end < len(w.text) {
			part.Truncated, part.Next = true, at.unit<<unitShift+end-at.offset
		}
	}
	return part, nil
}

// discard drops what has been written, and stays in the block that it ended in.
func (d *Document) discard() {
	d.text, d.origins, d.starts = d.text[:0], d.origins[:0], d.starts[len(d.starts)-1:]
	d.starts[0].offset = 0
}

func (d *Document) part(start, end int) Part {
	part := Part{Markdown: string(d.text[start:end]), Links: d.linksIn(start, end)}
	if d.linksDropped {
		part.Diagnostics.Add("links_dropped",
			"a stretch of the page has over %d MiB of addresses, and its later links keep only their text", maxLinkBytes>>20)
	}
	return part
}

// before says where the following part starts, unless this one is the last.
func (p Part) before(next, total int) Part {
	if next < total {
		p.Truncated, p.Next = true, next
	}
	return p
}

func checkOffset(offset, total int) error {
	if offset < 0 || offset > 0 && offset >= total {
		return errCursor()
	}
	return nil
}

func errCursor() error {
	return page.Errorf(page.CodeInvalidRequest, "cursor lies outside this page; send a nextCursor unchanged, or none to start again")
}

// cut returns where a part that begins at start should end: between blocks if
// it can, and then not between a heading and its section.
func (d *Document) cut(start, budget int) int {
	if budget >= len(d.text)-start {
		return len(d.text)
	}
	limit, belowHeading := start+budget, 0
	for _, block := range slices.Backward(d.starts) {
		switch {
		case block.offset > limit || block.offset <= start:
		case !block.afterHeading:
			return block.offset
		default:
			belowHeading = max(belowHeading, block.offset)
		}
	}
	if belowHeading > 0 {
		return belowHeading
	}
	return start + cutInside(d.text[start:], budget)
}

// seams are the places to cut a block at, best first. But for the first, the
// rest begins with a letter, so that it does not read as a list or a heading.
var seams = []func(before []rune, next rune) bool{
	func(before []rune, _ rune) bool { return before[len(before)-1] == '\n' },
	func(before []rune, next rune) bool {
		end := string(before[max(len(before)-2, 0):])
		return unicode.IsLetter(next) && (end == ". " || end == "? " || end == "! " || strings.HasSuffix(end, "。"))
	},
	func(before []rune, next rune) bool { return unicode.IsLetter(next) && before[len(before)-1] == ' ' },
	func(before []rune, next rune) bool { return before[len(before)-1] != '\\' && !unicode.IsMark(next) },
}

// cutInside looks in the budget's second half only, so that parts stay large.
func cutInside(text []rune, budget int) int {
	for _, isSeam := range seams {
		for end := budget; end > budget/2; end-- {
			if isSeam(text[:end], text[end]) {
				return end
			}
		}
	}
	return budget
}
