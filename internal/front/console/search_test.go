package console_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/sample"
	"semantic-browser/internal/front/console/consoletest"
)

func TestSearch(t *testing.T) {
	t.Parallel()
	server, tab := consoletest.Serve(t, withoutModels(t)), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{"/": consoletest.Article("Ferries", filler+"<p>The ferry Neptune sails to the outer islands twice a day.</p>")})
	consoletest.Capture(t, server, sample.URL)
	consoletest.Post[struct{}](t, server+"/v1/browse", map[string]any{"url": site.URL, "index": struct{}{}, "labels": []string{""}})
	tab.Open(server)
	tab.Click("link", "Search")

	tab.Await(hook("hit"))
	tab.Press("/")
	tab.Until(`document.activeElement.type === "search"`)
	tab.Type("searchbox", "Search the index", "neptu")
	tab.Await("[data-total='2']")
	assert.Equal(t, []string{"Neptune", "Neptune"}, tab.Texts(hook("hit")+" mark"))
	assert.Zero(t, consoletest.Eval[int](tab, `document.querySelectorAll("[data-field=label]").length`), "an empty label is no facet")

	tab.Click("button", sample.Host+", 1 result")
	tab.Await("[data-total='1']")
	tab.Click("link", tab.Texts(hook("hit-link"))[0])
	assert.Contains(t, highlighted(tab), "Uranus and Neptune")

	tab.Click("link", "Search")
	tab.Await("[data-total='1']") // as it was left
	tab.Click("radio", "Tables")
	tab.Await(hook("empty"))
	tab.Type("searchbox", "Search the index", "november")
	assert.Equal(t, []string{"November"}, tab.Texts("td mark"))

	tab.Open(server + "/#/search?q=neptune&offset=40")
	tab.Await("[data-total='2']")
	assert.Len(t, tab.Texts(hook("hit")), 2, "an offset past the last hit gives the first ones")
}

// withoutModels spares a test the time that the downloaded models take.
func withoutModels(t *testing.T) func(*app.Settings) {
	return func(s *app.Settings) { s.Models.Dir = t.TempDir() }
}

// numbered repeats a format, which takes the numbers from 0.
func numbered(format string, total int) string {
	var text strings.Builder
	for i := range total {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestSearch_Hits(t *testing.T) {
	t.Parallel()
	server, browserTab := consoletest.Serve(t, withoutModels(t)), consoletest.NewTab(t)
	site := consoletest.NewSite(t, map[string]string{"/": consoletest.Article("Timetable",
		numbered("<p>Berth %d is let by the week, and has water, power and a ladder of its own.</p>", 90)+
			"<h2>Wildlife</h2><p>A 🐦 heron nests under the old crane, so please keep your distance in spring.</p>"+
			"<table><tr><th>Route<th>Days"+numbered("<tr><td>Line %d<td>Daily", 250)+"<tr><td>Skerry<td>Sundays</table>")})
	consoletest.Capture(t, server, site.URL)

	for name, hit := range map[string]struct{ query, shown, opened string }{
		"Page":         {"in=pages&q=herons", "heron", "heron nests"},
		"Row":          {"in=tables&q=skerry", "Skerry", "Sundays"},
		"RowOfSegment": {"q=skerry", "Skerry", "Sundays"},
	} {
		t.Run("OpensAt"+name, func(t *testing.T) {
			tab := browserTab.For(t)
			tab.Open(server + "/#/search?" + hit.query)
			assert.Equal(t, []string{hit.shown}, tab.Texts(hook("hit")+" mark"))
			tab.Click("link", "Timetable")
			awaitHighlightInSight(tab)
			assert.Contains(t, highlighted(tab), hit.opened)
			assert.NotContains(t, highlighted(tab), "Berth 0")
			assert.NotContains(t, highlighted(tab), "Line 100")
		})
	}
	t.Run("BackKeepsThePlace", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server + "/#/search?q=berth")
		tab.Click("button", "Next")
		tab.Until(`document.querySelector(".pager").textContent.includes("21–40")`)
		left := consoletest.Eval[int](tab, `{
			const link = [...document.querySelectorAll("[data-testid=hit-link]")].at(-1);
			link.scrollIntoView();
			link.click();
			Math.round(scrollY);
		}`)
		assert.Positive(t, left)
		tab.Await(hook("highlight"))
		consoletest.Eval[bool](tab, "history.back(), true")
		tab.Until(fmt.Sprintf(`document.querySelector(".pager")?.textContent.includes("21–40") && Math.round(scrollY) === %d`, left))
	})
	t.Run("HasAPhoneToItself", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Do(chromedp.EmulateViewport(360, 640))
		defer tab.Do(chromedp.EmulateViewport(1280, 900))
		tab.Open(server + "/#/search?q=heron")
		tab.Click("link", "Timetable")
		awaitHighlightInSight(tab)
		tab.Await(hook("drawer") + "[aria-expanded=false]")
	})
	t.Run("OffersPagesForWordsOfTwoPassages", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server + "/#/search?q=ladder+heron")
		tab.Click("link", "Search whole pages")
		assert.Equal(t, []string{"Timetable"}, tab.Texts(hook("hit-link")))
	})
	t.Run("SaysThatMeaningIsUnavailable", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server + "/#/search?q=where+does+the+heron+nest")
		assert.Contains(t, tab.Texts("[data-code=meaning_unavailable]")[0], "Only your words were matched")
	})
	t.Run("NamesFacetsInWords", func(t *testing.T) {
		tab := browserTab.For(t)
		tab.Open(server + "/#/search?q=heron")
		tab.Click("button", "English, 1 result")
		tab.Await("[data-field=lang][aria-pressed=true]")
	})
}

func TestSearch_ByMeaning(t *testing.T) {
	t.Parallel()
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	// To this model a boat is a ferry. It answers queries at once, and passages when it is released.
	embedder := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		var data []map[string]any
		for i, text := range request.Input {
			var vector [64]int
			if strings.Contains(text, "ferry") {
				<-held
			}
			if strings.Contains(text, "ferry") || strings.Contains(text, "boat") {
				vector[0] = 1
			} else {
				vector[1+len(text)%63] = 1
			}
			data = append(data, map[string]any{"index": i, "embedding": vector})
		}
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"data": data}))
	}))
	t.Cleanup(embedder.Close)
	defer release()
	server := consoletest.Serve(t, func(s *app.Settings) { s.Models.EmbedURL, s.Models.Embed = embedder.URL, "toy" })
	site := consoletest.NewSite(t, map[string]string{"/": consoletest.Article("Crossings", "<p>The ferry sails to the outer islands twice a day.</p>")})
	consoletest.Capture(t, server, site.URL)

	tab := consoletest.NewTab(t)
	tab.Open(server + "/#/search?in=pages&q=boat")
	tab.Click("radio", "Meaning")
	tab.Await(hook("search") + "[data-state=ready] " + hook("empty"))
	tab.Await(hook("vectors") + "[data-pending='1']:not([hidden])")

	release()
	assert.Equal(t, []string{"Crossings"}, tab.Texts(hook("hit-link")), "the search is repeated when all is ready")
	tab.Await(hook("vectors") + "[hidden]")
	tab.Do(chromedp.Reload())
	tab.Await(hook("match-meaning") + ":checked")
	tab.Click("radio", "Words")
	tab.Await(hook("empty"))
}
