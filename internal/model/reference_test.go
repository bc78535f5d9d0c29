package model

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/model/tokenizer"
)

// reference is what Hugging Face's own libraries give. tools/models/reference.py writes it.
type reference struct {
	Awkward, Texts []string
	Pairs          [][2]string
	Models         map[string]struct {
		IDs             [][]int32
		Vectors, Logits [][]float32
	}
}

func modelsDir() string { return os.Getenv("SB_MODELS_DIR") }

func readReference(t testing.TB) (r reference) {
	t.Helper()
	data, err := os.ReadFile("testdata/reference.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &r))
	return r
}

func TestTheDefaultModelsEqualTheReference(t *testing.T) {
	t.Parallel()
	holdToReference(t, DefaultEmbedder)
	holdToReference(t, DefaultReranker)
	holdToReference(t, DefaultJudge)
}

func holdToReference(t *testing.T, name string) {
	t.Helper()
	r := readReference(t)
	want := r.Models[name]
	require.Len(t, want.IDs, len(r.Awkward), name)
	tokens, err := parse(locate(modelsDir(), name), tokenizerFile, tokenizer.Parse)
	require.NoError(t, err)
	for i, text := range r.Awkward {
		assert.Equal(t, want.IDs[i], tokens.Encode(text, 512).IDs, "%s: %q", name, text)
	}

	if want.Logits != nil {
		classifier, err := locate(modelsDir(), name).loadClassifier()
		require.NoError(t, err)
		for i, pair := range r.Pairs {
			logits, err := classifier.Classify(t.Context(), pair[0], pair[1])
			require.NoError(t, err)
			assert.InDeltaSlice(t, want.Logits[i], logits, 0.03, name) // so no probability is off by 0.02
		}
		return
	}
	embedder, err := Open(Options{Dir: modelsDir(), Embed: name}).Embedder(t.Context())
	require.NoError(t, err)
	vectors, err := embedder.EmbedPassages(t.Context(), r.Texts)
	require.NoError(t, err)
	for i, vector := range vectors {
		assert.InDelta(t, 1, dot(want.Vectors[i], vector), 0.01, name)
	}
	assert.Equal(t, name == MultilingualEmbedder, embedder.Knows("de-AT"), name)
}

func FuzzTokenizer(f *testing.F) {
	tokens, err := parse(locate(modelsDir(), DefaultEmbedder), tokenizerFile, tokenizer.Parse)
	require.NoError(f, err)
	for _, text := range readReference(f).Awkward {
		f.Add(text, "\xff")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		const limit = 16
		pair := tokens.EncodePair(first, second, limit)
		assert.LessOrEqual(t, len(pair.IDs), limit)
		assert.Len(t, pair.Types, len(pair.IDs))
	})
}
