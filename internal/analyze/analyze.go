// Package analyze turns a snapshot into an analysis. It is a pure function:
// the same snapshot and mode always give the same bytes.
package analyze

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"semantic-browser/internal/analyze/claims"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

const (
	product = "semantic-browser"
	// Pipeline names this code in an analysis's provenance. Raise it when results change and no model's name does.
	Pipeline = product + "/2"
)

// IsOwn reports whether any release of this program made an analysis.
func IsOwn(provenance page.Provenance) bool { return strings.HasPrefix(provenance.Pipeline, product) }

// Limiter admits a computation, which runs until release is called.
type Limiter interface {
	Acquire(ctx context.Context, stage string) (release func(), err error)
}

// Analyzer runs the stages, under a limiter. It is safe for concurrent use.
type Analyzer struct {
	cpu       Limiter
	loadJudge func(context.Context) (Judge, error)
	// structure is what every use of a page needs, and meaning what a mode adds to it.
	structure, meaning []stage
}

// New returns an Analyzer with the built-in models.
func New(cpu Limiter) *Analyzer {
	return &Analyzer{cpu: cpu, structure: structureStages, meaning: meaningStages}
}

// Judge is an entailment model.
type Judge interface {
	claims.Judge
	Name() string
}

// WithJudge has deep analyses relate claims by the model that load returns. Its error is shown to callers.
func (a *Analyzer) WithJudge(load func(context.Context) (Judge, error)) *Analyzer {
	a.loadJudge = load
	return a
}

// judgeFor returns nil for a mode that needs none.
func (a *Analyzer) judgeFor(ctx context.Context, mode page.Mode) (Judge, error) {
	switch {
	case mode != page.ModeDeep:
		return nil, nil
	case a.loadJudge == nil:
		return nil, errors.New("is not set up")
	}
	return a.loadJudge(ctx)
}

// Structure is a page as reading, quote checks and comparisons need it.
type Structure struct {
	Snapshot *page.Snapshot
	// Document is classified.
	Document *segment.Document
	// Analysis has the envelope, blocks, outline and items. It has no mode, and is not to be stored.
	Analysis *page.Analysis

	judge Judge
	// foreign finds the blocks that are not in English, once for each Finish.
	foreign func() map[string]bool
}

func (s Structure) foreignBlocks(ctx context.Context) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		return metadata.ForeignBlocks(ctx, s.Analysis.Envelope.Language, s.Document.Blocks)
	})
}

// Analyze analyses a snapshot. Doc is its document, which is classified in place, or nil to have it parsed.
// An empty mode is page.ModeStandard.
func (a *Analyzer) Analyze(ctx context.Context, snapshot *page.Snapshot, doc *segment.Document, mode page.Mode) (*page.Analysis, error) {
	structure, err := a.Structure(ctx, snapshot, doc)
	if err != nil {
		return nil, err
	}
	return a.Finish(ctx, structure, mode)
}

// Structure is the first half of Analyze, for a caller that may not need the second.
func (a *Analyzer) Structure(ctx context.Context, snapshot *page.Snapshot, doc *segment.Document) (Structure, error) {
	return a.structureOf(ctx, snapshot, func() (*segment.Document, error) {
		if doc != nil {
			return doc, nil
		}
		return segment.ParseSnapshot(ctx, snapshot)
	})
}

// StructureAs is Structure by another version's text rules, to compare a snapshot with one of that version.
// Its spans index its Document's text, and not the snapshot's.
func (a *Analyzer) StructureAs(ctx context.Context, snapshot *page.Snapshot, version page.TextVersion) (Structure, error) {
	return a.structureOf(ctx, snapshot, func() (*segment.Document, error) { return segment.ParseSnapshotAs(ctx, snapshot, version) })
}

func (a *Analyzer) structureOf(ctx context.Context, snapshot *page.Snapshot, parse func() (*segment.Document, error)) (Structure, error) {
	release, err := a.cpu.Acquire(ctx, "structure")
	if err != nil {
		return Structure{}, err
	}
	defer release()
	doc, err := parse()
	if err != nil {
		return Structure{}, err
	}
	structure := Structure{Snapshot: snapshot, Document: doc, Analysis: &page.Analysis{Envelope: envelopeOf(snapshot, doc)}}
	structure.foreign = structure.foreignBlocks(ctx)
	if snapshot.Rendered.Text == "" {
		structure.Analysis.Text = doc.Text
	}
	return structure, run(ctx, a.structure, structure)
}

// Finish is the second half of Analyze. The structure stays as it is.
func (a *Analyzer) Finish(ctx context.Context, structure Structure, mode page.Mode) (*page.Analysis, error) {
	judge, missing := a.judgeFor(ctx, mode)
	release, err := a.cpu.Acquire(ctx, "analyze")
	if err != nil {
		return nil, err
	}
	defer release()
	analysis := *structure.Analysis
	analysis.Envelope.Diagnostics = slices.Clone(analysis.Envelope.Diagnostics)
	if missing != nil {
		analysis.Envelope.Diagnostics.Add(page.DiagnosticModelMissing, "claims were compared only with tables: the entailment model %s", missing)
	}
	analysis.Provenance = a.provenance(mode, judge)
	structure.Analysis, structure.judge, structure.foreign = &analysis, judge, structure.foreignBlocks(ctx)
	if err := run(ctx, a.meaningOf(analysis.Provenance.Mode), structure); err != nil {
		return nil, err
	}
	return &analysis, nil
}

// Provenance is what this Analyzer's analyses in a mode say of their origin, but for the name of a judge.
func (a *Analyzer) Provenance(mode page.Mode) page.Provenance { return a.provenance(mode, nil) }

func (a *Analyzer) provenance(mode page.Mode, judge Judge) page.Provenance {
	mode = cmp.Or(mode, page.ModeStandard)
	var models []string
	for _, stage := range slices.Concat(a.structure, a.meaningOf(mode)) {
		models = append(models, stage.models...)
	}
	if judge != nil {
		models = append(models, judge.Name())
	}
	return page.Provenance{Pipeline: Pipeline, Model: strings.Join(models, ", "), Mode: mode}
}

// IsCurrent reports whether analysing again, in the same mode, would give the same, and whether a model that the mode uses is missing.
func (a *Analyzer) IsCurrent(ctx context.Context, provenance page.Provenance) (isCurrent, lacksModel bool) {
	judge, missing := a.judgeFor(ctx, provenance.Mode)
	return provenance == a.provenance(provenance.Mode, judge), missing != nil
}

func (a *Analyzer) meaningOf(mode page.Mode) []stage {
	return slices.DeleteFunc(slices.Clone(a.meaning), func(stage stage) bool { return !mode.Includes(stage.from) })
}

func run(ctx context.Context, stages []stage, structure Structure) error {
	for _, stage := range stages {
		if err := ctx.Err(); err != nil {
			return err
		}
		diagnostics, err := stage.run(ctx, structure)
		if err != nil {
			return err
		}
		structure.Analysis.Envelope.Diagnostics.Merge(diagnostics)
	}
	return nil
}
