package cite

import "semantic-browser/internal/page"

// Match says how closely a page has a quote.
type Match string

// The matches. Only the first two are verified.
const (
	// MatchExact is the same code points.
	MatchExact Match = "exact"
	// MatchNormalized differs only in white space, quote marks, dashes, case,
	// Unicode form, our Markdown's syntax, footnote marks, or words skipped with an ellipsis.
	MatchNormalized Match = "normalized"
	// MatchApproximate is a passage that says something else in similar words.
	MatchApproximate Match = "approximate"
	// MatchAbsent is nothing near.
	MatchAbsent Match = "absent"
)

// Result is the verdict on one quote.
type Result struct {
	Verified bool  `json:"verified"`
	Match    Match `json:"match"`
	// Occurrences are in page order, and never nil. An approximate match has
	// one: the nearest passage.
	Occurrences []Occurrence `json:"occurrences"`
	// Omitted counts the occurrences beyond MaxOccurrences, up to MaxMatches in all.
	Omitted int `json:"omitted,omitempty"`
	// Differences are what keeps an approximate match from being verified.
	Differences []Difference `json:"differences,omitempty"`
	// Receipt is left for a caller to sign.
	Receipt string `json:"receipt,omitempty"`
}

// Occurrence is one place on the page.
type Occurrence struct {
	Span page.Span `json:"span"`
	// Block is the id of the block in which it starts.
	Block string `json:"block"`
	// Page is the PDF page on which it starts, from 1.
	Page int `json:"page,omitempty"`
	// OCR says that some of the words were recognised in a picture, so the page itself may differ.
	OCR bool `json:"ocr,omitempty"`
	// Text is the page's own words, skipped ones included.
	Text string `json:"text"`
	// URL makes a browser scroll to it.
	URL      string   `json:"url"`
	Selector Selector `json:"selector"`
	// Skipped is what the quote's ellipses stand for.
	Skipped []Excerpt `json:"skipped,omitempty"`
	// Struck is the quoted words that the page strikes out, as it does an old price.
	Struck []Excerpt `json:"struck,omitempty"`
}

// Selector is a TextQuoteSelector of the W3C Web Annotation Data Model.
type Selector struct {
	Type   string `json:"type"`
	Exact  string `json:"exact"`
	Prefix string `json:"prefix"`
	Suffix string `json:"suffix"`
}

// Excerpt is a part of the page's text.
type Excerpt struct {
	Span page.Span `json:"span"`
	Text string    `json:"text"`
}

// Difference pairs words of the quote with the page's. Either may be empty.
type Difference struct {
	Quote string `json:"quote"`
	Page  string `json:"page"`
}
