package index

import "semantic-browser/internal/page"

// Documents are what one page puts in the index.
type Documents struct {
	Pages    []PageDoc
	Segments []SegmentDoc
	Entities []EntityDoc
	Tables   []TableDoc
	// Passages go with the pages, segments and tables.
	Passages []PassageDoc
	// English is false only if the page is known to be in another language.
	English bool
	// Embeddings are made later than the rest, and go to the collection of vectors.
	Embeddings []Embedding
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
	// Link opens the page at the passage of a hit.
	Link string `json:"link,omitempty"`
	// PassageHighlights are the matched terms, in code points of that passage's text.
	PassageHighlights []page.Span `json:"passageHighlights,omitempty"`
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
	// Link opens the page at the table or, in a hit, at the row that matched.
	Link string `json:"link,omitempty"`
	// Layout serves to show that row, and is never returned.
	Layout TableLayout `json:"-"`
	Match
}

// TableLayout places a table in the rendered text.
type TableLayout struct {
	Whole Passage `json:"whole"`
	// Rows has the span of each row, unless the analysis gave none.
	Rows []page.Span `json:"rows,omitempty"`
	// Inserted lists the characters that the browser does not show.
	Inserted []page.Span `json:"inserted,omitempty"`
}
