//go:build integration

package clients_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// blocksOf returns the fenced blocks of a page of the manual that are in a language.
func blocksOf(t *testing.T, file, language string) (blocks []string) {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(text, -1) {
		blocks = append(blocks, string(block[1]))
	}
	return blocks
}

// serveShop takes any message, and has a lamp that is cheaper after the first visit.
func serveShop(t *testing.T) *httptest.Server {
	var visited atomic.Bool
	routes := http.NewServeMux()
	routes.HandleFunc("POST /prices", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("GET /lamp", func(w http.ResponseWriter, _ *http.Request) {
		price := "49.00"
		if visited.Swap(true) {
			price = "39.00"
		}
		fmt.Fprintf(w, `<!doctype html><title>Lamp</title><main><h1>Lamp</h1><p>A brass lamp for a desk.<p>$%[1]s</main><script type="application/ld+json">
			{"@type": "Product", "name": "Lamp", "offers": {"@type": "Offer", "price": "%[1]s", "priceCurrency": "USD"}}</script>`, price)
	})
	shop := httptest.NewServer(routes)
	t.Cleanup(shop.Close)
	return shop
}

// TestGuides runs each guide's shell blocks as one script, on a server with its settings. That must print each of its text blocks.
func TestGuides(t *testing.T) {
	guides, err := filepath.Glob("../../docs/guides/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, guides)
	for _, guide := range guides {
		t.Run(filepath.Base(guide), func(t *testing.T) {
			shop := serveShop(t)
			settings := strings.Fields(strings.Join(blocksOf(t, guide, "ini"), ""))
			server := startOpenServer(t, append(settings, "SB_ALLOW_HOSTS="+shop.Listener.Addr().String()))
			script := strings.NewReplacer("http://127.0.0.1:8080", server, "https://shop.example.com", shop.URL, "https://hooks.example.com", shop.URL).
				Replace(strings.Join(blocksOf(t, guide, "sh"), ""))
			output := run(t, t.TempDir(), nil, "bash", "-e", "-o", "pipefail", "-c", script)
			assert.NotContains(t, output, "null")
			require.NotEmpty(t, blocksOf(t, guide, "text"))
			for _, shown := range blocksOf(t, guide, "text") {
				assert.Contains(t, "\n"+output, "\n"+shown)
			}
		})
	}
}
