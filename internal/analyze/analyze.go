// Package analyze turns a snapshot into an analysis. It is a pure function:
// the same snapshot and mode always give the same bytes.
package analyze

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/claims"
	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/entities"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/analyze/summary"
	"semantic-browser/internal/page"
)

// Pipeline names this code in an analysis's provenance.
const Pipeline = "semantic-browser/1"

// Snapshot analyses a snapshot. An empty mode is page.ModeStandard.
func Snapshot(snapshot *page.Snapshot, mode page.Mode) (*page.Analysis, error) {
	doc, err := Dissect(snapshot)
	if err != nil {
		return nil, err
	}
	return Document(snapshot, doc, mode), nil
}

// Dissect returns a snapshot's classified blocks. Their spans index the
// snapshot's text, whichever program made it, or else the text derived here.
func Dissect(snapshot *page.Snapshot) (*segment.Document, error) {
	doc, err := Segment(snapshot)
	if err != nil {
		return nil, err
	}
	content.Classify(doc)
	return doc, nil
}

// Segment is Dissect without the regions.
func Segment(snapshot *page.Snapshot) (*segment.Document, error) {
	rendered := snapshot.Rendered
	if strings.TrimSpace(rendered.HTML) == "" {
		return segment.ParseText(rendered.Text), nil
	}
	doc, err := segment.Parse(rendered.HTML, snapshot.URL())
	if err == nil && rendered.Text != "" && rendered.Text != doc.Text {
		doc.Align(rendered.Text)
	}
	return doc, err
}

// Document finishes the analysis of what Dissect returned.
func Document(snapshot *page.Snapshot, doc *segment.Document, mode page.Mode) *page.Analysis {
	mode = cmp.Or(mode, page.ModeStandard)
	analysis := &page.Analysis{Envelope: envelopeOf(snapshot, doc), Blocks: doc.Blocks}
	if analysis.Blocks == nil {
		analysis.Blocks = []page.Block{}
	}
	if snapshot.Rendered.Text == "" {
		analysis.Text = doc.Text
	}
	envelope, semantics := &analysis.Envelope, &analysis.Semantics
	// An article's headline may lie outside its main region, yet it is the page's own.
	own := slices.DeleteFunc(slices.Clone(doc.Blocks), func(block page.Block) bool { return !block.IsMain() && block.Role != page.RoleTitle })
	main := slices.DeleteFunc(slices.Clone(own), func(block page.Block) bool { return !block.IsMain() })

	models := []string{content.Model, summary.Model}
	semantics.Outline = outlineOf(own)
	analysis.Summaries = summary.Of(envelope.Title, envelope.Language, own)

	var diagnostics page.Diagnostics
	if mode != page.ModeQuick {
		models = append(models, entities.Model)
		semantics.Entities, diagnostics = entities.Find(entities.Input{
			Blocks: main, Title: envelope.Title, Language: envelope.Language, JSONLD: doc.JSONLD,
		})
		envelope.Diagnostics.Merge(diagnostics)
	}
	if mode == page.ModeDeep {
		models = append(models, claims.Model)
		semantics.Claims, semantics.Relations, diagnostics = claims.Find(claims.Input{
			Blocks: doc.Blocks, Entities: semantics.Entities, URL: snapshot.URL(), Language: envelope.Language,
		})
		envelope.Diagnostics.Merge(diagnostics)
	}
	analysis.Provenance = page.Provenance{Pipeline: Pipeline, Model: strings.Join(models, ", "), Mode: mode}
	return analysis
}

func envelopeOf(snapshot *page.Snapshot, doc *segment.Document) page.Envelope {
	about := metadata.Read(doc, snapshot.URL())
	digest := sha256.Sum256([]byte(snapshot.Rendered.HTML))
	envelope := page.Envelope{
		ID:           hex.EncodeToString(digest[:]),
		PageID:       snapshot.PageID,
		SnapshotID:   snapshot.ID,
		Source:       page.Source{URI: snapshot.URL(), FetchedAt: snapshot.Page.FetchedAt},
		ContentType:  snapshot.Page.ContentType,
		Language:     about.Language,
		Bytes:        len(snapshot.Rendered.HTML),
		Diagnostics:  slices.Clone(snapshot.Diagnostics),
		Title:        cmp.Or(about.Title, snapshot.Rendered.Meta["title"]),
		Author:       about.Author,
		Published:    about.Published,
		CanonicalURL: about.CanonicalURL,
		Status:       snapshot.Page.Status,
		Labels:       snapshot.Labels,
	}
	if envelope.PageID == "" && snapshot.URL() != "" {
		envelope.PageID = page.IDOf(snapshot.URL())
	}
	envelope.Diagnostics.Merge(doc.Diagnostics)
	return envelope
}

func outlineOf(blocks []page.Block) []page.OutlineEntry {
	outline := []page.OutlineEntry{}
	for _, block := range blocks {
		if block.Kind == page.KindHeading {
			outline = append(outline, page.OutlineEntry{Block: block.ID, Level: block.Level})
		}
	}
	return outline
}
