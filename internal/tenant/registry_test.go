package tenant_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"semantic-browser/internal/store"
	"semantic-browser/internal/store/storetest"
	"semantic-browser/internal/tenant"
)

// rig is a Registry on a real ledger, whose tenants all have the same work.
type rig struct {
	*tenant.Registry[*rig]
	t             *testing.T
	ledger        *store.Store
	opens, closes atomic.Int32
	dueAt         atomic.Pointer[time.Time]
	inUse, broken atomic.Bool
	// isSlow has opening and closing each outlast a lease.
	isSlow atomic.Bool
}

func (r *rig) NextWork(context.Context) (time.Time, error) { return *r.dueAt.Load(), nil }
func (r *rig) InUse() bool                                 { return r.inUse.Load() }

func (r *rig) Close() error {
	r.dawdle()
	r.closes.Add(1)
	return nil
}

func (r *rig) dawdle() {
	if r.isSlow.Load() {
		time.Sleep(30 * time.Second)
	}
}

func withRig(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, ledger: storetest.Open(t, store.Config{Dir: t.TempDir()})}
		r.dueAt.Store(new(time.Now().Add(24 * time.Hour)))
		r.Registry = tenant.NewRegistry(tenant.Config[*rig]{Ledger: r.ledger, Wake: true, Logger: zap.NewNop(), Open: func(context.Context, string) (*rig, error) {
			if r.broken.Load() {
				return nil, errors.New("broken")
			}
			r.dawdle()
			r.opens.Add(1)
			return r, nil
		}})
		defer r.Registry.Close()
		test(t, r)
	})
}

func (r *rig) call(name string) error {
	return r.Use(r.t.Context(), name, func(context.Context, *rig) error { return nil })
}

func TestAnIdleTenantIsClosedAndWokenForItsWork(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.dueAt.Store(new(time.Now().Add(5 * time.Minute)))
		require.NoError(t, errors.Join(r.call("a"), r.call("a")))
		time.Sleep(2 * time.Minute)
		assert.Equal(t, []int32{1, 1}, []int32{r.opens.Load(), r.closes.Load()})
		time.Sleep(5 * time.Minute)
		assert.Equal(t, []int32{2, 1}, []int32{r.opens.Load(), r.closes.Load()}, "it stays open while it has work")
	})
}

func TestFewIdleTenantsStayOpen(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.inUse.Store(true)
		for i := range 12 {
			require.NoError(t, r.call(fmt.Sprint("t", i)))
		}
		time.Sleep(10 * time.Second)
		assert.Equal(t, 12, r.Len(), "each has a tab open")
		r.inUse.Store(false)
		time.Sleep(10 * time.Second)
		assert.LessOrEqual(t, r.Len(), 8)
	})
}

func TestADeadHoldersTenantIsWoken(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		require.NoError(t, r.ledger.AddTenant(t.Context(), "a"))
		_, err := r.ledger.LeaseTenant(t.Context(), "a", "dead", time.Minute, *r.dueAt.Load())
		require.NoError(t, err)
		time.Sleep(3 * time.Minute)
		opens := r.opens.Load()
		assert.Positive(t, opens)
		time.Sleep(3 * time.Minute)
		assert.Equal(t, []int32{opens, opens}, []int32{r.opens.Load(), r.closes.Load()}, "and then rests")
	})
}

func TestAFailureToOpenIsNotKept(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.broken.Store(true)
		require.ErrorContains(t, r.call("a"), "broken")
		r.broken.Store(false)
		assert.NoError(t, r.call("a"))
	})
}

func TestAnErasureEndsCallsAndWaitsForThem(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		go func() {
			assert.NoError(t, r.Use(t.Context(), "a", func(ctx context.Context, _ *rig) error {
				<-ctx.Done()
				assert.True(t, tenant.Erased(ctx))
				time.Sleep(time.Minute) // longer than a lease
				return nil
			}))
		}()
		synctest.Wait()
		require.NoError(t, r.ledger.EraseTenant(t.Context(), "a", func() error {
			assert.EqualValues(t, 1, r.closes.Load())
			assert.ErrorIs(t, r.call("a"), tenant.ErrErased)
			return nil
		}))
		synctest.Wait()
		assert.NoError(t, r.call("a"), "the name is free again")
	})
}

func TestAnErasureWaitsForATenantThatIsSlowToOpenAndClose(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.isSlow.Store(true)
		go func() { _ = r.call("a") }()
		synctest.Wait()
		require.NoError(t, r.ledger.EraseTenant(t.Context(), "a", func() error {
			assert.EqualValues(t, 1, r.closes.Load())
			return nil
		}))
	})
}

func TestATenantThatIsSlowToCloseIsNotTakenForDead(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		require.NoError(t, r.call("a"))
		r.isSlow.Store(true)
		time.Sleep(4 * time.Minute)
		assert.Equal(t, []int32{1, 1}, []int32{r.opens.Load(), r.closes.Load()})
	})
}

// crowd is a ledger that always lists the same tenants as due, and notes those that it is asked to add.
type crowd struct {
	due   []string
	added []string
}

func (c *crowd) DueTenants(context.Context) ([]string, error)                   { return c.due, nil }
func (c *crowd) ReleaseTenant(context.Context, string, string, time.Time) error { return nil }

func (c *crowd) AddTenant(_ context.Context, name string) error {
	c.added = append(c.added, name)
	return nil
}

func (c *crowd) LeaseTenant(context.Context, string, string, time.Duration, time.Time) (bool, error) {
	return true, nil
}

func TestWakingLeavesRoomForCallersAndMakesNoTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, ledger := &rig{t: t}, &crowd{}
		for i := range 300 {
			ledger.due = append(ledger.due, fmt.Sprint("t", i))
		}
		r.dueAt.Store(new(time.Now()))
		r.Registry = tenant.NewRegistry(tenant.Config[*rig]{
			Ledger: ledger, Wake: true, Logger: zap.NewNop(), Open: func(context.Context, string) (*rig, error) { return r, nil },
		})
		defer r.Registry.Close()
		time.Sleep(2 * time.Minute)
		assert.Greater(t, r.Len(), 100)
		require.NoError(t, r.call("caller"))
		assert.Equal(t, []string{"caller"}, ledger.added)
	})
}
