package tabs

import (
	"cmp"
	"time"

	"semantic-browser/internal/limit"
)

const (
	// DefaultMax holds 1 to 2 GB of Chromium, on heavy sites.
	DefaultMax = 16
	// DefaultIdle outlasts a model's longest thought.
	DefaultIdle = 5 * time.Minute
	// DefaultAge bounds how long a tab can keep a browser from being replaced.
	DefaultAge = time.Hour
)

// Limits bound the tabs of a server. Zero values are defaults.
type Limits struct {
	Max       int
	Idle, Age time.Duration
}

// Places are the tabs that a server may have open, for all its tenants.
type Places struct {
	Limits
	free *limit.Semaphore
}

// NewPlaces keeps a quarter of them from any one tenant, since a tab may be held for an hour.
func NewPlaces(limits Limits) *Places {
	limits = Limits{cmp.Or(limits.Max, DefaultMax), cmp.Or(limits.Idle, DefaultIdle), cmp.Or(limits.Age, DefaultAge)}
	return &Places{limits, &limit.Semaphore{
		Capacity: int64(limits.Max), Reserved: int64(limits.Max+3) / 4,
		Busy: limit.Busy(retryAfter, "all %d tabs are open, or this tenant's share of them; "+
			"close one, wait until one has been idle for %s, or raise SB_MAX_TABS", limits.Max, limits.Idle),
	}}
}

// Stats is how many tabs are open, and may be.
type Stats struct {
	Capacity int `json:"capacity"`
	Open     int `json:"open"`
}

// Stats returns those of this moment.
func (p *Places) Stats() Stats {
	open, _ := p.free.Load()
	return Stats{Capacity: p.Max, Open: int(open)}
}
