package diff

import (
	"iter"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// differing yields the positions at which two lists differ. A value that only one has comes with unpaired.
func differing(from, to []string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for _, run := range lcs.DiffLines(from, to) {
			for n := range max(run.End-run.Start, run.ReplEnd-run.ReplStart) {
				if !yield(below(run.Start+n, run.End), below(run.ReplStart+n, run.ReplEnd)) {
					return
				}
			}
		}
	}
}

func below(i, end int) int {
	if i < end {
		return i
	}
	return unpaired
}

// matchByName pairs every position of two lists: equal names wherever they stand, and then
// a name that went with one that came after the same neighbour. The rest come with unpaired.
func matchByName(from, to []string) [][2]int {
	positions := map[string][]int{}
	for i, name := range from {
		positions[name] = append(positions[name], i)
	}
	taken, fromOf := make([]bool, len(from)), slices.Repeat([]int{unpaired}, len(to))
	for j, name := range to {
		if free := positions[name]; len(free) > 0 {
			fromOf[j], taken[free[0]], positions[name] = free[0], true, free[1:]
		}
	}
	var pairs [][2]int
	next := 0
	for j, i := range fromOf {
		if i == unpaired && next < len(from) && !taken[next] {
			i, taken[next] = next, true
		}
		if i != unpaired {
			next = i + 1
		}
		pairs = append(pairs, [2]int{i, j})
	}
	for i := range from {
		if !taken[i] {
			pairs = append(pairs, [2]int{i, unpaired})
		}
	}
	return pairs
}

// at returns the zero value for a position that the list lacks.
func at[T any](list []T, i int) (value T) {
	if 0 <= i && i < len(list) {
		return list[i]
	}
	return value
}
