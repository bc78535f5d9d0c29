package claims

import (
	"context"

	"semantic-browser/internal/analyze/claims/agree"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
)

// checkFigures relates table rows to the sentences that quote or misquote them. A hedged claim does neither.
func (f *finder) checkFigures(ctx context.Context, out *relations) {
	rows := agree.NewRows()
	for i, claim := range until.Done(ctx, f.claims) {
		if claim.prose == nil {
			rows.Add(i, f.Blocks[claim.block].Table, claim.row)
		}
	}
	for i, claim := range until.Done(ctx, f.claims) {
		if claim.prose != nil && claim.Hedge == page.HedgeLow {
			for _, pair := range rows.Check(agree.Parse(claim.prose.Content()), i) {
				out.add(pair.Type, f.claims[pair.From].ID, f.claims[pair.To].ID)
			}
		}
	}
}
