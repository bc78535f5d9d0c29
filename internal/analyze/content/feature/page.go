// Package feature describes the blocks of a page as numbers. The classifier
// and its trainer both use it, so they cannot drift apart.
//
// Nothing here reads a URL, a script or a style sheet, or names a site.
package feature

import (
	"cmp"
	"context"
	"math/bits"
	"strings"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Page is a document reduced to what the features need.
type Page struct {
	Blocks []Block
	Nodes  []Node
	// Title is the index of the heading that titles the page, or -1.
	Title int
	// Classed counts the nodes that have a class.
	Classed int

	// sums[i] adds up the blocks before block i.
	sums   []tally
	markup []Token
	words  []hash
	// core is the node that holds the most prose directly.
	core int32
	// lead is the node in which the text under the title starts, at leadBlock.
	lead      int32
	leadBlock int
	templates []template
	// isArticle is set when the meta tags say so.
	isArticle bool
	summary   []float32
}

// Range is a run of blocks, or of tokens.
type Range struct{ First, End int32 }

// Has reports whether the range holds the index.
func (r Range) Has(index int) bool { return int(r.First) <= index && index < int(r.End) }

// Len is the number of indices in the range.
func (r Range) Len() int { return int(r.End - r.First) }

// Node is an element that holds at least one whole block.
type Node struct {
	// Range is the node's blocks.
	Range
	Parent int32
	// Cues and Landmarks are the node's own and those of its ancestors.
	Cues      Cue
	Landmarks Landmark
	OwnCues   Cue
	Tag       atom.Atom
	// Signature is made of the tag and the first words of the class. Look is the same, but
	// a node without a class adds its parent's, so that it is shared by one part of each post or card.
	Signature, Look hash
	// Path is made of the signatures from the root down.
	Path hash
	// Twins counts the siblings that look like the node, and Card is the nearest node that has some.
	Twins, Card int32

	tokens Range
	// group is the nearest ancestor with more blocks, and section the largest
	// one, or the node itself, with less than a third of the page's text.
	group, section int32
	// article is the nearest <article>.
	article int32
	// held is the prose that the node holds directly, and half of that one group further in.
	held float32
	// depth counts the groups around the node.
	depth int32
	// cueNodes holds, for each cue, one more than the nearest node that gives it.
	cueNodes *[cueCount]int32
	contents
}

// contents counts the elements in a subtree.
type contents struct{ elements, images, controls, links, jumps float32 }

// Block is what is known of one block.
type Block struct {
	Node int32
	Kind page.Kind
	// Size is the block's length, comparable between scripts, and LinkShare the part of it that lies in links.
	Size, LinkShare float32
	Links           int
	Collapsed       bool
	// IsStructure is set for code, tables, formulas, quotations, definitions and notes, and IsNote for notes.
	IsStructure, IsNote bool
	// IsNotice is set for a short line with a copyright sign.
	IsNotice bool
	// IsShareBar is set for a line of links that pass the page on.
	IsShareBar bool

	texture
	tag                     atom.Atom
	level                   int
	role                    page.Role
	wordRange               Range
	ending                  rune
	bold, emphasised, coded float32
	// inTitle and inDescription count the words shared with those meta tags.
	inTitle, inDescription float32
	// Copies counts the blocks with the same text, and copiesBefore the earlier ones.
	Copies, copiesBefore float32
	// heading is the nearest heading before the block, or -1.
	heading int32
	// Template is shared by the blocks that have the same tags and classes around them.
	Template int32
}

// Describe reduces a document that was parsed from HTML.
func Describe(ctx context.Context, doc *segment.Document) (*Page, error) {
	p := &Page{Blocks: make([]Block, len(doc.Blocks))}
	// No step takes more than a fraction of a second on the largest page.
	for _, step := range []func(){
		func() { p.readNodes(doc) },
		func() { p.readBlocks(doc) },
		p.sumBlocks, p.relateNodes, p.groupTemplates, p.findCore, p.findTitle, p.findLead,
		func() { p.summarise(doc.Meta) },
	} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step()
	}
	return p, nil
}

