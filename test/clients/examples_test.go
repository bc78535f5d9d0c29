//go:build integration

package clients_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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
	script := strings.Join(blocksOf(t, "../../docs/agents.md", "sh"), "")
	output := run(t, t.TempDir(), nil, "bash", "-e", "-o", "pipefail", "-c", strings.ReplaceAll(script, "http://127.0.0.1:8080", server))
	assert.NotContains(t, output, `"code"`)
	assert.Contains(t, output, `"match": "normalized"`)
	assert.Contains(t, output, `"match": "approximate"`)
}
