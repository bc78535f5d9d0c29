//go:build integration

package clients_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAJavaScriptLibraryVerifiesAReceipt(t *testing.T) {
	script, err := os.ReadFile("testdata/jose.mjs")
	require.NoError(t, err)
	page, settings := startSite(t)
	_, env := startServer(t, settings)
	output := run(t, npmPackage(t, "jose", "6.1.0"), env, "node", "--input-type=module", "--eval", string(script), page, quote)
	assert.Contains(t, output, "accepted, and refused")
}
