package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"go.uber.org/zap"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// IndexOptions say where a page is indexed. The zero value means the default collections.
type IndexOptions struct {
	// Enabled defaults to true.
	Enabled            *bool            `json:"enabled,omitempty"`
	PagesCollection    string           `json:"pagesCollection,omitempty"`
	SegmentsCollection string           `json:"segmentsCollection,omitempty"`
	EntitiesCollection string           `json:"entitiesCollection,omitempty"`
	TablesCollection   string           `json:"tablesCollection,omitempty"`
	Typesense          TypesenseOptions `json:"typesense,omitzero"`
}

// IsEnabled reports whether pages are to be indexed at all.
func (o IndexOptions) IsEnabled() bool { return o.Enabled == nil || *o.Enabled }

// collection returns the name of the collection of a kind.
func (o IndexOptions) collection(kind index.Kind) string {
	names := map[index.Kind]string{
		index.Pages: o.PagesCollection, index.Segments: o.SegmentsCollection,
		index.Entities: o.EntitiesCollection, index.Tables: o.TablesCollection,
	}
	return cmp.Or(names[kind], string(kind))
}

// Name is equal for options that choose the same collections, and empty for the default ones.
func (o IndexOptions) Name() string {
	if !o.IsEnabled() {
		return "none"
	}
	var chosen []string
	for _, kind := range index.Kinds {
		if name := o.collection(kind); name != string(kind) {
			chosen = append(chosen, string(kind), name)
		}
	}
	if chosen == nil {
		return ""
	}
	return page.Digest(chosen...)
}

// TypesenseOptions name a server to use in place of the service's own index.
// Without a URL the other fields mean nothing.
type TypesenseOptions struct {
	URL       string `json:"url,omitempty"`
	APIKey    string `json:"apiKey,omitempty"`
	TimeoutMs int    `json:"timeoutMs,omitempty"`
}

// IndexResult counts the documents that were written.
type IndexResult struct {
	PageID           string `json:"pageId,omitempty"`
	PagesUpserted    int    `json:"pagesUpserted"`
	SegmentsUpserted int    `json:"segmentsUpserted"`
	EntitiesUpserted int    `json:"entitiesUpserted"`
	TablesUpserted   int    `json:"tablesUpserted"`
	// Skipped says why the page was not indexed.
	Skipped string `json:"skipped,omitempty"`
	// Error is the index's failure. The page is stored, and is indexed later.
	Error *page.Error `json:"error,omitempty"`
}

// IndexRequest asks for an analysis to be indexed.
type IndexRequest struct {
	Analysis page.Analysis `json:"analysis"`
	Options  IndexOptions  `json:"options,omitzero"`
}

// Index puts an analysis in place of its page's documents.
func (s *Service) Index(ctx context.Context, request IndexRequest) (IndexResult, error) {
	analysis := &request.Analysis
	adopt(analysis)
	target, err := s.target(ctx, &request.Options)
	if err != nil || target == nil {
		return IndexResult{PageID: analysis.Envelope.PageID, Skipped: "disabled: options.enabled is false"}, err
	}
	defer target.close()
	if err := index.CheckSize(analysis); err != nil {
		return IndexResult{}, err
	}
	result, err := s.saveAndIndex(ctx, store.Record{}, analysis, target)
	if result.Error != nil {
		return IndexResult{}, result.Error
	}
	return result, err
}

// adopt gives a posted analysis, which another program may have made, what the store and the index rely on.
func adopt(analysis *page.Analysis) {
	envelope := &analysis.Envelope
	envelope.Source.URI = page.PublicURL(envelope.Source.URI)
	envelope.PageID = usableID(index.PageIDOf(analysis))
	for i := range analysis.Semantics.Entities {
		entity := &analysis.Semantics.Entities[i]
		entity.ID = usableID(cmp.Or(entity.ID, page.Digest(string(entity.Type), entity.Name)))
	}
}

// maxIDBytes holds a URI of a knowledge base, and fits a database's key.
const maxIDBytes = 256

// usableID returns an id, or its digest if it cannot be a key.
func usableID(id string) string {
	if len(id) > maxIDBytes || strings.ContainsRune(id, 0) {
		return page.Digest(id)
	}
	return id
}

// saveAndIndex stores a record, and with it the wish that the analysis be
// indexed; then it waits for the index. Only a failure to store is an error.
func (s *Service) saveAndIndex(ctx context.Context, record store.Record, analysis *page.Analysis, target *indexTarget) (IndexResult, error) {
	result := IndexResult{PageID: analysis.Envelope.PageID}
	if result.Skipped = whyNotIndexed(analysis); result.Skipped != "" {
		_, err := s.save(ctx, record)
		return result, err
	}
	record.Analysis, record.Index = analysis, target.collections
	saved, err := s.save(ctx, record)
	if err != nil {
		return result, err
	}

	defer s.vectors.Wake()
	defer s.cpu.Time("index")()
	documents := index.DocumentsOf(analysis)
	defer s.indexer.remember(saved.AnalysisKey, documents)()
	if err := errorFor(target.collections, s.indexer.sync(ctx, target.backend, saved.Large)); err != nil {
		if !errors.Is(err, context.Canceled) { // A caller that left is no fault of the index.
			s.log.Warn("indexing postponed", zap.String("pageId", result.PageID), zap.Error(err))
		}
		result.Error = page.Public(err)
		return result, nil
	}
	if len(saved.Placed) == 0 {
		result.Skipped = "superseded: the index holds a newer capture of this page"
	}
	for _, placed := range saved.Placed {
		switch index.Kind(placed.Kind) {
		case index.Pages:
			result.PagesUpserted = len(documents.Pages)
		case index.Segments:
			result.SegmentsUpserted = len(documents.Segments)
		case index.Entities:
			result.EntitiesUpserted = len(documents.Entities)
		case index.Tables:
			result.TablesUpserted = len(documents.Tables)
		}
	}
	return result, nil
}

func whyNotIndexed(analysis *page.Analysis) string {
	if status := analysis.Envelope.Status; isErrorStatus(status) {
		return fmt.Sprintf("error_status: the site answered %d", status)
	}
	if analysis.Envelope.AfterActions {
		return "after_actions: the index holds a page as it loads; to search this state of it, upload its Markdown as a document"
	}
	if err := index.CheckSize(analysis); err != nil {
		return fmt.Sprintf("%s: %s", page.CodeOf(err), err)
	}
	return ""
}
