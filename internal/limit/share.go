package limit

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	// activeFor outlasts the pause between an agent's calls, so that its next one finds room at once.
	activeFor = 10 * time.Second
	// callingFor bridges calls that follow one another, and is short, as a flood is held far back meanwhile.
	callingFor = 2 * time.Second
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
func (h *share) isActive(within time.Duration) bool {
	return h.wanted() > 0 || time.Since(h.leftAt) < within
}

// wanted counts the tenant's requests and crawl jobs that hold or wait.
func (h *share) wanted() int64 { return int64(h.users[Foreground] + h.users[Background]) }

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
	maps.DeleteFunc(s.shares, func(_ string, h *share) bool { return !h.isActive(activeFor) && h.users[Idle] == 0 })
	if s.shares[name] == nil {
		s.shares[name] = &share{name: name}
	}
	return s.shares[name]
}

// tenantLimit returns the most that each tenant may hold: all but the reserve, or half while another is active.
// Half of a resource that is Beside the cores can still fill them, so there a flood gets a quarter while a modest tenant calls.
func (s *Semaphore) tenantLimit() func(*share) int64 {
	floods := func(h *share) bool { return h != nil && h.wanted() > s.Capacity }
	isContended, hasModest := len(s.active(activeFor)) > 1, false
	if s.Beside != nil {
		hasModest = slices.ContainsFunc(append(s.active(callingFor), s.Beside.calling()...), func(name string) bool { return !floods(s.shares[name]) })
	}
	return func(h *share) int64 {
		switch {
		case hasModest && floods(h):
			return s.Capacity / 4
		case isContended:
			return s.Capacity / 2
		}
		return s.shared()
	}
}

func (s *Semaphore) active(within time.Duration) (names []string) {
	for name, h := range s.shares {
		if name != "" && h.isActive(within) {
			names = append(names, name)
		}
	}
	return names
}

// calling lists the tenants that are using the cores.
func (c *CPU) calling() []string {
	c.cores.mu.Lock()
	defer c.cores.mu.Unlock()
	return c.cores.active(callingFor)
}
