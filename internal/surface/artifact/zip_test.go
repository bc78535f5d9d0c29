package artifact_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/surface/artifact"
)

func TestZip(t *testing.T) {
	a := mustParse(t, chatty)
	var zipped bytes.Buffer
	require.NoError(t, artifact.Zip(&zipped, a.Files))

	archive, err := zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
	require.NoError(t, err)
	unzipped := map[string]string{}
	for _, entry := range archive.File {
		content, err := fs.ReadFile(archive, entry.Name)
		require.NoError(t, err)
		unzipped[entry.Name] = string(content)
		assert.Equal(t, fs.FileMode(0o644), entry.Mode())
	}
	assert.Equal(t, contents(a), unzipped)
}
