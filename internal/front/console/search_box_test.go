package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/front/console/consoletest"
)

const box = `document.querySelector("sb-search-box").shadowRoot`

// boxTexts waits for elements of the search box, and returns the text of each.
func boxTexts(tab *consoletest.Tab, selector string) []string {
	tab.Until(fmt.Sprintf("%s.querySelector(%q)", box, selector))
	return consoletest.Eval[[]string](tab, fmt.Sprintf("[...%s.querySelectorAll(%q)].map((e) => e.textContent)", box, selector))
}

func TestSearchBox_IsSmall(t *testing.T) {
	assert.Less(t, get("/console/search-box.js", "").Body.Len(), 15_000)
}

func TestSearchBox(t *testing.T) {
	t.Parallel()
	site, stranger := consoletest.NewSite(t, map[string]string{}), consoletest.NewSite(t, map[string]string{})
	server := apptest.Start(t, withoutModels(t), func(s *app.Settings) {
		s.APIKeys, s.ReadKeys, s.CORSOrigins = []string{"owner"}, []string{"reader"}, []string{site.URL}
	})
	tag := func(attributes string) string {
		return `<script src="` + server.URL + `/console/search-box.js" ` + attributes + `></script>`
	}
	const markup = "<img src=x onerror=alert(1)>"
	site.Put("/docs/birds", consoletest.Article("Birds", numbered("<p>Berth %d is let by the week, and has water and power.</p>", 90)+
		`<h2>Nests</h2><p id="found">A 🐦 heron nests under the old crane, by the sign &lt;img src=x onerror=alert(1)&gt;.</p>`)+tag(`data-key="reader"`))
	site.Put("/blog/", consoletest.Article("Blog", filler+"<p>We saw a heron at dawn, fishing from the end of the long pier.</p>"))
	for _, path := range []string{"/docs/birds", "/blog/"} {
		body := strings.NewReader(`{"url": "` + site.URL + path + `", "render": "never", "index": {}}`)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/v1/browse", body)
		require.NoError(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "X-Api-Key": {"owner"}}
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
		require.Equal(t, http.StatusOK, reply.StatusCode)
	}
	browserTab := consoletest.NewTab(t)
	const found = `location.pathname === "/docs/birds" && found.getBoundingClientRect().bottom <= innerHeight`

	t.Run("OpensAHitByKeyboard", func(t *testing.T) {
		tab := browserTab.For(t)
		site.Put("/", `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src `+server.URL+`; require-trusted-types-for 'script'">`+tag(`data-key="reader"`)+"<p>Home")
		tab.Open(site.URL)
		tab.Do(chromedp.KeyEvent("k", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
		tab.Press("heron")
		assert.Equal(t, []string{"heron", "heron"}, boxTexts(tab, "mark"))
		assert.Contains(t, boxTexts(tab, "a[href*=birds]")[0], markup)

		tab.Press(kb.ArrowDown)
		assert.Equal(t, boxTexts(tab, "a")[1:], boxTexts(tab, "[aria-selected=true]"))
		tab.Type("combobox", "Search", "old crane"+kb.Enter) // before the results have come
		assert.Eventually(t, func() bool {                   // Until would fail between the two pages.
			holds, _ := chromedp.Run(tab.Context(), chromedp.Evaluate[bool](found))
			return holds
		}, time.Minute, 50*time.Millisecond)
	})
	t.Run("OpensAHitOnItsOwnPage", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(site.URL + "/docs/birds")
		tab.Press("/crane" + kb.Enter)
		tab.Until(found + " && !" + box + `.querySelector("dialog").open`)
	})
	t.Run("KeepsApartFromThePage", func(t *testing.T) {
		tab := browserTab.For(t)
		site.Put("/", `<!doctype html><style>* { font: 4px serif !important; color: red !important; letter-spacing: 9px !important }
			body > :not(button, input), dialog { display: none !important }</style>
			<script>addEventListener("keydown", (event) => event.key === "h" && event.preventDefault())</script>
			<button class="find">Find</button><input aria-label="Name">`+tag(`data-key="reader" data-trigger=".find" data-url-prefix="`+site.URL+`/blog/"`))
		tab.Open(site.URL)
		tab.Type("textbox", "Name", "a/b")
		assert.Equal(t, "a/b", consoletest.Eval[string](tab, `document.querySelector("input").value`))
		tab.Click("button", "Find")
		tab.Press("heron")
		assert.Equal(t, []string{"Blog"}, boxTexts(tab, "b"))
		assert.Equal(t, []string{"14px", "normal", "rgb(27, 29, 36)"}, consoletest.Eval[[]string](tab,
			`{ const style = getComputedStyle(`+box+`.querySelector("a")); [style.fontSize, style.letterSpacing, style.color] }`))
		tab.Press(kb.Escape)
		tab.Until(`document.activeElement.className === "find"`)
	})
	for name, fault := range map[string]struct {
		site                *consoletest.Site
		attributes, message string
	}{
		"WrongKey":  {site, `data-key="raeder"`, "the server refused the key"},
		"NoKey":     {site, ``, "the server needs a key"},
		"BadFilter": {site, `data-key="reader" data-url-prefix="/docs"`, "data-url-prefix"},
		"NoCORS":    {stranger, `data-key="reader"`, "add " + stranger.URL + " to the server’s SB_CORS_ORIGINS"},
	} {
		t.Run("Explains"+name, func(t *testing.T) {
			tab := browserTab.For(t)
			fault.site.Put("/", "<!doctype html><p>Home"+tag(fault.attributes))
			tab.Open(fault.site.URL)
			tab.Press("/heron")
			assert.Contains(t, boxTexts(tab, ".fault")[0], fault.message)
		})
	}
	t.Run("ExplainsAStoppedServer", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(site.URL + "/docs/birds")
		server.Stop()
		tab.Press("/heron")
		assert.Contains(t, boxTexts(tab, ".fault")[0], "cannot be reached")
	})
}
