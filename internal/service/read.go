package service

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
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
	MaxAgeMs  int64  `json:"maxAgeMs,omitempty"`
	MaxChars  int    `json:"maxChars,omitempty"`
	Query     string `json:"query,omitempty"`
	BlockIDs  bool   `json:"blockIds,omitempty"`
	DropLinks bool   `json:"dropLinks,omitempty"`
}

// ReadReply is one part of a page's main content.
type ReadReply struct {
	SnapshotID string       `json:"snapshotId"`
	PageID     string       `json:"pageId"`
	URL        string       `json:"url"`
	Title      string       `json:"title"`
	Status     int          `json:"status"`
	FetchedAt  time.Time    `json:"fetchedAt"`
	FetchedBy  page.Fetcher `json:"fetchedBy,omitempty"`
	// Reused is set when MaxAgeMs spared a visit.
	Reused      bool             `json:"reused"`
	Markdown    string           `json:"markdown"`
	Truncated   bool             `json:"truncated"`
	NextCursor  string           `json:"nextCursor,omitempty"`
	Diagnostics page.Diagnostics `json:"diagnostics"`
}

// cursor holds all that is needed to go on reading, so any replica can.
type cursor struct {
	SnapshotID string `json:"s"`
	Offset     int    `json:"o"`
	MaxChars   int    `json:"m,omitempty"`
	Query      string `json:"q,omitempty"`
	BlockIDs   bool   `json:"b,omitempty"`
	DropLinks  bool   `json:"d,omitempty"`
}

// maxReuseAge keeps MaxAgeMs within what a time.Duration holds.
const maxReuseAge = 100 * 365 * 24 * time.Hour

// Read returns a page's main content as Markdown, within a budget.
func (s *Service) Read(ctx context.Context, request ReadRequest) (ReadReply, error) {
	at := cursor{SnapshotID: request.SnapshotID, Query: request.Query, BlockIDs: request.BlockIDs, DropLinks: request.DropLinks}
	if request.Cursor != "" {
		var err error
		if at, err = cursorOf(request); err != nil {
			return ReadReply{}, err
		}
	} else if countGiven(request.URL != "" || request.HTML != nil, request.SnapshotID != "") != 1 {
		return ReadReply{}, invalid("give one of url, snapshotId and html, or a cursor")
	}
	at.MaxChars = cmp.Or(request.MaxChars, at.MaxChars)

	source, err := s.source(ctx, request, at.SnapshotID)
	if err != nil {
		return ReadReply{}, err
	}
	release, err := s.cpu.Acquire(ctx, "markdown")
	if err != nil {
		return ReadReply{}, err
	}
	defer release()
	part, err := markdown.ReadContext(ctx, source.analysis.Blocks, markdown.Options{
		MaxChars: at.MaxChars, Offset: at.Offset, Query: at.Query, BlockIDs: at.BlockIDs, DropLinks: at.DropLinks,
	})
	if err != nil {
		return ReadReply{}, err
	}
	return source.reply(part, at), nil
}

// cursorOf decodes a request's cursor. The request may repeat the cursor's options, but not change them.
func cursorOf(request ReadRequest) (at cursor, err error) {
	text, err := base64.RawURLEncoding.DecodeString(request.Cursor)
	switch {
	case err != nil || json.Unmarshal(text, &at) != nil || at.SnapshotID == "":
		return at, invalid("cursor is malformed; pass the nextCursor of an earlier reply as it is")
	case request.SnapshotID != "" && request.SnapshotID != at.SnapshotID:
		return at, invalid("cursor belongs to another snapshot; leave snapshotId out")
	case request.Query != "" && request.Query != at.Query, request.BlockIDs && !at.BlockIDs, request.DropLinks && !at.DropLinks:
		return at, invalid("cursor continues a reading with another query, blockIds or dropLinks; to change them, give snapshotId in place of cursor")
	}
	return at, nil
}

// readSource is the analysed snapshot that a request names.
type readSource struct {
	*reading
	reused bool
}

