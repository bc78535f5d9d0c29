package encoder

import (
	"encoding/json"
	"fmt"

	"semantic-browser/internal/model/tensor"
)

// maxSize bounds every size in a config, far above any published encoder's, so that no product overflows.
const maxSize = 1 << 24

// Config is what a model's config.json says of its shape.
type Config struct {
	Family       string            `json:"model_type"`
	Width        int               `json:"hidden_size"`
	InnerWidth   int               `json:"intermediate_size"`
	Layers       int               `json:"num_hidden_layers"`
	Heads        int               `json:"num_attention_heads"`
	Vocabulary   int               `json:"vocab_size"`
	MaxTokens    int               `json:"max_position_embeddings"`
	TokenTypes   int               `json:"type_vocab_size"`
	Activation   string            `json:"hidden_act"`
	PositionKind string            `json:"position_embedding_type"`
	Epsilon      float32           `json:"layer_norm_eps"`
	Labels       map[string]string `json:"id2label"`
}

// ParseConfig reads the contents of a config.json, and refuses a model that cannot be run.
func ParseConfig(data []byte) (Config, error) {
	c := Config{Activation: "gelu", PositionKind: "absolute", Epsilon: 1e-12, TokenTypes: 2}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, err
	}
	if _, ok := families[c.Family]; !ok {
		return c, fmt.Errorf("the model_type %q is not supported, only bert", c.Family)
	}
	for _, size := range []int{c.Width, c.InnerWidth, c.Layers, c.Heads, c.Vocabulary, c.MaxTokens} {
		if size < 1 || size > maxSize {
			return c, fmt.Errorf("one of its sizes is missing or out of range: %d", size)
		}
	}
	if c.Activation != "gelu" {
		return c, fmt.Errorf("the hidden_act %q is not supported, only gelu", c.Activation)
	}
	if c.Width%(c.Heads*tensor.Block) != 0 || c.InnerWidth%tensor.Block != 0 {
		return c, fmt.Errorf("a head's width and intermediate_size must be multiples of %d", tensor.Block)
	}
	return c, nil
}
