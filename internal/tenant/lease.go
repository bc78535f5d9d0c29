package tenant

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
)

const (
	// leaseTerm rides out a slow catalogue, and is how long a dead holder's tenant may wait for another.
	leaseTerm = 10 * tick
	// releaseTimeout keeps a catalogue that is down from holding up a shutdown.
	releaseTimeout = 5 * time.Second
)

// lease tells other processes that this one has a tenant open. It renews itself,
// so it lasts however long the tenant takes to open, to answer or to close.
type lease struct {
	ledger         Ledger
	tenant, holder string
	wakeAt         atomic.Pointer[time.Time]

	stop     context.CancelFunc
	renewing sync.WaitGroup
}

// take has the lease renewed until release. It calls erased if an erasure begins meanwhile.
func (l *lease) take(ctx context.Context, log *zap.Logger, erased func()) error {
	l.setWake(time.Now().Add(reopenAfter))
	if err := l.renew(ctx); err != nil {
		return err
	}
	ctx, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	l.renewing.Go(func() {
		for failing := false; sleep(ctx, tick); {
			err := l.renew(ctx)
			if errors.Is(err, ErrErased) {
				erased()
			} else if err != nil && !failing && ctx.Err() == nil {
				log.Warn("the tenant's lease was not renewed", zap.Error(err))
			}
			failing = err != nil
		}
	})
	return nil
}

// setWake says when the tenant next has work to do.
func (l *lease) setWake(at time.Time) { l.wakeAt.Store(&at) }

func (l *lease) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, leaseTerm)
	defer cancel()
	held, err := l.ledger.LeaseTenant(ctx, l.tenant, l.holder, leaseTerm, *l.wakeAt.Load())
	if err == nil && !held {
		return ErrErased
	}
	return err
}

// release gives the lease back. One that is not given back runs out, and so wakes the tenant.
func (l *lease) release() error {
	l.stop()
	l.renewing.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	return l.ledger.ReleaseTenant(ctx, l.tenant, l.holder, *l.wakeAt.Load())
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
