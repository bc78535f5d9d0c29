package harness

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Run is the timing of a list of pages.
type Run struct {
	Latencies []time.Duration
	Elapsed   time.Duration
}

// Time visits the URLs, so many at once. Any failure fails the run.
func Time(urls []string, atOnce int, visit func(url string) error) (Run, error) {
	run := Run{Latencies: make([]time.Duration, len(urls))}
	var group errgroup.Group
	group.SetLimit(atOnce)
	began := time.Now()
	for i, url := range urls {
		group.Go(func() error {
			started := time.Now()
			if err := visit(url); err != nil {
				return fmt.Errorf("%s: %w", url, err)
			}
			run.Latencies[i] = time.Since(started)
			return nil
		})
	}
	err := group.Wait()
	run.Elapsed = time.Since(began)
	return run, err
}

// Add joins another run to this one.
func (r *Run) Add(other Run) {
	r.Latencies = append(r.Latencies, other.Latencies...)
	r.Elapsed += other.Elapsed
}

// Median is the middle latency.
func (r Run) Median() time.Duration {
	sorted := slices.Sorted(slices.Values(r.Latencies))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// PerSecond is the throughput in pages.
func (r Run) PerSecond() float64 { return float64(len(r.Latencies)) / r.Elapsed.Seconds() }
