//go:build integration

package clients_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMCP_TypeScriptClientCallsEveryTool(t *testing.T) {
	script, err := os.ReadFile("testdata/mcp.mjs")
	require.NoError(t, err)
	page, settings := startSite(t)
	_, overHTTP := startServer(t, settings)

	for _, client := range []struct{ name, version string }{{"sdk", "1.32.3"}, {"client", "2.6.0"}} {
		dir := npmPackage(t, "@modelcontextprotocol/"+client.name, client.version)
		for transport, env := range map[string][]string{"http": overHTTP, "stdio": append(settings, "SB_DATA_DIR="+t.TempDir())} {
			t.Run(client.version+"/"+transport, func(t *testing.T) {
				output := run(t, dir, env, "node", "--input-type=module", "--eval", string(script), client.name, transport, binary, page, quote)
				assert.Contains(t, output, "called act analyze check_quotes check_support map read read_surface search\n")
			})
		}
	}
}
