package content

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/analyze/content/trees"
)

// Classifier is what is learned. The first forest judges each block by its
// features, and the second judges it again knowing the first's estimates for
// the rest of the page.
type Classifier struct {
	Lexicon       feature.Lexicon
	First, Second trees.Forest
}

// Estimates are what the classifier makes of a page, before any rule.
type Estimates struct {
	Kind feature.Kind
	// Main holds the probability that each block is main.
	Main []float32
}

// Estimate judges a page and its blocks.
func (c *Classifier) Estimate(ctx context.Context, p *feature.Page) (Estimates, error) {
	rows := p.Rows(c.Lexicon)
	first, err := c.First.Predict(ctx, len(p.Blocks), rows.Fill)
	if err != nil {
		return Estimates{}, err
	}
	around := p.Context(first)
	estimates, err := c.Second.Predict(ctx, len(p.Blocks), func(row *trees.Row, i int) {
		rows.Fill(row, i)
		around.Fill(row, i)
	})
	if err != nil {
		return Estimates{}, err
	}
	// The forests err in different places, so a mean beats either.
	for i := range estimates {
		estimates[i] = (first[i] + 2*estimates[i]) / 3
	}
	return Estimates{rows.Kinds.Likeliest(), estimates}, nil
}

type header struct{ FirstWidth, Width, Tokens, First, Second uint32 }

type entry struct {
	Token feature.Token
	Value feature.Meaning
}

// MarshalBinary gives the same bytes for the same classifier.
func (c *Classifier) MarshalBinary() ([]byte, error) {
	var entries []entry
	for _, token := range slices.Sorted(maps.Keys(c.Lexicon)) {
		entries = append(entries, entry{token, c.Lexicon[token]})
	}
	sizes := header{feature.FirstWidth, feature.Width, uint32(len(entries)), uint32(len(c.First)), uint32(len(c.Second))}
	var data bytes.Buffer
	var err error
	for _, part := range []any{sizes, entries, c.First, c.Second} {
		err = errors.Join(err, binary.Write(&data, binary.LittleEndian, part))
	}
	return data.Bytes(), err
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (c *Classifier) UnmarshalBinary(data []byte) error {
	reader := bytes.NewReader(data)
	var sizes header
	err := binary.Read(reader, binary.LittleEndian, &sizes)
	if err != nil || sizes.FirstWidth != feature.FirstWidth || sizes.Width != feature.Width || int(max(sizes.Tokens, sizes.First, sizes.Second)) > len(data) {
		return errors.New("content: the model was not trained on these features; run make train-content")
	}
	entries := make([]entry, sizes.Tokens)
	c.First, c.Second = make(trees.Forest, sizes.First), make(trees.Forest, sizes.Second)
	for _, part := range []any{entries, c.First, c.Second} {
		if err := binary.Read(reader, binary.LittleEndian, part); err != nil {
			return fmt.Errorf("content: reading the model: %w", err)
		}
	}
	c.Lexicon = make(feature.Lexicon, len(entries))
	for _, e := range entries {
		c.Lexicon[e.Token] = e.Value
	}
	return nil
}
