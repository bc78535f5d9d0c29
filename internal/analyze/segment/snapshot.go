package segment

import (
	"context"
	"strings"

	"semantic-browser/internal/page"
)

// Complete finishes a fresh snapshot: it strips the secret fields from the HTML,
// derives the text and meta tags, and records the version of the rules. A text
// that the snapshot came with stays. It returns the snapshot's document.
func Complete(ctx context.Context, snapshot *page.Snapshot) (doc *Document, err error) {
	rendered := &snapshot.Rendered
	// The store's JSON cannot hold broken UTF-8, and the text must be that of the HTML as stored.
	rendered.HTML = strings.ToValidUTF8(rendered.HTML, "\uFFFD")
	// The browser's capture has applied the same rule.
	if snapshot.Page.FetchedBy != page.FetchedByBrowser {
		if rendered.HTML, err = Sanitize(ctx, rendered.HTML); err != nil {
			return nil, err
		}
	}
	if rendered.Text == "" {
		rendered.TextVersion = page.TextLatest
	}
	if doc, err = ParseSnapshot(ctx, snapshot); err != nil {
		return nil, err
	}
	rendered.Text, rendered.Meta, rendered.TextVersion = doc.Text, doc.Meta, doc.Version
	return doc, nil
}

// ParseSnapshot returns a snapshot's document. Its spans index the snapshot's
// text, whichever release or program made it, or else the text derived here.
func ParseSnapshot(ctx context.Context, snapshot *page.Snapshot) (*Document, error) {
	text, version := snapshot.Rendered.Text, versionOf(snapshot)
	doc, err := ParseSnapshotAs(ctx, snapshot, version)
	if err != nil || text == "" || text == doc.Text {
		return doc, err
	}
	// A client that knows of no versions drops it from a snapshot that it posts back.
	if version != page.TextLatest {
		if latest, err := ParseSnapshotAs(ctx, snapshot, page.TextLatest); err == nil && latest.Text == text {
			return latest, nil
		}
	}
	return doc, doc.align(ctx, text)
}

// ParseSnapshotAs reads a snapshot's HTML by the given rules, whatever text it
// has. Two snapshots of an untouched page give the same blocks by the rules of
// the older. The spans index the document's own Text.
func ParseSnapshotAs(ctx context.Context, snapshot *page.Snapshot, version page.TextVersion) (*Document, error) {
	if strings.TrimSpace(snapshot.Rendered.HTML) == "" {
		return ParseText(snapshot.Rendered.Text), ctx.Err()
	}
	return parse(ctx, snapshot.Rendered.HTML, options{baseURL: snapshot.URL(), version: version})
}

// versionOf gives the latest rules to a snapshot that has no text and was never stored.
func versionOf(snapshot *page.Snapshot) page.TextVersion {
	wasStored := snapshot.ID != "" && snapshot.Page.FetchedBy != ""
	if snapshot.Rendered.Text == "" && !wasStored {
		return page.TextLatest
	}
	return min(max(snapshot.Rendered.TextVersion, page.TextOriginal), page.TextLatest)
}
