//go:build linux

package launcher_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/chromium/launcher"
)

func TestFindPassesOverAStub(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	install := func(name, script string) string {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700))
		return path
	}

	stub := install("chromium-browser", "echo requires the chromium snap >&2; exit 1")
	_, err := launcher.Find()
	require.ErrorIs(t, err, launcher.ErrNotFound)
	require.ErrorContains(t, err, stub+" does not run")

	chrome := install("google-chrome", "echo Google Chrome")
	found, err := launcher.Find()
	require.NoError(t, err)
	assert.Equal(t, chrome, found)
}
