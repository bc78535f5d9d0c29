package linear_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/claims/linear"
)

func TestParse(t *testing.T) {
	t.Run("ReadsWhatStringWrote", func(t *testing.T) {
		model := linear.Model{linear.Bias: -1, "w two words": 0.25}
		parsed, err := linear.Parse(model.String())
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
			again, err := linear.Parse(model.String())
			require.NoError(t, err)
			assert.Len(t, again, len(model))
		}
	})
}
