package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app/sample"
)

func TestRead(t *testing.T) {
	t.Parallel()
	api, site := start(t), newSite(t)
	read := func(request object) client.ReadReply { return ok[client.ReadReply](api, "POST /v1/read", request) }

	t.Run("SampleNeedsTheBrowser", func(t *testing.T) {
		assert.Contains(t, read(object{"url": sample.URL}).Markdown, "| Voyager 2 | 20 August 1977 |")
		assert.NotContains(t, read(object{"url": sample.URL, "render": "never"}).Markdown, "20 August 1977")
	})
	t.Run("AutoRendersAShell", func(t *testing.T) {
		site.putRaw("/article", scriptedArticle)
		assert.Contains(t, read(object{"url": site.putRaw("/app", scriptedPage), "render": "auto"}).Markdown, "Bay of Fundy")
		assert.Equal(t, "http", *read(object{"url": site.put("/static", "Plain."), "render": "auto"}).FetchedBy)
	})
	t.Run("AutoRendersWhatHasNoScriptTag", func(t *testing.T) {
		site.put("/new", "The tide turns.")
		for path, markup := range map[string]string{
			"/onload": `<body onload="location = '/new'">Moved`,
			"/srcdoc": `<iframe srcdoc="The tide turns."></iframe>`,
			"/object": `<object data="/new"></object>`,
		} {
			assert.Contains(t, read(object{"url": site.putRaw(path, "<!DOCTYPE html>"+markup), "render": "auto"}).Markdown, "The tide turns.", path)
		}
	})
	t.Run("PartsAddUp", func(t *testing.T) {
		var paragraphs []string
		for i := range 30 {
			paragraphs = append(paragraphs, fmt.Sprintf("Paragraph number %d of this report says a little more about the harbour.", i))
		}
		url := site.put("/long", paragraphs...)
		whole := read(object{"url": url, "render": "never"})
		part := read(object{"snapshotId": whole.SnapshotID, "maxChars": 300})
		site.put("/long", "It has changed since.")
		joined := part.Markdown
		for part.Truncated {
			part = read(object{"url": url, "cursor": *part.NextCursor})
			assert.LessOrEqual(t, utf8.RuneCountInString(part.Markdown), 300)
			joined += part.Markdown
		}
		assert.Equal(t, whole.Markdown, joined)
		assert.Contains(t, read(object{"snapshotId": whole.SnapshotID, "query": "zeppelin"}).Diagnostics[0], "no_match")
	})
	t.Run("Reuse", func(t *testing.T) {
		request := func(key string, value any) object {
			return object{"url": site.put("/reuse", "Kept."), "render": "never", "maxAgeMs": 600_000, key: value}
		}
		private := request("headers", object{"Authorization": "Bearer hunter2"})
		for _, fresh := range []object{private, private, request("locale", "de")} {
			assert.False(t, read(fresh).Reused)
		}
		first := read(request("maxChars", 500))
		second := read(request("maxChars", 900))
		assert.False(t, first.Reused)
		assert.True(t, second.Reused)
		assert.Equal(t, first.SnapshotID, second.SnapshotID)
		assert.False(t, read(request("maxAgeMs", 0)).Reused)
	})
	t.Run("PostedHTMLCannotSpeakForASite", func(t *testing.T) {
		url := site.put("/real", "The site said this.")
		visited := read(object{"url": url, "render": "never"})
		posted := read(object{"url": url, "html": `<p>See <a href="b">this</a>.<input type="password" value="hunter2">`})
		assert.Equal(t, "See [this]("+site.url+"/b).", strings.TrimSpace(posted.Markdown))
		assert.NotEqual(t, visited.PageID, posted.PageID)
		assert.NotContains(t, api.send("GET /v1/snapshots/"+posted.SnapshotID, nil).body, "hunter2")
	})
	t.Run("Citations", func(t *testing.T) {
		page := read(object{"html": "<p>Sales rose by 15% in “May”.</p>"})
		checked := ok[client.CitationsReply](api, "POST /v1/citations",
			object{"pageId": page.PageID, "quotes": []string{`sales rose by 15% in "May"`, "Sales rose by 5% in May"}})
		require.Len(t, checked.Results, 2)
		assert.True(t, checked.Results[0].Verified)
		assert.False(t, checked.Results[1].Verified)
		assert.Equal(t, page.SnapshotID, checked.SnapshotID)
	})
	t.Run("ErrAmbiguousOrMalformed", func(*testing.T) {
		for _, request := range []object{{}, {"url": site.url, "snapshotId": "x"}, {"cursor": "!"}, {"url": site.url, "render": "never", "screenshot": true}} {
			api.refused("POST /v1/read", request, http.StatusBadRequest, "invalid_request")
		}
	})
}
