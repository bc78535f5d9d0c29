package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

const (
	// shownItems of at most maxFieldChars fit beside the longest part.
	shownItems = 8
	// maxValueChars holds a name or a price, and shows how a description begins.
	maxValueChars = 160
)

var readTool = mcp.Tool{
	Name:  "read",
	Title: "Read a page",
	Description: "Loads a web page, PDF or office file in a real browser, and returns its main content as Markdown with the snapshotId " +
		"under which it is kept. On a long page, give a query to get only the passages that answer it, " +
		"or call again with the nextCursor as cursor. If a fact is missing and leftOut is not 0, read the snapshotId with scope page.",
	Annotations: readsTheWeb(),
}

type readArgs struct {
	URL        string      `json:"url,omitempty" jsonschema:"The http or https address to load."`
	SnapshotID string      `json:"snapshotId,omitempty" jsonschema:"In place of url: a page that was read before."`
	TabID      string      `json:"tabId,omitempty" jsonschema:"In place of url: a tab, whose page is kept as it stands."`
	Cursor     string      `json:"cursor,omitempty" jsonschema:"In place of url: the nextCursor of the previous part."`
	Query      string      `json:"query,omitempty" jsonschema:"A question or keywords, in the page's language."`
	MaxChars   count       `json:"maxChars,omitempty" jsonschema:"The most characters of Markdown. Default 40000; never over 60000 bytes."`
	MaxAgeMs   count       `json:"maxAgeMs,omitempty" jsonschema:"Reuse a snapshot of the url that is at most this old."`
	Render     page.Render `json:"render,omitempty" jsonschema:"Default always. never skips the browser: faster, but runs no scripts."`
	DropLinks  bool        `json:"dropLinks,omitempty" jsonschema:"Keep only the text of links, to save tokens."`
	DropImages bool        `json:"dropImages,omitempty" jsonschema:"Leave pictures out."`
	ListLinks  bool        `json:"listLinks,omitempty" jsonschema:"Also list the links."`
	Scope      scope       `json:"scope,omitempty" jsonschema:"Default main. page also returns menus, sidebars and footers."`
	Include    []string    `json:"include,omitempty" jsonschema:"CSS selectors. Only what they match is returned."`
	Exclude    []string    `json:"exclude,omitempty" jsonschema:"CSS selectors of what to leave out."`
	credentialArgs
}

func (t tools) read(ctx context.Context, args readArgs, r *reply) error {
	visit, err := args.visit(args.URL)
	if args.Cursor == "" {
		err = cmp.Or(err, exactlyOne("url, snapshotId, tabId and cursor", args.URL, args.SnapshotID, args.TabID))
	}
	if err != nil {
		return err
	}
	if args.TabID != "" && args.Cursor == "" {
		taken, err := t.service.SnapshotTab(ctx, args.TabID)
		if err != nil {
			return err
		}
		args.SnapshotID = taken.Snapshot.ID
	}
	part, err := t.readWithinBudget(ctx, service.ReadRequest{
		Visit: visit, SnapshotID: args.SnapshotID, Cursor: args.Cursor, MaxAgeMs: int64(args.MaxAgeMs), Render: args.Render,
		ReadOptions: service.ReadOptions{
			MaxChars: min(int(args.MaxChars), maxPartBytes), Query: args.Query,
			DropLinks: args.DropLinks, DropImages: args.DropImages, ListLinks: args.ListLinks,
			Scope: string(args.Scope), Include: args.Include, Exclude: args.Exclude,
		},
	})
	if err != nil {
		return err
	}
	r.fact("snapshotId", part.SnapshotID)
	r.fact("status", part.Status)
	r.fact("fetchedAt", part.FetchedAt.UTC().Format(time.RFC3339))
	r.fact("nextCursor", part.NextCursor)
	r.fact("leftOut", fmt.Sprintf("%d blocks, %d characters", part.LeftOut.Blocks, part.LeftOut.Chars))
	r.field("url", part.URL)
	r.field("title", part.Title)
	r.field("author", part.Metadata.Author)
	r.field("published", part.Metadata.Published)
	r.field("language", part.Metadata.Language)
	r.field("canonical", part.Metadata.Canonical)
	r.field("next", part.Metadata.Next)
	r.diagnostics(part.Diagnostics)
	listItems(part.Items, r)
	r.text(part.Markdown)
	if len(part.Links) > 0 {
		r.text("\n")
	}
	for _, link := range part.Links {
		r.link(link.URL + " " + link.Text)
	}
	return nil
}

// readWithinBudget writes a part again, shorter, if its characters took too many bytes.
func (t tools) readWithinBudget(ctx context.Context, request service.ReadRequest) (service.ReadReply, error) {
	part, err := t.service.Read(ctx, request)
	if err != nil || len(part.Markdown) <= maxPartBytes {
		return part, err
	}
	again := service.ReadRequest{Cursor: request.Cursor, ReadOptions: request.ReadOptions}
	if again.Cursor == "" {
		again.SnapshotID = part.SnapshotID
	}
	again.MaxChars = charsWithin(part.Markdown, maxPartBytes)
	shorter, err := t.service.Read(ctx, again)
	shorter.Diagnostics.Merge(part.Diagnostics)
	return shorter, err
}

// listItems writes a line for each of the first items. Long values are cut, since the Markdown has them whole.
func listItems(items []page.Item, r *reply) {
	if len(items) > shownItems {
		r.fact("items", fmt.Sprintf("%d of %d shown", shownItems, len(items)))
	}
	for _, item := range items[:min(len(items), shownItems)] {
		parts := []string{item.Type}
		for _, name := range slices.Sorted(maps.Keys(item.Fields)) {
			var values []string
			for _, value := range item.Fields[name].Values() {
				values = append(values, value.Value)
			}
			parts = append(parts, name+": "+clip(strings.Join(values, " | "), maxValueChars))
		}
		r.field("item", strings.Join(parts, "; "))
	}
}
