package crawltest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store"
)

// Hasten makes the waiting jobs of a kind due now, so that no test waits out a schedule's minute.
func Hasten(t testing.TB, kept *store.Store, kind string) {
	_, err := kept.DB().ExecContext(t.Context(), `UPDATE river_job SET scheduled_at = created_at WHERE kind = $1 AND state = 'available'`, kind)
	require.NoError(t, err)
}
