package tagger

import "math"

// All arithmetic is in integers, so every processor gives the same result.
const (
	one        = 1 << 8 // 1.0 as a state
	weightBits = 12     // a weight's binary places

	lanes    = 16 // outputs that are computed together
	rowGroup = 4  // rows that are computed together
)

// The lowest output of a layer.
const (
	rectified int16 = 0
	linear    int16 = math.MinInt16
)

// layer multiplies rows of states by a matrix.
type layer struct {
	inputs, outputs int
	// weights are ordered by group of lanes, then pair of inputs, then lane.
	weights []int16
	bias    []int32
	floor   int16
}

// apply writes to dst one row of outputs for each of the first rows of src,
// which start stride apart and may overlap. Both must have room for rows
// rounded up to a whole rowGroup.
func (l *layer) apply(dst, src []int16, stride, rows int) {
	for row := 0; row < rows; row += rowGroup {
		in := src[row*stride : (row+rowGroup-1)*stride+l.inputs]
		multiply(l, dst[row*l.outputs:(row+rowGroup)*l.outputs], in, stride)
	}
}

// multiplyPortable computes one rowGroup on any processor.
func multiplyPortable(l *layer, dst, src []int16, stride int) {
	for out := 0; out < l.outputs; out += 2 {
		weights := l.weights[out/lanes*lanes*l.inputs+out%lanes*2:]
		sums := dotTwoOutputs(weights, src[:l.inputs], src[stride:], src[2*stride:], src[3*stride:])
		for row, sum := range sums {
			low := int32(sum) //nolint:gosec // the low half is wanted
			dst[row*l.outputs+out] = l.finish(out, low)
			dst[row*l.outputs+out+1] = l.finish(out+1, int32((sum-int64(low))>>32)) //nolint:gosec // as is the high
		}
	}
}

// dotTwoOutputs keeps two outputs in the halves of one integer, which halves
// the multiplications.
func dotTwoOutputs(weights, a, b, c, d []int16) [rowGroup]int64 {
	var sumA, sumB, sumC, sumD int64
	b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
	for i := 1; i < len(a); i += 2 {
		w := (*[4]int16)(weights[(i-1)*lanes:])
		even, odd := int64(w[0])+int64(w[2])<<32, int64(w[1])+int64(w[3])<<32
		sumA += int64(a[i-1])*even + int64(a[i])*odd
		sumB += int64(b[i-1])*even + int64(b[i])*odd
		sumC += int64(c[i-1])*even + int64(c[i])*odd
		sumD += int64(d[i-1])*even + int64(d[i])*odd
	}
	return [rowGroup]int64{sumA, sumB, sumC, sumD}
}

func (l *layer) finish(out int, sum int32) int16 {
	return int16(min(max((sum+l.bias[out])>>weightBits, int32(l.floor)), math.MaxInt16)) //nolint:gosec // clamped
}
