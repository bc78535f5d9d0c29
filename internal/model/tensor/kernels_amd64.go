//go:build !purego

package tensor

import "golang.org/x/sys/cpu"

// supported lists the kernels that this processor runs, fastest first.
func supported() []kernels {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return []kernels{portable}
	}
	avx2 := kernels{
		name: "avx2", stripWidth: panelWidth, multiply: multiplyAVX2,
		sumSquares: sumSquares, round: round, add: add, normalize: normalize, gelu: gelu, softmax: softmax,
	}
	if !cpu.X86.HasAVX512VNNI {
		return []kernels{avx2, portable}
	}
	avx512 := avx2
	avx512.name, avx512.stripWidth, avx512.multiply = "avx512", 2*panelWidth, multiplyAVX512
	return []kernels{avx512, avx2, portable}
}

//go:noescape
func multiplyAVX2(s strip)

//go:noescape
func multiplyAVX512(s strip)