func (r readSource) reply(part markdown.Part, at cursor) ReadReply {
	envelope := r.analysis.Envelope
	reply := ReadReply{
		SnapshotID: envelope.SnapshotID, PageID: envelope.PageID, URL: envelope.Source.URI, Title: envelope.Title,
		Status: envelope.Status, FetchedAt: envelope.Source.FetchedAt, FetchedBy: r.snapshot.Page.FetchedBy, Reused: r.reused,
		Markdown: part.Markdown, Truncated: part.Truncated, Diagnostics: append(page.Diagnostics{}, envelope.Diagnostics...),
	}
	reply.Diagnostics.Merge(part.Diagnostics)
	if r.reused {
		reply.Diagnostics.Add("snapshot_reused", "this is the snapshot stored at %s, as maxAgeMs allows", reply.FetchedAt.Format(time.RFC3339))
	}
	if part.Markdown == "" && strings.TrimSpace(at.Query) != "" {
		reply.Diagnostics.Add("no_match", "no passage matches the query; read without one")
	} else if part.Markdown == "" && at.Offset == 0 {
		reply.Diagnostics.Add("no_content", "the page has no main text")
	}
	if part.Truncated {
		at.SnapshotID, at.Offset = envelope.SnapshotID, part.Next
		text, _ := json.Marshal(at) // a cursor always encodes
		reply.NextCursor = base64.RawURLEncoding.EncodeToString(text)
	}
	return reply
}

func (s *Service) source(ctx context.Context, request ReadRequest, snapshotID string) (readSource, error) {
	stored := func(capture store.Capture, reused bool, err error) (readSource, error) {
		if err != nil {
			return readSource{}, err
		}
		read, err := s.readingOf(ctx, capture)
		return readSource{read, reused}, err
	}
	if snapshotID != "" {
		capture, err := s.store.Find(ctx, snapshotID)
		return stored(capture, false, err)
	}
	if request.HTML != nil {
		loaded, err := s.posted(ctx, request.URL, "text/html", *request.HTML)
		if err != nil {
			return readSource{}, err
		}
		return s.keepFresh(ctx, loaded, "")
	}
	if request.MaxAgeMs > 0 {
		maxAge := time.Duration(min(request.MaxAgeMs, maxReuseAge.Milliseconds())) * time.Millisecond
		if capture, found, err := s.store.Reusable(ctx, reuseKey(request.Visit, request.Render), maxAge); found || err != nil {
			return stored(capture, true, err)
		}
	}
	loaded, err := s.loader.Load(ctx, request.Visit, request.Render)
	if err != nil {
		return readSource{}, err
	}
	return s.keepFresh(ctx, loaded, reuseKeyOf(loaded.Snapshot, request.Visit, request.Render))
}

// keepFresh stores a snapshot without an analysis, so that an export makes a standard one.
func (s *Service) keepFresh(ctx context.Context, loaded browse.Page, reuseKey string) (readSource, error) {
	structure, err := s.analyzer.Structure(ctx, loaded.Snapshot, loaded.Document)
	if err != nil {
		return readSource{}, err
	}
	if _, err := s.save(ctx, store.Record{Snapshot: loaded.Snapshot, ReuseKey: reuseKey}); err != nil {
		return readSource{}, err
	}
	read := readingOf(structure)
	s.readingCache.put(readingKey{snapshotID: loaded.Snapshot.ID}, read)
	return readSource{reading: read}, nil
}

// posted makes a snapshot of a caller's document. Its page id is never that of
// the address, since the site did not say this.
func (s *Service) posted(ctx context.Context, address, contentType, html string) (browse.Page, error) {
	if len(html) > page.MaxBytes {
		return browse.Page{}, page.Errorf(page.CodeTooLarge, "html is %d bytes; the limit is %d", len(html), page.MaxBytes)
	}
	uri := "urn:digest:" + page.Digest(html)
	if address != "" {
		parsed, err := page.ParseURL(address)
		if err != nil {
			return browse.Page{}, err
		}
		parsed.User = nil
		uri = parsed.String()
	}
	snapshot := &page.Snapshot{
		PageID:   page.Digest("posted", page.NormalizeURL(uri)),
		Page:     page.Response{URI: uri, FetchedAt: time.Now(), Status: http.StatusOK, ContentType: contentType, FetchedBy: page.FetchedByCaller},
		Rendered: page.Rendered{HTML: strings.TrimPrefix(html, "\uFEFF")},
	}
	return s.loader.Complete(ctx, snapshot)
}
