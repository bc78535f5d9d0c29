package limit

import (
	"cmp"
	"maps"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	// activeFor outlasts the pause between an agent's calls, so that its next one finds room at once.
	activeFor = 10 * time.Second
	// fullQueues is how many tenants may each fill a queue before all are turned away.
	fullQueues = 8
)

// NewTenantSeconds registers a counter for Semaphore.Seconds. Metrics may be nil.
func NewTenantSeconds(metrics prometheus.Registerer, name, help string) *prometheus.CounterVec {
	return promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"tenant"})
}

// share is one tenant's part of a Semaphore.
type share struct {
	// name is empty on a server that has no tenants.
	name string
	held [priorities]int64
	// users counts those who hold or wait, by priority.
	users [priorities]int
	// turn is the number of its last admission.
	turn uint64
	// leftAt is the last end of a request or of a crawl's work.
	leftAt time.Time
}

func (h *share) join(priority Priority) { h.users[priority]++ }

func (h *share) leave(priority Priority) {
	if h.users[priority]--; priority != Idle {
		h.leftAt = time.Now()
	}
}

// isActive passes over idle work, for which nobody should be held back.
func (h *share) isActive() bool {
	return h.users[Foreground]+h.users[Background] > 0 || time.Since(h.leftAt) < activeFor
}

// heldDownTo is what the tenant holds at a priority and above, since its crawls never hold its requests back.
func (h *share) heldDownTo(priority Priority) (held int64) {
	for _, weight := range h.held[:priority+1] {
		held += weight
	}
	return held
}

// allows reports whether a weight keeps the tenant within most, with extra counted as held. Its first always does.
func (h *share) allows(priority Priority, extra, weight, most int64) bool {
	held := h.heldDownTo(priority) + extra
	return h.name == "" || held == 0 || held+weight <= most
}

// goesBefore puts the tenant that holds less first, and then the one that was served longer ago.
func (h *share) goesBefore(other *share) bool {
	return cmp.Or(cmp.Compare(h.heldDownTo(Idle), other.heldDownTo(Idle)), cmp.Compare(h.turn, other.turn)) < 0
}

func (s *Semaphore) shareOf(name string) *share {
	if s.shares == nil {
		s.shares = map[string]*share{}
	}
	maps.DeleteFunc(s.shares, func(_ string, h *share) bool { return !h.isActive() && h.users[Idle] == 0 })
	if s.shares[name] == nil {
		s.shares[name] = &share{name: name}
	}
	return s.shares[name]
}

// tenantLimit is the most that one tenant may hold: all but the reserve, or half while another is active.
func (s *Semaphore) tenantLimit() int64 {
	active := 0
	for _, h := range s.shares {
		if h.name != "" && h.isActive() {
			active++
		}
	}
	if active > 1 {
		return s.Capacity / 2
	}
	return s.shared()
}
