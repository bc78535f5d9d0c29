package encoder

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"semantic-browser/internal/model/tensor"
)

// deberta is the model_type of DeBERTa-v3 too.
const deberta = "deberta-v2"

type debertaConfig struct {
	Relative    bool   `json:"relative_attention"`
	SharedKeys  bool   `json:"share_att_key"`
	Buckets     int    `json:"position_buckets"`
	MaxDistance int    `json:"max_relative_positions"`
	Norm        string `json:"norm_rel_ebd"`
	Convolution int    `json:"conv_kernel_size"`
	// Terms is a list, or its items parted by "|".
	Terms          any    `json:"pos_att_type"`
	HeadActivation string `json:"pooler_hidden_act"`
}

// check accepts the one arrangement that all DeBERTa-v3 models have.
func (c debertaConfig) check(positions int) error {
	terms := fmt.Sprint(c.Terms)
	if slices.Contains([]bool{
		c.Relative, c.SharedKeys, c.Norm == "layer_norm", c.Convolution == 0, c.HeadActivation == "gelu",
		strings.Contains(terms, "c2p"), strings.Contains(terms, "p2c"),
		c.Buckets >= 2, c.Buckets < positions, c.MaxDistance < 1 || c.MaxDistance == positions,
	}, false) {
		return errors.New("its attention is not that of DeBERTa-v3, the only DeBERTa that is supported")
	}
	return nil
}

// disentangled is DeBERTa's attention (He and others, 2021). Each distance has a key and a query of its own, and
// a score adds the token's query times the distance's key, and the other token's key times the distance's query.
type disentangled struct {
	keys, queries []tensor.Weights // by head, with an output for each bucket
	buckets       byDistance
}

func loadDisentangled(e *Encoder, l *loader) {
	distances := l.table(l.root+"encoder.rel_embeddings.weight", 2*e.Buckets, e.Width)
	norm := l.layerNorm(l.root+"encoder.LayerNorm", e.Width)
	if l.err != nil {
		return
	}
	var (
		zeros tensor.Matrix
		input tensor.Input
	)
	zeros.Resize(distances.Rows(), e.Width)
	norm.AddAndApply(distances, zeros)
	input.Set(distances)
	byHead := func(projection *tensor.Weights) []tensor.Weights {
		l.matrix.Multiply(&input, projection)
		heads, width := make([]tensor.Weights, e.Heads), e.Width/e.Heads
		for head := range heads {
			heads[head].Set(l.matrix.Columns(head*width, width), nil)
		}
		return heads
	}
	buckets := tabulate(e.MaxTokens, e.debertaBucket)
	for i := range e.layers {
		layer := &e.layers[i]
		layer.relative = &disentangled{byHead(layer.key), byHead(layer.query), buckets}
		layer.scale /= float32(math.Sqrt(3)) // for a sum of three terms
	}
}

// debertaBucket gives each short distance its own bucket, and long ones ever wider buckets.
func (c *Config) debertaBucket(distance int) int {
	exact, steps := float64(c.Buckets/2), math.Abs(float64(distance))
	if steps > exact {
		steps = exact + math.Ceil(math.Log(steps/exact)/math.Log(float64(c.Positions-1)/exact)*(exact-1))
	}
	return min(max(c.Buckets+int(math.Copysign(steps, float64(distance))), 0), 2*c.Buckets-1)
}

func (d *disentangled) addScores(w *workspace, head int, queries, keys tensor.Matrix) {
	tokens := keys.Rows()
	// A short text reaches few buckets.
	lowest, highest := d.buckets.at(1-tokens), d.buckets.at(queries.Rows()-1)
	distanceKeys, start := d.keys[head].Outputs(lowest, highest)
	distanceQueries, _ := d.queries[head].Outputs(lowest, highest)
	w.input.Set(queries)
	w.update.Multiply(&w.input, &distanceKeys)
	w.input.Set(keys)
	w.inner.Multiply(&w.input, &distanceQueries)

	byKey, stride := w.inner.Values(), len(w.inner.Row(0))
	for i := range queries.Rows() {
		scores, byQuery := w.scores.Row(i), w.update.Row(i)
		for j := range scores[:tokens] {
			bucket := d.buckets.at(i-j) - start
			scores[j] += byQuery[bucket] + byKey[j*stride+bucket]
		}
	}
}
