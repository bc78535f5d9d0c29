package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"strings"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/store"
)

// ScrapeRequest asks for a whole page at once, in several forms.
type ScrapeRequest struct {
	page.Visit
	Render page.Render
	// MaxAgeMs is as in a ReadRequest. NoReuse keeps later requests from reusing this snapshot.
	MaxAgeMs int64
	NoReuse  bool
	ScrapeOptions
}

// ScrapeOptions say which part of a page is wanted, and in which forms.
type ScrapeOptions struct {
	// Scope, Include and Exclude are as in ReadOptions.
	Scope            string
	Include, Exclude []string

	Markdown, HTML, Summary bool
	// Addresses asks for the links and the pictures.
	Addresses bool
	// Tracking is nil for no comparison with an earlier scrape.
	Tracking *Tracking
}

// Validate refuses a request that fails whatever the page holds.
func (r ScrapeRequest) Validate() error {
	_, err := r.selection()
	return cmp.Or(err, r.Visit.Validate(cmp.Or(r.Render, page.RenderAlways)))
}

func (o ScrapeOptions) selection() (selection, error) {
	return selectionOf(ReadOptions{Scope: o.Scope, Include: o.Include, Exclude: o.Exclude})
}

// Scraped is a page in the forms that were asked for.
type Scraped struct {
	Snapshot *page.Snapshot
	Envelope page.Envelope
	// Reused is set when MaxAgeMs spared a visit.
	Reused bool
	// LastPage is the last one of a PDF that has text.
	LastPage int

	Markdown, HTML, Summary string
	// Links and Images are those of the whole page, or of what the selectors leave.
	Links, Images []string
	Change        *Change
	Diagnostics   page.Diagnostics
}

// Scrape visits a page and stores its snapshot, unless a stored one will do.
func (s *Service) Scrape(ctx context.Context, request ScrapeRequest) (Scraped, error) {
	if err := request.Validate(); err != nil {
		return Scraped{}, err
	}
	if request.Tracking != nil {
		request.MaxAgeMs = 0 // A stored snapshot would hide the change.
	}
	capture, isStored, err := s.storedFor(ctx, ReadRequest{Visit: request.Visit, Render: request.Render, MaxAgeMs: request.MaxAgeMs}, "")
	if err != nil {
		return Scraped{}, err
	}
	if isStored {
		return s.scrapeStored(ctx, capture, request.ScrapeOptions)
	}
	loaded, err := s.loader.Load(ctx, request.Visit, request.Render)
	if err != nil {
		return Scraped{}, err
	}
	return s.scrapeLoaded(ctx, loaded, request)
}

// ScrapeFile is Scrape for an uploaded file.
func (s *Service) ScrapeFile(ctx context.Context, name, contentType string, data []byte, options ScrapeOptions) (Scraped, error) {
	_, err := options.selection()
	if err := cmp.Or(err, DocumentRequest{Name: name}.validate()); err != nil {
		return Scraped{}, err
	}
	loaded, err := s.uploaded(ctx, document.Upload(name, contentType, data))
	if err != nil {
		return Scraped{}, err
	}
	return s.scrapeLoaded(ctx, loaded, ScrapeRequest{NoReuse: true, ScrapeOptions: options})
}

func (s *Service) scrapeLoaded(ctx context.Context, loaded browse.Page, request ScrapeRequest) (Scraped, error) {
	structure, err := s.analyzer.Structure(ctx, loaded.Snapshot, loaded.Document)
	if err != nil {
		return Scraped{}, err
	}
	return s.ScrapeCaptured(ctx, structure, request)
}

// ScrapeCaptured is the rest of Scrape, for a page that a crawl has loaded. It
// stores the snapshot last, so that a scrape that fails uses up no change.
func (s *Service) ScrapeCaptured(ctx context.Context, structure analyze.Structure, request ScrapeRequest) (Scraped, error) {
	scraped, err := s.scrape(ctx, structure, request.ScrapeOptions)
	if err != nil {
		return Scraped{}, err
	}
	record := store.Record{Snapshot: structure.Snapshot}
	if tracking := request.Tracking; tracking != nil {
		record.ReuseKey = tracking.keyOf(structure.Snapshot)
		if err := s.track(ctx, &scraped, request.ScrapeOptions); err != nil {
			return Scraped{}, err
		}
	} else if !request.NoReuse {
		record.ReuseKey = reuseKeyOf(structure.Snapshot, request.Visit, request.Render)
	}
	_, err = s.save(ctx, record)
	return scraped, err
}

