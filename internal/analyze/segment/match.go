package segment

import (
	"context"
	"slices"
	"sort"
)

// gramSizes are the lengths of the runs that successive rounds match by. Each
// round works between the matches of the one before, so all are linear.
var gramSizes = []int{32, 32, 16, 8, 4}

const unmatched = -1

// matchRunes returns, for each rune of ours, the index of its twin in theirs
// or unmatched. The indices increase. It matches less once the context has ended.
func matchRunes(ctx context.Context, ours, theirs []rune) []int32 {
	twins := slices.Repeat([]int32{unmatched}, len(ours))
	matchBetween(ctx, ours, theirs, twins, 0, gramSizes)
	return twins
}

// matchBetween matches two stretches, of which theirs starts at offset.
func matchBetween(ctx context.Context, ours, theirs []rune, twins []int32, offset int, sizes []int) {
	for len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0] {
		twins[0] = int32(offset)
		ours, theirs, twins, offset = ours[1:], theirs[1:], twins[1:], offset+1
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
		twins[len(ours)] = int32(offset + len(theirs))
	}
	if len(ours) == 0 || len(theirs) == 0 || len(sizes) == 0 || ctx.Err() != nil {
		return
	}
	var from pair
	for _, to := range append(longestIncreasing(sharedGrams(ctx, ours, theirs, sizes[0])), pair{len(ours), len(theirs)}) {
		matchBetween(ctx, ours[from.ours:to.ours], theirs[from.theirs:to.theirs], twins[from.ours:to.ours], offset+from.theirs, sizes[1:])
		from = to
	}
}

// gather draws a block's matches towards its longest unbroken run, where the
// same runes stand there too. Its first word may have matched an earlier line's.
func gather(ours, theirs []rune, twins []int32) {
	longest, end, length := 0, 0, 0
	for i, twin := range twins {
		if length++; twin == unmatched {
			length = 0
		} else if i > 0 && twin != twins[i-1]+1 {
			length = 1
		}
		if length > longest {
			longest, end = length, i
		}
	}
	for _, step := range []int{-1, 1} {
		for i := end + step; longest > 0 && 0 <= i && i < len(twins) && twins[i] != unmatched; i += step {
			beside := twins[i-step] + int32(step)
			if theirs[beside] != ours[i] {
				break
			}
			twins[i] = beside
		}
	}
}

// pair is a place in our text and its twin in theirs.
type pair struct{ ours, theirs int }

// sharedGrams cuts ours into runs of size runes, and finds those in theirs.
// Runs that repeat are paired in order, if both texts have as many.
func sharedGrams(ctx context.Context, ours, theirs []rune, size int) []pair {
	inOurs, inTheirs := map[uint64][]int{}, map[uint64][]int{}
	eachGram(ctx, ours, size, func(start int, hash uint64) {
		if start%size == 0 {
			inOurs[hash] = nil
		}
	})
	collect := func(text []rune, places map[uint64][]int) {
		eachGram(ctx, text, size, func(start int, hash uint64) {
			if _, wanted := inOurs[hash]; wanted {
				places[hash] = append(places[hash], start)
			}
		})
	}
	collect(ours, inOurs)
	collect(theirs, inTheirs)
	var pairs []pair
	for hash, starts := range inOurs {
		if twins := inTheirs[hash]; len(twins) == len(starts) {
			for i, start := range starts {
				pairs = append(pairs, pair{start, twins[i]})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return a.ours - b.ours })
	return pairs
}

// eachGram passes a rolling hash of every run of size runes to visit.
func eachGram(ctx context.Context, text []rune, size int, visit func(start int, hash uint64)) {
	const multiplier = 0x9e3779b97f4a7c15
	hash, oldest := uint64(0), uint64(1)
	for i, char := range text {
		if ctx.Err() != nil {
			return
		}
		hash = hash*multiplier + uint64(char)
		if i < size {
			oldest *= multiplier
		} else {
			hash -= oldest * uint64(text[i-size])
		}
		if i+1 >= size {
			visit(i+1-size, hash)
		}
	}
}

// longestIncreasing returns the most pairs that keep their order in both texts.
func longestIncreasing(pairs []pair) []pair {
	var tails []int
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		length := sort.Search(len(tails), func(n int) bool { return pairs[tails[n]].theirs >= p.theirs })
		if length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		}
		tails[length] = i
	}
	if len(tails) == 0 {
		return nil
	}
	chain := make([]pair, len(tails))
	for n, i := len(tails)-1, tails[len(tails)-1]; n >= 0; n, i = n-1, previous[i] {
		chain[n] = pairs[i]
	}
	return chain
}
