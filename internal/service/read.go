package service

import (
	"context"
	"strings"
	"time"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/passage"
	"semantic-browser/internal/store"
)

// ReadRequest names a page by one of URL, SnapshotID and HTML, or continues from
// a Cursor. Beside HTML, URL is the document's address and is not visited.
type ReadRequest struct {
	page.Visit
	SnapshotID string  `json:"snapshotId,omitempty"`
	HTML       *string `json:"html,omitempty"`
	Cursor     string  `json:"cursor,omitempty"`

	Render page.Render `json:"render,omitempty"`
	// MaxAgeMs is the greatest age of a stored snapshot that may be reused.
	MaxAgeMs int64 `json:"maxAgeMs,omitempty"`
	ReadOptions
}

// ReadOptions say which part of a page to write as Markdown, and how.
type ReadOptions struct {
	MaxChars   int    `json:"maxChars,omitempty"`
	Query      string `json:"query,omitempty"`
	BlockIDs   bool   `json:"blockIds,omitempty"`
	DropLinks  bool   `json:"dropLinks,omitempty"`
	DropImages bool   `json:"dropImages,omitempty"`
	ListLinks  bool   `json:"listLinks,omitempty"`
	// Scope is "main" or "page". Include and Exclude are CSS selectors.
	Scope   string   `json:"scope,omitempty"`
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

// ReadReply is one part of a page.
type ReadReply struct {
	SnapshotID string       `json:"snapshotId"`
	PageID     string       `json:"pageId"`
	URL        string       `json:"url"`
	Title      string       `json:"title"`
	Status     int          `json:"status"`
	FetchedAt  time.Time    `json:"fetchedAt"`
	FetchedBy  page.Fetcher `json:"fetchedBy,omitempty"`
	// Reused is set when MaxAgeMs spared a visit.
	Reused     bool             `json:"reused"`
	Markdown   string           `json:"markdown"`
	Truncated  bool             `json:"truncated"`
	NextCursor string           `json:"nextCursor,omitempty"`
	Metadata   Metadata         `json:"metadata"`
	LeftOut    markdown.LeftOut `json:"leftOut"`
	// Links are those of this part, if the options ask for them.
	Links []markdown.ListedLink `json:"links,omitzero"`
	// Items are the whole page's, so only the first part has them.
	Items       []page.Item      `json:"items,omitzero"`
	Diagnostics page.Diagnostics `json:"diagnostics"`
	// Index is the outcome of indexing an uploaded file.
	Index *IndexResult `json:"index,omitempty"`
}

// Metadata is what a page tells of itself.
type Metadata struct {
	Author    string `json:"author,omitempty"`
	Published string `json:"published,omitempty"`
	Language  string `json:"language,omitempty"`
	Canonical string `json:"canonical,omitempty"`
	// Next is the address of the page on which the text goes on.
	Next string `json:"next,omitempty"`
}

const (
	// maxReuseAge keeps MaxAgeMs within what a time.Duration holds.
	maxReuseAge = 100 * 365 * 24 * time.Hour
	// markdownBytesPerByte is what writing allocates for a byte of text: the characters, their origins and the reply.
	markdownBytesPerByte = 24
)

// Read returns a page's main content, or what the options select, as Markdown within a budget.
func (s *Service) Read(ctx context.Context, request ReadRequest) (ReadReply, error) {
	if len(request.Actions) > 0 && (request.HTML != nil || request.SnapshotID != "" || request.Cursor != "") {
		return ReadReply{}, errActionsNeedVisit
	}
	at, err := cursorOf(request)
	if err != nil {
		return ReadReply{}, err
	}
	wanted, err := selectionOf(ReadOptions(at.cursorOptions))
	if err != nil {
		return ReadReply{}, err
	}
	capture, isStored, err := s.storedFor(ctx, request, at.SnapshotID)
	if err != nil {
		return ReadReply{}, err
	}
	var read *reading
	if isStored {
		read, err = s.selectStored(ctx, capture, wanted)
	} else {
		read, err = s.readFresh(ctx, request, wanted)
	}
	if err != nil {
		return ReadReply{}, err
	}
	reply, err := s.readPart(ctx, read, at)
	if reply.Reused = isStored && at.SnapshotID == ""; reply.Reused {
		reply.Diagnostics.Add("snapshot_reused", "this is the snapshot stored at %s, as maxAgeMs allows", reply.FetchedAt.Format(time.RFC3339))
	}
	return reply, err
}

// storedFor returns the stored snapshot that a request names or may reuse, if there is one.
func (s *Service) storedFor(ctx context.Context, request ReadRequest, snapshotID string) (capture store.Capture, found bool, err error) {
	switch {
	case snapshotID != "":
		capture, err = s.store.Find(ctx, snapshotID)
		return capture, true, err
	case request.HTML == nil && request.MaxAgeMs > 0:
		maxAge := time.Duration(min(request.MaxAgeMs, maxReuseAge.Milliseconds())) * time.Millisecond
		return s.reusable(ctx, request.Visit, request.Render, maxAge)
	}
	return capture, false, nil
}

// readFresh stores a new snapshot. It keeps no analysis beside it, so that an export makes a standard one.
func (s *Service) readFresh(ctx context.Context, request ReadRequest, wanted selection) (_ *reading, err error) {
	var loaded browse.Page
	if request.HTML != nil {
		loaded, err = s.posted(ctx, request.URL, *request.HTML)
	} else {
		loaded, err = s.loader.Load(ctx, request.Visit, request.Render)
	}
	if err != nil {
		return nil, err
	}
	structure, err := s.analyzer.Structure(ctx, loaded.Snapshot, loaded.Document)
	if err != nil {
		return nil, err
	}
	record := store.Record{Snapshot: loaded.Snapshot}
	if request.HTML == nil {
		record.ReuseKey = reuseKeyOf(loaded.Snapshot, request.Visit, request.Render)
	}
	if _, err := s.save(ctx, record); err != nil {
		return nil, err
	}
	return s.selectFresh(ctx, structure, wanted)
}

// readPart writes the part of a reading that begins at a cursor.
func (s *Service) readPart(ctx context.Context, read *reading, at cursor) (ReadReply, error) {
	// A part is written in whole blocks, and a query ranks them all, so any part may take in the whole text.
	release, err := s.compute(ctx, "markdown", markdownBytesPerByte*len(read.snapshot.Rendered.Text))
	if err != nil {
		return ReadReply{}, err
	}
	defer release()
	write := func(embedder passage.Embedder) (markdown.Part, error) {
		return markdown.Read(ctx, read.analysis.Blocks, markdown.Options{
			MaxChars: at.MaxChars, Offset: at.Offset, Query: at.Query, Embedder: embedder,
			BlockIDs: at.BlockIDs, DropLinks: at.DropLinks, DropImages: at.DropImages, ListLinks: at.ListLinks,
		})
	}
	part, err := s.writeByMeaning(ctx, &at, read.analysis.Envelope.Language, write)
	if err != nil {
		return ReadReply{}, err
	}
	return read.reply(part, at), nil
}

// writeByMeaning lends write the embedder if a query can use it, and notes that in the cursor.
// Only a first part falls back on words, since all parts must see one order.
func (s *Service) writeByMeaning(
	ctx context.Context, at *cursor, language string, write func(passage.Embedder) (markdown.Part, error),
) (part markdown.Part, _ error) {
	isLater := at.Offset > 0
	beganByWords := isLater && at.Embedder == ""
	if strings.TrimSpace(at.Query) == "" || beganByWords {
		return write(nil)
	}
	embedder, err := s.models.CachedEmbedder(ctx)
	switch {
	case err != nil:
	case isLater && embedder.ID() != at.Embedder:
		return part, invalid("cursor continues a reading by another embedding model; give snapshotId in place of cursor")
	case !embedder.Knows(language):
		return write(nil)
	default:
		at.Embedder = embedder.ID()
		if part, err = write(embedder); err == nil || page.CodeOf(err) == page.CodeInvalidRequest {
			return part, err
		}
	}
	if isLater {
		return part, page.Errorf(page.CodeInternal, "cursor continues a reading by meaning, and the embedding model %s", s.modelFault(ctx, err))
	}
	at.Embedder = ""
	diagnostics := s.withoutMeaning(ctx, err)
	part, err = write(nil)
	part.Diagnostics.Merge(diagnostics)
	return part, err
}

func (r *reading) reply(part markdown.Part, at cursor) ReadReply {
	envelope := r.analysis.Envelope
	reply := ReadReply{
		SnapshotID: envelope.SnapshotID, PageID: envelope.PageID, URL: envelope.Source.URI, Title: envelope.Title,
		Status: envelope.Status, FetchedAt: envelope.Source.FetchedAt, FetchedBy: r.snapshot.Page.FetchedBy,
		Markdown: part.Markdown, Truncated: part.Truncated, LeftOut: part.LeftOut,
		Metadata: Metadata{
			Author: envelope.Author, Published: envelope.Published, Language: envelope.Language,
			Canonical: envelope.CanonicalURL, Next: envelope.Next,
		},
		Diagnostics: append(page.Diagnostics{}, envelope.Diagnostics...),
	}
	reply.Diagnostics.Merge(part.Diagnostics)
	if at.ListLinks {
		reply.Links = append([]markdown.ListedLink{}, part.Links...)
	}
	if at.Offset == 0 {
		reply.Items = r.analysis.Semantics.Items
	}
	switch {
	case part.Markdown != "":
	case strings.TrimSpace(at.Query) != "":
		reply.Diagnostics.Add("no_match", "no passage matches the query; read without one")
	case len(at.Include)+len(at.Exclude) > 0:
		reply.Diagnostics.Add("no_content", "the selectors leave no text")
	case at.Offset == 0:
		reply.Diagnostics.Add("no_content", "the page has no main text")
	}
	if part.Truncated {
		at.SnapshotID, at.Offset = envelope.SnapshotID, part.Next
		reply.NextCursor = at.String()
	}
	return reply
}
