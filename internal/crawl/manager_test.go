package crawl_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

func TestStartRefusesBadRequests(t *testing.T) {
	h := newHarness(t)
	for name, request := range map[string]crawl.Request{
		"url":         {URL: "example"},
		"credentials": {URL: "http://ann:secret@a.test/"},
		"maxPages":    {URL: h.URL, MaxPages: -1},
		"maxDepth":    {URL: h.URL, MaxDepth: new(-1)},
		"delayMs":     {URL: h.URL, DelayMs: new(1 << 62)},
		"mode":        {URL: h.URL, Mode: "fast"},
		"render":      {URL: h.URL, Render: "maybe"},
		"exclude":     {URL: h.URL, Exclude: []string{"^("}},
		"sitemap":     {URL: h.URL, Sitemap: "maybe"},

		"url is missing":         {},
		"not both":               {URL: h.URL, URLs: []string{h.URL}},
		`urls[1] is "ftp://a/b"`: {URLs: []string{h.URL, "ftp://a/b"}},
		`urls[0] is "http://a/"`: {URLs: []string{"http://ann:secret@a/"}},
		"cookies[0]":             {URL: h.URL, Cookies: []page.Cookie{{Name: "a", Domain: "b.test"}}},
		"index.typesense":        {URL: h.URL, Index: service.IndexOptions{Typesense: service.TypesenseOptions{URL: h.URL}}},
		`schedule is "often"`:    {URL: h.URL, Schedule: "often"},
		`webhook.url is "hook"`:  {URL: h.URL, Webhook: crawl.Webhook{URL: "hook"}},
		"webhook.secret":         {URL: h.URL, Webhook: crawl.Webhook{URL: h.URL, Secret: "whsec_!"}},
		"webhook.events[0]":      {URL: h.URL, Webhook: crawl.Webhook{URL: h.URL, Events: []string{"page"}}},
	} {
		_, err := h.manager.Start(t.Context(), request)
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
		assert.ErrorContains(t, err, name)
	}
}

func TestAnUnknownCrawlIsNotFound(t *testing.T) {
	m, ctx := newHarness(t).manager, t.Context()
	errorOf := func(_ any, err error) error { return err }
	for _, err := range []error{
		errorOf(m.Get(ctx, "none\x00")), errorOf(m.Cancel(ctx, "none")), errorOf(m.View(ctx, "none")),
		errorOf(m.Pages(ctx, "none", crawl.PageFilter{})), errorOf(m.Resolve(ctx, "none", "a", runevent.DecisionSkip)),
	} {
		assert.Equal(t, page.CodeNotFound, page.CodeOf(err))
	}
}

func TestListsAndResumesEvents(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/a", "/b", "/c")
	h.Page("/a")
	first, second := h.crawl(crawl.Request{}), h.crawl(crawl.Request{})

	list, err := h.manager.List(t.Context(), 1, 1)
	require.NoError(t, err)
	assert.Equal(t, crawl.List{Crawls: []crawl.Crawl{first.Crawl}, Total: 2}, list)

	failed, err := h.manager.Pages(t.Context(), second.ID, crawl.PageFilter{State: crawl.StateFailed, Limit: 1, Offset: 1})
	require.NoError(t, err)
	assert.Equal(t, crawl.PageList{Pages: []crawl.Page{second.pages["/c"]}, Total: 2}, failed)

	assert.Equal(t, first.events[3:], h.events(first.ID, 3))
	for _, id := range []string{first.ID, first.ID, second.ID, first.ID, second.ID, second.ID} {
		view, err := h.manager.View(t.Context(), id)
		require.NoError(t, err)
		assert.Len(t, view.Evidence, 2)
		require.Len(t, view.Artifacts, 1)
		assert.Contains(t, view.Artifacts[0].ContentRef, id, "each crawl has its own view, however often it is read")
	}
}

func TestCancel(t *testing.T) {
	h := newHarness(t)
	paths := crawltest.Numbered("/p", 50)
	h.Page("/", paths...)
	asked, _ := h.Held(paths[0])
	started := h.start(crawl.Request{})
	<-asked

	canceled, err := h.manager.Cancel(t.Context(), started.ID)
	require.NoError(t, err)

	result := h.await(started.ID)
	assert.Equal(t, crawl.StatusCanceled, result.Status)
	assert.Equal(t, canceled.Counts, result.Counts)
	assert.Equal(t, "skipped canceled", result.states[paths[0]])
}

func TestAStoppedManagerLeavesItsCrawlToTheNext(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/slow")
	asked, release := h.Held("/slow")
	started := h.start(crawl.Request{})
	<-asked

	h.stop()
	release()
	h.startManager()

	assert.Equal(t, crawl.Counts{Total: 2, Added: 2}, h.await(started.ID).Counts)
}

func TestAnIsolatedManagerKeepsItsCrawlUntilItDies(t *testing.T) {
	h := newHarness(t)
	h.config.Loader = newConfig(t, h.store, "Isolated").Loader
	h.startManager((*crawl.Manager).Isolate)
	paths := crawltest.Numbered("/p", 40)
	h.Page("/", paths...)
	asked, release := h.Held(paths...)
	started := h.start(crawl.Request{})
	<-asked

	h.stop()
	for _, request := range h.Requests("/") {
		assert.Equal(t, "Isolated", request.Header.Get("User-Agent"))
	}
	release()

	assert.Equal(t, crawl.Counts{Total: 41, Added: 41}, h.await(started.ID).Counts)
}

func TestRunWaitsForAQueueThatCannotStart(t *testing.T) {
	h := newHarness(t)
	h.stop()
	rename := func(from, to string) {
		_, err := h.store.DB().ExecContext(t.Context(), "ALTER TABLE "+from+" RENAME TO "+to)
		require.NoError(t, err)
	}
	core, logs := observer.New(zap.ErrorLevel)
	h.config.Logger = zap.New(core)
	rename("river_queue", "away")
	h.startManager()
	require.Eventually(t, func() bool { return logs.FilterMessageSnippet("cannot start").Len() > 0 }, hangTimeout, 10*time.Millisecond)

	rename("away", "river_queue")
	h.Page("/")

	assert.Equal(t, 1, h.crawl(crawl.Request{}).Counts.Added)
}

func TestWallsRaiseActions(t *testing.T) {
	h := newHarness(t)
	h.Page("/", "/members", "/staff")
	h.Status("/members", http.StatusUnauthorized)
	h.Status("/staff", http.StatusUnauthorized)
	walled := h.crawl(crawl.Request{})
	require.Equal(t, map[string]string{"/": "added", "/members": "failed login_wall", "/staff": "failed login_wall"}, walled.states)
	resolve := func(path string, decision runevent.Decision) error {
		_, err := h.manager.Resolve(t.Context(), walled.ID, walled.pages[path].ActionID, decision)
		return err
	}

	h.Page("/members", "/inner")
	h.Page("/inner")
	assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(resolve("/staff", "later")))
	require.NoError(t, resolve("/staff", runevent.DecisionSkip))
	require.NoError(t, resolve("/members", runevent.DecisionRetry))
	assert.Equal(t, page.CodeNotFound, page.CodeOf(resolve("/staff", runevent.DecisionRetry)))

	assert.Equal(t, map[string]string{"/": "added", "/members": "added", "/inner": "added", "/staff": "skipped login_wall"}, h.await(walled.ID).states)
	view, err := h.manager.View(t.Context(), walled.ID)
	require.NoError(t, err)
	require.Len(t, view.Actions, 2)
	assert.True(t, view.Actions[0].Resolved && view.Actions[1].Resolved)
}
