package tensor

import "math"

// GELU applies the Gaussian error linear unit to every value.
func GELU(m Matrix) {
	for i := range m.rows {
		active.gelu(m.Row(i))
	}
}

// Tanh applies the hyperbolic tangent to every value.
func Tanh(m Matrix) {
	for i := range m.rows {
		row := m.Row(i)
		for j, value := range row {
			row[j] = float32(math.Tanh(float64(value)))
		}
	}
}

// Softmax turns the first count values of each row, times scale, into
// probabilities. The rest of the row gets none.
func Softmax(m Matrix, count int, scale float32) {
	for i := range m.rows {
		row := m.Row(i)
		for j := count; j < len(row); j++ {
			row[j] = float32(math.Inf(-1))
		}
		active.softmax(row, scale*math.Log2E)
	}
}

// LayerNorm gives each row a mean of zero and a variance of one, and then its own gain and bias.
type LayerNorm struct {
	Gain, Bias []float32
	Epsilon    float32
}

// AddAndApply sets each row of m to the normalized sum of it and addend's row.
func (n *LayerNorm) AddAndApply(m, addend Matrix) {
	width := float32(m.columns)
	for i := range m.rows {
		row := m.Row(i)
		sum := active.add(row, addend.Row(i)[:len(row)])
		mean := sum / width
		variance := max(active.sumSquares(row)/width-mean*mean, 0)
		scale := 1 / float32(math.Sqrt(float64(variance+n.Epsilon)))
		active.normalize(row, n.Gain[:len(row)], n.Bias[:len(row)], mean, scale)
	}
}
