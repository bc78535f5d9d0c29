package diff

import (
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/words"

	"semantic-browser/internal/page"
)

const (
	unpaired = -1
	// lookahead is how many removed blocks an added one is compared with. A
	// bound keeps the comparison of two unrelated pages linear.
	lookahead = 16
	// minSimilarity is the share of words that an edit keeps and a replacement does not.
	minSimilarity = 0.5
	// labelWords is the size of a price or a status, which an edit may replace whole.
	labelWords = 4
)

// content is what must be equal for a block to be unchanged.
type content struct {
	kind  page.Kind
	level int
	text  string
}

func contentOf(b *page.Block) content { return content{b.Kind, b.Level, b.Text} }

// pairing says which block of one version is which of the other.
type pairing struct {
	from, to     []page.Block
	toOf, fromOf []int
}

func newPairing(from, to []page.Block) *pairing {
	none := []int{unpaired}
	return &pairing{from, to, slices.Repeat(none, len(from)), slices.Repeat(none, len(to))}
}

func (p *pairing) pair(i, j int) { p.toOf[i], p.fromOf[j] = j, i }

func (p *pairing) same(i, j int) bool { return contentOf(&p.from[i]) == contentOf(&p.to[j]) }

func (p *pairing) isFree(i int) bool { return 0 <= i && i < len(p.from) && p.toOf[i] == unpaired }

// unpairedByContent groups the positions of the blocks that have no partner yet.
func unpairedByContent(blocks []page.Block, partners []int) map[content][]int {
	groups := map[content][]int{}
	for i := range blocks {
		if key := contentOf(&blocks[i]); partners[i] == unpaired {
			groups[key] = append(groups[key], i)
		}
	}
	return groups
}

func (p *pairing) pairUnique() {
	before := unpairedByContent(p.from, p.toOf)
	for key, after := range unpairedByContent(p.to, p.fromOf) {
		if len(after) == 1 && len(before[key]) == 1 {
			p.pair(before[key][0], after[0])
		}
	}
}

// pairNeighbours spreads from each pair, and from both ends of the page, over equal blocks.
func (p *pairing) pairNeighbours() {
	p.spread(0, 0, +1)
	p.spread(len(p.from)-1, len(p.to)-1, -1)
}

func (p *pairing) spread(i, j, step int) {
	for ; 0 <= j && j < len(p.to); j += step {
		if p.fromOf[j] == unpaired && p.isFree(i) && p.same(i, j) {
			p.pair(i, j)
		}
		if i = p.fromOf[j]; i != unpaired {
			i += step
		}
	}
}

func (p *pairing) pairRepeats() {
	before := unpairedByContent(p.from, p.toOf)
	for key, after := range unpairedByContent(p.to, p.fromOf) {
		for n := range min(len(after), len(before[key])) {
			p.pair(before[key][n], after[n])
		}
	}
}

// pairEdits joins each added block to the most similar removed one that
// follows the same neighbour.
func (p *pairing) pairEdits() {
	bags := make([]bag, len(p.from))
	for i := range p.from {
		if p.isFree(i) {
			bags[i] = bagOf(p.from[i].Text)
		}
	}
	next := 0
	for j := range p.to {
		if p.fromOf[j] == unpaired {
			p.pairEdit(bags, next, j)
		}
		if p.fromOf[j] != unpaired {
			next = p.fromOf[j] + 1
		}
	}
}

func (p *pairing) pairEdit(bags []bag, first, j int) {
	added := bagOf(p.to[j].Text)
	best, bestScore := unpaired, 0.0
	for i := first; i < first+lookahead && p.isFree(i); i++ {
		score := similarity(bags[i], added)
		if p.replacesInPlace(i, j) && i == first && max(bags[i].size, added.size) <= labelWords {
			score = 1
		}
		if p.from[i].Kind == p.to[j].Kind && score >= minSimilarity && score > bestScore {
			best, bestScore = i, score
		}
	}
	if best != unpaired {
		p.pair(best, j)
	}
}

// replacesInPlace reports whether the same block, or the page's end, follows both.
func (p *pairing) replacesInPlace(i, j int) bool {
	if j+1 == len(p.to) {
		return i+1 == len(p.from)
	}
	return p.fromOf[j+1] == i+1
}

// bag counts a text's words.
type bag struct {
	counts map[string]int
	size   int
}

func bagOf(text string) bag {
	b := bag{counts: map[string]int{}}
	for tokens := words.FromString(strings.ToLower(text)); tokens.Next(); {
		if word := strings.TrimSpace(tokens.Value()); word != "" {
			b.counts[word]++
			b.size++
		}
	}
	return b
}

// similarity is the Dice coefficient.
func similarity(a, b bag) float64 {
	if len(b.counts) < len(a.counts) {
		a, b = b, a
	}
	shared := 0
	for word, count := range a.counts {
		shared += min(count, b.counts[word])
	}
	return 2 * float64(shared) / float64(max(a.size+b.size, 1))
}
