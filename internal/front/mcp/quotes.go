package mcp

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
	"semantic-browser/internal/service"
)

// shownOccurrences is enough to choose a link from.
const shownOccurrences = 3

var checkQuotesTool = mcp.Tool{
	Name:  "check_quotes",
	Title: "Check quotes",
	Description: "Proves whether a page that was read has each quote, and returns a link that scrolls to it. " +
		"White space, quote marks, dashes and case may differ, and an ellipsis may skip words. " +
		"An approximate match is NOT verified: mend the quote from the page's words.",
	Annotations: readsTheStore(),
}

type checkQuotesArgs struct {
	Quotes     []string `json:"quotes" jsonschema:"The passages as you mean to quote them."`
	SnapshotID string   `json:"snapshotId,omitempty" jsonschema:"The snapshot that read returned."`
	URL        string   `json:"url,omitempty" jsonschema:"In place of snapshotId: the url that read returned, for its latest snapshot."`
	Receipt    bool     `json:"receipt,omitempty" jsonschema:"Also return a signed receipt for each verified quote."`
}

func (t tools) checkQuotes(ctx context.Context, args checkQuotesArgs, r *reply) error {
	if err := exactlyOne("snapshotId and url", args.SnapshotID, args.URL); err != nil {
		return err
	}
	request := service.CitationsRequest{SnapshotID: args.SnapshotID, Quotes: args.Quotes, Receipt: args.Receipt}
	if args.URL != "" {
		request.PageID = service.PageIDOf(args.URL)
	}
	checked, err := t.service.Citations(ctx, request)
	if args.URL != "" && page.CodeOf(err) == page.CodeNotFound {
		return page.Errorf(page.CodeNotFound, "no snapshot has that url; call read, and give its snapshotId")
	} else if err != nil {
		return err
	}
	r.fact("snapshotId", checked.SnapshotID)
	if checked.Source.FetchedBy == page.FetchedByCaller {
		r.fact("source", "posted or uploaded by a caller, not loaded from a site")
	}
	if count := len(checked.Source.Actions); count > 0 {
		r.fact("source", "the page after "+english.Plural(count, "action", "")+", so it may hold text that was typed")
	}
	for i, result := range checked.Results {
		name := fmt.Sprintf("quote %d", i+1)
		r.fact(name, verdictOf(result))
		r.fact(name+", receipt", result.Receipt)
		for _, occurrence := range result.Occurrences[:min(len(result.Occurrences), shownOccurrences)] {
			r.gap()
			describeOccurrence(r, name, occurrence)
		}
		for _, difference := range result.Differences {
			r.field("differs", fmt.Sprintf("the quote has %q, the page %q", difference.Quote, difference.Page))
		}
	}
	return nil
}

// verdictOf stands outside the fence, where no page can forge it.
func verdictOf(result cite.Result) string {
	if !result.Verified {
		return fmt.Sprintf("NOT verified (%s)", result.Match)
	}
	verdict := fmt.Sprintf("verified (%s), occurrences: %d", result.Match, len(result.Occurrences)+result.Omitted)
	if slices.ContainsFunc(result.Occurrences, func(o cite.Occurrence) bool { return o.OCR }) {
		verdict += "; recognised in a picture, not read, so the page may differ"
	}
	return verdict
}

func describeOccurrence(r *reply, name string, occurrence cite.Occurrence) {
	r.field(name+", on the page", occurrence.Text)
	if occurrence.Page > 0 {
		r.field("page number", strconv.Itoa(occurrence.Page))
	}
	r.field("before", occurrence.Selector.Prefix)
	r.field("after", occurrence.Selector.Suffix)
	for _, skipped := range occurrence.Skipped {
		r.field("skipped", skipped.Text)
	}
	for _, struck := range occurrence.Struck {
		r.field("struck out on the page", struck.Text)
	}
	r.link(occurrence.URL)
}
