package crawl_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/page"
)

func TestRoutesInPlainFragmentsAreNamed(t *testing.T) {
	const script = `<script>onhashchange = () => {}</script>`
	h := newHarness(t)
	h.File("/", crawltest.Article("app", script+`<p id="a=b">Notes</p>`, "#view=gates", "#a=b", "#top", "#typo", "/plain", "/names"))
	h.File("/plain", crawltest.Article("no scripts", "", "#view=bees"))
	h.File("/names", `<title>Names</title><a href="#one">One</a> <a href="#two">Two</a><main></main>
		<script>document.querySelector("main").innerHTML = "<p>This text is made by a script, for the view that was chosen.</p>"</script>`)

	for range 2 { // The second does not parse the page.
		diagnostics := strings.Join(h.crawl(crawl.Request{Render: page.RenderAuto}).Diagnostics, "\n") + "\n"
		assert.Contains(t, diagnostics, ": "+h.URL+"/#view=gates\n")
		assert.Contains(t, diagnostics, ": "+h.URL+"/names#one "+h.URL+"/names#two\n")
		assert.Equal(t, 2, strings.Count(diagnostics, "fragment_routes:"))
	}
}
