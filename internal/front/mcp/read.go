package mcp

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

var readTool = mcp.Tool{
	Name:  "read",
	Title: "Read a page",
	Description: "Loads a web page or PDF in a real browser, and returns its main content as Markdown with the snapshotId " +
		"under which it is kept. On a long page, give a query to get only the passages that answer it, " +
		"or call again with the nextCursor as cursor.",
	Annotations: readsTheWeb(),
}

type readArgs struct {
	URL        string      `json:"url,omitempty" jsonschema:"The http or https address to load."`
	SnapshotID string      `json:"snapshotId,omitempty" jsonschema:"In place of url: a page that was read before."`
	Cursor     string      `json:"cursor,omitempty" jsonschema:"In place of url: the nextCursor of the previous part."`
	Query      string      `json:"query,omitempty" jsonschema:"A question or keywords, in the page's language."`
	MaxChars   count       `json:"maxChars,omitempty" jsonschema:"The most characters of Markdown. Default 40000, at most 60000."`
	MaxAgeMs   count       `json:"maxAgeMs,omitempty" jsonschema:"Reuse a snapshot of the url that is at most this old."`
	Render     page.Render `json:"render,omitempty" jsonschema:"Default always. never skips the browser: faster, but runs no scripts."`
	DropLinks  bool        `json:"dropLinks,omitempty" jsonschema:"Keep only the text of links, to save tokens."`
}

func (t tools) read(ctx context.Context, args readArgs, r *reply) error {
	if args.Cursor == "" {
		if err := exactlyOne("url, snapshotId and cursor", args.URL, args.SnapshotID); err != nil {
			return err
		}
	}
	part, err := t.service.Read(ctx, service.ReadRequest{
		Visit: page.Visit{URL: args.URL}, SnapshotID: args.SnapshotID, Cursor: args.Cursor, Query: args.Query,
		MaxChars: min(int(args.MaxChars), maxPartChars), MaxAgeMs: int64(args.MaxAgeMs), Render: args.Render, DropLinks: args.DropLinks,
	})
	if err != nil {
		return err
	}
	r.fact("snapshotId", part.SnapshotID)
	r.fact("status", part.Status)
	r.fact("fetchedAt", part.FetchedAt.UTC().Format(time.RFC3339))
	r.fact("nextCursor", part.NextCursor)
	r.field("url", part.URL)
	r.field("title", part.Title)
	r.diagnostics(part.Diagnostics)
	r.text(part.Markdown)
	return nil
}
