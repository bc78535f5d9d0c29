package limit

import (
	"context"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	// cpuQueue is a few seconds of ordinary pages for each core.
	cpuQueue = 256
	// cpuPatience is the read timeout of common proxies; a caller has left by then.
	cpuPatience = 60 * time.Second
	// cpuRetryAfter is about how long such a queue takes.
	cpuRetryAfter = 5 * time.Second
)

// CPU admits one computation for each core, and one more for requests alone.
// Any more would only hold more pages in memory.
type CPU struct {
	cores  *Semaphore
	stages *prometheus.HistogramVec
}

// NewCPU returns the limiter that the whole process should share. Metrics may be nil.
func NewCPU(metrics prometheus.Registerer) *CPU {
	cores := runtime.GOMAXPROCS(0)
	return &CPU{
		cores: &Semaphore{
			Capacity: int64(cores) + 1, Reserved: 1, Queue: cpuQueue * cores, Patience: cpuPatience,
			Busy:    Busy(cpuRetryAfter, "all %d cores are in use and the queue is full; retry later", cores),
			Seconds: NewTenantSeconds(metrics, "sb_tenant_cpu_seconds_total", "Time for which a tenant's work held a core."),
		},
		stages: promauto.With(metrics).NewHistogramVec(prometheus.HistogramOpts{
			Name: "sb_stage_seconds",
			Help: "Time spent on a page after its capture, by stage.",
		}, []string{"stage"}),
	}
}

// Acquire waits for a core, and times a stage until release is called. Do not nest it.
func (c *CPU) Acquire(ctx context.Context, stage string) (release func(), err error) {
	leave, err := c.cores.Acquire(ctx, 1)
	if err != nil {
		return nil, err
	}
	stop := c.Time(stage)
	return func() {
		stop()
		leave()
	}, nil
}

// TryAcquire is Acquire for work that can be left out. It fails if requests and crawls want every core.
func (c *CPU) TryAcquire(ctx context.Context, stage string) (release func(), isFree bool) {
	if c.cores.isWanted() {
		return nil, false
	}
	release, err := c.Acquire(ctx, stage)
	return release, err == nil
}

// Time times a stage that mostly waits, and so needs no core, until stop is called.
func (c *CPU) Time(stage string) (stop func()) {
	timer := prometheus.NewTimer(c.stages.WithLabelValues(stage))
	return func() { timer.ObserveDuration() }
}

// Waiting returns how many computations wait for a core.
func (c *CPU) Waiting() int {
	_, waiting := c.cores.Load()
	return waiting
}
