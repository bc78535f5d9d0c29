// Package service holds the use cases, once for every front end. Requests and
// replies carry the API's JSON names, and failures are page.Errors.
package service

import (
	"cmp"
	"context"
	"net/http"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/browse/fetch"
	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
	"semantic-browser/internal/surface"
)

// Config holds the parts that a Service works with. It closes none of them.
type Config struct {
	Browser *chromium.Pool
	Fetcher *fetch.Client
	Store   *store.Store
	Index   index.Index
	// OpenTypesense connects to a server that a request names, if the operator allows it.
	// It reports whether that server is the one behind Index.
	OpenTypesense func(TypesenseOptions) (named index.Index, isOwn bool, err error)
	// HostConcurrency bounds the visits to one host that run or wait at once. Zero sets no bound.
	HostConcurrency int
	// SurfaceBytes bounds a posted Surface snapshot. Zero means surface.MaxBytes.
	SurfaceBytes int
	Retention    store.Retention
	Logger       *zap.Logger
	Metrics      prometheus.Registerer
}

// Service is safe for concurrent use.
type Service struct {
	browser       *chromium.Pool
	fetcher       *fetch.Client
	store         *store.Store
	index         index.Index
	openTypesense func(TypesenseOptions) (named index.Index, isOwn bool, err error)
	surfaceBytes  int
	retention     store.Retention
	log           *zap.Logger

	hosts   *hostLimit
	indexer *indexer
	// cores admits one parse or analysis for each core. More would only hold more trees in memory.
	cores  chan struct{}
	stages *prometheus.HistogramVec
}

// New returns a Service. Run Maintain beside it.
func New(config Config) *Service {
	return &Service{
		browser:       config.Browser,
		fetcher:       config.Fetcher,
		store:         config.Store,
		index:         config.Index,
		openTypesense: config.OpenTypesense,
		surfaceBytes:  cmp.Or(config.SurfaceBytes, surface.MaxBytes),
		retention:     config.Retention,
		log:           config.Logger,
		hosts:         newHostLimit(config.HostConcurrency),
		indexer:       newIndexer(config.Store, config.Logger),
		cores:         make(chan struct{}, runtime.GOMAXPROCS(0)+1),
		stages: promauto.With(config.Metrics).NewHistogramVec(prometheus.HistogramOpts{
			Name: "sb_stage_seconds",
			Help: "Time spent on a page after its capture, by stage.",
		}, []string{"stage"}),
	}
}

// Close stops writing to the index.
func (s *Service) Close() error {
	s.indexer.close()
	return nil
}

// timed measures a stage until the returned function is called.
func (s *Service) timed(stage string) func() {
	timer := prometheus.NewTimer(s.stages.WithLabelValues(stage))
	return func() { timer.ObserveDuration() }
}

// computing is timed for a stage that needs a core to itself.
func (s *Service) computing(stage string) func() {
	s.cores <- struct{}{}
	stop := s.timed(stage)
	return func() {
		stop()
		<-s.cores
	}
}

// PoolStats is the load on the browser.
type PoolStats = chromium.Stats

// Pool returns the load on the browser at this moment.
func (s *Service) Pool() PoolStats { return s.browser.Stats() }

// Readiness says which parts can serve.
type Readiness struct {
	Ready bool `json:"ready"`
	// Checks holds "ok", or what is wrong, for the browser, the store and the index.
	Checks map[string]string `json:"checks"`
}

// readyTimeout covers a cold start of Chromium on a busy machine.
const readyTimeout = 20 * time.Second

// Ready checks each part.
func (s *Service) Ready(ctx context.Context) Readiness {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	readiness := Readiness{Ready: true, Checks: map[string]string{}}
	for part, ping := range map[string]func(context.Context) error{
		"browser": s.browser.Ping, "store": s.store.Ping, "index": s.index.Ping,
	} {
		readiness.Checks[part] = "ok"
		if err := ping(ctx); err != nil {
			s.log.Warn("not ready", zap.String("part", part), zap.Error(err))
			readiness.Ready, readiness.Checks[part] = false, page.Public(err).Message
		}
	}
	return readiness
}

func invalid(format string, args ...any) error {
	return page.Errorf(page.CodeInvalidRequest, format, args...)
}

// countGiven counts the alternatives of a request that were given.
func countGiven(given ...bool) (count int) {
	for _, is := range given {
		if is {
			count++
		}
	}
	return count
}

func isErrorStatus(status int) bool { return status >= http.StatusBadRequest }
