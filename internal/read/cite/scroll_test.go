package cite_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
)

// sections stand screens apart, so the scroll position says which one a link led to.
var sections = []string{
	0:  `<p>The top of the page.`,
	1:  `<p>Ferries, yachts &amp; trawlers share the well-known, 100% deep-water berth #4.`,
	2:  `<p>Паром отходит в девять, а возвращается в полдень.`,
	3:  `<p>渡轮每天早上九点从港口出发，中午返回。`,
	4:  `<p>تغادر العبّارة الميناء في التاسعة صباحاً.`,
	5:  `<p>In spring the tide turns at noon on most days.`,
	6:  `<p>In autumn the tide turns at noon on few days.`,
	7:  `<h2>Oban</h2><p>No sailings today.`,
	8:  `<h2>Mull</h2><p>No sailings today.`,
	9:  `<h2>Moorings</h2><ul><li>Twelve <b>visitor</b> buoys<li>One pontoon</ul>`,
	10: `<p>The basin holds 10<sup>6</sup> litres at low water.<sup><a href="#note">1</a></sup> It drains slowly.`,
	11: `<table><tr><th>Port<th>Depth<tr><td>Tiree<td>12 m<tr><td>Coll<td>9 m</table>`,
	12: "<pre>if depth &lt; draught {\n\twait(tide)\n}</pre>",
	13: `<p>` + longOpening + ` the old quay was left to the gulls, and nobody has moored there since the storm.`,
	14: `<p>` + longOpening + ` the new quay took all the trade, and it has been busy on every day of the year.`,
	15: `<p>フェリーは毎朝九時に港を出発します。`,
	16: `<p>She said “it’s late”&nbsp;— and cast off.`,
	17: `<p>The bottom of the page.`,
}

const longOpening = "After the harbour board had argued for years about the cost of dredging,"

func TestLinks_ChromiumScrollsToThePassage(t *testing.T) {
	html := `<!doctype html><meta charset="utf-8"><style>section { margin-bottom: 3000px }</style><section>` + strings.Join(sections, "</section><section>")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, html) }))
	t.Cleanup(site.Close)
	doc, browser := documentOf(t, site.URL+"/", html), startChromium(t)

	for name, test := range map[string]struct {
		quote    string
		sections []int
	}{
		"CommasAndHyphens":   {"Ferries, yachts & trawlers share the well-known, 100% deep-water berth #4.", []int{1}},
		"Russian":            {"в девять, а возвращается", []int{2}},
		"ChineseInsideAWord": {"上九点从港", []int{3}},
		"Arabic":             {"العبّارة الميناء", []int{4}},
		"RepeatedWords":      {"the tide turns at noon", []int{5, 6}},
		"RepeatedBlock":      {"No sailings today.", []int{7, 8}},
		"AcrossBlocks":       {"Moorings Twelve visitor buoys One", []int{9}},
		"PowerAndFootnote":   {"holds 10^6 litres at low water.[1] It drains", []int{10}},
		"TableRow":           {"| Coll | 9 m |", []int{11}},
		"Code":               {"if depth < draught { wait(tide) }", []int{12}},
		"RepeatedOpening":    {longOpening + " the new quay … on every day of the year.", []int{14}},
		"Japanese":           {"毎朝九時に港を", []int{15}},
		"Retyped":            {`said "it's late" - and`, []int{16}},
	} {
		t.Run(name, func(t *testing.T) {
			results, err := cite.Check(t.Context(), doc, []string{test.quote})
			require.NoError(t, err)
			require.True(t, results[0].Verified)
			require.Len(t, results[0].Occurrences, len(test.sections))
			for i, occurrence := range results[0].Occurrences {
				requireScrollsTo(browser, t, occurrence.URL, test.sections[i])
			}
		})
	}
	t.Run("WholeBlocks", func(t *testing.T) {
		for start, section := range map[string]int{"Ferries": 1, "渡轮": 3, "Port": 11, "if depth": 12, longOpening + " the old": 13} {
			block := doc.Blocks[slices.IndexFunc(doc.Blocks, func(b page.Block) bool { return strings.HasPrefix(b.Text, start) })]
			requireScrollsTo(browser, t, doc.URL+"#"+cite.TextFragment(block.Text), section)
		}
	})
}

func startChromium(t *testing.T) context.Context {
	path, err := chromium.FindChrome()
	require.NoError(t, err)
	ctx, stop := chromedp.NewExecAllocator(t.Context(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

func requireScrollsTo(ctx context.Context, t *testing.T, link string, section int) {
	t.Helper()
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.Navigate(link)))
	inView := chromedp.Evaluate[bool](fmt.Sprintf(
		`(({top, bottom}) => bottom > 0 && top < innerHeight)(document.querySelectorAll("section")[%d].getBoundingClientRect())`, section))
	// The browser searches some time after the load, and later still on a busy machine.
	require.Eventually(t, func() bool {
		seen, err := chromedp.Run(ctx, inView)
		return err == nil && seen
	}, 20*time.Second, 50*time.Millisecond, link)
}
