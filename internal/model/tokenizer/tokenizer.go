// Package tokenizer turns text into a model's token ids, as the model's
// tokenizer.json describes and as Hugging Face's tokenizers library does.
package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	rawTokens        addedTokens // matched before the text is normalized
	normalize        normalizer
	normalizedTokens addedTokens
	split            preTokenizer
	vocabulary       vocabulary
	single, pair     template
}

// vocabulary is what tokenizer.json calls the model: it cuts a word into known pieces.
type vocabulary interface {
	appendIDs(ids []int32, word string) []int32
}

// Encoding is a model's input. Types says which text of a pair each token belongs to.
type Encoding struct {
	IDs   []int32
	Types []int32
}

// Parse reads the contents of a tokenizer.json. Its truncation and padding are left to the caller.
func Parse(data []byte) (*Tokenizer, error) {
	var file struct {
		AddedTokens   []addedToken       `json:"added_tokens"`
		Normalizer    *normalizerSpec    `json:"normalizer"`
		PreTokenizer  *preTokenizerSpec  `json:"pre_tokenizer"`
		PostProcessor *postProcessorSpec `json:"post_processor"`
		Model         vocabularySpec     `json:"model"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	var (
		t    Tokenizer
		errs [4]error
	)
	t.normalize, errs[0] = file.Normalizer.build()
	t.split, errs[1] = file.PreTokenizer.build()
	t.vocabulary, errs[2] = file.Model.build()
	t.single, t.pair, errs[3] = file.PostProcessor.build()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	for _, token := range file.AddedTokens {
		if token.Normalized {
			token.Content = t.normalize(token.Content)
			t.normalizedTokens.add(token)
		} else {
			t.rawTokens.add(token)
		}
	}
	return &t, nil
}

type vocabularySpec struct {
	Type         string          `json:"type"`
	Vocab        json.RawMessage `json:"vocab"`
	UnknownToken string          `json:"unk_token"`
	UnknownID    int32           `json:"unk_id"`
	Prefix       string          `json:"continuing_subword_prefix"`
	MaxWordChars int             `json:"max_input_chars_per_word"`
	ByteFallback bool            `json:"byte_fallback"`
}

func (s vocabularySpec) build() (vocabulary, error) {
	switch s.Type {
	case "WordPiece":
		return newWordPiece(s)
	case "Unigram":
		return newUnigram(s)
	}
	return nil, unsupported("tokenizer", s.Type)
}

func unsupported(part, name string) error {
	return fmt.Errorf("the %s %q is not supported", part, name)
}

// Encode returns the start of a text, in at most limit tokens with the model's special ones.
func (t *Tokenizer) Encode(text string, limit int) Encoding {
	ids := t.IDs(text)
	return t.single.fill(ids[:min(len(ids), t.single.room(limit))], nil)
}

// EncodePair returns two texts in at most limit tokens. The longer text is cut first.
func (t *Tokenizer) EncodePair(first, second string, limit int) Encoding {
	a, b := t.IDs(first), t.IDs(second)
	shorter, longer := &a, &b
	if len(a) > len(b) {
		shorter, longer = longer, shorter
	}
	if room := t.pair.room(limit); len(a)+len(b) > room {
		*shorter = (*shorter)[:min(len(*shorter), room/2)]
		*longer = (*longer)[:room-len(*shorter)]
	}
	return t.pair.fill(a, b)
}

// IDs returns all the tokens of a text, and none around it.
func (t *Tokenizer) IDs(text string) []int32 {
	appendWords := func(ids []int32, text string) []int32 {
		t.split(text, func(word string) { ids = t.vocabulary.appendIDs(ids, word) })
		return ids
	}
	appendNormalized := func(ids []int32, text string) []int32 {
		return t.normalizedTokens.appendIDs(ids, t.normalize(text), appendWords)
	}
	return t.rawTokens.appendIDs(nil, strings.ToValidUTF8(text, "\uFFFD"), appendNormalized)
}
