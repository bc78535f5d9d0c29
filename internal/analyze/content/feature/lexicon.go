package feature

import (
	"math"
	"slices"
)

// Lexicon is what was learned of the tokens that many sites share.
type Lexicon map[Token]Meaning

// Meaning is what a token says. That of an unknown token is zero.
type Meaning struct {
	// Main is how much more of the text at the token is main than at the average one of its space.
	Main float32
	// Kinds are its weights in linear models of the page's kind.
	Kinds Kinds
}

// Kind is what a page is for.
type Kind int

// The kinds of page.
const (
	KindArticle Kind = iota
	KindForum
	KindProduct
	KindListing
	KindService
	kindCount
)

// Kinds has a score for each Kind.
type Kinds [kindCount]float32

// Likeliest returns the kind with the highest score.
func (k Kinds) Likeliest() Kind { return Kind(slices.Index(k[:], slices.Max(k[:]))) }

// Vocabulary returns each token of the page's markup and labels once.
func (p *Page) Vocabulary() []Token {
	var tokens []Token
	p.EachToken(func(token Token, _ Range) {
		if token.Space() != SpaceProse {
			tokens = append(tokens, token)
		}
	})
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// KindsOf scores the kinds of a page with that vocabulary.
func (l Lexicon) KindsOf(vocabulary []Token) Kinds {
	var sums Kinds
	for _, token := range vocabulary {
		for kind, weight := range l[token].Kinds {
			sums[kind] += weight
		}
	}
	for kind := range sums {
		sums[kind] /= float32(math.Sqrt(float64(len(vocabulary))))
	}
	return sums
}

const (
	// labelWords is the most words in a block that is a label and not prose.
	labelWords = 12
	// proseWords is how much of a long block is looked up; notices give themselves away early.
	proseWords = 40
	// openingWords stand for a long block as a phrase.
	openingWords = 2
)

// EachToken passes every token of the page to visit, with the blocks that it describes.
func (p *Page) EachToken(visit func(Token, Range)) {
	for i := range p.Nodes {
		for _, token := range p.tokensOf(&p.Nodes[i]) {
			visit(token, p.Nodes[i].Range)
		}
	}
	for i := range p.Blocks {
		words, space, phrase := p.wording(&p.Blocks[i])
		visit(phrase, p.around(i, i+1))
		for _, word := range words {
			visit(word.in(space), p.around(i, i+1))
		}
	}
}

func (p *Page) tokensOf(node *Node) []Token { return p.markup[node.tokens.First:node.tokens.End] }

func (p *Page) wording(b *Block) (words []hash, space Space, phrase Token) {
	words, space = p.wordsOf(b), SpaceLabel
	opening, h := words, emptyHash
	if len(words) > labelWords {
		words, space, opening, h = words[:min(len(words), proseWords)], SpaceProse, words[:openingWords], h.with(0)
	}
	for _, word := range opening {
		h = h.with(uint32(word))
	}
	return words, space, h.in(SpacePhrase)
}

// leaning sums up the lexicon's values for some tokens.
type leaning struct{ low, high, mean float32 }

// markupLeaning is that of a node's own tokens, and of those on the path to it.
type markupLeaning struct {
	own, path leaning
	// near fades with each group further out.
	near leaning
}

const fading = 0.7

func (p *Page) markupLeanings(lexicon Lexicon) []markupLeaning {
	leanings := make([]markupLeaning, len(p.Nodes))
	total := float32(p.total().size)
	for i := 1; i < len(p.Nodes); i++ {
		node, l := &p.Nodes[i], &leanings[i]
		*l = leanings[node.Parent]
		if node.group == node.Parent {
			l.own, l.near = leaning{}, leaning{l.near.low * fading, l.near.high * fading, l.near.mean * fading}
		}
		if p.Size(node.Range) == total {
			continue
		}
		var own leaning
		for _, token := range p.tokensOf(node) {
			own.add(lexicon[token].Main, node.tokens.Len())
		}
		l.own.merge(own)
		l.path.merge(own)
		l.near.merge(own)
	}
	return leanings
}

func (l *leaning) add(value float32, count int) {
	l.merge(leaning{value, value, value / float32(count)})
}

func (l *leaning) merge(other leaning) {
	if other.low < l.low {
		l.low = other.low
	}
	if other.high > l.high {
		l.high = other.high
	}
	l.mean += other.mean
}

// textLeaning is that of a block's words, and of the block as a phrase.
type textLeaning struct {
	leaning
	phrase float32
}

func (p *Page) textLeanings(lexicon Lexicon) []textLeaning {
	leanings := make([]textLeaning, len(p.Blocks))
	for i := range p.Blocks {
		words, space, phrase := p.wording(&p.Blocks[i])
		leanings[i].phrase = lexicon[phrase].Main
		for _, word := range words {
			leanings[i].add(lexicon[word.in(space)].Main, len(words))
		}
	}
	return leanings
}
