package tensor

import "math"

const (
	// quantizedNorm is the Euclidean length that each row is scaled to before
	// it is rounded. So every value fits 16 bits and, by the Cauchy-Schwarz
	// inequality, every dot product fits 32, however long the rows are.
	quantizedNorm = 32000
	// panelWidth is how many outputs' weights are interleaved.
	panelWidth = 16
)

// Input is the left side of a product: a matrix quantized row by row.
type Input struct {
	values  []int16
	scales  []float32
	rows    int
	columns int
}

// Set quantizes m.
func (in *Input) Set(m Matrix) {
	padded := roundUp(m.rows, tileRows)
	*in = Input{resize(in.values, padded*m.columns), resize(in.scales, padded), m.rows, m.columns}
	for i := range m.rows {
		in.scales[i] = quantize(in.values[i*m.columns:][:m.columns], m.Row(i))
	}
	clear(in.scales[m.rows:])
}

// Weights is the right side of a product. It is stored in the order that the
// kernels read: by panel, then by pair of inputs, then by output.
type Weights struct {
	pairs   [][2]int16
	scales  []float32
	bias    []float32
	inputs  int
	outputs int
	row     []int16 // scratch
}

// Set quantizes m, which has a row for each output. The bias may be nil.
func (w *Weights) Set(m Matrix, bias []float32) {
	w.inputs, w.outputs = m.columns, roundUp(m.rows, Block)
	w.pairs = resize(w.pairs, w.outputs*w.inputs/2)
	w.scales, w.bias = resize(w.scales, w.outputs), resize(w.bias, w.outputs)
	w.row = resize(w.row, w.inputs)
	for output := range m.rows {
		w.scales[output] = quantize(w.row, m.Row(output))
		pairs := w.column(output)
		for i, row := 0, w.row; len(row) >= 2; i, row = i+panelWidth, row[2:] {
			pairs[i] = [2]int16(row)
		}
	}
	clear(w.scales[m.rows:])
	clear(w.bias[copy(w.bias, bias):])
}

// column returns the weights of an output, which are panelWidth pairs apart.
func (w *Weights) column(output int) [][2]int16 {
	lane := output % panelWidth
	return w.pairs[(output-lane)*w.inputs/2+lane:]
}

// quantize rounds src into dst, and returns the scale that restores it.
func quantize(dst []int16, src []float32) float32 {
	const leastNorm = 1e-15 // keeps a row of zeros from dividing by zero
	norm := max(float32(math.Sqrt(float64(active.sumSquares(src)))), leastNorm)
	active.round(dst, src, quantizedNorm/norm)
	return norm * (1.0 / quantizedNorm)
}

// Multiply sets m to the product of in and w, plus w's bias.
func (m *Matrix) Multiply(in *Input, w *Weights) {
	m.Resize(in.rows, w.outputs)
	MultiplyInto(*m, in, w)
}

// MultiplyInto is Multiply for a view, which must have the product's shape.
func MultiplyInto(dst Matrix, in *Input, w *Weights) {
	if in.columns != w.inputs || dst.rows != in.rows || dst.columns != w.outputs {
		panic("tensor: the shapes of a product do not agree")
	}
	for output := 0; output < w.outputs; output += active.stripWidth {
		active.multiply(strip{
			dst: dst.values[output:], stride: dst.stride,
			values: in.values, rowScales: in.scales, rows: in.rows, inputs: in.columns,
			pairs: w.column(output), scales: w.scales[output:], bias: w.bias[output:],
		})
	}
}

// Outputs returns a view of the whole blocks that hold the outputs from first to last, and the first of those.
func (w *Weights) Outputs(first, last int) (view Weights, start int) {
	start = first / Block * Block
	return Weights{
		pairs: w.column(start), scales: w.scales[start:], bias: w.bias[start:],
		inputs: w.inputs, outputs: roundUp(last+1, Block) - start,
	}, start
}
