// Package claims finds the checkable statements of a page, and what each
// cites, refers to, supports and contradicts.
package claims

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/analyze/prose"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

// Model names the trained models in an analysis's provenance.
const Model = "claims-linear-4"

// Input is one page.
type Input struct {
	// Blocks holds the boilerplate too, where footnotes may lie. Only main blocks yield claims.
	Blocks   []page.Block
	Entities []page.Entity
	// URL is the page's address, which tells its own footnotes from other pages.
	URL string
	// Language is a BCP 47 tag, or empty.
	Language string
	// Judge may be nil. Only figures and tables are then compared.
	Judge Judge
}

// found is a claim with what its relations are worked out from.
type found struct {
	page.Claim
	standing judge.Standing
	// key is equal for claims that are the same.
	key string
	// block is the place in Input.Blocks of the first evidence.
	block int
	// reaches holds each place that states the claim, with its footnote marks.
	reaches []reach
	// prose is nil for a table row, whose place in the table is row.
	prose *judge.Sentence
	row   int
}

type reach struct {
	block *page.Block
	span  page.Span
}

// Find is Extract without a context.
func Find(in Input) ([]page.Claim, []page.Relation, page.Diagnostics) {
	result, _ := Extract(context.Background(), in)
	return result.Claims, result.Relations, result.Diagnostics
}

// Result is what a page claims, in page order. Neither Claims nor Relations is nil.
type Result struct {
	Claims      []page.Claim
	Relations   []page.Relation
	Diagnostics page.Diagnostics
}

// Extract finds a page's claims and their relations. An error is the context's or the judge's.
func Extract(ctx context.Context, in Input) (Result, error) {
	f := finder{Input: in, mentions: mentionsOf(in.Entities), byKey: map[string]*found{}, texts: texts{}}
	drafts := f.read(ctx)
	bar := barOf(drafts)
	for _, draft := range until.Done(ctx, drafts) {
		if draft.standing >= bar {
			f.add(draft)
		}
	}
	claims := make([]page.Claim, len(f.claims))
	for i, claim := range f.claims {
		claims[i] = claim.Claim
	}
	relations, links := newRelations(), newSite(ctx, in)
	f.cite(ctx, relations, links)
	f.refer(ctx, relations, links)
	f.checkFigures(ctx, relations)
	err := f.entail(ctx, relations)
	return Result{claims, relations.list, f.diagnostics}, cmp.Or(ctx.Err(), err)
}

type finder struct {
	Input
	mentions    []mention
	claims      []*found
	byKey       map[string]*found
	texts       texts
	diagnostics page.Diagnostics
}

// read returns the statements and table rows of the main blocks.
func (f *finder) read(ctx context.Context) []*found {
	var drafts []*found
	readable := f.checkLanguage()
	for i := range until.Done(ctx, f.Blocks) {
		switch block := &f.Blocks[i]; {
		case !block.IsMain():
		case block.Kind == page.KindTable && block.Table != nil:
			drafts = append(drafts, f.readTable(ctx, i)...)
		case readable && holdsProse(block):
			drafts = append(drafts, f.readProse(ctx, i)...)
		}
	}
	return drafts
}

var bibliographies = sentence.Set(`references bibliography sources citations footnotes endnotes`)

func holdsProse(block *page.Block) bool {
	inBibliography := len(block.Path) > 0 && len(block.Nesting) > 0 && bibliographies[strings.ToLower(block.Path[len(block.Path)-1])]
	return block.Kind == page.KindParagraph && !inBibliography &&
		!slices.Contains([]page.Role{page.RoleTerm, page.RoleFigure, page.RoleFormula, page.RoleFootnote}, block.Role)
}

// longestSentence, in bytes, is far beyond any claim, and bounds the work between two looks at the context.
const longestSentence = 64 << 10

// readProse returns a block's statements, claims or not.
func (f *finder) readProse(ctx context.Context, at int) []*found {
	var statements []*found
	block := &f.Blocks[at]
	quotes := quotationAt(f.Blocks, at)
	sentences := prose.At(f.Blocks, at)
	doubleSpeechMarks(ctx, sentences)
	for _, s := range until.Done(ctx, sentences) {
		parsed := judge.Parse(s.Plain[:min(len(s.Plain), longestSentence)])
		verdict := quotes.attribute(parsed, judge.Trained().Read(parsed))
		if f.skipsForeign(parsed.Tokens) || verdict.Standing == judge.NoStatement || s.Interrupted || isCovered(block, s.Span) {
			continue
		}
		statements = append(statements, &found{
			Claim: page.Claim{
				Text: s.Text, Span: s.Span, Stance: verdict.Stance, Speaker: verdict.Speaker, Hedge: verdict.Hedge,
				Evidence: []page.Evidence{{Block: block.ID, Span: s.Span}},
			},
			standing: verdict.Standing, key: s.Text + "\x00" + string(verdict.Stance) + verdict.Speaker,
			block: at, reaches: []reach{{block, s.Reach}}, prose: parsed,
		})
	}
	return statements
}

// barOf returns the standing that makes a claim on this page. "Tuples are
// immutable" is one in a manual, while "Leaders are decisive" in a speech is not.
func barOf(drafts []*found) judge.Standing {
	statements, expository := 0, 0
	for _, draft := range drafts {
		if draft.prose != nil {
			statements++
		}
		if draft.standing == judge.Expository {
			expository++
		}
	}
	// Few of a debate's statements are expository, and most of an encyclopedia's.
	if 3*expository >= statements {
		return judge.Plain
	}
	return judge.Checkable
}

// add keeps a claim. One that the page repeats word for word gains evidence instead.
func (f *finder) add(claim *found) {
	if first, repeated := f.byKey[claim.key]; repeated {
		first.Evidence = append(first.Evidence, claim.Evidence...)
		first.reaches = append(first.reaches, claim.reaches...)
		return
	}
	const idDigits = 16 // no two of a page's claims will collide
	claim.ID = "c" + page.Digest(claim.key)[:idDigits]
	f.byKey[claim.key] = claim
	f.claims = append(f.claims, claim)
}

// relations is a list without repeats.
type relations struct {
	list []page.Relation
	seen map[page.Relation]bool
}

func newRelations() *relations {
	return &relations{list: []page.Relation{}, seen: map[page.Relation]bool{}}
}

func (r *relations) add(kind page.RelationType, from, to string) {
	if relation := (page.Relation{Type: kind, From: from, To: to}); from != "" && to != "" && from != to && !r.seen[relation] {
		r.seen[relation] = true
		r.list = append(r.list, relation)
	}
}
