package bleve_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index/bleve"
	"semantic-browser/internal/index/indextest"
)

func mustOpen(t *testing.T, dir string) *bleve.Index {
	t.Helper()
	opened, err := bleve.Open(dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, opened.Close()) })
	return opened
}

func TestConformance(t *testing.T) {
	indextest.Run(t, mustOpen(t, t.TempDir()))
}
