//go:build integration

package clients_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSchemathesis_FindsNoReplyOutsideTheSpec(t *testing.T) {
	schemathesis := filepath.Join(pythonPackage(t, "schemathesis", "4.32.5"), "bin", "schemathesis")
	hooks, err := filepath.Abs("testdata/hooks.py")
	require.NoError(t, err)
	page, settings := startSite(t)
	server, _ := startServer(t, settings)

	t.Log(run(t, t.TempDir(), []string{"SCHEMATHESIS_HOOKS=" + hooks, "PAGE=" + page, "PYTHONDONTWRITEBYTECODE=1"},
		schemathesis, "run", server+"/openapi.yml", "--url", server, "--header", "X-API-Key: "+apiKey,
		"--checks", "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance",
		"--phases", "examples,coverage,fuzzing", "--max-examples", "10", "--seed", "1", "--workers", "2", "--warnings", "off", "--continue-on-failure", "--no-color"))
}
