package export

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
)

// maxEntities keeps the summary of a long page to the names that it is about.
const maxEntities = 20

// SummaryMarkdown returns a page's title, source, summaries, outline and most
// mentioned entities. A section with nothing in it is left out.
func SummaryMarkdown(analysis *page.Analysis) []byte {
	var out bytes.Buffer
	section := func(heading, body string) {
		if body != "" {
			fmt.Fprintf(&out, "\n%s%s\n", heading, strings.TrimSuffix(body, "\n"))
		}
	}
	envelope, summaries := &analysis.Envelope, &analysis.Summaries
	fmt.Fprintf(&out, "# %s\n", markdown.Escape(cmp.Or(envelope.Title, envelope.Source.URI, "Untitled page")))
	section("", sourceOf(envelope))
	section("## TL;DR\n\n", markdown.Escape(summaries.TLDR))
	section("## Declared description\n\n", markdown.Escape(summaries.Description))
	section("## Abstract\n\n", markdown.Escape(summaries.Abstract))
	section("## Key points\n\n", bullets(summaries.KeyPoints))
	section("## Outline\n\n", outlineOf(analysis.Blocks))
	section("## Entities\n\n", bullets(namesOf(analysis.Semantics.Entities)))
	return out.Bytes()
}

func sourceOf(envelope *page.Envelope) string {
	var out strings.Builder
	fact := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&out, "- %s: %s\n", name, value)
		}
	}
	fact("Source", markdown.Link(envelope.Source.URI, envelope.Source.URI))
	fact("Author", markdown.Escape(envelope.Author))
	fact("Published", markdown.Escape(envelope.Published))
	if at := envelope.Source.FetchedAt; !at.IsZero() {
		fact("Captured", at.UTC().Format(time.RFC3339))
	}
	fact("Snapshot", markdown.Escape(envelope.SnapshotID))
	return out.String()
}

func bullets(items []string) string {
	var out strings.Builder
	for _, item := range items {
		fmt.Fprintf(&out, "- %s\n", markdown.Escape(item))
	}
	return out.String()
}

func outlineOf(blocks []page.Block) string {
	var out strings.Builder
	var levels []int
	for _, block := range blocks {
		if block.Kind != page.KindHeading || !markdown.Includes(&block) {
			continue
		}
		levels = slices.DeleteFunc(levels, func(level int) bool { return level >= block.Level })
		fmt.Fprintf(&out, "%s- %s\n", strings.Repeat("  ", len(levels)), markdown.Escape(block.Text))
		levels = append(levels, block.Level)
	}
	return out.String()
}

func namesOf(entities []page.Entity) (names []string) {
	entities = slices.Clone(entities)
	slices.SortStableFunc(entities, func(a, b page.Entity) int { return cmp.Compare(len(b.Mentions), len(a.Mentions)) })
	for _, entity := range entities[:min(len(entities), maxEntities)] {
		names = append(names, fmt.Sprintf("%s (%s)", entity.Name, entity.Type))
	}
	return names
}
