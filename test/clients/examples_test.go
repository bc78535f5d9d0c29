//go:build integration

package clients_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestExamples(t *testing.T) {
	page, settings := startSite(t)
	_, env := startServer(t, settings)
	for example, interpreter := range map[string]string{
		"quote.sh":  "sh",
		"quote.py":  "python3",
		"quote.mts": filepath.Join(npmPackage(t, "tsx", "4.23.16"), "node_modules", ".bin", "tsx"),
	} {
		t.Run(example, func(t *testing.T) {
			output := run(t, "../../examples", env, interpreter, example, page, quote)
			assert.Contains(t, output, "# Oban ferries\n\n"+quote)
			assert.Contains(t, output, "\nexact\n"+page+"#:~:text=The%20ferry")
		})
	}
}

// TestDocs runs the shell examples of docs/agents.md as one script, against the sample site.
func TestDocs(t *testing.T) {
	_, settings := startSite(t)
	server := startOpenServer(t, settings)
	docs, err := os.ReadFile("../../docs/agents.md")
	require.NoError(t, err)
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(docs, -1) {
		script.Write(block[1])
	}
	output := run(t, t.TempDir(), nil, "bash", "-e", "-o", "pipefail", "-c", strings.ReplaceAll(script.String(), "http://127.0.0.1:8080", server))
	assert.NotContains(t, output, `"code"`)
	assert.Contains(t, output, `"match": "normalized"`)
	assert.Contains(t, output, `"match": "approximate"`)
}
