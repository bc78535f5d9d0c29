package feature

import (
	"semantic-browser/internal/analyze/content/trees"
	"semantic-browser/internal/page"
)

// Context makes the features that spread first estimates along the page and its tree.
type Context struct {
	*Page
	estimates []float32
	// mass[i] is the expected size of the main text before block i.
	mass         []float64
	templateMass []float64
	// subtree and run are the node, and the run of blocks, that best match the main text.
	subtree int32
	run     Range
	// withSubtree holds, for each node, the nearest node around it that also holds the subtree.
	withSubtree []int32
	// sectionEnds holds, for each block, where the next heading stands.
	sectionEnds []int32
	// topic counts words, by their hash's last bits, as far as they are main.
	topic [1 << 13]float32
}

// Context prepares the features that depend on each block's first estimate.
func (p *Page) Context(estimates []float32) *Context {
	c := &Context{Page: p, estimates: estimates, templateMass: make([]float64, len(p.templates)), sectionEnds: make([]int32, len(p.Blocks))}
	c.mass = p.weightedSums(func(i int) float32 { return estimates[i] })
	end := int32(len(p.Blocks))
	for i := len(p.Blocks) - 1; i >= 0; i-- {
		b := &p.Blocks[i]
		c.templateMass[b.Template] += float64(estimates[i] * b.Size)
		for _, word := range p.wordsOf(b) {
			c.topic[int(word)%len(c.topic)] += estimates[i]
		}
		if c.sectionEnds[i] = end; b.Kind == page.KindHeading {
			end = int32(i)
		}
	}
	c.subtree, c.run = p.BestSubtree(estimates), c.bestRun()
	c.withSubtree = p.nearestHolding(p.Nodes[c.subtree].Range)
	return c
}

// BestSubtree returns the node in which main text most outweighs the rest.
func (p *Page) BestSubtree(estimates []float32) int32 {
	surplus := p.weightedSums(func(i int) float32 { return estimates[i] - 0.4 })
	best, most := 0, surplus[len(p.Blocks)]
	for i := range p.Nodes {
		if own := surplus[p.Nodes[i].End] - surplus[p.Nodes[i].First]; own >= most {
			best, most = i, own
		}
	}
	return int32(best)
}

func (c *Context) bestRun() Range {
	best, first, most := Range{0, 1}, int32(0), 0.0
	for end := int32(1); int(end) <= len(c.Blocks); end++ {
		run := Range{first, end}
		switch surplus := c.massOf(run) - float64(c.Size(run))/2; {
		case surplus > most:
			best, most = run, surplus
		case surplus < 0:
			first = end
		}
	}
	return best
}

func (c *Context) massOf(r Range) float64 { return c.mass[r.End] - c.mass[r.First] }

func (c *Context) meanOf(r Range) float32 { return ratio(float32(c.massOf(r)), c.Size(r)) }

// Fill writes a block's features from FirstWidth on.
func (c *Context) Fill(row *trees.Row, index int) {
	b, total := &c.Blocks[index], c.mass[len(c.Blocks)]
	own := float64(c.estimates[index] * b.Size)
	// others is the mean of a part of the page without the block, or -1 if it has nothing else.
	others := func(mass float64, size float32) float32 {
		if size-b.Size < 0.5 {
			return -1
		}
		return float32(mass-own) / (size - b.Size)
	}
	out := row[:FirstWidth]
	out = append(out, c.estimates[index], float32(total), ratio(total, c.total().size), ratio(c.mass[index], total), float32(total-c.mass[index+1]))
	for _, reach := range [...]int{1, 5} {
		before, after := c.meanOf(c.around(index-reach, index)), c.meanOf(c.around(index+1, index+1+reach))
		out = append(out, before, after)
	}
	for _, number := range c.surroundings(b) {
		blocks := c.Nodes[number].Range
		out = append(out, others(c.massOf(blocks), c.Size(blocks)), ratio(c.massOf(blocks), total))
	}
	node, card := &c.Nodes[b.Node], &c.Nodes[c.Nodes[b.Node].Card]
	subtree, withSubtree := &c.Nodes[c.subtree], &c.Nodes[c.withSubtree[b.Node]]
	section := Range{max(b.heading, 0), c.sectionEnds[index]}
	if b.Kind == page.KindHeading {
		section.First = int32(index)
	}
	out = append(out,
		others(c.templateMass[b.Template], float32(c.templates[b.Template].size)), ratio(c.templateMass[b.Template], total),
		c.meanOf(card.Range), c.meanOf(c.Nodes[card.group].Range),
		c.estimates[section.First], others(c.massOf(section), c.Size(section)),
		distance(subtree.Range, index), float32(node.depth-withSubtree.depth), c.meanOf(subtree.Range), ratio(c.massOf(subtree.Range), total),
		distance(c.run, index), c.meanOf(c.run), float32(index-int(c.run.First)), float32(int(c.run.End)-index),
		c.onTopic(index),
	)
	mustHave(out, Width)
}

// distance is 0 within the range, and negative before it.
func distance(r Range, index int) float32 {
	return float32(index - min(max(index, int(r.First)), int(r.End)-1))
}

// onTopic is the share of a block's words that the main text also has elsewhere.
func (c *Context) onTopic(index int) float32 {
	words, shared := c.wordsOf(&c.Blocks[index]), float32(0)
	for _, word := range words {
		if elsewhere := c.topic[int(word)%len(c.topic)] - c.estimates[index]; elsewhere < 1 {
			shared += elsewhere
		} else {
			shared++
		}
	}
	return ratio(shared, float32(len(words)))
}
