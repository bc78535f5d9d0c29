package service_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/browse"
	"semantic-browser/internal/index"
	"semantic-browser/internal/index/embedded"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/model/modeltest"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
)

// faultyIndex refuses every write to one collection, as a real one will not on demand.
type faultyIndex struct {
	index.Index
	mended atomic.Bool
	writes atomic.Int32
	// before, if set, is called with each write.
	before func([]index.Change)
}

func (f *faultyIndex) Apply(ctx context.Context, changes []index.Change) error {
	f.writes.Add(1)
	if f.before != nil {
		f.before(changes)
	}
	if !f.mended.Load() && slices.ContainsFunc(changes, func(change index.Change) bool { return change.Collection.Name == "broken" }) {
		return page.Errorf(page.CodeIndexUnavailable, "the collection is broken")
	}
	return f.Index.Apply(ctx, changes)
}

func newService(t *testing.T) (*service.Service, *faultyIndex) {
	t.Helper()
	return openService(t, store.Config{Dir: t.TempDir()})
}

// openService gives a store an empty index.
func openService(t *testing.T, config store.Config) (*service.Service, *faultyIndex) {
	t.Helper()
	kept, err := store.Open(t.Context(), config)
	require.NoError(t, err)
	local, err := embedded.Open(t.TempDir())
	require.NoError(t, err)
	faulty := &faultyIndex{Index: local}
	cpu := limit.NewCPU(nil)
	s := service.New(service.Config{
		Loader: browse.NewLoader(browse.Config{CPU: cpu}), Analyzer: analyze.New(cpu).WithJudge(service.JudgeOf(modeltest.Models(t))),
		CPU: cpu, Memory: limit.NewMemory(1 << 30),
		Store: kept, Index: faulty, Logger: zap.NewNop(),
	})
	t.Cleanup(func() {
		require.NoError(t, s.Close())
		require.NoError(t, local.Close())
		require.NoError(t, kept.Close())
	})
	return s, faulty
}

func put(t *testing.T, s *service.Service, collection string, number int) error {
	_, err := s.Index(t.Context(), service.IndexRequest{
		Analysis: *indextest.Page(fmt.Sprint("https://example.com/", number), "Title", "Some text."),
		Options:  service.IndexOptions{SegmentsCollection: collection},
	})
	return err
}

func TestFailingCollectionHoldsUpNoOther(t *testing.T) {
	s, faulty := newService(t)
	segments := func(collection string) int {
		results, err := s.SearchSegments(t.Context(), index.Query{Collection: collection})
		require.NoError(t, err)
		return results.Total
	}
	const backlog = 40 // more than one batch
	for number := range backlog {
		require.ErrorContains(t, put(t, s, "broken", number), "broken")
	}
	require.NoError(t, put(t, s, "sound", backlog))
	assert.Equal(t, 1, segments("sound"))

	faulty.mended.Store(true)
	s.CatchUp(t.Context())
	assert.Equal(t, backlog, segments("broken"))
}

func TestEmptyCollectionIsNotTakenForLost(t *testing.T) {
	s, faulty := newService(t)
	require.NoError(t, put(t, s, "", 0)) // it has no tables and no entities
	s.CatchUp(t.Context())

	faulty.writes.Store(0)
	require.NoError(t, s.NoticeLostIndex(t.Context()))
	s.CatchUp(t.Context())
	assert.Zero(t, faulty.writes.Load())
}

func TestReindexWritesALostIndexOnce(t *testing.T) {
	yesterday := store.Config{Dir: t.TempDir(), Now: func() time.Time { return time.Now().AddDate(0, 0, -1) }}
	first, _ := openService(t, yesterday)
	require.NoError(t, put(t, first, "", 0))

	s, lost := openService(t, yesterday)
	require.NoError(t, s.Reindex(t.Context(), func(int, int) {}))
	s.CatchUp(t.Context())

	assert.Zero(t, lost.writes.Load(), "the rebuild leaves nothing to apply")
	found, err := s.SearchPages(t.Context(), index.Query{Text: "text"})
	require.NoError(t, err)
	assert.Equal(t, 1, found.Total)
}
