package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/export"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/service"
)

const (
	// shownClaims is a few screens of them.
	shownClaims = 50
	// maxSummaryChars keeps the outline of a huge page from crowding out its claims.
	maxSummaryChars = 20_000
)

var analyzeTool = mcp.Tool{
	Name:  "analyze",
	Title: "Analyze a page",
	Description: "Returns a page's summary in its own sentences, its outline and the names that it is about; in deep mode also its " +
		"checkable claims, with who makes each. With index it adds the page to what search covers.",
	Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(true)},
}

type analyzeArgs struct {
	URL        string    `json:"url,omitempty" jsonschema:"The http or https address to load."`
	SnapshotID string    `json:"snapshotId,omitempty" jsonschema:"In place of url: a page that was read before."`
	Mode       page.Mode `json:"mode,omitempty" jsonschema:"quick: summary and outline. standard, the default: and entities. deep: and claims."`
	Index      bool      `json:"index,omitempty" jsonschema:"Make the page searchable."`
}

func (t tools) analyze(ctx context.Context, args analyzeArgs, r *reply) error {
	analysis, indexed, err := t.analysisOf(ctx, args)
	if err != nil {
		return err
	}
	r.fact("snapshotId", analysis.Envelope.SnapshotID)
	r.fact("status", analysis.Envelope.Status)
	if indexed != nil {
		r.fact("passages indexed", indexed.SegmentsUpserted)
		r.fact("not indexed", indexed.Skipped)
		if indexed.Error != nil {
			r.fact("not indexed yet", indexed.Error.Message)
		}
	}
	r.diagnostics(analysis.Envelope.Diagnostics)
	r.text(clip(string(export.SummaryMarkdown(analysis)), maxSummaryChars))
	if claims := analysis.Semantics.Claims; len(claims) > 0 {
		r.fact("claims", fmt.Sprintf("%d of %d shown", min(len(claims), shownClaims), len(claims)))
		r.text(listClaims(bestClaims(claims)))
	}
	return nil
}

// analysisOf also indexes the page, if the arguments ask for that.
func (t tools) analysisOf(ctx context.Context, args analyzeArgs) (*page.Analysis, *service.IndexResult, error) {
	if err := exactlyOne("url and snapshotId", args.URL, args.SnapshotID); err != nil {
		return nil, nil, err
	}
	if args.URL != "" {
		browsed, err := t.service.Browse(ctx, service.BrowseRequest{
			SnapshotRequest: service.SnapshotRequest{Visit: page.Visit{URL: args.URL}},
			Mode:            args.Mode, Index: &service.IndexOptions{Enabled: &args.Index},
		})
		return browsed.Analysis, browsed.Index, err
	}
	analysis, err := t.service.Analyze(ctx, service.AnalyzeRequest{SnapshotRef: &service.SnapshotRef{SnapshotID: args.SnapshotID}, Mode: args.Mode})
	if err != nil || !args.Index {
		return analysis, nil, err
	}
	indexed, err := t.service.Index(ctx, service.IndexRequest{Analysis: *analysis})
	return analysis, &indexed, err
}

// bestClaims returns those that score highest, in page order.
func bestClaims(claims []page.Claim) []page.Claim {
	best := slices.SortedStableFunc(slices.Values(claims), func(a, b page.Claim) int { return cmp.Compare(b.Score, a.Score) })
	best = best[:min(len(best), shownClaims)]
	slices.SortStableFunc(best, func(a, b page.Claim) int { return cmp.Compare(a.Span.Start(), b.Span.Start()) })
	return best
}

func listClaims(claims []page.Claim) string {
	var out strings.Builder
	out.WriteString("## Claims\n\n")
	for _, claim := range claims {
		stance := string(claim.Stance)
		if claim.Speaker != "" {
			stance += ", by " + claim.Speaker
		}
		if claim.Context != "" {
			stance += "; about " + claim.Context
		}
		fmt.Fprintf(&out, "- %s\n", markdown.Escape(claim.Text+" ("+stance+")"))
	}
	return out.String()
}
