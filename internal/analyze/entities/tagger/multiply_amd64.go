//go:build !purego

package tagger

import "golang.org/x/sys/cpu"

func multiply(l *layer, dst, src []int16, stride int) {
	if !cpu.X86.HasAVX2 {
		multiplyPortable(l, dst, src, stride)
		return
	}
	multiplyAVX2(&dst[0], &src[0], &l.weights[0], &l.bias[0], stride, l.inputs, l.outputs, l.floor)
}

//go:noescape
func multiplyAVX2(dst, src, weights *int16, bias *int32, stride, inputs, outputs int, floor int16)
