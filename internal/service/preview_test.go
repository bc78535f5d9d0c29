package service_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/service"
	"semantic-browser/internal/store/storetest"
)

func TestPreviewOfWhatIsNoFile(t *testing.T) {
	kept := storetest.Open(t, storetest.Config(t))
	require.NoError(t, kept.SaveArtifact(t.Context(), "app", []byte("{}"), map[string][]byte{"our team/index.html": []byte("Team")}))
	get := func(id, path string) *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		service.Preview(kept, id+".artifact.sb.localhost").ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		return reply
	}

	assert.Equal(t, "/our%20team/?tab=2", get("app", "/our%20team?tab=2").Header().Get("Location"))
	assert.Equal(t, "Team", get("app", "/our%20team/").Body.String())
	for cause, reply := range map[string]*httptest.ResponseRecorder{
		`no file "about.html"`:       get("app", "/about.html"),
		`no artifact has the id "x"`: get("x", "/"),
	} {
		assert.Equal(t, http.StatusNotFound, reply.Code)
		assert.Contains(t, reply.Body.String(), cause)
	}
}
