package main

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

// shortWaits, in milliseconds, keep the pages that never finish from holding a tab for long.
var shortWaits = map[string]int{"/endless": 3000, "/silent": 3000, "/greedy": 3000}

// specimen is a page of ours, and the outcomes that are right for it: "ok" or error codes.
type specimen struct {
	path, body string
	outcomes   []string
}

var (
	fine = []string{"ok"}

	// ordinary pages are mixed with those of the real site.
	ordinary = []specimen{
		{"/app", `<p id=p></p><script>fetch('/data.json').then((r) => r.text()).then((text) => p.textContent = text)</script>`, fine},
		{"/shadow", `<div id=d></div><script>d.attachShadow({ mode: 'closed' }).innerHTML = '<p>Inside</p>'</script>`, fine},
		{"/frames", `<iframe src=/app></iframe><iframe src=/shadow></iframe>`, fine},
		{"/dialog", `<script>alert('Hello')</script>Text`, fine},
		{"/stream", `Text<script>new EventSource('/silent')</script>`, fine},
		{"/moved", `<script>location = '/app'</script>`, fine},
		{"/data.json", "", fine},
		{"/absent", "", fine},
	}

	faulty = []specimen{
		{"/endless", `<p>Text</p><script>for (;;);</script>`, fine},
		{"/silent", "", []string{"timeout"}},
		// The wait may run out before the memory does.
		{"/greedy", `<p>Text</p><script>for (const kept = [];;) kept.push(new Array(1e6).fill(0.5))</script>`, []string{"browser_crashed", "ok"}},
		{"/reset", "", []string{"target_unreachable"}},
		{"/loop", "", []string{"target_unreachable"}},
		{"/refused", "", []string{"destination_refused"}},
		{"/archive", "", []string{"unsupported_content"}},
		{"/abandoned", `<script src=/silent></script>`, []string{outcomeHungUp}},
	}
)

// hangUpAfter is when the client leaves the abandoned page.
const hangUpAfter = time.Second

// notePath begins the address of a small page that reads differently at each visit.
const notePath = "/notes/"

// specimenSite serves the specimens. Forbidden is a server of ours that the guard refuses.
func specimenSite(forbidden string) http.Handler {
	mux := http.NewServeMux()
	serve := func(path, contentType, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, body)
		})
	}
	for _, page := range append(ordinary, faulty...) {
		if page.body != "" {
			serve(page.path, "text/html", page.body)
		}
	}
	serve("/data.json", "application/json", `{"answer": 42}`)
	serve("/archive", "application/zip", "PK")
	var visits atomic.Int64
	mux.HandleFunc(notePath+"{name}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><html lang="en"><title>Gauge %s</title><main><p>The river rose by %d millimetres, said the Harbour Office in Bergen.`,
			html.EscapeString(r.PathValue("name")), visits.Add(1))
	})
	mux.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/reset", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.Handle("/refused", http.RedirectHandler(forbidden, http.StatusFound))
	return mux
}
