package claims

import (
	"context"
	"slices"

	"semantic-browser/internal/analyze/claims/agree"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

// compare relates the claims that support or contradict one another. A hedged claim does neither.
func (f *finder) compare(ctx context.Context, out *relations) {
	statements, rows := make([]*agree.Statement, len(f.claims)), agree.NewRows()
	for i, claim := range until.Done(ctx, f.claims) {
		switch {
		case claim.prose == nil:
			rows.Add(i, f.Blocks[claim.block].Table, claim.row)
		case claim.Hedge == page.HedgeLow:
			statements[i] = agree.Parse(claim.prose.Content())
			// The capital of a first word shows nothing, but the tagger may know the name.
			opening := page.Span{claim.Span.Start(), claim.Span.Start() + 1}
			statements[i].Named = statements[i].Named || len(mentionsIn(f.mentions, opening)) > 0
		}
	}
	title := f.title()
	pairs := slices.DeleteFunc(agree.Pairs(ctx, statements), func(pair agree.Pair) bool {
		return !f.shareSubject(pair, statements, title)
	})
	for i, statement := range until.Done(ctx, statements) {
		if statement != nil {
			pairs = append(pairs, rows.Check(statement, i)...)
		}
	}
	for _, pair := range pairs {
		out.add(pair.Type, f.claims[pair.From].ID, f.claims[pair.To].ID)
	}
}

// shareSubject reports whether the same words mean the same thing in both
// places. "The default is 5" does not, under two headings or in two list items.
func (f *finder) shareSubject(pair agree.Pair, statements []*agree.Statement, title *agree.Statement) bool {
	from, to := f.claims[pair.From], f.claims[pair.To]
	a, b := &f.Blocks[from.block], &f.Blocks[to.block]
	short := statements[pair.To]
	switch {
	case slices.Equal(wordsOf(from), wordsOf(to)): // A quotation of a claim is no second witness.
		return false
	case short.Pronoun || len(from.Evidence)+len(to.Evidence) > 2 && !short.Named:
		return false
	case a == b:
		return true
	case isDefinition(a) || isDefinition(b):
		return false
	case short.Named && statements[pair.From].Named, title.Mentions(short.Subject()):
		return true
	}
	return slices.Equal(a.Path, b.Path) && len(a.Nesting)+len(b.Nesting) == 0
}

func wordsOf(claim *found) []string {
	var words []string
	for _, token := range claim.prose.Content() {
		if token.IsWord() {
			words = append(words, token.Lower)
		}
	}
	return words
}

func isDefinition(block *page.Block) bool {
	return slices.ContainsFunc(block.Nesting, func(c page.Container) bool { return c.Kind == page.ContainerDefinition })
}

// title returns the headline, which names what the whole page is about. It need not be a main block.
func (f *finder) title() *agree.Statement {
	for i := range f.Blocks {
		if block := &f.Blocks[i]; block.Kind == page.KindHeading && block.Level == 1 {
			const longestTitle = 300 // bytes
			return agree.Parse(sentence.Tokens(block.Text[:min(len(block.Text), longestTitle)]))
		}
	}
	return agree.Parse(nil)
}
