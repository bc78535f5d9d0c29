// Package service holds the use cases, once for every front end. Requests and
// replies carry the API's JSON names, and failures are page.Errors.
package service

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/index"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/model"
	"semantic-browser/internal/page"
	"semantic-browser/internal/receipt"
	"semantic-browser/internal/service/tabs"
	"semantic-browser/internal/service/vectors"
	"semantic-browser/internal/store"
	"semantic-browser/internal/surface"
)

// Config holds the parts that a Service works with. It closes none of them.
type Config struct {
	Loader   *browse.Loader
	Analyzer *analyze.Analyzer
	// CPU is the limiter of the Loader and the Analyzer.
	CPU    *limit.CPU
	Memory *limit.Memory
	Store  *store.Store
	Index  index.Index
	// Models may be nil. Search and read then go by words.
	Models *model.Models
	Notary *receipt.Notary
	// OpenTypesense connects to a server that a request names, if the operator allows it.
	// It reports whether that server is the one behind Index.
	OpenTypesense func(TypesenseOptions) (named index.Index, isOwn bool, err error)
	// SurfaceBytes bounds a posted Surface snapshot. Zero means surface.MaxBytes.
	SurfaceBytes int
	Retention    store.Retention
	// Shared is that of all tenants. Without it the Service has its own, with the default limits.
	Shared *Shared
	// Replica says how this server's tabs are reached from other replicas.
	Replica tabs.Replica
	Logger  *zap.Logger
}

// Shared holds what the services of all tenants divide among them.
type Shared struct {
	readings *readings
	tabs     *tabs.Places
}

// NewShared returns the Shared of a process.
func NewShared(memory *limit.Memory, limits tabs.Limits) *Shared {
	return &Shared{readings: newReadings(memory.CacheBytes()), tabs: tabs.NewPlaces(limits)}
}

// Service serves one tenant. It is safe for concurrent use.
type Service struct {
	loader        *browse.Loader
	analyzer      *analyze.Analyzer
	cpu           *limit.CPU
	memory        *limit.Memory
	store         *store.Store
	index         index.Index
	models        *model.Models
	notary        *receipt.Notary
	openTypesense func(TypesenseOptions) (named index.Index, isOwn bool, err error)
	surfaceBytes  int
	retention     store.Retention
	log           *zap.Logger

	indexer      *indexer
	vectors      *vectors.Worker
	readingCache *readingCache
	tabs         *tabs.Registry
	isSwept      atomic.Bool
}

// New returns a Service. Run Maintain beside it.
func New(config Config) *Service {
	if config.Shared == nil {
		config.Shared = NewShared(config.Memory, tabs.Limits{})
	}
	s := &Service{
		loader:        config.Loader,
		analyzer:      config.Analyzer,
		cpu:           config.CPU,
		memory:        config.Memory,
		store:         config.Store,
		index:         config.Index,
		models:        config.Models,
		notary:        config.Notary,
		openTypesense: config.OpenTypesense,
		surfaceBytes:  cmp.Or(config.SurfaceBytes, surface.MaxBytes),
		retention:     config.Retention,
		log:           config.Logger,
		readingCache:  &readingCache{config.Shared.readings},
		tabs:          tabs.New(tabs.Config{Places: config.Shared.tabs, Replica: config.Replica, Store: config.Store, Logger: config.Logger}),
	}
	s.indexer = newIndexer(s.store, s.log, func() bool { return s.cpu.Waiting() > 0 || s.Pool().InUse > 0 })
	s.vectors = vectors.New(vectors.Config{
		Store: s.store, Index: s.index, Models: s.models, CPU: s.cpu, Logger: s.log,
		Rendering: func() int { return s.Pool().InUse }, Indexing: s.indexer.isWriting, Documents: s.indexer.documents,
	})
	return s
}

// Close ends the tabs, and stops writing to the index.
func (s *Service) Close() error {
	s.tabs.Shutdown()
	s.indexer.close()
	s.readingCache.forget("")
	return nil
}

// Track holds the memory that is reserved under the returned context, until done is called.
// A front end calls it for each request, and is done when the reply is written.
func (s *Service) Track(ctx context.Context) (tracked context.Context, done func()) {
	return s.memory.Track(ctx)
}

// compute reserves the memory of a stage, and then holds a core for it until release is called.
func (s *Service) compute(ctx context.Context, stage string, bytes int) (release func(), err error) {
	if err := limit.ReserveWork(ctx, int64(bytes)); err != nil {
		return nil, err
	}
	return s.cpu.Acquire(ctx, stage)
}

// PoolStats is the load on the browser.
type PoolStats = browse.PoolStats

// Pool returns the load on the browser at this moment.
func (s *Service) Pool() PoolStats { return s.loader.Pool() }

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
		"browser": s.loader.Ping, "store": s.store.Ping, "index": s.index.Ping,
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

var errActionsNeedVisit = invalid("actions run on a page that is loaded; give a url alone, or leave them out")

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
