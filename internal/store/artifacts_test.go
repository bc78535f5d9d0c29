package store_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

func TestArtifacts(t *testing.T) {
	s := newRig(t)
	files := map[string][]byte{"index.html": []byte("<p>Hi"), "Index.html": []byte("007"), "empty": nil, "絵/a b'%.bin": {0, 255}}
	require.NoError(t, s.SaveArtifact(t.Context(), "app", []byte(`{"a": 1}`), files))

	t.Run("another process reads every file", func(t *testing.T) {
		other := s.replica()
		manifest, err := other.ArtifactManifest(t.Context(), "app")
		require.NoError(t, err)
		assert.JSONEq(t, `{"a": 1}`, string(manifest))
		for path, want := range files {
			content, err := other.ArtifactFile(t.Context(), "app", path)
			require.NoError(t, err)
			assert.Equal(t, string(want), string(content), path)
		}
	})

	t.Run("other names are not found", func(t *testing.T) {
		for _, name := range []string{"", "%", "INDEX.HTML", "nul\x00", "broken\xff"} {
			_, err := s.ArtifactFile(t.Context(), "app", name)
			assertCode(t, page.CodeNotFound, err)
			_, err = s.ArtifactManifest(t.Context(), name)
			assertCode(t, page.CodeNotFound, err)
		}
	})

	t.Run("one bad path keeps all of it out", func(t *testing.T) {
		err := s.SaveArtifact(t.Context(), "bad", []byte("{}"), map[string][]byte{"fine": {1}, strings.Repeat("x", 801): {1}})
		assertCode(t, page.CodeInvalidRequest, err)
		_, err = s.ArtifactManifest(t.Context(), "bad")
		assertCode(t, page.CodeNotFound, err)
	})

	t.Run("its files are deleted with it", func(t *testing.T) {
		require.NoError(t, s.DeleteArtifact(t.Context(), "app"))
		assert.Zero(t, s.number(`SELECT count(*) FROM artifact_files`))
		assertCode(t, page.CodeNotFound, s.DeleteArtifact(t.Context(), "app"))
	})
}
