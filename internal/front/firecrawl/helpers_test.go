package firecrawl_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/store/storetest"
)

const apiKey = "a-key-for-the-firecrawl-tests"

type object = map[string]any

type document struct {
	Markdown, HTML, RawHTML, Summary, Screenshot, Warning string
	Links, Images                                         []string
	Metadata                                              object
	Actions                                               struct {
		Screenshots []string
		Scrapes     []struct{ URL, HTML string }
	}
	ChangeTracking struct {
		ChangeStatus     string
		PreviousScrapeAt *string
		Diff             struct{ Text string }
	}
}

type failure struct {
	Success     bool
	Error, Code string
}

// api is a server that demands a key.
type api struct{ *apptest.Server }

func startAPI(t *testing.T) api {
	databaseURL := storetest.Config(t).DatabaseURL
	return api{apptest.Start(t, func(settings *app.Settings) {
		settings.APIKeys, settings.DatabaseURL = []string{apiKey}, databaseURL
	})}
}

// call sends a body as JSON, unless it is a string.
func (a api) call(t *testing.T, method, path string, body, reply any) (status int) {
	t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		data, err := json.Marshal(body)
		require.NoError(t, err)
		text = string(data)
	}
	return a.send(t, method, path, "application/json", []byte(text), reply)
}

func (a api) send(t *testing.T, method, path, contentType string, body []byte, reply any) (status int) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, a.URL+strings.TrimPrefix(path, a.URL), bytes.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+apiKey)
	request.Header.Set("Content-Type", contentType)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, reply), "%s", data)
	return response.StatusCode
}

func ok[Reply any](t *testing.T, a api, method, path string, body any) (reply Reply) {
	t.Helper()
	var raw json.RawMessage
	require.Equal(t, http.StatusOK, a.call(t, method, path, body, &raw), "%s", &raw)
	require.NoError(t, json.Unmarshal(raw, &reply))
	return reply
}

func (a api) scrape(t *testing.T, request object) document {
	t.Helper()
	return ok[struct{ Data document }](t, a, http.MethodPost, "/v2/scrape", request).Data
}

// site serves pages that a test may replace, and has no others.
type site struct {
	*httptest.Server
	pages sync.Map
}

func startSite(t *testing.T, pages map[string]string) *site {
	s := &site{}
	for path, source := range pages {
		s.pages.Store(path, source)
	}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch page, _ := s.pages.Load(r.URL.Path); page := page.(type) {
		case string:
			_, _ = io.WriteString(w, strings.ReplaceAll(page, "SITE", "http://"+r.Host))
		case http.HandlerFunc:
			page(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) handle(path string, handler http.HandlerFunc) { s.pages.Store(path, handler) }

func pageOf(title, body string) string {
	return `<!doctype html><html lang="en"><title>` + title + `</title><main><h1>` + title + `</h1>` + body + `</main>`
}
