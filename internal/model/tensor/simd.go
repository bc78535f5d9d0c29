//go:build !purego && (amd64 || arm64)

package tensor

// geluConstants approximate GELU(x) as x × (½ + c × P(c²)), where c is x held
// between two bounds. The minimax polynomial P misses the normal distribution by 3e-5.
//
//nolint:unused // The assembly reads it.
var geluConstants = [...]float32{
	-4, 4,
	-1.31170492e-09, 1.06412913e-07, -3.75537415e-06, 7.67271914e-05,
	-0.00102438752, 0.00959193007, -0.0660785158, 0.398811122,
	0.5,
}

// exp2Constants are the least exponent, which keeps slow subnormal numbers away, and
// a minimax polynomial for 2ˣ between -½ and ½, which misses by 4e-6.
//
//nolint:unused // The assembly reads it.
var exp2Constants = [...]float32{
	-40,
	0.00957012064, 0.0559179166, 0.240247449, 0.693121808, 1,
}

//go:noescape
func sumSquares(x []float32) float32

//go:noescape
func round(dst []int16, src []float32, scale float32)

//go:noescape
func add(x, addend []float32) (sum float32)

//go:noescape
func normalize(x, gain, bias []float32, mean, scale float32)

//go:noescape
func gelu(x []float32)

//go:noescape
func softmax(x []float32, scale float32)
