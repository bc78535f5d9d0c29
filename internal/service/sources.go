package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/answer"
	"semantic-browser/internal/read/support"
	"semantic-browser/internal/text"
)

const (
	// maxSources is more than an answer cites. Each statement searches them all.
	maxSources = 20
	// maxSourceBytes of text, in all, is several books, and a second's search for each statement.
	maxSourceBytes = 8 << 20
	// sourceBytesPerByte is what a check holds for a byte of text: its passages, their terms and its quotable forms.
	sourceBytesPerByte = 32 + citeBytesPerByte
	// sourcesAtOnce leaves tabs for other requests.
	sourcesAtOnce = 4
	// sourceTime keeps a slow site from taking the time of the statements.
	sourceTime = supportTime / 2
)

// SourceRef has exactly one of its fields. A PageID means the page's latest snapshot.
type SourceRef struct {
	SnapshotID string `json:"snapshotId,omitempty"`
	PageID     string `json:"pageId,omitempty"`
	URL        string `json:"url,omitempty"`
}

// SourceState says which snapshot stood for a source, or why none did.
type SourceState struct {
	SourceRef
	Source page.Origin `json:"source,omitzero"`
	// Error is `code: message`.
	Error string `json:"error,omitempty"`
}

type source struct {
	SourceState
	// reading is nil for a source that failed, and evidence also for one in a language that the model does not know.
	*reading
	evidence *support.Source
}

// sourcesOf returns those of a request or, if it names none, its answer's links.
func sourcesOf(request SupportRequest, statements []answer.Statement) ([]SourceRef, error) {
	refs := request.Sources
	if len(refs) == 0 {
		refs = linkedBy(statements)
	}
	if len(refs) == 0 || len(refs) > maxSources {
		return nil, invalid("give 1 to %d sources, or an answer that links to them", maxSources)
	}
	for i, ref := range refs {
		if countGiven(ref.SnapshotID != "", ref.PageID != "", ref.URL != "") != 1 {
			return nil, invalid("sources[%d] needs exactly one of snapshotId, pageId and url", i)
		}
	}
	return refs, nil
}

// linkedBy returns each page that the statements link, and stops when there are too many.
func linkedBy(statements []answer.Statement) (refs []SourceRef) {
	seen := map[string]bool{}
	for _, statement := range statements {
		for _, link := range statement.Links {
			if _, err := page.ParseURL(link); err != nil || seen[page.IDOf(link)] {
				continue
			}
			seen[page.IDOf(link)] = true
			if refs = append(refs, SourceRef{URL: link}); len(refs) > maxSources {
				return refs
			}
		}
	}
	return refs
}

// load reads the sources. One that fails is named, and fails no other.
func (c *supportCheck) load(ctx context.Context, refs []SourceRef, request SupportRequest) error {
	loading, cancel := context.WithTimeout(ctx, sourceTime)
	defer cancel()
	readings, faults := make([]*reading, len(refs)), make([]error, len(refs))
	var group errgroup.Group
	group.SetLimit(sourcesAtOnce)
	for i, ref := range refs {
		group.Go(func() error {
			faults[i] = page.Recovering(func() (err error) {
				readings[i], err = c.readSource(loading, ref, request)
				return err
			})
			return nil
		})
	}
	_ = group.Wait() // Each fault is kept by itself.

	size := 0
	for i, ref := range refs {
		s := &source{SourceState: SourceState{SourceRef: ref}}
		if ref.URL != "" {
			s.URL = page.PublicURL(ref.URL)
		}
		c.sources = append(c.sources, s)
		if faults[i] == nil && size+len(readings[i].snapshot.Rendered.Text) > maxSourceBytes {
			faults[i] = page.Errorf(page.CodeTooLarge, "with it the sources have over %d bytes of text", maxSourceBytes)
		}
		if faults[i] != nil {
			c.fail(s, i, faults[i])
			continue
		}
		snapshot := readings[i].snapshot
		s.reading, s.Source, size = readings[i], readings[i].origin(), size+len(snapshot.Rendered.Text)
		s.SnapshotID, s.PageID, s.URL = snapshot.ID, snapshot.PageID, cmp.Or(s.URL, snapshot.URL())
	}
	return c.prepare(ctx, size)
}

