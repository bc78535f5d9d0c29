package index

import "semantic-browser/internal/page"

// Documents are what one page puts in the index.
type Documents struct {
	Pages    []PageDoc
	Segments []SegmentDoc
	Entities []EntityDoc
	Tables   []TableDoc
}

// Origin says which page a document came from.
type Origin struct {
	SnapshotID string   `json:"snapshotId,omitempty"`
	URL        string   `json:"url,omitempty"`
	Host       string   `json:"host,omitempty"`
	Title      string   `json:"title"`
	Lang       string   `json:"lang,omitempty"`
	Labels     []string `json:"labels,omitempty"`
	// FetchedAt is in milliseconds since the Unix epoch.
	FetchedAt int64 `json:"fetchedAt"`
}

// PageDoc is one page.
type PageDoc struct {
	ID string `json:"id"`
	Origin
	Status      int    `json:"status,omitempty"`
	ContentType string `json:"contentType"`
	// TextSize is the length of the rendered text in code points.
	TextSize int    `json:"textSize"`
	Summary  string `json:"summary,omitempty"`
	// Body is searched, but never returned. Headings repeats those of its
	// lines that weigh more.
	Body     string `json:"-"`
	Headings string `json:"-"`
	Match
}

// SegmentDoc is one main block.
type SegmentDoc struct {
	ID     string `json:"id"`
	PageID string `json:"pageId"`
	Block  string `json:"block"`
	Origin
	Kind page.Kind `json:"kind"`
	Text string    `json:"text"`
	// Path is the heading trail, and PathHint the same in one line.
	Path        []string `json:"path,omitempty"`
	PathHint    string   `json:"pathHint,omitempty"`
	OffsetStart int      `json:"offsetStart"`
	OffsetEnd   int      `json:"offsetEnd"`
	// Entities holds the ids of the entities mentioned, and EntityNames their names.
	Entities    []string `json:"entities,omitempty"`
	EntityNames []string `json:"entityNames,omitempty"`
	// Link opens the page at the block.
	Link string `json:"link,omitempty"`
	Match
}

// EntityDoc is one entity, counted over the indexed pages.
type EntityDoc struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Type      page.EntityType `json:"type"`
	Aliases   []string        `json:"aliases,omitempty"`
	PageCount int             `json:"pageCount"`
	Mentions  int             `json:"mentions"`
	Match
}

// TableDoc is one main table.
type TableDoc struct {
	ID     string `json:"id"`
	PageID string `json:"pageId"`
	Block  string `json:"block"`
	Origin
	Caption  string     `json:"caption,omitempty"`
	Columns  []string   `json:"columns,omitempty"`
	Rows     [][]string `json:"rows"`
	PathHint string     `json:"pathHint,omitempty"`
	Link     string     `json:"link,omitempty"`
	Match
}
