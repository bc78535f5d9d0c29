//go:build integration

package model

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOtherFamiliesEqualTheReference(t *testing.T) {
	for _, name := range []string{MultilingualEmbedder, "sentence-transformers/all-mpnet-base-v2"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			require.NoError(t, HubFromEnvironment(os.Getenv).Pull(t.Context(), modelsDir(), name, func(_, _ int64) {}))
			holdToReference(t, name)
		})
	}
}
