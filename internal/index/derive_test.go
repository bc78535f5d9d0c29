package index_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/page"
)

func TestDocumentsOf(t *testing.T) {
	t.Run("KeepsOnlyMainBlocks", func(t *testing.T) {
		analysis := indextest.Page("https://Example.com:8443/a", "Title", "# Poets", "Ada met Byron.", "Sign in")
		analysis.Blocks[2].Region = page.RegionBoilerplate
		analysis.Semantics.Entities = []page.Entity{
			{ID: "ada", Name: "Ada", Type: page.EntityPerson, Mentions: []page.Mention{{Block: "b1"}, {Block: "b1"}}},
		}
		got := index.DocumentsOf(analysis)

		pageID := page.IDOf("https://example.com:8443/a")
		origin := index.Origin{URL: "https://Example.com:8443/a", Host: "example.com", Title: "Title", Lang: "en", FetchedAt: 1709294400000}
		assert.Equal(t, []index.PageDoc{{
			ID: pageID, Origin: origin, Status: 200, ContentType: "text/html", TextSize: 30,
			Body: "Poets\nAda met Byron.", Headings: "Poets",
		}}, got.Pages)
		require.Len(t, got.Segments, 2)
		assert.Equal(t, index.SegmentDoc{
			ID: page.Digest(pageID, "b1"), PageID: pageID, Block: "b1", Origin: origin,
			Kind: page.KindParagraph, Text: "Ada met Byron.", Path: []string{"Poets"}, PathHint: "Poets",
			OffsetStart: 7, OffsetEnd: 21, Entities: []string{"ada"}, EntityNames: []string{"Ada"},
			Link: "https://Example.com:8443/a#:~:text=Ada%20met%20Byron.",
		}, got.Segments[1])
		assert.Equal(t, []index.EntityDoc{{ID: "ada", Name: "Ada", Type: page.EntityPerson, PageCount: 1, Mentions: 2}}, got.Entities)
	})

	t.Run("AcceptsTheLeastThatMayBePosted", func(t *testing.T) {
		got := index.DocumentsOf(&page.Analysis{
			Envelope: page.Envelope{ID: "hash"},
			Blocks:   []page.Block{{ID: "same", Text: "één"}, {ID: "same", Text: "two", Table: &page.Table{}}},
		})
		assert.Equal(t, []index.PageDoc{{ID: page.Digest("hash"), TextSize: 6, Body: "één\ntwo"}}, got.Pages)
		assert.NotEqual(t, got.Segments[0].ID, got.Segments[1].ID)
		assert.Equal(t, [][]string{}, got.Tables[0].Rows)
	})

	t.Run("AbridgesWhatSegmentsRepeat", func(t *testing.T) {
		long := strings.Repeat("語", 1000)
		got := index.DocumentsOf(indextest.Page("https://example.com/", long, "# "+long, "Text"))
		abridged := strings.Repeat("語", 166) + "…"
		assert.Equal(t, long, got.Pages[0].Title)
		assert.Equal(t, long, got.Segments[0].Text)
		assert.Equal(t, abridged, got.Segments[1].Title)
		assert.Equal(t, abridged, got.Segments[1].PathHint)
	})
}

func TestLink(t *testing.T) {
	const address = "https://example.com/a"
	for name, test := range map[string]struct {
		address string
		block   page.Block
		want    string
	}{
		"TextAndAnchor":        {address + "#old", page.Block{Text: "Hi", Anchor: "a b"}, address + "#a%20b:~:text=Hi"},
		"HeadingByAnchor":      {address, page.Block{Text: "Hi", Anchor: "hi", Kind: page.KindHeading}, address + "#hi"},
		"RepeatedTextByAnchor": {address, page.Block{Text: "Note", Anchor: "later"}, address + "#later"},
		"RouteIsKept":          {address + "#/view", page.Block{Text: "Hi", Anchor: "hi"}, address + "#/view:~:text=Hi"},
		"PageOfAPDF":           {address, page.Block{Text: "Hi", Page: 3}, address + "#page=3"},
		"NoCredentials":        {"https://me:secret@example.com/a", page.Block{}, address},
		"NoScriptAddress":      {"javascript:void(0)", page.Block{Text: "Hi"}, ""},
		"NoInsertedCharacters": {
			address,
			page.Block{Text: "10^3", Span: page.Span{5, 9}, Marks: []page.Mark{{Kind: page.MarkInserted, Span: page.Span{7, 8}}}},
			address + "#:~:text=103",
		},
		"MarksMayOverlapAndOverrun": {
			address,
			page.Block{Text: "abcdef", Marks: []page.Mark{
				{Kind: page.MarkInserted, Span: page.Span{-9, 2}},
				{Kind: page.MarkInserted, Span: page.Span{1, 3}},
				{Kind: page.MarkInserted, Span: page.Span{5, 1 << 30}},
				{Kind: page.MarkInserted, Span: page.Span{4, 3}},
			}},
			address + "#:~:text=de",
		},
	} {
		t.Run(name, func(t *testing.T) {
			analysis := indextest.Page(test.address, "", "Note")
			analysis.Blocks = append(analysis.Blocks, test.block)
			assert.Equal(t, test.want, index.DocumentsOf(analysis).Segments[1].Link)
		})
	}
}

func TestSlug(t *testing.T) {
	for name, want := range map[string]string{
		"": "pages", "pages": "pages", "docs": "pages_docs", "segments": "pages_segments",
		"Docs": "pages__" + page.Digest("Docs"), "../x": "pages__" + page.Digest("../x"), "a\n": "pages__" + page.Digest("a\n"),
	} {
		assert.Equal(t, want, index.Collection{Kind: index.Pages, Name: name}.Slug())
	}
}
