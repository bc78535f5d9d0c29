//go:build integration

package typesense_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/index/typesense"
)

func realServer(t *testing.T) typesense.Config {
	t.Helper()
	address := os.Getenv("SB_TEST_TYPESENSE_URL")
	require.NotEmpty(t, address, "run this test through scripts/with-typesense.sh")
	return typesense.Config{URLs: []string{address}, APIKey: os.Getenv("SB_TEST_TYPESENSE_API_KEY"), Timeout: time.Minute}
}

func TestConformance(t *testing.T) {
	backend, err := typesense.New(realServer(t))
	require.NoError(t, err)
	indextest.Run(t, backend)
}
