package tagger

import (
	_ "embed"
	"errors"
	"sync"

	"semantic-browser/internal/analyze/entities/token"
)

// modelFile is written by tools/entities/export.py. Its tables are read where
// they lie, so they take no heap, and only the rows in use are paged in.
//
//go:embed model.bin
var modelFile string

var embedded = sync.OnceValue(func() *model {
	m, err := parseModel(modelFile)
	if err != nil {
		panic("tagger: the embedded model: " + err.Error())
	}
	return m
})

const magic = "SBENT1"

// The sizes of the network, as in tools/entities/student.py.
const (
	wordWidth   = 64
	shapeWidth  = 30
	inputWidth  = wordWidth + shapeWidth + 2 // and two flags
	stateWidth  = 128
	hiddenWidth = 96
	scoreWidth  = 2 * lanes // room for every label
	gateReach   = 2
	maxReach    = 4
)

type model struct {
	lexicon
	input, gateRead, gateWrite, output layer
	blocks                             []block
}

// block revises a token's state from its own and those reach tokens to either side.
type block struct {
	reach       int
	read, write layer
}

var errMalformed = errors.New("not in this version's layout; run make train-entities")

func parseModel(file string) (*model, error) {
	r := modelReader{rest: file}
	if r.next(len(magic)) != magic {
		return nil, errMalformed
	}
	words, blocks := r.number(), r.number()
	m := &model{
		lexicon: lexicon{
			keys:     r.next(4 * words),
			ordinary: r.next((words + 7) / 8),
			words:    r.next(words * wordWidth / 2),
			pieces:   r.next(token.PieceRows * wordWidth),
			shapes:   r.next(token.ShapeRows * shapeWidth),
		},
		input:     r.layer(inputWidth, stateWidth, rectified),
		gateRead:  r.layer((2*gateReach+1)*stateWidth, lanes, rectified),
		gateWrite: r.layer(lanes, lanes, linear),
		output:    r.layer(stateWidth, scoreWidth, linear),
	}
	for range blocks {
		b := block{r.number(), r.layer(3*stateWidth, hiddenWidth, rectified), r.layer(hiddenWidth, stateWidth, linear)}
		if b.reach < 1 || b.reach > maxReach {
			return nil, errMalformed
		}
		m.blocks = append(m.blocks, b)
	}
	if r.short || r.rest != "" {
		return nil, errMalformed
	}
	m.indexKeys()
	return m, nil
}

// modelReader reads little-endian values. Past the end it gives zeros.
type modelReader struct {
	rest  string
	short bool
}

func (r *modelReader) next(size int) string {
	if size < 0 || size > len(r.rest) {
		r.rest, r.short = "", true
		return ""
	}
	part := r.rest[:size]
	r.rest = r.rest[size:]
	return part
}

func (r *modelReader) number() int {
	if part := r.next(4); part != "" {
		return int(uint32At(part, 0))
	}
	return 0
}

func (r *modelReader) layer(inputs, outputs int, floor int16) layer {
	l := layer{inputs: inputs, outputs: outputs, floor: floor}
	weights := r.next(2 * inputs * outputs)
	l.weights = make([]int16, len(weights)/2)
	for i := range l.weights {
		l.weights[i] = int16(weights[2*i]) | int16(weights[2*i+1])<<8
	}
	for range outputs {
		const half = 1 << (weightBits - 1)              // so that the final shift rounds
		l.bias = append(l.bias, int32(r.number())+half) //nolint:gosec // stored in two's complement
	}
	return l
}

func uint32At(s string, i int) uint32 {
	s = s[4*i : 4*i+4]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}
