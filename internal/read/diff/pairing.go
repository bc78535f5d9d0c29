package diff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/words"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/date"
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

// pairing says which block of one version is which of the other.
type pairing struct {
	from, to     *version
	toOf, fromOf []int
}

// pair follows Heckel (1978), which takes linear time: blocks that occur once in each version anchor the rest.
func pair(from, to *version) *pairing {
	none := []int{unpaired}
	p := &pairing{from, to, slices.Repeat(none, len(from.blocks)), slices.Repeat(none, len(to.blocks))}
	p.pairEqual(from.placed, to.placed)
	p.pairEqual(from.content, to.content)
	p.pairEdits()
	if p.unpairDisplaced() {
		p.pairEdits()
	}
	return p
}

func (p *pairing) pair(i, j int) { p.toOf[i], p.fromOf[j] = j, i }

func (p *pairing) same(i, j int) bool { return p.from.content[i] == p.to.content[j] }

// isNewDate reports whether two blocks of boilerplate differ in their dates alone.
func (p *pairing) isNewDate(i, j int) bool {
	before, after := &p.from.blocks[i], &p.to.blocks[j]
	if before.IsShown() || after.IsShown() || before.Text == after.Text {
		return false
	}
	return date.Strip(before.Text, p.from.language) == date.Strip(after.Text, p.to.language)
}

func (p *pairing) isFree(i int) bool { return 0 <= i && i < len(p.toOf) && p.toOf[i] == unpaired }

// pairEqual pairs blocks with equal keys: those that are unique, then their neighbours, then the rest in order.
func (p *pairing) pairEqual(from, to []digest) {
	before := unpairedByKey(from, p.toOf)
	for key, after := range unpairedByKey(to, p.fromOf) {
		if len(after) == 1 && len(before[key]) == 1 {
			p.pair(before[key][0], after[0])
		}
	}
	p.spread(from, to, 0, 0, +1)
	p.spread(from, to, len(from)-1, len(to)-1, -1)
	before = unpairedByKey(from, p.toOf)
	for key, after := range unpairedByKey(to, p.fromOf) {
		for n := range min(len(after), len(before[key])) {
			p.pair(before[key][n], after[n])
		}
	}
}

func unpairedByKey(keys []digest, partners []int) map[digest][]int {
	groups := map[digest][]int{}
	for i, key := range keys {
		if partners[i] == unpaired {
			groups[key] = append(groups[key], i)
		}
	}
	return groups
}

// spread goes from each pair, and from one end of the page, over equal blocks.
func (p *pairing) spread(from, to []digest, i, j, step int) {
	for ; 0 <= j && j < len(to); j += step {
		if p.fromOf[j] == unpaired && p.isFree(i) && from[i] == to[j] {
			p.pair(i, j)
		}
		if i = p.fromOf[j]; i != unpaired {
			i += step
		}
	}
}

// unpairDisplaced parts the equal blocks that went from one owner to another, as two prices that were swapped.
func (p *pairing) unpairDisplaced() bool {
	var displaced []int
	for j, i := range p.fromOf {
		if i != unpaired && p.same(i, j) && p.isDisplaced(i, j) {
			displaced = append(displaced, j)
		}
	}
	for _, j := range displaced {
		p.toOf[p.fromOf[j]], p.fromOf[j] = unpaired, unpaired
	}
	return len(displaced) > 0
}

// isDisplaced is false where an owner came or went: that is the change, and the blocks below it are none.
func (p *pairing) isDisplaced(i, j int) bool {
	if !p.from.blocks[i].IsShown() || !p.to.blocks[j].IsShown() {
		return false
	}
	before, after := p.from.owner[i], p.to.owner[j]
	remains := func(owner int, partners []int, other *version) bool {
		return owner == noOwner || (partners[owner] != unpaired && other.blocks[partners[owner]].IsShown())
	}
	if !remains(before, p.toOf, p.to) || !remains(after, p.fromOf, p.from) {
		return false
	}
	if before == noOwner {
		return after != noOwner
	}
	return p.toOf[before] != after
}

// pairEdits joins each added block to the most similar removed one that follows the same neighbour.
func (p *pairing) pairEdits() {
	bags := make([]bag, len(p.toOf))
	for i := range bags {
		if p.isFree(i) {
			bags[i] = bagOf(p.from.blocks[i].Text)
		}
	}
	next := 0
	for j := range p.fromOf {
		if p.fromOf[j] == unpaired {
			p.pairEdit(bags, next, j)
		}
		if p.fromOf[j] != unpaired {
			next = p.fromOf[j] + 1
		}
	}
}

func (p *pairing) pairEdit(bags []bag, first, j int) {
	after := &p.to.blocks[j]
	added := bagOf(after.Text)
	best, bestScore := unpaired, 0.0
	for i := first; i < first+lookahead && p.isFree(i); i++ {
		before := &p.from.blocks[i]
		score := similarity(bags[i], added)
		if i == first && p.replacesInPlace(i, j, max(bags[i].size, added.size)) {
			score = 1
		}
		if before.Kind == after.Kind && score >= minSimilarity && score > bestScore {
			best, bestScore = i, score
		}
	}
	if best != unpaired {
		p.pair(best, j)
	}
}

// replacesInPlace reports whether two blocks that follow the same neighbour are one, however few words they share.
func (p *pairing) replacesInPlace(i, j, words int) bool {
	before, after := &p.from.blocks[i], &p.to.blocks[j]
	isAlone := !p.isFree(i+1) && (j+1 == len(p.fromOf) || p.fromOf[j+1] != unpaired)
	switch {
	case p.isNewDate(i, j):
		return true
	case before.Table != nil && after.Table != nil:
		return isAlone || slices.Equal(before.Table.Columns, after.Table.Columns)
	case isAlone:
		return words <= labelWords || (isValue(before) && isValue(after))
	}
	isFigure := func(block *page.Block) bool { return strings.ContainsFunc(block.Text, unicode.IsDigit) }
	return words <= labelWords && isFigure(before) && isFigure(after)
}

// counterparts gives every earlier block a later one: its partner, or else what stands in its place.
func (p *pairing) counterparts() []int {
	counterparts, last := make([]int, len(p.toOf)), unpaired
	for i, j := range p.toOf {
		if j != unpaired {
			last = j
		} else if last+1 < len(p.fromOf) && p.fromOf[last+1] == unpaired {
			last++
		}
		counterparts[i] = max(last, 0)
	}
	return counterparts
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
