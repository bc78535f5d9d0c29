package service

import (
	"encoding/json"
	"net/http"

	"semantic-browser/internal/page"
)

// reuseKey is equal for visits that may stand in for one another. It is empty
// for a visit that may see what is private, or that has actions.
func reuseKey(visit page.Visit, render page.Render) string {
	if _, err := page.ParseURL(visit.URL); err != nil || visit.HasCredentials() || len(visit.Actions) > 0 {
		return ""
	}
	visit.URL = page.NormalizeURL(visit.URL)
	if visit.Wait.Strategy == page.WaitSettled {
		visit.Wait.Strategy = ""
	}
	if render == page.RenderAlways {
		render = ""
	}
	options, _ := json.Marshal(visit) // a Visit always encodes
	return page.Digest(string(options), string(render))
}

// reuseKeyOf is reuseKey, unless the page did not arrive and another try may bring it.
func reuseKeyOf(snapshot *page.Snapshot, visit page.Visit, render page.Render) string {
	status, diagnostics := snapshot.Page.Status, snapshot.Diagnostics
	if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout ||
		diagnostics.Has(page.DiagnosticBotChallenge) || diagnostics.Has(page.DiagnosticPageIncomplete) {
		return ""
	}
	return reuseKey(visit, render)
}
