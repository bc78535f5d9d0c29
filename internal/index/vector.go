package index

import "math"

// Vector is the direction of an embedding, at one signed byte a value. Rounding
// moves a cosine by about 0.001.
type Vector []byte

// Quantize scales an embedding so that its largest value fills a byte.
func Quantize(embedding []float32) Vector {
	var largest float64
	for _, value := range embedding {
		largest = max(largest, math.Abs(float64(value)))
	}
	vector := make(Vector, len(embedding))
	if largest > 0 {
		for i, value := range embedding {
			vector[i] = byte(int8(math.Round(float64(value) / largest * math.MaxInt8)))
		}
	}
	return vector
}

// Norm is the vector's length.
func (v Vector) Norm() float64 { return math.Sqrt(float64(v.Dot(v))) }

// Dot multiplies two vectors of one length.
func (v Vector) Dot(other Vector) int { return dot(v, other[:len(v)]) }

func plainDot(a, b Vector) (sum int) {
	for i, value := range a {
		sum += int(int8(value)) * int(int8(b[i]))
	}
	return sum
}

// Embedding is what one model made of one analysis.
type Embedding struct {
	Model string
	// Collections are those that hold the documents.
	Collections []Collection
	Documents   *Documents
	// Vectors has one for each of the documents' passages.
	Vectors []Vector
}

// Probe is what one model made of a query.
type Probe struct {
	Model  string
	Vector Vector
	// Floor is the cosine that the model's unrelated texts stay under.
	Floor float64
	// Multilingual is false for a model whose vectors are of little worth for any text but English.
	Multilingual bool
}

// Embedder is what a search must know of the model that made its vectors.
type Embedder interface {
	ID() string
	Floor() float32
	Knows(language string) bool
}

// NewProbe returns the probe of a query whose vector an embedder made.
func NewProbe(by Embedder, vector Vector) *Probe {
	return &Probe{Model: by.ID(), Vector: vector, Floor: float64(by.Floor()), Multilingual: by.Knows("mul")}
}
