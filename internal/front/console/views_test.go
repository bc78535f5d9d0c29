package console_test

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

func TestSurface(t *testing.T) {
	t.Parallel()
	server, tab := apptest.Start(t), consoletest.NewTab(t)
	tab.Open(server.URL)
	tab.Click("link", "Surface")

	tab.Type("textbox", "Snapshot JSON", "{")
	tab.Click("button", "Check snapshot")
	tab.Await(hook("error") + "[data-code=invalid_request]")

	tab.Type("textbox", "Snapshot JSON", "{}")
	tab.Click("button", "Check snapshot")
	tab.Await("[data-accepted=false] [data-code=missing-field]")

	tab.Type("textbox", "Page to derive from", sample.URL)
	tab.Click("button", "Derive")
	assert.Contains(t, tab.Texts(hook("digest"))[0], "The Voyager probes")

	tab.Type("spinbutton", "Digest bytes", "300"+kb.Enter)
	tab.Until(`document.querySelector("[data-testid=digest]")?.textContent.length <= 300`)
}

func TestKeyPrompt(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(s *app.Settings) { s.APIKeys = []string{"open-sesame"} })
	tab := consoletest.NewTab(t)
	tab.Open(server.URL + "/#/crawls")
	tab.Click("button", "Cancel")
	tab.Await(hook("error") + "[data-code=unauthorized]")

	tab.Click("button", "Try again")
	tab.Type("textbox", "Key", "open-barley"+kb.Enter)
	assert.Equal(t, []string{"The server refused this key."}, tab.Texts("dialog [role=alert]"))
	tab.Type("textbox", "Key", " open-sesame "+kb.Enter)
	tab.Await(hook("empty"))

	tab.Do(chromedp.Reload())
	tab.Click("button", "Crawl the sample")
	tab.Await(hook("crawl") + "[data-status=completed]") // so the event stream had the key too
	assert.Equal(t, []string{"3"}, tab.Texts("[data-count=added] dd"))
}

func TestTheme_OutlastsAReload(t *testing.T) {
	t.Parallel()
	server, tab := apptest.Start(t), consoletest.NewTab(t)
	const scheme = "getComputedStyle(document.body).colorScheme"
	tab.Open(server.URL)
	tab.Click("button", "Theme: auto")
	tab.Click("button", "Theme: light")
	tab.Do(chromedp.Reload())
	assert.Equal(t, "dark", consoletest.Eval[string](tab, scheme))
}
