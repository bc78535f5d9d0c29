//go:build !purego

package tagger

func multiply(l *layer, dst, src []int16, stride int) {
	multiplyNEON(&dst[0], &src[0], &l.weights[0], &l.bias[0], stride, l.inputs, l.outputs, l.floor)
}

//go:noescape
func multiplyNEON(dst, src, weights *int16, bias *int32, stride, inputs, outputs int, floor int16)
