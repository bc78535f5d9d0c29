//go:build integration

package clients_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/document/pdf/pdftest"
)

const (
	firecrawlPython, firecrawlJS = "4.55.0", "4.52.0"
	// LangChain's loader has a package of its own, and an older one is among its community's.
	langChainCore, langChainFirecrawl, langChainCommunity = "1.9.8", "0.1.0", "0.4.2"
)

func TestFirecrawl_PythonSDKAndLangChain(t *testing.T) {
	dir := install(t, strings.Join([]string{"firecrawl-py", firecrawlPython, langChainCore, langChainFirecrawl, langChainCommunity}, "-"), func(dir string) {
		pip := filepath.Join(dir, "bin", "pip")
		run(t, dir, nil, "python3", "-m", "venv", dir)
		run(t, dir, nil, pip, "install", "--quiet", "--no-compile",
			"firecrawl-py=="+firecrawlPython, "langchain-core=="+langChainCore, "langchain-firecrawl=="+langChainFirecrawl)
		// The loader needs none of the rest of that package's dependencies.
		run(t, dir, nil, pip, "install", "--quiet", "--no-compile", "--no-deps", "langchain-community=="+langChainCommunity)
	})
	env, python := startForFirecrawl(t), filepath.Join(dir, "bin", "python")
	assert.Regexp(t, `Ran \d\d tests .*\s+OK\n`, run(t, "testdata", env, python, "test_firecrawl.py"))

	example := strings.NewReplacer(
		`"http://localhost:8080"`, `os.environ["FIRECRAWL_API_URL"]`, "YOUR_KEY", apiKey, `"https://example.com/"`, `os.environ["SITE"] + "/docs/mull"`,
	).Replace(blocksOf(t, "../../docs/firecrawl.md", "python")[0])
	require.NotContains(t, example, "://", "the manual's example has an address that is not the test's")
	assert.Regexp(t, "(?s)"+quote+".* snap_", run(t, dir, env, python, "-c", "import os\n"+example))
}

func TestFirecrawl_JavaScriptSDK(t *testing.T) {
	script, err := os.ReadFile("testdata/firecrawl.mjs")
	require.NoError(t, err)
	output := run(t, npmPackage(t, "@mendable/firecrawl-js", firecrawlJS), startForFirecrawl(t), "node", "--input-type=module", "--eval", string(script))
	assert.Contains(t, output, "passed scrape actions changeTracking parse map crawl batch cancel refusals\n")
}

// startForFirecrawl returns the variables of a client. They leave it no way to Firecrawl's own servers, or LangChain's.
func startForFirecrawl(t *testing.T) []string {
	site := httptest.NewServer(ferrySite())
	t.Cleanup(site.Close)
	url, _ := startServer(t, []string{"SB_ALLOW_ONLY=true", "SB_ALLOW_HOSTS=" + site.Listener.Addr().String()})
	return []string{
		"SITE=" + site.URL, "FIRECRAWL_API_URL=" + url, "FIRECRAWL_API_KEY=" + apiKey,
		"FIRECRAWL_DISABLE_CALLER_ORIGIN=1", "LANGSMITH_TRACING=false", "LANGCHAIN_TRACING_V2=false", "no_proxy=127.0.0.1",
	}
}

// ferrySite also takes a webhook's messages at /hook, and lists them there.
func ferrySite() http.Handler {
	routes := http.NewServeMux()
	write := func(w io.Writer, title, body string) {
		_, _ = fmt.Fprintf(w, `<!doctype html><html lang="en"><title>%s</title><nav><a href="/">Home</a></nav><main><h1>%[1]s</h1>%s</main>`, title, body)
	}
	for path, body := range map[string]string{
		"/docs/{$}":  `<p>See <a href="mull">Mull</a>, <a href="coll">Coll</a>, <a href="staff">the rota</a> and <a href="gone">an old page</a>.`,
		"/docs/mull": `<p>` + quote + `, and carries 120 cars.<p class="fare">A return costs twelve pounds.<img src="ship.png" alt="The ship">`,
		"/docs/coll": `<p>The ferry to Coll sails at noon on three days of the week.`,
		"/form":      `<input id="port"><button onclick="out.textContent = 'Booked for ' + port.value">Book</button><p id="out">`,
	} {
		routes.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) { write(w, "Page "+r.URL.Path, body) })
	}
	routes.HandleFunc("/robots.txt", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "User-agent: *\nDisallow: /docs/staff\n")
	})
	routes.HandleFunc("/fare", func(w http.ResponseWriter, r *http.Request) {
		write(w, "Fare", "<p>A return costs "+r.Header.Get("X-Fare")+" pounds.")
	})
	routes.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	routes.HandleFunc("/timetable.pdf", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(pdftest.Of(pdftest.Text(12, 72, 700, quote)))
	})

	var mu sync.Mutex
	messages := []map[string]string{}
	routes.HandleFunc("/hook", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodGet {
			_ = json.NewEncoder(w).Encode(messages)
			return
		}
		messages = append(messages, map[string]string{"body": string(body), "signature": r.Header.Get("X-Firecrawl-Signature"), "token": r.Header.Get("X-Token")})
	})
	return routes
}
