// Package until makes loops over a page stop when their caller has gone.
package until

import (
	"context"
	"iter"
)

// Done is slices.All, but ends early once ctx is done. The work is then
// incomplete, so whoever returns its result checks ctx.Err first.
func Done[T any](ctx context.Context, items []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i := range items {
			if ctx.Err() != nil || !yield(i, items[i]) {
				return
			}
		}
	}
}
