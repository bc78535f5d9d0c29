package encoder

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"semantic-browser/internal/model/tensor"
)

const (
	// maxSize bounds every size in a config, far above any published encoder's, so that no product overflows.
	maxSize = 1 << 24
	// minPositions hold a model's special tokens and some text.
	minPositions = 8
)

// Config is what a model's config.json says of its shape.
type Config struct {
	Family     string `json:"model_type"`
	Width      int    `json:"hidden_size"`
	InnerWidth int    `json:"intermediate_size"`
	Layers     int    `json:"num_hidden_layers"`
	Heads      int    `json:"num_attention_heads"`
	Vocabulary int    `json:"vocab_size"`
	TokenTypes int    `json:"type_vocab_size"`

	Positions         int    `json:"max_position_embeddings"`
	PositionKind      string `json:"position_embedding_type"`
	AbsolutePositions bool   `json:"position_biased_input"`
	Padding           int    `json:"pad_token_id"`
	// MaxTokens is how many of the Positions a text may take.
	MaxTokens int `json:"-"`

	Activation string  `json:"hidden_act"`
	Epsilon    float32 `json:"layer_norm_eps"`
	// Labels name a head's classes.
	Labels map[int]string `json:"id2label"`

	debertaConfig
}

// ParseConfig reads the contents of a config.json, and refuses a model that cannot be run.
func ParseConfig(data []byte) (Config, error) {
	// These are what Transformers assumes for a missing key.
	c := Config{
		TokenTypes: -1, PositionKind: "absolute", AbsolutePositions: true, Padding: 1, Activation: "gelu", Epsilon: 1e-12,
		debertaConfig: debertaConfig{HeadActivation: "gelu"},
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, err
	}
	f, ok := families[c.Family]
	if !ok {
		known := strings.Join(slices.Sorted(maps.Keys(families)), ", ")
		return c, fmt.Errorf("the model_type %q is not supported, only %s", c.Family, known)
	}
	if c.TokenTypes < 0 {
		c.TokenTypes = f.tokenTypes
	}
	if len(c.Labels) == 0 {
		c.Labels = map[int]string{0: "LABEL_0", 1: "LABEL_1"}
	}
	if c.MaxTokens = c.Positions; f.countsFromPadding {
		c.MaxTokens -= max(c.Padding, 0) + 1
	}
	return c, c.check()
}

func (c *Config) check() error {
	for _, size := range []int{c.Width, c.InnerWidth, c.Layers, c.Heads, c.Vocabulary, c.Positions, c.TokenTypes + 1} {
		if size < 1 || size > maxSize {
			return fmt.Errorf("one of its sizes is missing or out of range: %d", size)
		}
	}
	switch {
	case c.MaxTokens < minPositions || c.MaxTokens > c.Positions:
		return fmt.Errorf("its max_position_embeddings leave room for %d tokens", c.MaxTokens)
	case c.Activation != "gelu":
		return fmt.Errorf("the hidden_act %q is not supported, only gelu", c.Activation)
	case c.PositionKind != "absolute":
		return fmt.Errorf("the position_embedding_type %q is not supported, only absolute", c.PositionKind)
	case c.Width%(c.Heads*tensor.Block) != 0 || c.InnerWidth%tensor.Block != 0:
		return fmt.Errorf("a head's width and intermediate_size must be multiples of %d", tensor.Block)
	case c.Family == deberta:
		return c.debertaConfig.check(c.Positions)
	}
	return nil
}
