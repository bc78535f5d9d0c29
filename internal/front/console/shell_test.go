package console_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/front/console/consoletest"
)

func TestMessages_NameNoFieldOfTheAPI(t *testing.T) {
	t.Parallel()
	server, tab := apptest.Start(t), consoletest.NewTab(t)
	tab.Open(server.URL)
	for message, want := range map[string]string{
		"url has no host; give one such as https://example.com/myPage":         "The address has no host; give one such as https://example.com/myPage",
		"maxPages is 0; give 1 to 1000000":                                     "“Most pages” is 0; give 1 to 1000000.",
		"quotes[0] is blank; give the words to look for":                       "The quote is blank; give the words to look for.",
		"a.example did not answer in time; try again, or raise wait.maxWaitMs": "a.example did not answer in time; try again.",
		"the page nests elements too deep; set render to never":                "The page nests elements too deep.",
		"there is no such crawl; GET /v1/crawls lists them":                    "There is no such crawl.",
		"login_wall: the page asks for a login":                                "The page asks for a login.",
	} {
		assert.Equal(t, want, consoletest.Eval[string](tab, fmt.Sprintf(`import("./console/lib/messages.js").then((m) => m.sentence(%q))`, message)))
	}
}

func TestSurface_AVerdictIsOfWhatStandsInTheForm(t *testing.T) {
	t.Parallel()
	server, tab := apptest.Start(t), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{"/": consoletest.Article("Harbour", filler)})
	tab.Open(server.URL + "/#/surface?example=accepted")
	tab.Await("[data-accepted=true]")
	tab.Paste("textbox", "Snapshot JSON", "{}")
	tab.Await(hook("surface") + "[data-state=empty]")

	tab.Type("textbox", "Page to derive from", "ftp://127.0.0.1/"+kb.Enter)
	tab.Await(hook("error"))
	tab.Paste("textbox", "Page to derive from", site.URL)
	tab.Click("button", "Try again")
	assert.Contains(t, tab.Texts(hook("digest"))[0], "Harbour")
}

func TestKeyPrompt_IsReadyForAnotherKey(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(s *app.Settings) { s.APIKeys = []string{"open-sesame"} })
	tab := consoletest.NewTab(t)
	tab.Open(server.URL + "/#/crawls")
	tab.Type("textbox", "Key", "open-barley"+kb.Enter)
	tab.Await("dialog [role=alert]")
	tab.Until(`document.activeElement.type === "password" && document.activeElement.value === ""`)
	tab.Press("open-sesame" + kb.Enter)
	tab.Await(hook("empty"))
}
