package model

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mirror serves the installed reranker as the hub does, but leaves its weights to a function.
func mirror(t *testing.T, weights func(w http.ResponseWriter, r *http.Request, file string)) Hub {
	t.Helper()
	installed := locate(modelsDir(), DefaultReranker)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name := path.Base(r.URL.Path); name == weightsFile {
			weights(w, r, installed.path(name))
		} else {
			http.ServeFile(w, r, installed.path(name))
		}
	}))
	t.Cleanup(server.Close)
	return Hub{Endpoint: server.URL}
}

func TestAnInterruptedPullGoesOn(t *testing.T) {
	t.Parallel()
	const sent = 1 << 20
	var down atomic.Bool
	var resumedAt atomic.Value
	down.Store(true)
	hub := mirror(t, func(w http.ResponseWriter, r *http.Request, file string) {
		switch from := r.Header.Get("Range"); {
		case !down.Load():
			resumedAt.Store(from)
			http.ServeFile(w, r, file)
		case from != "":
			w.WriteHeader(http.StatusBadGateway)
		default:
			data, err := os.ReadFile(file)
			assert.NoError(t, err)
			w.Header().Set("Content-Length", strconv.Itoa(len(data)))
			_, _ = w.Write(data[:sent])
		}
	})
	dir := t.TempDir()
	var done, total int64
	progress := func(d, t int64) { done, total = d, t }

	require.ErrorContains(t, hub.Pull(t.Context(), dir, DefaultReranker, progress), "502")
	_, err := locate(dir, DefaultReranker).loadClassifier()
	require.ErrorIs(t, err, ErrMissing)

	down.Store(false)
	require.NoError(t, hub.Pull(t.Context(), dir, DefaultReranker, progress))
	assert.Equal(t, "bytes="+strconv.Itoa(sent)+"-", resumedAt.Load())
	assert.Equal(t, total, done)
	_, err = locate(dir, DefaultReranker).loadClassifier()
	assert.NoError(t, err)
}

func TestAPullRefusesOtherBytes(t *testing.T) {
	t.Parallel()
	hub := mirror(t, func(w http.ResponseWriter, _ *http.Request, file string) {
		data, err := os.ReadFile(file)
		assert.NoError(t, err)
		data[len(data)/2]++
		_, _ = w.Write(data)
	})
	dir := t.TempDir()
	require.ErrorContains(t, hub.Pull(t.Context(), dir, DefaultReranker, func(_, _ int64) {}), "SHA-256")
	assert.NoFileExists(t, locate(dir, DefaultReranker).path(weightsFile))
}

func TestAMissingModelSaysHowToGetIt(t *testing.T) {
	t.Parallel()
	_, err := Open(Options{Dir: t.TempDir()}).Embedder(t.Context())
	require.ErrorIs(t, err, ErrMissing)
	assert.ErrorContains(t, err, "models pull")
}

func TestAnEmbeddingsServersRefusalHidesTheKey(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = io.Copy(w, strings.NewReader("wrong key: "+r.Header.Get("Authorization")))
	}))
	defer server.Close()
	_, err := Open(Options{EmbedURL: server.URL, EmbedKey: "hunter2"}).Embedder(t.Context())
	require.ErrorContains(t, err, "SB_EMBED_KEY")
	assert.NotContains(t, err.Error(), "hunter2")
}
