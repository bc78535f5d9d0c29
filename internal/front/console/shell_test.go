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

func TestTenant_IsNamedAndLeavesNothingToTheNext(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(s *app.Settings) {
		s.APIKeys, s.TenantKeys, s.TenantReadKeys = []string{"key-0"}, []string{"north=key-1", "south=key-2"}, []string{"south=key-3"}
	})
	tab := consoletest.NewTab(t)
	enter := func(key, caller string) {
		tab.Click("button", "API key")
		tab.Paste("textbox", "Key", key)
		tab.Press(kb.Enter)
		tab.Until(fmt.Sprintf(`document.querySelector("#caller")?.textContent === %q`, caller))
	}
	tab.Open(server.URL)
	enter("key-1", "Tenantnorth")
	tab.Drop("plan.md", "# Merger\n\nThe northern harbour buys two more ferries in the spring.")
	tab.Click("tab", "Quote")
	tab.Paste("textbox", "Quote to check", "two more ferries")
	tab.Click("button", "Check quote")
	tab.Await(hook("receipt-link"))
	snapshot := consoletest.Eval[string](tab, "location.hash")
	tab.Click("link", "Check receipt")
	tab.Await("[data-genuine=true]")
	tab.Click("link", "Surface")
	tab.Paste("textbox", "Snapshot JSON", "a draft about ferries")

	enter("key-2", "Tenantsouth")
	assert.Empty(t, consoletest.Eval[string](tab, `document.querySelector("textarea").value`))
	assert.Equal(t, "#/read", consoletest.Eval[string](tab, `document.querySelector("[data-view=read]").hash`))
	consoletest.Eval[string](tab, fmt.Sprintf("location.hash = %q", snapshot))
	assert.Equal(t, []string{"This snapshot is not stored here; read the page again."}, tab.Texts("[data-code=not_found] p"))

	enter("key-3", "TenantsouthSearch only")
	enter("key-0", "")
	tab.Await(hook("empty"))
	consoletest.Eval[bool](tab, `import("./console/lib/tenant.js").then((m) => m.showTenant()).then(() => true)`)
	assert.Equal(t, []string{""}, tab.Texts("#caller"), "the default tenant goes unnamed")
}
