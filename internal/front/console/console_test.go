package console_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/front/console"
	"semantic-browser/internal/front/console/consoletest"
	"semantic-browser/internal/surface/contract"
)

var hook = consoletest.Hook

func get(path, etag string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", etag)
	console.Handler().ServeHTTP(reply, request)
	return reply
}

func TestHandler(t *testing.T) {
	for path, contentType := range map[string]string{
		"/":                        "text/html; charset=utf-8",
		"/console/main.js":         "text/javascript; charset=utf-8",
		"/console/style/theme.css": "text/css; charset=utf-8",
		"/console/contract.json":   "application/json",
	} {
		t.Run("Serves "+path, func(t *testing.T) {
			reply := get(path, "")
			assert.Equal(t, http.StatusOK, reply.Code)
			assert.Equal(t, contentType, reply.Header().Get("Content-Type"))
			assert.Contains(t, reply.Header().Get("Content-Security-Policy"), "default-src 'none'")
			assert.NotContains(t, reply.Header().Get("Content-Security-Policy"), "unsafe")
			assert.Equal(t, http.StatusNotModified, get(path, reply.Header().Get("ETag")).Code)
		})
	}
	for _, path := range []string{"/console/lib/", "/console/none.js", "/console/index.html", "/console/..%2fconsole.go"} {
		t.Run("NotFound "+path, func(t *testing.T) {
			assert.Equal(t, http.StatusNotFound, get(path, "").Code)
		})
	}
}

func TestContract_HoldsInEveryState(t *testing.T) {
	t.Parallel()
	var published contract.Contract
	require.NoError(t, json.Unmarshal(get("/console/contract.json", "").Body.Bytes(), &published))
	var unchecked []string
	for _, hook := range published.Hooks {
		unchecked = append(unchecked, hook.States...)
	}

	states, server := consoletest.States(t)
	for _, state := range states {
		unchecked = slices.DeleteFunc(unchecked, func(name string) bool { return name == state.Name })
		t.Run(state.Name, func(t *testing.T) {
			reply := consoletest.Post[struct {
				OK         bool
				Violations []contract.Violation
			}](t, server+"/v1/contracts/check", map[string]any{
				"url": state.URL, "state": state.Name, "contract": published,
				"wait": map[string]any{"strategy": "selector", "selector": state.Ready, "maxWaitMs": 60_000},
			})
			assert.True(t, reply.OK, "%+v", reply.Violations)
		})
	}
	assert.Empty(t, unchecked, "states of the contract that no URL reaches")
}