func (c *supportCheck) fail(s *source, index int, cause error) {
	fault := page.Public(cause)
	if errors.Is(cause, context.DeadlineExceeded) {
		fault = page.Errorf(page.CodeTimeout, "it had not loaded after %s", sourceTime)
	} else if fault.Code == page.CodeInternal && !errors.Is(cause, context.Canceled) {
		c.log.Error("a source failed", zap.Error(cause))
	}
	s.Error = fmt.Sprintf("%s: %s", fault.Code, fault.Message)
	c.diagnostics.Add(reasonSource, "sources[%d], %.200s: %s", index, s.SnapshotID+s.PageID+s.URL, s.Error)
}

func (c *supportCheck) readSource(ctx context.Context, ref SourceRef, request SupportRequest) (read *reading, err error) {
	ctx, done := c.Track(ctx)
	defer done()
	visit := ReadRequest{Visit: page.Visit{URL: ref.URL}, Render: request.Render, MaxAgeMs: request.MaxAgeMs}
	capture, isStored, err := c.storedFor(ctx, visit, ref.SnapshotID+ref.PageID)
	switch {
	case err != nil:
	case isStored:
		read, err = c.readingOf(ctx, capture)
	default:
		read, err = c.readFresh(ctx, visit, selection{})
	}
	switch {
	case err != nil:
		return nil, err
	case isErrorStatus(read.snapshot.Page.Status):
		return nil, page.Errorf(page.CodeTargetUnreachable, "the site answered %d", read.snapshot.Page.Status)
	case read.snapshot.Diagnostics.Has(page.DiagnosticBotChallenge):
		return nil, page.Errorf(page.CodeTargetUnreachable, "the site served a bot challenge in place of the page")
	}
	return read, nil
}

// prepare splits the English sources into passages.
func (c *supportCheck) prepare(ctx context.Context, size int) error {
	release, err := c.compute(ctx, "support", sourceBytesPerByte*size)
	if err != nil {
		return err
	}
	defer release()
	for i, s := range c.sources {
		if s.reading == nil || ctx.Err() != nil {
			continue
		}
		envelope := s.analysis.Envelope
		if text.CountsAsEnglish(envelope.Language) {
			s.evidence = support.NewSource(envelope.Title, s.analysis.Blocks)
		} else {
			c.diagnostics.Add(reasonLanguage, "sources[%d] is in the language %q, and the model knows only English", i, text.BaseLanguage(envelope.Language))
		}
	}
	return nil
}

// citedBy returns the sources that a statement links or footnotes or, if it cites none of them, all.
func (c *supportCheck) citedBy(statement answer.Statement) (cited []*source) {
	for _, link := range statement.Links {
		at := slices.IndexFunc(c.sources, func(s *source) bool { return s.isAt(link) })
		if at < 0 {
			c.diagnostics.Add("link_not_a_source", "the answer links to %.200s, which is not among the sources and was not read", page.PublicURL(link))
		} else {
			cited = append(cited, c.sources[at])
		}
	}
	for _, number := range statement.Notes {
		if 1 <= number && number <= len(c.sources) {
			cited = append(cited, c.sources[number-1])
		}
	}
	if len(cited) == 0 {
		return c.sources
	}
	return slices.DeleteFunc(slices.Clone(c.sources), func(s *source) bool { return !slices.Contains(cited, s) })
}

func (s *source) isAt(link string) bool {
	addresses := []string{s.URL}
	if s.reading != nil {
		addresses = append(addresses, s.snapshot.Page.URI, s.snapshot.URL())
	}
	return slices.ContainsFunc(addresses, func(address string) bool { return page.IDOf(address) == page.IDOf(link) })
}
