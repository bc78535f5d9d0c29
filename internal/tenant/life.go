package tenant

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"time"

	"go.uber.org/zap"
)

const (
	// tick is how soon a tenant that is due, idle or being erased is noticed.
	tick = 2 * time.Second
	// longIdle outlasts the pauses of a caller at work. Opening again takes some tens of milliseconds.
	longIdle = time.Minute
	// briefIdle applies while more than keptOpen tenants are open, as each costs megabytes and polls its job queue.
	briefIdle = 2 * tick
	keptOpen  = 8
	// reopenAfter is how soon a tenant that failed is tried again, unless it is called first.
	reopenAfter = time.Minute
	// wakesPerTick spreads out the tenants that are all due on the hour.
	wakesPerTick = 8
	// maxWoken leaves room for callers while many tenants have lasting work, as when the index is down.
	maxWoken = maxOpen * 3 / 4
	// askTimeout keeps a tenant whose catalogue is stuck from holding up its own end.
	askTimeout = 5 * time.Second
	// callerPoll is how soon a closing tenant notices that its last caller has left.
	callerPoll = 20 * time.Millisecond
)

// hold is the life of an entry: it opens the tenant, keeps it for as long as it is needed, and closes it.
func (r *Registry[P]) hold(e *entry[P]) {
	defer r.remove(e)
	log := r.config.Logger.With(zap.String("tenant", e.name))
	held := &lease{ledger: r.config.Ledger, tenant: e.name, holder: r.holder}
	var err error
	if !e.isWoken { // Or a tenant that was erased just as it fell due would be made anew.
		err = r.config.Ledger.AddTenant(e.alive, e.name)
	}
	if err == nil {
		err = held.take(e.alive, log, func() { e.stop(ErrErased) })
	}
	if err != nil {
		e.fail(err, log)
		return
	}

	var closeErr error
	if e.parts, err = r.config.Open(e.alive, e.name); err != nil {
		e.fail(err, log)
		held.setWake(time.Now().Add(reopenAfter))
	} else {
		close(e.opened)
		r.keep(e, held)
		closeErr = e.parts.Close()
	}
	if err := errors.Join(closeErr, held.release()); err != nil {
		log.Warn("the tenant was not closed cleanly", zap.Error(err))
	}
}

// fail tells those who wait why the tenant does not open.
func (e *entry[P]) fail(err error, log *zap.Logger) {
	if e.alive.Err() == nil && !errors.Is(err, ErrErased) {
		log.Error("the tenant cannot be opened", zap.Error(err))
	}
	e.err = cmp.Or(context.Cause(e.alive), err)
	e.stop(nil)
	close(e.opened)
}

// keep returns once the tenant is to be closed and its callers have left. It tells the lease of the tenant's next work.
func (r *Registry[P]) keep(e *entry[P], held *lease) {
	for sleep(e.alive, tick) {
		// Read first, since a caller who leaves later may leave work that is not seen below.
		_, lastUsed := r.useOf(e)
		wakeAt := nextWork(e.alive, e.parts)
		held.setWake(wakeAt)
		if !e.parts.InUse() {
			r.stopIfIdle(e, lastUsed, wakeAt)
		}
	}
	for callers, _ := r.useOf(e); callers > 0; callers, _ = r.useOf(e) {
		time.Sleep(callerPoll)
	}
	held.setWake(nextWork(context.WithoutCancel(e.alive), e.parts))
}

func (r *Registry[P]) useOf(e *entry[P]) (callers int, lastUsed time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return e.callers, e.lastUsed
}

func (r *Registry[P]) stopIfIdle(e *entry[P], lastUsed, wakeAt time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	patience := longIdle
	if len(r.entries) > keptOpen {
		patience = briefIdle
	}
	if e.callers == 0 && e.lastUsed.Equal(lastUsed) && time.Since(lastUsed) > patience && time.Until(wakeAt) > patience {
		e.stop(nil)
	}
}

// nextWork takes a tenant that cannot tell for one that has work now.
func nextWork(ctx context.Context, parts Parts) time.Time {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	next, err := parts.NextWork(ctx)
	if err != nil {
		return time.Now()
	}
	return next
}

// wakeDue opens the tenants that have work to do, until the Registry is closed.
func (r *Registry[P]) wakeDue() {
	for failing := false; ; {
		due, err := r.config.Ledger.DueTenants(r.alive)
		if err != nil && !failing && r.alive.Err() == nil {
			r.config.Logger.Warn("the tenants that have work to do cannot be listed", zap.Error(err))
		}
		failing = err != nil
		r.wake(due)
		if !sleep(r.alive, tick) {
			return
		}
	}
}

// wake opens some of the tenants. One that finds no room stays due.
func (r *Registry[P]) wake(names []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	most := min(len(r.entries)+wakesPerTick, maxWoken)
	for _, name := range names {
		if r.entries[name] == nil && len(r.entries) < most && r.alive.Err() == nil {
			r.add(&entry[P]{name: name, isWoken: true})
		}
	}
}

// trimMemory gives back what a crowd of tenants took, once it has gone. An idle program would keep that for many minutes.
func (r *Registry[P]) trimMemory() {
	for wasCrowded := false; sleep(r.alive, tick); {
		isCrowded := r.Len() > keptOpen
		if wasCrowded && !isCrowded {
			debug.FreeOSMemory()
		}
		wasCrowded = isCrowded
	}
}
