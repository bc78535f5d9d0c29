package tenant

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"
)

const (
	// tick is how soon a tenant that is due, idle or being erased is noticed.
	tick = 2 * time.Second
	// leaseTerm rides out a slow catalogue, and is how long a dead holder's tenant may wait for another.
	leaseTerm = 10 * tick
	// longIdle outlasts the pauses of a caller at work. Opening again takes some tens of milliseconds.
	longIdle = time.Minute
	// briefIdle applies while more than keptOpen tenants are open, as each costs megabytes and polls its job queue.
	briefIdle = 2 * tick
	keptOpen  = 8
	// wakesPerTick spreads out the tenants that are all due on the hour.
	wakesPerTick = 8
	// callerPoll is how soon a closing tenant notices that its last caller has left.
	callerPoll = 20 * time.Millisecond
)

// hold is the life of an entry: it opens the tenant, keeps its lease, and closes it.
func (r *Registry[P]) hold(e *entry[P]) {
	log := r.config.Logger.With(zap.String("tenant", e.name))
	if e.parts, e.err = r.open(e); e.err != nil {
		e.stop(nil)
	}
	close(e.opened)

	var err error
	if e.err == nil {
		r.keep(e, log)
	} else if !errors.Is(e.err, ErrErased) && r.alive.Err() == nil {
		log.Error("the tenant cannot be opened", zap.Error(e.err))
	}
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	wakeAt := time.Now().Add(reopenAfter)
	if e.err == nil {
		wakeAt = nextWork(ctx, e.parts)
		err = e.parts.Close()
	}
	// A lease that is not given back runs out, and so wakes the tenant.
	if err = errors.Join(err, r.config.Ledger.ReleaseTenant(ctx, e.name, r.holder, wakeAt)); err != nil {
		log.Warn("the tenant was not closed cleanly", zap.Error(err))
	}
	r.mu.Lock()
	delete(r.entries, e.name)
	r.mu.Unlock()
	close(e.closed)
}

func (r *Registry[P]) open(e *entry[P]) (none P, _ error) {
	if err := r.config.Ledger.AddTenant(e.alive, e.name); err != nil {
		return none, err
	}
	if err := r.lease(e, time.Now().Add(leaseTerm)); err != nil {
		return none, err
	}
	return r.config.Open(e.alive, e.name)
}

func (r *Registry[P]) lease(e *entry[P], wakeAt time.Time) error {
	ctx, cancel := context.WithTimeout(r.alive, leaseTerm)
	defer cancel()
	held, err := r.config.Ledger.LeaseTenant(ctx, e.name, r.holder, leaseTerm, wakeAt)
	if err == nil && !held {
		return ErrErased
	}
	return err
}

// keep renews the lease until the tenant is to be closed, and then until its callers have left.
func (r *Registry[P]) keep(e *entry[P], log *zap.Logger) {
	ticks := time.NewTicker(tick)
	defer ticks.Stop()
	for failing := false; ; {
		var stopped <-chan struct{}
		var polled <-chan time.Time
		if e.alive.Err() == nil {
			stopped = e.alive.Done()
		} else if polled = time.After(callerPoll); r.hasNoCallers(e) {
			return
		}
		select {
		case <-stopped:
		case <-polled:
		case <-ticks.C:
			err := r.renew(e)
			if err != nil && !failing && r.alive.Err() == nil {
				log.Warn("the tenant's lease was not renewed", zap.Error(err))
			}
			failing = err != nil
		}
	}
}

// renew also stops a tenant that is idle or is being erased.
func (r *Registry[P]) renew(e *entry[P]) error {
	// Read first, since a caller who leaves later may leave work that is not seen below.
	r.mu.Lock()
	lastUsed := e.lastUsed
	r.mu.Unlock()
	wakeAt, inUse := nextWork(e.alive, e.parts), e.parts.InUse()

	r.mu.Lock()
	patience := longIdle
	if len(r.entries) > keptOpen {
		patience = briefIdle
	}
	if e.callers == 0 && e.lastUsed.Equal(lastUsed) && !inUse && time.Since(lastUsed) > patience && time.Until(wakeAt) > patience {
		e.stop(nil)
	}
	r.mu.Unlock()

	err := r.lease(e, wakeAt)
	if errors.Is(err, ErrErased) {
		e.stop(err)
		return nil
	}
	return err
}

// nextWork takes a tenant that cannot tell for one that has work now.
func nextWork(ctx context.Context, parts Parts) time.Time {
	next, err := parts.NextWork(ctx)
	if err != nil {
		return time.Now()
	}
	return next
}

func (r *Registry[P]) hasNoCallers(e *entry[P]) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return e.callers == 0
}

// wakeDue opens the tenants that have work to do, until the Registry is closed.
func (r *Registry[P]) wakeDue() {
	for failing := false; r.alive.Err() == nil; {
		due, err := r.config.Ledger.DueTenants(r.alive)
		if err != nil && !failing && r.alive.Err() == nil {
			r.config.Logger.Warn("the tenants that have work to do cannot be listed", zap.Error(err))
		}
		failing = err != nil

		r.mu.Lock()
		limit := len(r.entries) + wakesPerTick
		for _, name := range due {
			if len(r.entries) < limit {
				_, _ = r.entryOf(name) // One that finds no room stays due.
			}
		}
		r.mu.Unlock()
		select {
		case <-r.alive.Done():
		case <-time.After(tick):
		}
	}
}
