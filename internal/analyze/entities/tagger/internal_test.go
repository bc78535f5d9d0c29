package tagger

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/page"
)

func TestEveryProcessorGivesTheSameProduct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The widest range overflows, and even that must agree.
		limit := rapid.SampledFrom([]int16{500, math.MaxInt16}).Draw(t, "limit")
		numbers := func(n int) []int16 { return rapid.SliceOfN(rapid.Int16Range(-limit-1, limit), n, n).Draw(t, "numbers") }
		l := layer{inputs: 2 * rapid.IntRange(1, 6).Draw(t, "pairs"), outputs: 2 * lanes}
		l.floor = rapid.SampledFrom([]int16{rectified, linear}).Draw(t, "floor")
		l.weights = numbers(l.inputs * l.outputs)
		l.bias = rapid.SliceOfN(rapid.Int32(), l.outputs, l.outputs).Draw(t, "bias")
		stride := rapid.IntRange(1, 16).Draw(t, "stride")
		src := numbers((rowGroup-1)*stride + l.inputs)

		want := make([]int16, rowGroup*l.outputs)
		for i := range want {
			row, out, sum := i/l.outputs, i%l.outputs, int32(0)
			for in := range l.inputs {
				weight := l.weights[out/lanes*lanes*l.inputs+in/2*2*lanes+out%lanes*2+in%2]
				sum += int32(src[row*stride+in]) * int32(weight)
			}
			want[i] = l.finish(out, sum)
		}
		native, portable := make([]int16, len(want)), make([]int16, len(want))
		multiply(&l, native, src, stride)
		multiplyPortable(&l, portable, src, stride)
		require.Equal(t, want, native)
		require.Equal(t, want, portable)
	})
}

func TestDecodeClosesEveryName(t *testing.T) {
	const person, place = 0, 2
	scores := make([]int16, 3*scoreWidth)
	scores[labelOf(person, first)] = 900
	scores[scoreWidth+int(labelOf(place, middle))] = 500 // best alone, but it cannot follow
	scores[scoreWidth+int(labelOf(person, last))] = 300
	scores[2*scoreWidth+outside] = 900

	names := new(workspace).decode(nil, scores, 10)

	assert.Equal(t, []Name{{First: 10, End: 12, Type: page.EntityPerson, Scores: [6]int{person: 600}}}, names)
}

func TestModelFile(t *testing.T) {
	t.Run("IsWithin25MB", func(t *testing.T) { assert.Less(t, len(modelFile), 25_000_000) })
	for name, file := range map[string]string{
		"ErrEmpty": "", "ErrTruncated": modelFile[:len(modelFile)-1], "ErrOtherLayout": modelFile[1:],
	} {
		t.Run(name, func(t *testing.T) {
			_, err := parseModel(file)
			assert.ErrorIs(t, err, errMalformed)
		})
	}
}

func FuzzParseModel(f *testing.F) {
	f.Add(modelFile[:64])
	f.Fuzz(func(t *testing.T, file string) {
		_, err := parseModel(file[:min(len(file), 1<<16)]) // too short to hold the tables
		require.ErrorIs(t, err, errMalformed)
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		_, err := parseModel(modelFile)
		require.NoError(b, err)
	}
}
