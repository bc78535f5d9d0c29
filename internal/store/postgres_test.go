//go:build integration

package store_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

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

func TestManyTenantsLocksTakeFewConnections(t *testing.T) {
	root := newRig(t)
	var unlocks []func()
	for i := range 4 {
		unlock, err := root.tenant(fmt.Sprint("t", i)).Lock(t.Context(), "vectors")
		require.NoError(t, err)
		defer unlock()
		unlocks = append(unlocks, unlock)
	}
	last := root.tenant("last")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := last.Lock(ctx, "vectors")
	require.ErrorIs(t, err, context.DeadlineExceeded)

	unlocks[0]()
	unlock, err := last.Lock(t.Context(), "vectors")
	require.NoError(t, err)
	unlock()
}

func TestATenantsCanceledQueriesFailNoOther(t *testing.T) {
	db := newRig(t).tenant("a").DB()
	var callers errgroup.Group
	for i := range 64 {
		callers.Go(func() error {
			if i%8 != 7 {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				tx, err := db.BeginTx(t.Context(), nil)
				if err != nil {
					return err
				}
				defer func() { _ = tx.Rollback() }()
				time.AfterFunc(20*time.Millisecond, cancel)
				_, _ = tx.ExecContext(ctx, `SELECT pg_sleep(5)`)
				return nil
			}
			_, err := db.ExecContext(t.Context(), `SELECT 1 FROM tabs`)
			return err
		})
	}
	require.NoError(t, callers.Wait())
}
