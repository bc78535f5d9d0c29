//go:build integration

package clients_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

// reactVersion is the last that ships a build for a script tag.
const reactVersion = "18.3.1"

func TestReact_SeesActions(t *testing.T) {
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir("testdata")))
	routes.Handle("/react/", http.FileServer(http.Dir(filepath.Join(npmPackage(t, "react", reactVersion), "node_modules"))))
	routes.Handle("/react-dom/", http.FileServer(http.Dir(filepath.Join(npmPackage(t, "react-dom", reactVersion), "node_modules"))))
	site := httptest.NewServer(routes)
	defer site.Close()

	server := apptest.Start(t)
	tab, err := server.Service.OpenTab(t.Context(), service.TabRequest{Visit: page.Visit{URL: site.URL + "/booking.html"}})
	require.NoError(t, err)
	added := func(actions ...page.Action) []string {
		reply, err := server.Service.Act(t.Context(), tab.TabID, service.ActRequest{Actions: actions})
		require.NoError(t, err)
		return reply.Changes.Added
	}
	assert.Equal(t, []string{"Hello, Ann Lamont"},
		added(page.Action{Type: "type", Target: page.Target{Role: "textbox", Name: "Name"}, Text: new("Ann Lamont")}))
	assert.Contains(t, added(
		page.Action{Type: "select", Target: page.Target{Role: "combobox", Name: "Port"}, Option: "Tiree"},
		page.Action{Type: "type", Target: page.Target{Role: "textbox", Name: "Day"}, Text: new("2026-05-02")},
		page.Action{Type: "check", Target: page.Target{Role: "checkbox", Name: "With a car"}},
		page.Action{Type: "select", Target: page.Target{Role: "combobox", Name: "Deck"}, Option: "Lower"},
		page.Action{Type: "click", Target: page.Target{Role: "button", Name: "Book"}},
	), "Booked: Ann Lamont, Tiree, 2026-05-02, true, Lower")
}
