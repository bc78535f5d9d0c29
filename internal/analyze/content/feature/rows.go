package feature

import (
	"fmt"
	"math/bits"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/content/trees"
	"semantic-browser/internal/page"
)

// A row has the features that the first forest reads, and then those of
// Context, which only the second reads.
const (
	FirstWidth = 224
	Width      = trees.MaxWidth
)

// Rows makes the features of a page's blocks under one lexicon.
type Rows struct {
	*Page
	Kinds  Kinds
	markup []markupLeaning
	text   []textLeaning
	// textSums[i] adds up the mean leaning, by size, of the blocks before block i.
	textSums []float64
	// withTitle and withCore hold, for each node, the nearest node around it that also holds those.
	withTitle, withCore, withLead []int32
}

// Rows prepares the page's features.
func (p *Page) Rows(lexicon Lexicon) *Rows {
	r := &Rows{Page: p, markup: p.markupLeanings(lexicon), text: p.textLeanings(lexicon)}
	r.textSums = p.weightedSums(func(i int) float32 { return r.text[i].mean })
	r.withTitle = p.nearestHolding(p.around(p.Title, p.Title+1))
	r.withCore = p.nearestHolding(p.Nodes[p.core].Range)
	r.withLead = p.nearestHolding(p.Nodes[p.lead].Range)
	r.Kinds = lexicon.KindsOf(p.Vocabulary())
	return r
}

// weightedSums returns running sums of a value times each block's size.
func (p *Page) weightedSums(value func(block int) float32) []float64 {
	sums := make([]float64, len(p.Blocks)+1)
	for i := range p.Blocks {
		sums[i+1] = sums[i] + float64(value(i)*p.Blocks[i].Size)
	}
	return sums
}

func (p *Page) nearestHolding(blocks Range) []int32 {
	nearest := make([]int32, len(p.Nodes))
	for i := 1; i < len(p.Nodes); i++ {
		nearest[i] = nearest[p.Nodes[i].Parent]
		if p.Nodes[i].First <= blocks.First && blocks.End <= p.Nodes[i].End {
			nearest[i] = int32(i)
		}
	}
	return nearest
}

// Fill writes a block's first features.
func (r *Rows) Fill(row *trees.Row, index int) {
	b := &r.Blocks[index]
	out := row[:0]
	out = append(out, r.summary...)
	out = append(out, r.Kinds[:]...)
	out = r.leadFeatures(out, index)
	out = r.ownFeatures(out, b)
	out = r.markupFeatures(out, b)
	out = r.wordingFeatures(out, index)
	out = r.placeFeatures(out, index)
	out = r.neighbourFeatures(out, index)
	for _, node := range r.surroundings(b) {
		out = r.nodeFeatures(out, node, index)
	}
	mustHave(out, FirstWidth)
}

// surroundings are the three smallest groups around a block, and its section.
func (p *Page) surroundings(b *Block) [4]int32 {
	first := p.groupOf(b)
	second := p.Nodes[first].group
	return [...]int32{first, second, p.Nodes[second].group, p.Nodes[b.Node].section}
}

func (r *Rows) leadFeatures(out []float32, index int) []float32 {
	b, lead := &r.Blocks[index], &r.Nodes[r.lead]
	node, withLead := &r.Nodes[b.Node], &r.Nodes[r.withLead[b.Node]]
	sameArticle := float32(0)
	if node.article != lead.article {
		sameArticle = -1 - flag(node.article != 0)
	} else if node.article != 0 {
		sameArticle = 1
	}
	card := r.tally(r.Nodes[node.Card].Range)
	return append(out,
		sameArticle, distance(lead.Range, index), float32(node.depth-withLead.depth), float32(lead.depth-withLead.depth),
		flag(b.Template == r.Blocks[r.leadBlock].Template), float32(r.templates[b.Template].groups),
		ratio(r.Nodes[r.groupOf(b)].held, r.Nodes[r.core].held), ratio(r.Nodes[r.groupOf(b)].held, lead.held),
		float32(card.linkedHeadings), ratio(float32(r.templates[b.Template].prose), lead.held+1),
	)
}

func (r *Rows) ownFeatures(out []float32, b *Block) []float32 {
	words, template, node := float32(b.words), r.templates[b.Template], &r.Nodes[b.Node]
	return append(out,
		b.Size, b.LinkShare, node.links, ratio(node.jumps, node.links), ratio(b.Size, words),
		ratio(b.capitalised, b.words), ratio(float32(b.digits), b.Size), ratio(b.commas, b.words),
		float32(b.stops), ratio(b.separators, b.words), float32(b.currencies), endingRank(b.ending),
		b.bold, b.emphasised, b.coded, ratio(b.inTitle, words), ratio(b.inDescription, words), b.inDescription,
		b.Copies, b.copiesBefore, flag(b.Collapsed),
		float32(b.level), flag(b.tag == atom.P), flag(b.tag == atom.Li), flag(b.role == page.RoleQuote),
		flag(b.Kind == page.KindCode)-flag(b.Kind == page.KindCaption), flag(b.Kind == page.KindTable),
		float32(template.blocks), ratio(template.size, template.blocks), ratio(template.linked, template.size),
		ratio(template.size, r.total().size), ratio(template.prose, r.total().prose),
	)
}

