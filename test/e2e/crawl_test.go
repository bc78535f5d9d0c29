package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
)

// crawlTimeout ends a test whose crawl never does.
const crawlTimeout, crawlPoll = 3 * time.Minute, 100 * time.Millisecond

func TestCrawlOfAMixedSiteLosesNothing(t *testing.T) {
	t.Parallel()
	const script = `<script src="/app.js"></script>`
	site, articles := crawltest.NewSite(t), crawltest.Numbered("/p", 12)
	site.File("/", crawltest.Article("home", script, append(articles, "/app", "/prices")...))
	for _, path := range articles {
		site.File(path, crawltest.Article(path, script))
	}
	site.File("/app", `<!DOCTYPE html><title>App</title><div id="root"></div>`+script)
	site.File("/prices", crawltest.Article("prices", `<div class="list"></div>`+script))
	site.File("/app.js", `for (const [selector, word] of [["#root", "herons"], [".list", "otters"]])
		fetch("/" + word).then(reply => reply.text()).then(html => document.querySelector(selector)?.insertAdjacentHTML("beforeend", html))`)
	site.File("/herons", "<p>Two herons have nested on the old crane, and the harbour master has closed it until they leave.</p>")
	site.File("/otters", "<p>A trip to see the otters costs twelve pounds, and it leaves from the north quay at high water.</p>")
	_, api, _ := serveBinary(t, t.TempDir())

	ended := awaitCrawl(api, startCrawl(api, crawl.Request{URL: site.URL}))

	assert.Equal(t, crawl.Counts{Total: 15, Added: 15}, ended.Counts)
	for word, path := range map[string]string{"herons": "/app", "otters": "/prices"} {
		assert.Equal(t, []string{site.URL + path}, searchURLs(api, "/v1/segments?q="+word))
	}
}

func TestCrawlSurvivesAKill(t *testing.T) {
	t.Parallel()
	dataDir, site := t.TempDir(), newHalfHeldSite(t)
	server, api, _ := serveBinary(t, dataDir)
	id := site.start(api)
	<-site.halfway

	require.NoError(t, server.Process.Kill())
	require.Error(t, server.Wait())
	site.release()
	_, api, _ = serveBinary(t, dataDir)

	site.assertIndexedOnce(api, id)
}

// halfHeldSite does not answer for the later half of its pages until it is released.
type halfHeldSite struct {
	*crawltest.Site
	urls    []string
	halfway <-chan struct{}
	release func()
}

func newHalfHeldSite(t *testing.T) *halfHeldSite {
	site, paths := &halfHeldSite{Site: crawltest.NewSite(t)}, crawltest.Numbered("/p", 80)
	site.Page("/", paths...)
	site.halfway, site.release = site.Held(paths[len(paths)/2:]...)
	for _, path := range paths[:len(paths)/2] {
		site.Page(path)
	}
	for _, path := range append(paths, "/") {
		site.urls = append(site.urls, site.URL+path)
	}
	return site
}

// start crawls the site under a label of its own, since an index may be shared.
// Whichever process takes the crawl up has to decrypt the cookie.
func (s *halfHeldSite) start(api *caller) string {
	return startCrawl(api, crawl.Request{
		URL: s.URL, Render: page.RenderNever, Labels: []string{page.Digest(s.URL)}, Cookies: []page.Cookie{{Name: "session", Value: "hush"}},
	})
}

func (s *halfHeldSite) assertIndexedOnce(api *caller, id string) {
	ended := awaitCrawl(api, id)
	assert.Equal(api.t, crawl.StatusCompleted, ended.Status)
	assert.Equal(api.t, crawl.Counts{Total: len(s.urls), Added: len(s.urls)}, ended.Counts)
	assert.ElementsMatch(api.t, s.urls, searchURLs(api, "/v1/pages?limit=100&label="+page.Digest(s.URL)))
	for _, request := range s.Requests("/") {
		assert.Equal(api.t, "session=hush", request.Header.Get("Cookie"), request.URI)
	}
}

