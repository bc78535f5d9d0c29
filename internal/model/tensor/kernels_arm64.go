//go:build !purego

package tensor

// supported lists the kernels that this processor runs, fastest first. Every ARM64 has NEON.
func supported() []kernels {
	neon := kernels{
		name: "neon", stripWidth: panelWidth, multiply: multiplyNEON,
		sumSquares: sumSquares, round: round, add: add, normalize: normalize, gelu: gelu, softmax: softmax,
	}
	return []kernels{neon, portable}
}

//go:noescape
func multiplyNEON(s strip)
