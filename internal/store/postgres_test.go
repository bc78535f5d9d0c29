//go:build integration

package store_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store/storetest"
)

func TestALockOutlastsTheServersLimitOnIdleTransactions(t *testing.T) {
	config := storetest.Config(t)
	require.NotEmpty(t, config.DatabaseURL, "run this with make test-integration")
	other := storetest.Open(t, config)
	config.DatabaseURL += "&idle_in_transaction_session_timeout=1000"
	unlock, err := storetest.Open(t, config).Lock(t.Context(), "long")
	require.NoError(t, err)
	defer unlock()

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	_, err = other.Lock(ctx, "long")
	require.ErrorIs(t, err, context.DeadlineExceeded)
}
