package tensor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// withEachKernel runs a test on all the kernels that this processor has.
func withEachKernel(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	defer func(was kernels) { active = was }(active)
	for _, active = range supported() {
		t.Run(Kernels(), func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func randomMatrix(random *rand.Rand, rows, columns int, deviation float64) (m Matrix) {
	m.Resize(rows, columns)
	for i := range m.Values() {
		m.values[i] = float32(random.NormFloat64() * deviation)
	}
	return m
}

func (m Matrix) clone() Matrix { return Matrix{slices.Clone(m.values), m.rows, m.columns, m.stride} }

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func TestMultiply(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand) {
		// These are reused, so that what a larger product left behind would show.
		var (
			in      Input
			weights Weights
			product Matrix
		)
		for range 30 {
			rows, inputs, outputs := 1+random.IntN(20), Block*(1+random.IntN(12)), 1+random.IntN(70)
			a, b := randomMatrix(random, rows, inputs, 3), randomMatrix(random, outputs, inputs, 0.1)
			bias := randomMatrix(random, 1, outputs, 1).Row(0)[:outputs]
			clear(a.Row(random.IntN(rows)))
			in.Set(a)
			weights.Set(b, bias)
			product.Multiply(&in, &weights)
			for i := range rows {
				for j := range outputs {
					require.InDelta(t, dot(a.Row(i), b.Row(j))+float64(bias[j]), product.Row(i)[j], 0.01)
				}
				require.Zero(t, dot(product.Row(i)[outputs:], product.Row(i)[outputs:]))
			}
		}
	})
}

func TestMultiply_NeverOverflows(t *testing.T) {
	withEachKernel(t, func(t *testing.T, _ *rand.Rand) {
		const inputs = 4096
		var m, product Matrix
		m.Resize(2, inputs)
		copy(m.Row(0), slices.Repeat([]float32{-50}, inputs))
		m.Row(1)[7] = 1e6
		var (
			in      Input
			weights Weights
		)
		in.Set(m)
		weights.Set(m, nil)
		product.Multiply(&in, &weights)
		require.InEpsilon(t, 2500*inputs, product.Row(0)[0], 1e-3)
		require.InEpsilon(t, 1e12, product.Row(1)[1], 1e-3)
	})
}

func TestGELU(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand) {
		before := randomMatrix(random, 9, 96, 4)
		after := before.clone()
		GELU(after)
		for i, value := range before.Values() {
			x := float64(value)
			require.InDelta(t, x*(1+math.Erf(x/math.Sqrt2))/2, after.values[i], 1e-4*max(1, math.Abs(x)))
		}
	})
}

func TestSoftmax(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand) {
		const scale = 0.25
		for _, count := range []int{1, 31, 64, 70} {
			before := randomMatrix(random, 1, count, 20)
			after := before.clone()
			Softmax(after, count, scale)
			want, sum := make([]float64, before.columns), 0.0
			for i, value := range before.Row(0)[:count] {
				want[i] = math.Exp(float64(value) * scale)
				sum += want[i]
			}
			for i := range want {
				require.InDelta(t, want[i]/sum, after.Row(0)[i], 2e-5)
			}
		}
	})
}

func TestLayerNorm(t *testing.T) {
	withEachKernel(t, func(t *testing.T, random *rand.Rand) {
		const width = 96
		m := randomMatrix(random, 4, width, 2)
		x, addend, norm := m.Row(0), m.Row(1), LayerNorm{Gain: m.Row(2), Bias: m.Row(3), Epsilon: 1e-5}
		var mean, variance float64
		for i := range x {
			mean += float64(x[i]+addend[i]) / width
		}
		for i := range x {
			variance += math.Pow(float64(x[i]+addend[i])-mean, 2) / width
		}
		got := m.clone().Top(1)
		norm.AddAndApply(got, Matrix{addend, 1, width, width})
		for i := range x {
			standard := (float64(x[i]+addend[i]) - mean) / math.Sqrt(variance+1e-5)
			require.InDelta(t, standard*float64(norm.Gain[i])+float64(norm.Bias[i]), got.Row(0)[i], 1e-4)
		}
	})
}
