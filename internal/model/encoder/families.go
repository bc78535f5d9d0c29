package encoder

import (
	"fmt"
	"math"

	"semantic-browser/internal/model/tensor"
)

// family is what sets the models of one model_type apart.
type family struct {
	// root starts the encoder's names in a model that was saved with a head.
	root      string
	attention attentionNames
	// pool and classify name the head's two layers, and activate lies between them.
	pool, classify string
	activate       func(tensor.Matrix)
	// tokenTypes is type_vocab_size, where a config does not give it.
	tokenTypes int
	// countsFromPadding says that the first position is the one after pad_token_id.
	countsFromPadding bool
	// loadRelative, unless nil, gives the layers a sense of how far apart tokens are.
	loadRelative func(*Encoder, *loader)
}

type attentionNames struct{ query, key, value, merge, norm string }

var bertAttention = attentionNames{"self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"}

var families = map[string]family{
	"bert": {
		root: "bert.", attention: bertAttention, tokenTypes: 2,
		pool: "bert.pooler.dense", activate: tensor.Tanh, classify: "classifier",
	},
	"xlm-roberta": {
		root: "roberta.", attention: bertAttention, tokenTypes: 2, countsFromPadding: true,
		pool: "classifier.dense", activate: tensor.Tanh, classify: "classifier.out_proj",
	},
	"mpnet": {
		root: "mpnet.", attention: attentionNames{"attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"},
		countsFromPadding: true, loadRelative: loadDistanceBias,
		pool: "classifier.dense", activate: tensor.Tanh, classify: "classifier.out_proj",
	},
	deberta: {
		root: "deberta.", loadRelative: loadDisentangled,
		attention: attentionNames{"self.query_proj", "self.key_proj", "self.value_proj", "output.dense", "output.LayerNorm"},
		pool:      "pooler.dense", activate: tensor.GELU, classify: "classifier",
	},
}

func (f family) load(e *Encoder, l *loader) error {
	if l.has(f.root + "embeddings.word_embeddings.weight") {
		l.root = f.root
	}
	e.embeddings = l.embeddings(&e.Config)
	for i := 0; i < e.Layers && l.err == nil; i++ {
		e.layers = append(e.layers, f.loadLayer(&e.Config, l, fmt.Sprintf("%sencoder.layer.%d.", l.root, i)))
	}
	if f.loadRelative != nil && l.err == nil {
		f.loadRelative(e, l)
	}
	if l.has(f.classify + ".weight") {
		e.head = &head{
			pool:     l.linear(f.pool, e.Width, e.Width),
			activate: f.activate,
			classify: l.linear(f.classify, len(e.Labels), e.Width),
		}
	}
	return l.err
}

func (f family) loadLayer(c *Config, l *loader, name string) layer {
	attention, headWidth := name+"attention.", c.Width/c.Heads
	return layer{
		heads:         c.Heads,
		headWidth:     headWidth,
		scale:         float32(1 / math.Sqrt(float64(headWidth))),
		query:         l.linear(attention+f.attention.query, c.Width, c.Width),
		key:           l.linear(attention+f.attention.key, c.Width, c.Width),
		value:         l.linear(attention+f.attention.value, c.Width, c.Width),
		merge:         l.linear(attention+f.attention.merge, c.Width, c.Width),
		attentionNorm: l.layerNorm(attention+f.attention.norm, c.Width),
		expand:        l.linear(name+"intermediate.dense", c.InnerWidth, c.Width),
		contract:      l.linear(name+"output.dense", c.Width, c.InnerWidth),
		outputNorm:    l.layerNorm(name+"output.LayerNorm", c.Width),
	}
}