func (p *Page) readBlocks(doc *segment.Document) {
	var title, description wordSet
	words, _ := readText(cmp.Or(doc.Meta["og:title"], doc.Meta["title"]), nil)
	title.add(words)
	words, _ = readText(cmp.Or(doc.Meta["description"], doc.Meta["og:description"]), words[:0])
	description.add(words)

	p.words = make([]hash, 0, len(doc.Text)/5)
	copies := make(map[string]float32, len(doc.Blocks))
	heading := int32(-1)
	for i := range doc.Blocks {
		source, b := &doc.Blocks[i], &p.Blocks[i]
		b.wordRange.First = int32(len(p.words))
		p.words, b.texture = readText(source.Text, p.words)
		b.wordRange.End = int32(len(p.words))
		b.readSource(source, doc.Origins[i])
		b.inTitle, b.inDescription = title.count(p.wordsOf(b)), description.count(p.wordsOf(b))
		b.copiesBefore, b.heading = copies[source.Text], heading
		copies[source.Text]++
		if b.Kind == page.KindHeading {
			heading = int32(i)
		}
	}
	for i := range doc.Blocks {
		p.Blocks[i].Copies = copies[doc.Blocks[i].Text]
	}
}

func (p *Page) wordsOf(b *Block) []hash { return p.words[b.wordRange.First:b.wordRange.End] }

func (b *Block) readSource(source *page.Block, origin segment.Origin) {
	length := float32(source.Span.Len())
	b.Kind, b.level, b.role, b.Collapsed = source.Kind, source.Level, source.Role, source.Collapsed
	b.Links, b.IsNote = len(source.Links), b.role == page.RoleFootnote
	b.IsStructure = b.Kind == page.KindCode || b.Kind == page.KindTable ||
		b.IsNote || b.role == page.RoleFormula || b.role == page.RoleQuote || b.role == page.RoleTerm || b.role == page.RoleDefinition
	b.IsNotice = length < 2*proseSize && strings.Contains(source.Text, "©")
	// Between code points and bytes: an ideograph says about as much as two letters.
	b.Size = (length + float32(len(source.Text))) / 2
	b.IsShareBar = length < 2*proseSize && isShareBar(source)
	b.LinkShare = min(1, float32(origin.Linked)/length)
	for _, char := range source.Text[max(0, len(source.Text)-4):] {
		b.ending = char
	}
	if strings.HasSuffix(source.Text, "...") {
		b.ending = '…'
	}
	for _, mark := range source.Marks {
		switch share := float32(mark.Span.Len()) / length; mark.Kind {
		case page.MarkStrong:
			b.bold += share
		case page.MarkEmphasis:
			b.emphasised += share
		case page.MarkCode:
			b.coded += share
		}
	}
}

// IsQuote reports whether the block lies in a quotation.
func (b *Block) IsQuote() bool { return b.role == page.RoleQuote }

// IsTechnical reports whether the block is code, mentions some, or is a term that is defined.
func (b *Block) IsTechnical() bool {
	return b.Kind == page.KindCode || b.coded > 0 || b.role == page.RoleTerm
}

// IsSentence reports whether the block ends as one does.
func (b *Block) IsSentence() bool { return endingRank(b.ending) > 1 }

func eachBit[T ~uint32 | ~uint16](set T, visit func(bit int)) {
	for ; set != 0; set &= set - 1 {
		visit(bits.TrailingZeros32(uint32(set)))
	}
}

// Overlaps reports whether two ranges share an index.
func (r Range) Overlaps(other Range) bool { return r.First < other.End && other.First < r.End }

// Holds reports whether all of another range lies in this one.
func (r Range) Holds(other Range) bool { return r.First <= other.First && other.End <= r.End }

// HasDigit reports whether the block's text has one.
func (b *Block) HasDigit() bool { return b.digits > 0 }

// HasControl reports whether a node of one block has a button or a field.
func (n *Node) HasControl() bool { return n.Len() == 1 && n.controls > 0 }
