package page

import (
	"slices"
	"time"
)

// Mode says how deep an analysis goes. Blocks are the same in every mode.
type Mode string

// The modes. Each adds to the one before.
const (
	ModeQuick    Mode = "quick"    // blocks, outline, items and summaries
	ModeStandard Mode = "standard" // and entities
	ModeDeep     Mode = "deep"     // and claims and relations
)

// Includes reports whether a mode is at least as deep as another.
func (m Mode) Includes(other Mode) bool {
	byDepth := []Mode{ModeQuick, ModeStandard, ModeDeep}
	return slices.Index(byDepth, m) >= slices.Index(byDepth, other)
}

// Analysis is a pure function of a snapshot and a mode.
type Analysis struct {
	Envelope   Envelope   `json:"envelope"`
	Blocks     []Block    `json:"blocks"`
	Semantics  Semantics  `json:"semantics"`
	Summaries  Summaries  `json:"summaries"`
	Provenance Provenance `json:"provenance"`
	// Text is what the spans index, when a posted snapshot had no text of its own.
	Text string `json:"text,omitempty"`
}

// Envelope describes the analysed page.
type Envelope struct {
	// ID is the SHA-256 of the rendered HTML.
	ID          string      `json:"id"`
	PageID      string      `json:"pageId,omitempty"`
	SnapshotID  string      `json:"snapshotId,omitempty"`
	Source      Source      `json:"source"`
	ContentType string      `json:"contentType"`
	Language    string      `json:"language"`
	Bytes       int         `json:"bytes"`
	Diagnostics Diagnostics `json:"diagnostics,omitempty"`

	Title        string   `json:"title,omitempty"`
	Author       string   `json:"author,omitempty"`
	Published    string   `json:"published,omitempty"`
	CanonicalURL string   `json:"canonicalUrl,omitempty"`
	Status       int      `json:"status,omitempty"`
	Labels       []string `json:"labels,omitempty"`
	// DocumentTitle is the text of <title> as it stands, with the name of the site.
	DocumentTitle string `json:"documentTitle,omitempty"`
	// Next is the address of the page on which the text goes on.
	Next string `json:"next,omitempty"`
	// AfterActions is set if actions led to the snapshot, which then does not stand for its page.
	AfterActions bool `json:"afterActions,omitempty"`
}

// Source is the final address of the analysed page, and when it was captured.
type Source struct {
	URI       string    `json:"uri,omitempty"`
	FetchedAt time.Time `json:"fetchedAt,omitzero"`
}

// Semantics holds what was found in the main blocks. A nil list was not looked for.
type Semantics struct {
	Outline   []OutlineEntry `json:"outline,omitzero"`
	Items     []Item         `json:"items,omitzero"`
	Entities  []Entity       `json:"entities,omitzero"`
	Claims    []Claim        `json:"claims,omitzero"`
	Relations []Relation     `json:"relations,omitzero"`
}

// OutlineEntry is one heading.
type OutlineEntry struct {
	Block string `json:"block"`
	Level int    `json:"level,omitempty"`
}

// Summaries are sentences taken verbatim from the page.
type Summaries struct {
	TLDR      string   `json:"tl;dr,omitempty"`
	Abstract  string   `json:"abstract,omitempty"`
	KeyPoints []string `json:"keyPoints,omitempty"`
	// Description is what the page declares of itself. It need not be shown, and has no span.
	Description string       `json:"description,omitempty"`
	Spans       SummarySpans `json:"spans,omitzero"`
}

// SummarySpans locate the summaries: one span for each sentence of the
// abstract, which joins them by spaces, and one for each key point.
type SummarySpans struct {
	TLDR      Span   `json:"tl;dr,omitzero"`
	Abstract  []Span `json:"abstract,omitempty"`
	KeyPoints []Span `json:"keyPoints,omitempty"`
}

// Provenance names the code and the models behind an analysis.
type Provenance struct {
	Pipeline string `json:"pipeline,omitempty"`
	Model    string `json:"model,omitempty"`
	Mode     Mode   `json:"mode,omitempty"`
}