// endingRank orders final characters from a teaser's to a sentence's.
func endingRank(char rune) float32 {
	switch char {
	case '…', ']', '»', '›', '→', '>':
		return -1
	case ':', '：':
		return 1
	case '?', '!', '？', '！':
		return 2
	case '.', '。', '।', '"', '”', '“':
		return 3
	}
	return 0
}

func (r *Rows) markupFeatures(out []float32, b *Block) []float32 {
	node, total := &r.Nodes[b.Node], float32(r.total().size)
	for bit := range landmarkCount {
		out = append(out, float32(node.Landmarks>>bit&1))
	}
	// A cue says the more, the less of the page its element holds.
	for _, giver := range node.cueNodes {
		strength := float32(0)
		if giver > 0 {
			strength = 1.01 - r.Size(r.Nodes[giver-1].Range)/total
		}
		out = append(out, strength)
	}
	l, card := &r.markup[b.Node], &r.Nodes[node.Card]
	cardTally := r.tally(card.Range)
	return append(out,
		l.own.low, l.own.high, l.own.mean, l.path.low, l.path.high, l.path.mean, l.near.low, l.near.high, l.near.mean,
		float32(bits.OnesCount32(uint32(node.Cues&Chrome))), float32(node.depth),
		float32(card.Twins), float32(cardTally.size), ratio(cardTally.linked, cardTally.size), card.images,
		float32(cardTally.prices), ratio(r.Size(r.Nodes[card.group].Range), total),
	)
}

func (r *Rows) wordingFeatures(out []float32, index int) []float32 {
	own, b := r.text[index], &r.Blocks[index]
	out = append(out, own.low, own.high, own.mean, own.phrase)
	if b.heading < 0 {
		return append(out, 0, 0, 0, 0, 0, -1)
	}
	heading, above := &r.Blocks[b.heading], r.text[b.heading]
	return append(out, above.low, above.mean, above.phrase, float32(heading.level), heading.LinkShare, float32(index-int(b.heading)))
}

func (r *Rows) placeFeatures(out []float32, index int) []float32 {
	b, before, total := &r.Blocks[index], r.sums[index], r.total()
	node, core := &r.Nodes[b.Node], &r.Nodes[r.core]
	fromCore := r.sums[index].plus(r.sums[min(max(index, int(core.First)), int(core.End)-1)], -1)
	withCore := &r.Nodes[r.withCore[b.Node]]
	out = append(out,
		ratio(before.size, total.size), ratio(before.prose, total.prose), float32(total.prose-r.sums[index+1].prose),
		flag(core.Has(index)), float32(fromCore.blocks), float32(fromCore.size),
		float32(node.depth-withCore.depth), float32(core.depth-withCore.depth),
	)
	if r.Title < 0 {
		return append(out, 0, 0, 0, 0, -1, -1)
	}
	fromTitle, withTitle := before.plus(r.sums[r.Title], -1), &r.Nodes[r.withTitle[b.Node]]
	return append(out,
		float32(fromTitle.blocks), float32(fromTitle.prose), float32(fromTitle.linked), float32(fromTitle.headings),
		ratio(r.Size(withTitle.Range), float32(total.size)), float32(r.Nodes[r.Blocks[r.Title].Node].depth-withTitle.depth),
	)
}

// window is how many blocks on each side count as near.
const window = 5

func (r *Rows) neighbourFeatures(out []float32, index int) []float32 {
	for _, side := range [...]Range{r.around(index-1, index), r.around(index+1, index+2), r.around(index-window, index), r.around(index+1, index+1+window)} {
		t := r.tally(side)
		out = append(out, float32(t.size), ratio(t.linked, t.size), ratio(r.textSums[side.End]-r.textSums[side.First], t.size))
	}
	return out
}

func (r *Rows) nodeFeatures(out []float32, number int32, index int) []float32 {
	node := &r.Nodes[number]
	t, total := r.tally(node.Range), r.total()
	blocks := float32(t.blocks)
	opening := r.text[node.First]
	return append(out,
		float32(t.size), ratio(t.size, total.size), ratio(t.prose, total.prose), ratio(t.linked, t.size),
		ratio(t.size, t.blocks), ratio(t.headings, t.blocks), ratio(t.prices, t.blocks),
		node.images/blocks, node.controls/blocks, node.elements/float32(t.size), float32(node.Twins),
		(float32(index-int(node.First))+0.5)/blocks, r.markup[number].own.mean,
		ratio(r.textSums[node.End]-r.textSums[node.First], t.size), opening.mean+opening.phrase,
	)
}

// mustHave catches a feature that was added without room for it.
func mustHave(features []float32, width int) {
	if len(features) > width {
		panic(fmt.Sprintf("feature: a row has %d features, not %d", len(features), width))
	}
}