func TestCrawlCommand(t *testing.T) {
	t.Parallel()
	dataDir, site := t.TempDir(), crawltest.NewSite(t)
	site.Page("/", "/a", "/missing", "/private")
	site.Page("/a")
	run := func(wantCode int, args ...string) string {
		command := program(t, dataDir, append([]string{"crawl", "--render", "never"}, args...)...)
		output, _ := command.CombinedOutput() // the exit code is checked
		assert.Equal(t, wantCode, command.ProcessState.ExitCode(), string(output))
		return string(output)
	}

	first := run(0, site.URL, "--exclude", "/private")
	for _, want := range []string{"(4/4)", site.URL + "/missing failed", "2 added, 0 changed, 0 unchanged, 0 removed, 1 skipped, 1 failed"} {
		assert.Contains(t, first, want)
	}
	assert.Contains(t, run(1, site.URL+"/missing"), "404")
	assert.Contains(t, run(2, site.URL, "--mode", "all"), "quick, standard or deep")

	_, api, _ := serveBinary(t, dataDir)
	site.Page("/private")
	assert.Contains(t, run(0, site.URL), "1 added, 0 changed, 2 unchanged")
	assert.Eventually(t, func() bool { return len(searchURLs(api, "/v1/pages")) == 3 }, crawlTimeout, crawlPoll,
		"the server indexes what the command stored beside it")
}

func TestCrawlCommandWritesAFolder(t *testing.T) {
	t.Parallel()
	dataDir, out, site, receiver := t.TempDir(), t.TempDir(), crawltest.NewSite(t), crawltest.NewReceiver(t)
	site.Page("/")
	site.Page("/guide/a")
	list := filepath.Join(t.TempDir(), "list.txt")
	require.NoError(t, os.WriteFile(list, []byte("\ufeff# pages\r\n"+site.URL+"\r\n\r\n"+site.URL+"/guide/a\r\n"), 0o600))
	run := func() {
		output, err := program(t, dataDir, "crawl", "--urls", list, "--render", "never", "--out", out, "--prune", "--no-index",
			"--header", "X-Token: 1", "--cookie", "a=1; b=2", "--webhook", receiver.URL, "--webhook-secret", crawltest.Secret).CombinedOutput()
		require.NoError(t, err, string(output))
	}

	run()
	text, err := os.ReadFile(filepath.Join(out, "guide", "a.md"))
	require.NoError(t, err)
	assert.Contains(t, string(text), "# About /guide/a")
	sent := site.Requests("/guide/a")[0].Header
	assert.Equal(t, []string{"1", "a=1; b=2"}, []string{sent.Get("X-Token"), sent.Get("Cookie")})
	assert.Len(t, receiver.Attempts(), 3)

	site.Handle("/guide/a", nil)
	run()
	assert.NoFileExists(t, filepath.Join(out, "guide", "a.md"))
	text, err = os.ReadFile(filepath.Join(out, "llms.txt"))
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(string(text), "## Pages\n\n- [/](index.md): <"+site.URL+"/>\n"), string(text))
}

func startCrawl(api *caller, request crawl.Request) string {
	return ok[crawl.Crawl](api, "POST /v1/crawls", request).ID
}

func awaitCrawl(api *caller, id string) crawl.Crawl {
	for deadline := time.Now().Add(crawlTimeout); ; time.Sleep(crawlPoll) {
		current := ok[crawl.Crawl](api, "GET /v1/crawls/"+id, nil)
		if current.Status != crawl.StatusRunning {
			return current
		}
		require.True(api.t, time.Now().Before(deadline), "the crawl hangs at %+v", current)
	}
}

func searchURLs(api *caller, route string) (urls []string) {
	for _, hit := range ok[struct{ Items []struct{ URL string } }](api, "GET "+route, nil).Items {
		urls = append(urls, hit.URL)
	}
	return urls
}
