package corpus_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/tools/corpus"
)

type record struct{ ID string }

func TestRead(t *testing.T) {
	const lines = "{\"id\":\"a\"}\n{\"id\":\"b\"}\n"
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, err := writer.Write([]byte(lines))
	require.NoError(t, err)
	require.NoError(t, writer.Close())

	for name, content := range map[string]string{
		"Plain":           lines,
		"Gzipped":         zipped.String(),
		"SavedByAnEditor": "\ufeff{\"id\":\"a\"}\r\n\r\n{\"id\":\"b\"}",
	} {
		t.Run(name, func(t *testing.T) {
			records, err := corpus.Read[record](save(t, content))
			require.NoError(t, err)
			require.Equal(t, []record{{"a"}, {"b"}}, records)
		})
	}
	t.Run("ErrNamesTheLine", func(t *testing.T) {
		_, err := corpus.Read[record](save(t, lines+"{oops"))
		require.ErrorContains(t, err, "data.jsonl:3")
	})
	t.Run("ErrTruncatedArchive", func(t *testing.T) {
		_, err := corpus.Read[record](save(t, zipped.String()[:zipped.Len()-4]))
		require.ErrorContains(t, err, "unexpected EOF")
	})
}

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
