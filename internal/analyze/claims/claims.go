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
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

// Model names the trained models in an analysis's provenance.
const Model = "claims-linear-5"

// Input is one page.
type Input struct {
	// Blocks holds the boilerplate too, where footnotes may lie. Only main blocks yield claims.
	Blocks   []page.Block
	Entities []page.Entity
	// Title and Site, the name of the site, say what a claim is about. Either may be empty.
	Title, Site string
	// URL is the page's address, which tells its own footnotes from other pages.
	URL string
	// Language is a BCP 47 tag, or empty.
	Language string
	// Foreign holds the ids of the blocks that are not in English.
	Foreign map[string]bool
	// Judge may be nil. Only figures and tables are then compared.
	Judge Judge
}

// Draft is a statement or a row that may be a claim, with what its relations are worked out from.
type Draft struct {
	page.Claim
	verdict judge.Verdict
	// Antecedents are the names that were weighed for its context.
	Antecedents []Antecedent
	pointsBack  bool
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

// Result is what a page claims, in page order. Neither Claims nor Relations is nil.
type Result struct {
	Claims      []page.Claim
	Relations   []page.Relation
	Diagnostics page.Diagnostics
}

// Extract finds a page's claims and their relations. An error is the context's or the judge's.
func Extract(ctx context.Context, in Input) (Result, error) {
	f := newFinder(in)
	for draft, features := range f.drafts(ctx) {
		if f.rate(draft, features) {
			f.add(draft)
		}
	}
	claims := make([]page.Claim, len(f.claims))
	for i, claim := range f.claims {
		claims[i] = claim.Claim
	}
	relations, links := &relations{list: []page.Relation{}, seen: map[page.Relation]bool{}}, newSite(ctx, in)
	f.cite(ctx, relations, links)
	f.refer(ctx, relations, links)
	f.checkFigures(ctx, relations)
	err := f.entail(ctx, relations)
	return Result{claims, relations.list, f.diagnostics}, cmp.Or(ctx.Err(), err)
}

type finder struct {
	Input
	mentions []mention
	// drafted counts the statements and rows, and meanOdds is how checkable they are.
	drafted  int
	meanOdds float64
	// judgedBytes is the size of the sentences read so far.
	judgedBytes int
	// subject is the last name that opened a statement.
	subject     mention
	claims      []*Draft
	byKey       map[string]*Draft
	texts       texts
	diagnostics page.Diagnostics
}

func newFinder(in Input) *finder {
	const maxTitleBytes = 1000 // Past any real one. Both are searched for each statement.
	in.Title, in.Site = text.Clip(in.Title, maxTitleBytes), text.Clip(in.Site, maxTitleBytes)
	return &finder{Input: in, mentions: mentionsOf(in.Entities), byKey: map[string]*Draft{}, texts: texts{}}
}

const languageUnsupported = "claims_language_unsupported"

// read returns the statements and table rows of the main blocks.
func (f *finder) read(ctx context.Context) []*Draft {
	var drafts []*Draft
	readable := text.CountsAsEnglish(f.Language)
	if !readable {
		f.diagnostics.Add(languageUnsupported,
			"claims in prose are found in English only, and this page is in %q; table rows were still read", text.BaseLanguage(f.Language))
	} else if len(f.Foreign) > 0 {
		f.diagnostics.Add(languageUnsupported, "claims in prose are found in English only, so paragraphs in other languages were skipped")
	}
	for i := range until.Done(ctx, f.Blocks) {
		switch block := &f.Blocks[i]; {
		case !block.IsMain():
		case block.Kind == page.KindTable && block.Table != nil:
			drafts = append(drafts, f.readTable(ctx, i)...)
		case readable && !f.Foreign[block.ID] && holdsProse(block):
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

// rememberedBytes of prose, a long article, keep their features for the page model. Those take about a hundred times the room.
const rememberedBytes = 64 << 10

// readProse returns a block's statements, claims or not.
func (f *finder) readProse(ctx context.Context, at int) []*Draft {
	var statements []*Draft
	block := &f.Blocks[at]
	quotes := quotationAt(f.Blocks, at)
	sentences := prose.At(f.Blocks, at)
	doubleSpeechMarks(ctx, sentences)
	for _, s := range until.Done(ctx, sentences) {
		parsed := judge.Parse(s.Plain[:min(len(s.Plain), longestSentence)])
		verdict := quotes.attribute(parsed, judge.Read(parsed))
		if f.judgedBytes += len(s.Plain); f.judgedBytes > rememberedBytes {
			parsed.Forget()
		}
		if verdict.Statement == judge.Never || s.Interrupted || isCovered(block, s.Span) {
			continue
		}
		statements = append(statements, &Draft{
			Claim: page.Claim{
				Text: s.Text, Span: s.Span, Stance: verdict.Stance, Speaker: verdict.Speaker, Hedge: verdict.Hedge,
				Evidence: []page.Evidence{{Block: block.ID, Span: s.Span}},
			},
			verdict: verdict, key: s.Text + "\x00" + string(verdict.Stance) + verdict.Speaker,
			block: at, reaches: []reach{{block, s.Reach}}, prose: parsed,
		})
	}
	return statements
}

// add keeps a claim. One that the page repeats word for word gains evidence instead, unless its "it" is another thing.
func (f *finder) add(claim *Draft) {
	if first := f.byKey[claim.key]; first != nil && claim.pointsBack && first.Context != claim.Context {
		claim.key += "\x00" + claim.Context
	}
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

func (r *relations) add(kind page.RelationType, from, to string) {
	if relation := (page.Relation{Type: kind, From: from, To: to}); from != "" && to != "" && from != to && !r.seen[relation] {
		r.seen[relation] = true
		r.list = append(r.list, relation)
	}
}
