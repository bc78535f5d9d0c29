package geom

import (
	"math"
	"slices"
)

// Box is a rectangle, in points from the top left corner of a page.
type Box struct{ Left, Top, Right, Bottom float64 }

// Bounds returns b. Through it, whatever embeds a Box is Bounded.
func (b Box) Bounds() Box { return b }

// Width is the extent from left to right.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is the extent from top to bottom.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Area is the width times the height.
func (b Box) Area() float64 { return b.Width() * b.Height() }

// MidX is halfway from left to right.
func (b Box) MidX() float64 { return (b.Left + b.Right) / 2 }

// MidY is halfway from top to bottom.
func (b Box) MidY() float64 { return (b.Top + b.Bottom) / 2 }

// OverlapX is the width that two boxes share, or minus the gap between them.
func (b Box) OverlapX(c Box) float64 { return min(b.Right, c.Right) - max(b.Left, c.Left) }

// OverlapY is the height that two boxes share, or minus the gap between them.
func (b Box) OverlapY(c Box) float64 { return min(b.Bottom, c.Bottom) - max(b.Top, c.Top) }

// Touches reports whether two boxes overlap, or are at most a gap apart.
func (b Box) Touches(c Box, gap float64) bool { return b.OverlapX(c) >= -gap && b.OverlapY(c) >= -gap }

// Holds reports whether the middle of c lies in b.
func (b Box) Holds(c Box) bool {
	return b.Left <= c.MidX() && c.MidX() <= b.Right && b.Top <= c.MidY() && c.MidY() <= b.Bottom
}

// Level reports whether two boxes stand on one line of text.
func (b Box) Level(c Box) bool { return b.OverlapY(c) > 0.55*min(b.Height(), c.Height()) }

// Union is the least box that covers both.
func (b Box) Union(c Box) Box {
	return Box{min(b.Left, c.Left), min(b.Top, c.Top), max(b.Right, c.Right), max(b.Bottom, c.Bottom)}
}

// Intersect is what two boxes share. Its width or height is negative if they are apart.
func (b Box) Intersect(c Box) Box {
	return Box{max(b.Left, c.Left), max(b.Top, c.Top), min(b.Right, c.Right), min(b.Bottom, c.Bottom)}
}

// Grow moves the sides out by x, and the top and bottom by y.
func (b Box) Grow(x, y float64) Box { return Box{b.Left - x, b.Top - y, b.Right + x, b.Bottom + y} }

// Transpose swaps the axes, so that what is written for rows also serves columns.
func (b Box) Transpose() Box { return Box{b.Top, b.Left, b.Bottom, b.Right} }

// Bounded is anything with a place on a page.
type Bounded interface{ Bounds() Box }

// Around is the least box that covers all the items.
func Around[T Bounded](items []T) Box {
	if len(items) == 0 {
		return Box{}
	}
	box := items[0].Bounds()
	for _, item := range items[1:] {
		box = box.Union(item.Bounds())
	}
	return box
}

// Near reports whether two measures differ by at most a tolerance.
func Near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// Median returns the middle value, or 0 of none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// Count returns how many items pass a test.
func Count[T any](items []T, test func(T) bool) int {
	count := 0
	for _, item := range items {
		if test(item) {
			count++
		}
	}
	return count
}

// Share returns the part of the items that pass a test, or 0 of none.
func Share[T any](items []T, test func(T) bool) float64 {
	return float64(Count(items, test)) / float64(max(1, len(items)))
}

// Split returns the items that pass a test, and the rest.
func Split[T any](items []T, test func(T) bool) (passed, rest []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			rest = append(rest, item)
		}
	}
	return passed, rest
}

// Filter returns the items that pass a test.
func Filter[T any](items []T, test func(T) bool) []T {
	var passed []T
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		}
	}
	return passed
}
