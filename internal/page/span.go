package page

// Span is [start, end) in Unicode code points of a snapshot's rendered text.
type Span [2]int

// Start is the offset of the span's first code point.
func (s Span) Start() int { return s[0] }

// End is the offset after the span's last code point.
func (s Span) End() int { return s[1] }

// Len is the number of code points in the span.
func (s Span) Len() int { return s[1] - s[0] }

// Shift returns the span moved by offset code points.
func (s Span) Shift(offset int) Span { return Span{s[0] + offset, s[1] + offset} }

// Contains reports whether inner lies wholly within s.
func (s Span) Contains(inner Span) bool { return s[0] <= inner[0] && inner[1] <= s[1] }

// Overlaps reports whether the spans share a code point.
func (s Span) Overlaps(other Span) bool { return s[0] < other[1] && other[0] < s[1] }

// In returns the span's part of text. The span must lie within it.
func (s Span) In(text []rune) string { return string(text[s[0]:s[1]]) }
