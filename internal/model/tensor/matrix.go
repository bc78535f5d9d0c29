// Package tensor is the arithmetic of transformer encoders: products of
// matrices in 16-bit integers, and the functions that lie between them. It has
// kernels for AVX2, AVX-512 and ARM64, and plain Go for every other processor.
//
// Every type's zero value is empty, and reuses its storage when it is set again.
package tensor

import "slices"

const (
	// Block is how many columns the widest kernel writes at once. A matrix's
	// width is a multiple of it, so that no kernel has a remainder to handle.
	Block = 32
	// tileRows is how many rows the tallest kernel writes at once.
	tileRows = 8
)

// Matrix is a table of values, stored by rows. It may be a view of a larger one.
type Matrix struct {
	values  []float32 // has room for a whole number of tiles
	rows    int
	columns int
	stride  int
}

// Resize gives m this shape, its columns rounded up to whole blocks, and leaves its values undefined.
func (m *Matrix) Resize(rows, columns int) {
	columns = roundUp(columns, Block)
	*m = Matrix{resize(m.values, roundUp(rows, tileRows)*columns), rows, columns, columns}
}

// Rows returns the height of m.
func (m Matrix) Rows() int { return m.rows }

// Values returns all of a matrix that is no view of some columns, row after row.
func (m Matrix) Values() []float32 { return m.values[:m.rows*m.columns] }

// Row returns a view of one row.
func (m Matrix) Row(i int) []float32 { return m.values[i*m.stride:][:m.columns] }

// Top returns a view of the first rows.
func (m Matrix) Top(rows int) Matrix { return Matrix{m.values, rows, m.columns, m.stride} }

// Columns returns a view of count columns, which must be whole blocks.
func (m Matrix) Columns(first, count int) Matrix {
	return Matrix{m.values[first:], m.rows, count, m.stride}
}

// Transpose sets m to the transpose of src, padded with columns of zeros.
func (m *Matrix) Transpose(src Matrix) {
	m.Resize(src.columns, src.rows)
	for i := range m.rows {
		row, column := m.Row(i), src.values[i:]
		for j := range row[:src.rows] {
			row[j] = column[j*src.stride]
		}
		clear(row[src.rows:])
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
