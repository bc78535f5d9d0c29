package tagger

import (
	_ "embed"
	"math"
	"slices"
	"sync"

	"semantic-browser/internal/analyze/entities/token"
	"semantic-browser/internal/page"
)

// reviserFile is written by tools/entities/revise.py.
//
//go:embed reviser.bin
var reviserFile string

// The sizes of the reviser, as in that script.
const (
	profileWidth = stateWidth + 2*inputWidth + measureWidth
	measureWidth = 32
	choices      = len(Types) + 1 // The last is no name.
)

// reviser is a network of one hidden layer. It judges a name by all that its page tells of it.
type reviser struct {
	hidden, output layer
	// remembered adds a signed byte to each choice, for the names and words that training met.
	remembered map[uint32]string
}

var embeddedReviser = sync.OnceValue(func() *reviser {
	r := modelReader{rest: reviserFile}
	m := &reviser{r.layer(profileWidth, hiddenWidth, rectified), r.layer(hiddenWidth, lanes, linear), make(map[uint32]string, len(r.rest)/(4+choices))}
	for r.rest != "" {
		m.remembered[uint32(r.number())] = r.next(choices) //nolint:gosec // it was read from 32 bits
	}
	if r.short {
		panic("tagger: the embedded reviser: " + errMalformed.Error())
	}
	return m
})

// Profile is what a page tells of one name.
type Profile struct {
	// Inputs are the tagger's state, the first and last words' entries in the lexicon, and the caller's measures.
	Inputs [profileWidth]int16
	// Keys stand for the name and for those words.
	Keys [3]uint32
}

// Describe starts a profile from a name's normal form, its first and last words, and the places where it was
// tagged. It returns room for the caller's measures, in which ScoreUnit is 1.
func (p *Profile) Describe(name, first, last string, tagged []*Name) (measures []int16) {
	*p = Profile{Keys: [...]uint32{token.Key("=" + name), token.Key("<" + token.Fold(first)), token.Key(">" + token.Fold(last))}}
	for _, place := range tagged {
		addShare(p.Inputs[:], &place.state, len(tagged))
	}
	embedded().describe((*[inputWidth]int16)(p.Inputs[stateWidth:]), first, false)
	embedded().describe((*[inputWidth]int16)(p.Inputs[stateWidth+inputWidth:]), last, false)
	return p.Inputs[profileWidth-measureWidth:][:0]
}

// Revise returns a name's likeliest type, and the chance that it is a whole name of that type.
func Revise(p *Profile) (kind page.EntityType, chance float64) {
	m := embeddedReviser()
	var hidden [rowGroup * hiddenWidth]int16
	var scores [rowGroup * lanes]int16
	m.hidden.apply(hidden[:], p.Inputs[:], 0, 1)
	m.output.apply(scores[:], hidden[:], 0, 1)
	for _, key := range p.Keys {
		if row, ok := m.remembered[key]; ok {
			addRow(scores[:choices], row, 0)
		}
	}
	best, odds := slices.Index(scores[:], slices.Max(scores[:len(Types)])), 0.0
	for _, score := range scores[:choices] {
		odds += math.Exp(float64(score-scores[best]) / one)
	}
	return Types[best], 1 / odds
}