func (s *Service) scrapeStored(ctx context.Context, capture store.Capture, options ScrapeOptions) (Scraped, error) {
	snapshot, err := s.store.Snapshot(ctx, capture)
	if err != nil {
		return Scraped{}, err
	}
	structure, err := s.structure(ctx, snapshot)
	if err != nil {
		return Scraped{}, err
	}
	scraped, err := s.scrape(ctx, structure, options)
	scraped.Reused = true
	return scraped, err
}

func (s *Service) scrape(ctx context.Context, structure analyze.Structure, options ScrapeOptions) (Scraped, error) {
	wanted, err := options.selection()
	if err != nil {
		return Scraped{}, err
	}
	read, err := s.selectFrom(ctx, structure, wanted)
	if err != nil {
		return Scraped{}, err
	}
	scraped := Scraped{Snapshot: structure.Snapshot, Envelope: read.analysis.Envelope}
	scraped.Diagnostics.Merge(scraped.Envelope.Diagnostics)
	for _, block := range read.analysis.Blocks {
		scraped.LastPage = max(scraped.LastPage, block.PageAt(block.Span.End()).Page)
	}
	if options.Markdown || options.Tracking != nil {
		if err := s.writeWhole(ctx, read, &scraped); err != nil {
			return Scraped{}, err
		}
	}
	if err := s.excerpt(ctx, structure, options, &scraped); err != nil || !options.Summary {
		return scraped, err
	}
	analysis, err := s.analyzer.Finish(ctx, structure, page.ModeQuick)
	if err != nil {
		return Scraped{}, err
	}
	summaries := analysis.Summaries
	if scraped.Summary = cmp.Or(summaries.Abstract, summaries.TLDR, summaries.Description); scraped.Summary == "" {
		scraped.Diagnostics.Add("no_summary", "the page has no sentence that could stand for it")
	}
	return scraped, nil
}

// writeWhole joins the parts of a reading's Markdown.
func (s *Service) writeWhole(ctx context.Context, read *reading, into *Scraped) error {
	release, err := s.compute(ctx, "markdown", markdownBytesPerByte*len(read.snapshot.Rendered.Text))
	if err != nil {
		return err
	}
	defer release()
	var whole strings.Builder
	for part := (markdown.Part{Truncated: true}); part.Truncated && whole.Len() <= page.MaxBytes; {
		if part, err = markdown.Read(ctx, read.analysis.Blocks, markdown.Options{MaxChars: math.MaxInt32, Offset: part.Next}); err != nil {
			return err
		}
		whole.WriteString(part.Markdown)
		if into.Diagnostics.Merge(part.Diagnostics); part.Truncated && whole.Len() > page.MaxBytes {
			into.Diagnostics.Add("markdown_truncated", "it is over %d MiB; read the snapshot in parts with /v1/read", page.MaxBytes>>20)
		}
	}
	if into.Markdown = whole.String(); into.Markdown == "" {
		into.Diagnostics.Add("no_content", "the page has no text where it was asked for")
	}
	return nil
}

func (s *Service) excerpt(ctx context.Context, structure analyze.Structure, options ScrapeOptions, into *Scraped) error {
	if !options.HTML && !options.Addresses {
		return nil
	}
	release, err := s.cpu.Acquire(ctx, "select")
	if err != nil {
		return err
	}
	defer release()
	excerptOf := func(scope string) (segment.Excerpt, error) {
		selector, err := segment.NewSelector(scope, options.Include, options.Exclude)
		if err != nil {
			return segment.Excerpt{}, err
		}
		return selector.Excerpt(ctx, structure.Document, structure.Snapshot.URL())
	}
	if options.HTML {
		wanted, err := excerptOf(options.Scope)
		if err != nil {
			return err
		}
		into.HTML = wanted.HTML
	}
	if !options.Addresses {
		return nil
	}
	whole, err := excerptOf(segment.ScopePage)
	if into.Links, into.Images = whole.Links, whole.Images; len(options.Include)+len(options.Exclude) == 0 {
		into.Links = structure.Document.Links // These include the menus that are closed.
	}
	return err
}

// CallerDigest returns the SHA-256 of the caller's key in hex, or "" without a key. It is a secret that only the two share.
func CallerDigest(ctx context.Context) string {
	if callerOf(ctx) == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(callerOf(ctx))))
}
