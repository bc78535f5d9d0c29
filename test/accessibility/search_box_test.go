//go:build integration

package accessibility_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/app/sample"
	"semantic-browser/internal/front/console/consoletest"
)

func TestSearchBox(t *testing.T) {
	axe := installAxe(t)
	site := consoletest.NewSite(t, map[string]string{})
	server := apptest.Start(t, func(s *app.Settings) { s.CORSOrigins = []string{site.URL} }).URL
	consoletest.Capture(t, server, sample.URL)
	browserTab := consoletest.NewTab(t)

	for name, state := range map[string]struct{ attributes, query, ready string }{
		"Closed":  {"", "", "button"},
		"Results": {"", "voyager", "mark"},
		"Fault":   {`data-url-prefix="/"`, "voyager", ".fault"},
	} {
		for theme, width := range map[string]int64{"light": 1280, "dark": 320} {
			t.Run(name+"/"+theme, func(t *testing.T) {
				tab := browserTab.For(t)
				site.Put("/", consoletest.Article("Harbour",
					`<script src="`+server+`/console/search-box.js" data-theme="`+theme+`" `+state.attributes+`></script>`))
				tab.Do(chromedp.EmulateViewport(width, 600))
				tab.Open(site.URL)
				if state.query != "" {
					tab.Press(kb.Tab + kb.Enter + state.query)
				}
				tab.Until(`document.querySelector("sb-search-box").shadowRoot.querySelector("` + state.ready + `")`)
				consoletest.Eval[bool](tab, axe+";true")
				assert.Empty(t, consoletest.Eval[[]string](tab, findings))
			})
		}
	}
}
