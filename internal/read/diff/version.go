package diff

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
)

const (
	// noOwner is the owner of a block above the first heading.
	noOwner = -1
	// maxValueLength, in code points, holds a price with its terms: "$12 per user per month, billed yearly".
	maxValueLength = 64
)

type digest [sha256.Size]byte

// version is one snapshot's blocks, with what identifies each.
type version struct {
	blocks []page.Block
	// address is the page's own, normalised.
	address  string
	language string
	// content is what must be equal for a block to be unchanged. placed adds the content of its owners.
	content, placed []digest
	// owner is the block that gives each its meaning: the heading above it or, for a value, what it is the value of.
	owner []int
}

func newVersion(analysis *page.Analysis) *version {
	count := len(analysis.Blocks)
	v := &version{
		blocks: analysis.Blocks, address: page.NormalizeURL(analysis.Envelope.Source.URI), language: analysis.Envelope.Language,
		content: make([]digest, count), placed: make([]digest, count), owner: make([]int, count),
	}
	repeats := make(map[digest]int, count)
	for i := range v.blocks {
		if v.content[i] = v.side(i).digest(); v.blocks[i].IsShown() {
			repeats[v.content[i]]++
		}
	}
	headings, subject, namesakes := []int{noOwner}, noOwner, map[digest]int{}
	for i := range v.blocks {
		switch block := &v.blocks[i]; {
		case !block.IsShown():
			v.place(i, noOwner)
		case block.Kind == page.KindHeading && !isPriceLike(block):
			for len(headings) > 1 && v.blocks[headings[len(headings)-1]].Level >= block.Level {
				headings = headings[:len(headings)-1]
			}
			v.place(i, headings[len(headings)-1])
			// Sections of one name are told apart by their order.
			namesakes[v.placed[i]]++
			v.placed[i] = sha256.Sum256(fmt.Append(v.placed[i][:], namesakes[v.placed[i]]))
			headings, subject = append(headings, i), i
		case isLaterStep(block):
			v.place(i, subject)
			subject = i
		case repeats[v.content[i]] > 1 || isValue(block):
			v.place(i, subject)
		default:
			v.place(i, headings[len(headings)-1])
			subject = i
		}
	}
	return v
}

func (v *version) place(i, owner int) {
	v.owner[i], v.placed[i] = owner, v.content[i]
	if owner != noOwner {
		v.placed[i] = sha256.Sum256(append(v.placed[owner][:], v.content[i][:]...))
	}
}

// isLaterStep reports whether a block starts a numbered item after the first, whose place in the order is part of what it says.
func isLaterStep(block *page.Block) bool {
	last := len(block.Nesting) - 1
	return last >= 0 && block.Nesting[last].Number > 1 && !block.Nesting[last].Continued
}

// isValue reports whether a block means little without the one before it.
func isValue(block *page.Block) bool {
	isShort := block.Span.Len() <= maxValueLength
	return block.Role == page.RoleDefinition || (isShort && strings.ContainsFunc(block.Text, unicode.IsDigit))
}

// isPriceLike tells a price that is set as a heading, for its size, from one that starts a section.
func isPriceLike(block *page.Block) bool {
	return isValue(block) && strings.ContainsFunc(block.Text, func(char rune) bool { return unicode.Is(unicode.Sc, char) })
}

// side is a block as one side of a comparison.
type side struct {
	*page.Block
	address string
}

func (v *version) side(i int) side { return side{&v.blocks[i], v.address} }

func (s side) digest() digest {
	content := fmt.Appendf(nil, "%s %d %s", s.Kind, s.Level, s.Text)
	if s.Table != nil { // The text does not show every blank or merged cell.
		content = fmt.Appendf(content, "%q %q", s.Table.Columns, s.Table.Rows)
	}
	for _, image := range s.Images { // Sites rename the same picture with each build, so only its description counts.
		if image.Region != page.RegionBoilerplate {
			content = append(append(content, 0), image.Alt...)
		}
	}
	for _, link := range s.Links {
		content = append(append(content, 0), s.target(link)...)
	}
	for _, mark := range s.Marks {
		if mark.Kind == page.MarkDeleted {
			content = fmt.Append(content, mark.Span.Shift(-s.Span.Start()))
		}
	}
	return sha256.Sum256(content)
}

// target is where a link leads: without tracking parameters, and only its fragment if it stays on the page.
func (s side) target(link page.Link) string {
	address, fragment, _ := strings.Cut(link.URL, "#")
	if address = page.NormalizeURL(address); address == s.address {
		address = ""
	}
	return address + "#" + fragment
}
