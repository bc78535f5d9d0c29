package tensor

import "math"

// kernels are the inner loops, for one kind of processor. Every slice that
// they get holds a whole number of blocks, and at least one.
type kernels struct {
	name       string
	stripWidth int
	multiply   func(s strip)
	sumSquares func(x []float32) float32
	round      func(dst []int16, src []float32, scale float32)
	add        func(x, addend []float32) (sum float32)
	normalize  func(x, gain, bias []float32, mean, scale float32)
	gelu       func(x []float32)
	softmax    func(x []float32, scale float32) // in base 2
}

// strip is the part of a product that gives stripWidth outputs for every row.
// A kernel may go on to the end of the last tile of rows.
type strip struct {
	dst    []float32
	stride int

	values    []int16
	rowScales []float32
	rows      int
	inputs    int

	pairs  [][2]int16
	scales []float32
	bias   []float32
}

// active is the fastest set of kernels that this processor runs.
var active = supported()[0]

// Kernels names the instructions in use, such as "avx2".
func Kernels() string { return active.name }

// portable defines what the other kernels compute.
var portable = kernels{
	name:       "go",
	stripWidth: panelWidth,
	multiply: func(s strip) {
		for row := range s.rows {
			values := s.values[row*s.inputs:][:s.inputs]
			var sums [panelWidth]int32
			for i := range s.inputs / 2 {
				first, second := int32(values[2*i]), int32(values[2*i+1])
				for lane, pair := range s.pairs[i*panelWidth:][:panelWidth] {
					sums[lane] += first*int32(pair[0]) + second*int32(pair[1])
				}
			}
			for lane, sum := range sums {
				s.dst[row*s.stride+lane] = float32(sum)*s.rowScales[row]*s.scales[lane] + s.bias[lane]
			}
		}
	},
	sumSquares: func(x []float32) (sum float32) {
		for _, v := range x {
			sum += v * v
		}
		return sum
	},
	round: func(dst []int16, src []float32, scale float32) {
		for i, v := range src {
			dst[i] = int16(math.RoundToEven(float64(v * scale)))
		}
	},
	add: func(x, addend []float32) (sum float32) {
		for i := range x {
			x[i] += addend[i]
			sum += x[i]
		}
		return sum
	},
	normalize: func(x, gain, bias []float32, mean, scale float32) {
		for i, v := range x {
			x[i] = (v-mean)*scale*gain[i] + bias[i]
		}
	},
	gelu: func(x []float32) {
		for i, v := range x {
			x[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
		}
	},
	softmax: func(x []float32, scale float32) {
		greatest, sum := x[0], float32(0)
		for _, v := range x {
			greatest = max(greatest, v)
		}
		for i, v := range x {
			x[i] = float32(math.Exp2(float64((v - greatest) * scale)))
			sum += x[i]
		}
		for i := range x {
			x[i] /= sum
		}
	},
}
