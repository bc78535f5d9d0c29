package autorender_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/crawl/autorender"
	"semantic-browser/internal/page"
)

func groupOf(t *testing.T, path, markup string) autorender.Group {
	doc, err := segment.Parse(t.Context(), markup+"<h1>Title</h1>", "")
	require.NoError(t, err)
	return autorender.GroupOf(&url.URL{Host: "a.test", Path: path}, doc)
}

func TestGroupOf(t *testing.T) {
	const usual = `<script src="app.js?v=1"></script><script>track("a", 1)</script><div id="ad1"></div>`
	group := groupOf(t, "/blog/2025/a", usual)

	for path, markup := range map[string]string{
		"/blog/2026/b":            `<script src="../app.js?v=2"></script><script>track('b', 22)</script><div id="ad2"> </div>`,
		"/blog/2026/c/":           usual + `<span id="anchor"></span><div id="text"><p>Words.</p></div>`,
		"/blog/2026/d/index.html": usual + `<script type="application/ld+json">{}</script>`,
	} {
		assert.Equal(t, group, groupOf(t, path, markup), path)
	}
	assert.NotEqual(t, group, groupOf(t, "/shop/a", usual))
	for _, more := range []string{
		`<script src="chart.js"></script>`, `<script>draw()</script>`, `<script type="application/json">{}</script>`,
		`<iframe src="/map"></iframe>`, `<body onload="start()">`, `<div id="reviews"></div>`, `<ul id="news">Loading…</ul>`,
		`<span class="price"></span>`, `<div class="extra"><!-- later --></div>`, `<tide-table>Soon</tide-table>`,
	} {
		assert.NotEqual(t, group, groupOf(t, "/blog/2025/a", usual+more), more)
	}
	assert.True(t, groupOf(t, "/blog/a", `<div id="ad"></div>`).IsInert())
}

var (
	docs = autorender.Group{Template: "site", Folder: "docs"}
	blog = autorender.Group{Template: "site", Folder: "blog"}
	shop = autorender.Group{Template: "site", Folder: "shop"}
	noon = time.Date(2026, 5, 2, 12, 0, 0, 0, time.UTC)
)

// agreementsUntilTrusted has pages of a group agree until it is trusted, and counts them.
func agreementsUntilTrusted(model *autorender.Model, group autorender.Group) (count int) {
	for ; !model.Trusts(group) && count < 10; count++ {
		model.Record(group, true)
	}
	return count
}

func TestModel(t *testing.T) {
	model := autorender.Model{Since: noon}
	assert.Equal(t, 3, agreementsUntilTrusted(&model, docs))
	assert.Equal(t, 1, agreementsUntilTrusted(&model, blog), "the template is proven")

	assert.True(t, model.Record(shop, false), "the blog was trusted on the template's word")
	assert.False(t, model.Record(shop, false))
	assert.True(t, model.Distrusts(shop))
	assert.True(t, model.Trusts(docs))
	assert.Equal(t, 2, agreementsUntilTrusted(&model, blog), "the template is no longer proven")

	next := model.Next(noon.Add(time.Hour))
	assert.True(t, next.Distrusts(shop))
	assert.Equal(t, 1, agreementsUntilTrusted(&next, docs))
	assert.True(t, next.Trusts(blog))

	later := next.Next(noon.AddDate(0, 0, 8))
	assert.False(t, later.Distrusts(shop))
	assert.Equal(t, 3, agreementsUntilTrusted(&later, docs))
}

func TestModelIsBounded(t *testing.T) {
	var model autorender.Model
	rendered := 0
	for i := range 1000 {
		rendered += agreementsUntilTrusted(&model, autorender.Group{Template: "site", Folder: fmt.Sprint(i)})
		model.Record(autorender.Group{Template: fmt.Sprint(i)}, true)
	}
	assert.Equal(t, 33, rendered)
	assert.Len(t, model.Templates, 100)
}

func TestSame(t *testing.T) {
	long := strings.Repeat("word ", 40)
	main := func(text string) []page.Block { return []page.Block{{Text: text}} }
	banner := page.Block{Text: "Accept cookies", Region: page.RegionBoilerplate}

	assert.True(t, autorender.Same(main(long), append(main(">>> "+long), banner)))
	assert.True(t, autorender.Same(main(long+"label"), main(long)))
	assert.False(t, autorender.Same(main(long), main(long+"42")), "one word is lost")
	assert.False(t, autorender.Same(main(long+long), main(long)), "styles hide a copy")
}
