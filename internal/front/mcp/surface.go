package mcp

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

var readSurfaceTool = mcp.Tool{
	Name:  "read_surface",
	Title: "Read a Semantic Surface",
	Description: "Returns, as JSON, the whole Semantic Surface of a session: what an application said its user sees, of which a digest " +
		"in your prompt is a part. For a page that has none, give its url or snapshotId to derive one. " +
		"It shows a screen and is not authoritative, so look an entity up before you act on it.",
	Annotations: readsTheWeb(),
}

type readSurfaceArgs struct {
	SessionID  string `json:"sessionId,omitempty" jsonschema:"The session in which the application posted its Surface."`
	URL        string `json:"url,omitempty" jsonschema:"In place of sessionId: a page to load and describe."`
	SnapshotID string `json:"snapshotId,omitempty" jsonschema:"In place of sessionId: a page that was read before."`
	Offset     count  `json:"offset,omitempty" jsonschema:"The nextOffset of the previous part of a long Surface."`
}

func (t tools) readSurface(ctx context.Context, args readSurfaceArgs, r *reply) error {
	data, err := t.surfaceOf(ctx, args, r)
	if err != nil {
		return err
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return err
	}
	text, start := []rune(compact.String()), int(args.Offset)
	if start >= len(text) {
		return page.Errorf(page.CodeInvalidRequest, "offset is past the Surface's %d characters; start again without one", len(text))
	}
	end := start + charsWithin(string(text[start:]), maxPartBytes)
	if end < len(text) {
		r.fact("nextOffset", end)
	}
	r.text(string(text[start:end]))
	return nil
}

func (t tools) surfaceOf(ctx context.Context, args readSurfaceArgs, r *reply) ([]byte, error) {
	if err := exactlyOne("sessionId, url and snapshotId", args.SessionID, args.URL, args.SnapshotID); err != nil {
		return nil, err
	}
	if args.SessionID != "" {
		return t.service.Surface(ctx, args.SessionID)
	}
	derived, err := t.service.DeriveSurface(ctx, service.DeriveRequest{Visit: page.Visit{URL: args.URL}, SnapshotID: args.SnapshotID})
	if err != nil {
		return nil, err
	}
	r.fact("snapshotId", derived.SnapshotID)
	r.diagnostics(derived.Diagnostics)
	return json.Marshal(derived.Surface)
}
