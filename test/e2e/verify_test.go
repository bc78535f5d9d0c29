package e2e_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVerifyNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	server, api, _ := serveBinary(t, dataDir)
	_, punctures := indexBoth(t, api, "segments")
	require.NoError(t, server.Process.Signal(syscall.SIGTERM))
	require.NoError(t, server.Wait())

	output, err := program(t, dataDir, "verify").CombinedOutput()
	require.NoError(t, err, string(output))

	// Another snapshot's file decodes well, so only the hash can tell.
	files, err := filepath.Glob(filepath.Join(dataDir, "artifacts", "*", "*.snapshot.json.zst"))
	require.NoError(t, err)
	require.Len(t, files, 2)
	for _, move := range [][2]string{{files[0], files[0] + ".old"}, {files[1], files[0]}, {files[0] + ".old", files[1]}} {
		require.NoError(t, os.Rename(move[0], move[1]))
	}
	output, err = program(t, dataDir, "verify").CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), punctures.Snapshot.SnapshotID)
}
