package analyze

import (
	"cmp"
	"context"
	"slices"

	"semantic-browser/internal/analyze/claims"
	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/entities"
	"semantic-browser/internal/analyze/items"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/analyze/summary"
	"semantic-browser/internal/page"
)

// stage fills in a part of an analysis, from the document and from what earlier stages filled in.
type stage struct {
	// models are named in the provenance. A new name has `reindex --analyze` run the stage again.
	models []string
	// from is the shallowest mode that runs a stage of meaning.
	from page.Mode
	run  func(context.Context, Structure) (page.Diagnostics, error)
}

var structureStages = []stage{
	{models: []string{content.Model}, run: classify},
	{models: []string{items.Model}, run: describe},
}

var meaningStages = []stage{
	{models: []string{summary.Model}, from: page.ModeQuick, run: summarize},
	{models: []string{entities.Model}, from: page.ModeStandard, run: findEntities},
	{models: []string{claims.Model}, from: page.ModeDeep, run: findClaims},
}

func envelopeOf(snapshot *page.Snapshot, doc *segment.Document) page.Envelope {
	envelope := page.Envelope{
		ID:            page.TextHash(snapshot.Rendered.HTML),
		PageID:        snapshot.PageID,
		SnapshotID:    snapshot.ID,
		Source:        page.Source{URI: snapshot.URL(), FetchedAt: snapshot.Page.FetchedAt},
		ContentType:   snapshot.Page.ContentType,
		Bytes:         len(snapshot.Rendered.HTML),
		Diagnostics:   slices.Clone(snapshot.Diagnostics),
		DocumentTitle: doc.Meta["title"],
		Status:        snapshot.Page.Status,
		Labels:        snapshot.Labels,
		AfterActions:  len(snapshot.Actions) > 0,
	}
	if envelope.PageID == "" && snapshot.URL() != "" {
		envelope.PageID = page.IDOf(snapshot.URL())
	}
	envelope.Diagnostics.Merge(doc.Diagnostics)
	return envelope
}

// classify tells main content from boilerplate, and outlines the former.
func classify(ctx context.Context, s Structure) (page.Diagnostics, error) {
	if err := content.Classify(ctx, s.Document); err != nil {
		return nil, err
	}
	analysis := s.Analysis
	if analysis.Blocks = s.Document.Blocks; analysis.Blocks == nil {
		analysis.Blocks = []page.Block{}
	}
	analysis.Semantics.Outline = []page.OutlineEntry{}
	for _, block := range analysis.Blocks {
		if block.Kind == page.KindHeading && block.IsShown() {
			analysis.Semantics.Outline = append(analysis.Semantics.Outline, page.OutlineEntry{Block: block.ID, Level: block.Level})
		}
	}
	return nil, nil
}

// describe reads the page's metadata and its items.
func describe(ctx context.Context, s Structure) (page.Diagnostics, error) {
	about := metadata.Read(s.Document, s.Snapshot.URL())
	envelope := &s.Analysis.Envelope
	envelope.Title = cmp.Or(about.Title, s.Snapshot.Rendered.Meta["title"])
	envelope.Language, envelope.Author, envelope.Published = about.Language, about.Author, about.Published
	envelope.CanonicalURL, envelope.Next = about.CanonicalURL, about.Next

	found, diagnostics, err := items.Find(ctx, s.Document, about)
	s.Analysis.Semantics.Items = found
	return slices.Concat(about.Diagnostics, diagnostics), err
}

func summarize(ctx context.Context, s Structure) (_ page.Diagnostics, err error) {
	s.Analysis.Summaries, err = summary.Extract(ctx, s.SummaryInput())
	return nil, err
}

func findEntities(ctx context.Context, s Structure) (diagnostics page.Diagnostics, err error) {
	s.Analysis.Semantics.Entities, diagnostics, err = entities.Extract(ctx, s.EntityInput())
	return diagnostics, err
}

func findClaims(ctx context.Context, s Structure) (page.Diagnostics, error) {
	found, err := claims.Extract(ctx, s.ClaimInput())
	s.Analysis.Semantics.Claims, s.Analysis.Semantics.Relations = found.Claims, found.Relations
	return found.Diagnostics, err
}

// SummaryInput is what that stage reads. Its trainer reads the same, as do those of the next two.
func (s Structure) SummaryInput() summary.Input {
	return summary.Input{
		Blocks: blocksThat((*page.Block).IsShown, s.Document), Items: s.Analysis.Semantics.Items,
		Title: s.Analysis.Envelope.Title, Description: metadata.Description(s.Document), Language: s.Analysis.Envelope.Language,
	}
}

// EntityInput is what the stage of entities reads.
func (s Structure) EntityInput() entities.Input {
	return entities.Input{
		Blocks: blocksThat((*page.Block).IsMain, s.Document), JSONLD: s.Document.JSONLD,
		Title: s.Analysis.Envelope.Title, Language: s.Analysis.Envelope.Language, Foreign: s.foreign(),
	}
}

// ClaimInput is what the stage of claims reads, once the entities are found.
func (s Structure) ClaimInput() claims.Input {
	return claims.Input{
		Blocks: s.Document.Blocks, Entities: s.Analysis.Semantics.Entities, URL: s.Snapshot.URL(), Judge: s.judge,
		Title: s.Analysis.Envelope.Title, Site: s.Document.Meta["og:site_name"], Language: s.Analysis.Envelope.Language, Foreign: s.foreign(),
	}
}

func blocksThat(are func(*page.Block) bool, doc *segment.Document) []page.Block {
	return slices.DeleteFunc(slices.Clone(doc.Blocks), func(block page.Block) bool { return !are(&block) })
}
