package cite_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/read/cite"
)

// BenchmarkCheck runs each shape at two sizes. Equal throughput means linear time.
func BenchmarkCheck(b *testing.B) {
	for _, shape := range []struct{ name, unit, quote string }{
		{"Found", "<p>The <b>ferry</b> sails at 9:30, and returns by noon.", "the ferry sails at 9:30"},
		{"Changed", "<p>The <b>ferry</b> sails at 9:30, and returns by noon.", "the ferry sails at 9:40"},
		{"Repetitive", "a ", strings.Repeat("a ", 200) + "b"},
		{"Elided", "a not ", strings.Repeat("a … ", cite.MaxEllipses) + "a"},
		{"Chinese", "渡轮九点从港口出发。", "渡轮十点从港口出发"},
	} {
		for _, size := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, size), func(b *testing.B) {
				doc := documentOf(b, address, strings.Repeat(shape.unit, size/len(shape.unit)))
				b.SetBytes(int64(size))
				b.ReportAllocs()
				for b.Loop() {
					_, err := cite.Check(b.Context(), doc, slices.Repeat([]string{shape.quote}, 10))
					require.NoError(b, err)
				}
			})
		}
	}
}
