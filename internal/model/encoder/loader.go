package encoder

import "semantic-browser/internal/model/tensor"

// loader reads weights by name. It keeps its first error, after which it does nothing.
type loader struct {
	file    *safetensors
	root    string // of the encoder's names
	epsilon float32
	err     error

	matrix tensor.Matrix
	bytes  []byte
}

func (l *loader) has(name string) bool {
	_, ok := l.file.arrays[name]
	return ok
}

func (l *loader) array(name string, shape ...int) (a array) {
	if l.err == nil {
		a, l.err = l.file.array(name, shape...)
	}
	return a
}

func (l *loader) read(dst []float32, a array) {
	if l.err == nil {
		l.err = a.read(dst, 0, &l.bytes)
	}
}

func (l *loader) vector(name string, shape ...int) []float32 {
	a := l.array(name, shape...)
	if l.err != nil {
		return nil
	}
	values := make([]float32, a.length)
	l.read(values, a)
	return values
}

func (l *loader) table(name string, rows, columns int) (m tensor.Matrix) {
	l.fill(&m, name, rows, columns)
	return m
}

func (l *loader) fill(m *tensor.Matrix, name string, rows, columns int) {
	if a := l.array(name, rows, columns); l.err == nil {
		m.Resize(rows, columns)
		l.read(m.Values(), a)
	}
}

func (l *loader) linear(name string, outputs, inputs int) *tensor.Weights {
	l.fill(&l.matrix, name+".weight", outputs, inputs)
	bias := l.vector(name+".bias", outputs)
	var w tensor.Weights
	if l.err == nil {
		w.Set(l.matrix, bias)
	}
	return &w
}

func (l *loader) layerNorm(name string, size int) tensor.LayerNorm {
	return tensor.LayerNorm{Gain: l.vector(name+".weight", size), Bias: l.vector(name+".bias", size), Epsilon: l.epsilon}
}
