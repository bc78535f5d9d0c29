package linear_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/linear"
)

func TestParse(t *testing.T) {
	t.Run("ReadsWeights", func(t *testing.T) {
		model := linear.Model{linear.Bias: -1, "w two words": 0.25}
		parsed, err := linear.Parse("-1\tbias\n0.25\tw two words\n")
		require.NoError(t, err)
		assert.Equal(t, model, parsed)
		assert.Negative(t, parsed.Score([]string{"unknown"}))
		assert.Greater(t, parsed.Score([]string{"w two words"}), parsed.Score(nil))
	})

	t.Run("ReadsCRLF", func(t *testing.T) {
		parsed, err := linear.Parse("1\ta\r\n")
		require.NoError(t, err)
		assert.Equal(t, linear.Model{"a": 1}, parsed)
	})

	t.Run("ErrNoWeight", func(t *testing.T) {
		_, err := linear.Parse("heavy\ta\n")
		assert.ErrorContains(t, err, "heavy")
	})
}

func FuzzParse(f *testing.F) {
	f.Add("-0.5\tbias\n1\tw a\n")
	f.Fuzz(func(t *testing.T, text string) {
		if model, err := linear.Parse(text); err == nil {
			assert.LessOrEqual(t, len(model), strings.Count(text, "\t"))
			assert.NotContains(t, model, "")
		}
	})
}

func TestSteps(t *testing.T) {
	assert.Equal(t, []string{"a", "size 0", "size 1"}, linear.Steps([]string{"a"}, "size", 5, 1, 3, 5, 8))
}
