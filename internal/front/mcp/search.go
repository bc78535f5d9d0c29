package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// With each passage clipped to maxFieldChars, maxHits fit one reply.
const (
	defaultHits = 10
	maxHits     = 25
)

// cellBorders keep a value in its column on the one line of a field.
var cellBorders = strings.NewReplacer("\t", " | ", "\n", " || ")

var searchTool = mcp.Tool{
	Name:  "search",
	Title: "Search indexed pages",
	Description: "Finds passages, by words and meaning, in the pages that were indexed here, by a crawl or by analyze. It is not a web search. " +
		"Each hit has a snapshotId for read and check_quotes, and a link to the passage.",
	Annotations: readsTheStore(),
}

type searchArgs struct {
	Query     string `json:"query" jsonschema:"A question, or a few keywords."`
	URLPrefix string `json:"urlPrefix,omitempty" jsonschema:"Only pages whose URL starts so."`
	Host      string `json:"host,omitempty" jsonschema:"Only pages of this host, such as example.com."`
	Label     string `json:"label,omitempty" jsonschema:"Only pages that were indexed with this label."`
	Limit     count  `json:"limit,omitempty" jsonschema:"The most hits. Default 10, at most 25."`
	Offset    count  `json:"offset,omitempty" jsonschema:"How many hits to skip."`
}

func (t tools) search(ctx context.Context, args searchArgs, r *reply) error {
	if len(args.Query) > maxFieldChars {
		return page.Errorf(page.CodeInvalidRequest, "query is %d bytes; the limit is %d", len(args.Query), maxFieldChars)
	}
	query := index.Query{
		Text: args.Query, Host: args.Host, URLPrefix: args.URLPrefix,
		Limit: min(cmp.Or(int(args.Limit), defaultHits), maxHits), Offset: int(args.Offset),
	}
	if args.Label != "" {
		query.Labels = []string{args.Label}
	}
	hits, err := t.service.SearchSegments(ctx, query)
	if err != nil {
		return err
	}
	r.fact("hits", fmt.Sprintf("%d of %d shown", len(hits.Items), hits.Total))
	r.diagnostics(hits.Diagnostics)
	for _, hit := range hits.Items {
		r.gap()
		r.field("title", hit.Title)
		r.field("section", hit.PathHint)
		passage := cmp.Or(hit.Passage, &index.Passage{Text: hit.Text}).Text
		if hit.Kind == page.KindTable {
			passage = cellBorders.Replace(passage)
		}
		r.field("text", passage)
		r.field("snapshotId", hit.SnapshotID)
		r.link(hit.Link)
	}
	return nil
}
