// Package e2e_test uses the whole server as its callers do: through the
// generated client, with real Chromium, and with every reply held to the contract.
package e2e_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/api"
	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
)

var loadRouter = sync.OnceValues(func() (routers.Router, error) {
	for _, mediaType := range []string{"text/html", "text/markdown", "text/csv", "text/event-stream", "application/zip"} {
		openapi3filter.RegisterBodyDecoder(mediaType, openapi3filter.FileBodyDecoder)
	}
	spec, err := openapi3.NewLoader().LoadFromData(api.Spec)
	if err != nil {
		return nil, err
	}
	spec.Servers = nil
	return legacy.NewRouter(spec)
})

// uriChar is what RFC 3986 allows outside a host's brackets.
const uriChar = `(?:[\w.~!$&'()*+,;=:@/?-]|%[[:xdigit:]]{2})`

var replyChecks = &openapi3filter.Options{
	IncludeResponseStatus: true,
	SchemaValidationOptions: []openapi3.SchemaValidationOption{openapi3.WithStringFormatValidator("uri", openapi3.NewRegexpFormatValidator(
		`^[[:alpha:]][[:alnum:]+.-]*:(?://\[[[:xdigit:]:.]+\])?`+uriChar+`*(?:#`+uriChar+`*)?$`))},
}

// caller is a client that fails its test on any reply outside the contract.
type caller struct {
	*client.ClientWithResponses
	t      *testing.T
	url    string
	header http.Header
}

func connect(t *testing.T, url string, header ...string) *caller {
	t.Helper()
	c := &caller{t: t, url: url, header: http.Header{}}
	for i := 0; i < len(header); i += 2 {
		c.header.Set(header[i], header[i+1])
	}
	var err error
	c.ClientWithResponses, err = client.NewClientWithResponses(url, client.WithHTTPClient(c))
	require.NoError(t, err)
	return c
}

func start(t *testing.T, changes ...func(*app.Settings)) *caller {
	t.Helper()
	return connect(t, apptest.Start(t, changes...).URL)
}

// Do sends a request, and checks its reply.
func (c *caller) Do(request *http.Request) (*http.Response, error) {
	for name := range c.header {
		request.Header.Set(name, c.header.Get(name))
	}
	request.Host = c.header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))

	router, routerErr := loadRouter()
	assert.NoError(c.t, routerErr)
	if route, parameters, notFound := router.FindRoute(request); notFound == nil && err == nil {
		assert.NoError(c.t, openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route},
			Status:                 response.StatusCode,
			Header:                 response.Header,
			Body:                   io.NopCloser(bytes.NewReader(body)),
			Options:                replyChecks,
		}), "%s %s", request.Method, request.URL.Path)
	}
	return response, err
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send makes a request such as "GET /v1/pages". A body that is not a string goes as JSON.
func (c *caller) send(route string, body any) answer {
	c.t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, err := json.Marshal(body)
		require.NoError(c.t, err)
		text = string(encoded)
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(text))
	require.NoError(c.t, err)
	response, err := c.Do(request)
	require.NoError(c.t, err)
	defer response.Body.Close()
	received, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return answer{response.StatusCode, response.Header, string(received)}
}

type object = map[string]any

// ok makes a request that must succeed, and decodes its reply.
func ok[Reply any](c *caller, route string, body any) (reply Reply) {
	c.t.Helper()
	got := c.send(route, body)
	require.Less(c.t, got.status, http.StatusMultipleChoices, got.body)
	require.NoError(c.t, json.Unmarshal([]byte(got.body), &reply))
	return reply
}

// awaitVectors returns when every indexed page can be found by its meaning.
func (c *caller) awaitVectors() {
	c.t.Helper()
	require.Eventually(c.t, func() bool { return ok[client.Health](c, "GET /v1/health", nil).Vectors.Pending == 0 },
		time.Minute, 20*time.Millisecond)
}

// refused makes a request that must fail with a status and a code, and returns the message.
func (c *caller) refused(route string, body any, status int, code string) string {
	c.t.Helper()
	got := c.send(route, body)
	var failure client.Error
	require.NoError(c.t, json.Unmarshal([]byte(got.body), &failure), got.body)
	assert.Equal(c.t, status, got.status, got.body)
	assert.Equal(c.t, code, failure.Code, got.body)
	return failure.Message
}

func (c *caller) segments(query string) client.SegmentHits {
	c.t.Helper()
	return ok[client.SegmentHits](c, "GET /v1/segments?"+query, nil)
}

// index browses a page over plain HTTP, and indexes it.
func (c *caller) index(url string) client.BrowseReply {
	c.t.Helper()
	return ok[client.BrowseReply](c, "POST /v1/browse", object{"url": url, "render": "never", "index": object{}})
}

// site is a web site whose pages a test can edit.
type site struct {
	url   string
	pages sync.Map
}

func newSite(t *testing.T) *site {
	s := &site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, found := s.pages.Load(r.URL.Path)
		if !found {
			http.Error(w, "There is no such page here.", http.StatusNotFound)
			return
		}
		_, _ = io.WriteString(w, body.(string))
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// put publishes a page of paragraphs, and returns its address.
func (s *site) put(path string, paragraphs ...string) string {
	return s.putRaw(path, `<!doctype html><html lang="en"><title>Notes</title><main><p>`+strings.Join(paragraphs, "<p>")+"</main>")
}

func (s *site) putRaw(path, body string) string {
	s.pages.Store(path, body)
	return s.url + path
}
