package chromium

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"semantic-browser/internal/page"
)

// The stages of a page, in order.
const (
	stageQueue = "queue"
	stageTab   = "tab"
	stageLoad  = "load"
	stageRead  = "read"
)

type metrics struct {
	stages   *prometheus.HistogramVec
	pages    *prometheus.CounterVec
	launches prometheus.Counter
	crashes  prometheus.Counter
}

func newMetrics(registerer prometheus.Registerer, stats func() Stats) *metrics {
	factory := promauto.With(registerer)
	gauge := func(name, help string, value func() int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("sb_browser_pool_capacity", "Pages that may render at once.", func() int { return stats().Capacity })
	gauge("sb_browser_pool_in_use", "Pages that are rendering.", func() int { return stats().InUse })
	gauge("sb_browser_queue_length", "Pages that wait for a tab.", func() int { return stats().Queued })
	return &metrics{
		stages: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "sb_browser_stage_seconds", Help: "Time that a page spends in each stage: queue, tab, load and read.",
			Buckets: prometheus.ExponentialBuckets(0.005, 2, 14),
		}, []string{"stage"}),
		pages: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "sb_browser_pages_total", Help: "Pages by outcome: ok, canceled, or an error code such as busy.",
		}, []string{"outcome"}),
		launches: factory.NewCounter(prometheus.CounterOpts{Name: "sb_browser_launches_total", Help: "Browsers started."}),
		crashes:  factory.NewCounter(prometheus.CounterOpts{Name: "sb_browser_crashes_total", Help: "Browsers that died or stopped answering."}),
	}
}

func (m *metrics) countPage(err error) {
	outcome := cmp.Or(string(page.CodeOf(err)), "ok")
	if outcome == string(page.CodeInternal) && errors.Is(err, context.Canceled) {
		outcome = "canceled"
	}
	m.pages.WithLabelValues(outcome).Inc()
}

// stopwatch returns a func that records the time since its last call as a stage.
func (m *metrics) stopwatch() func(stage string) {
	last := time.Now()
	return func(stage string) {
		now := time.Now()
		m.stages.WithLabelValues(stage).Observe(now.Sub(last).Seconds())
		last = now
	}
}
