package store_test

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
	"semantic-browser/internal/store/blob"
	"semantic-browser/internal/store/storetest"
)

const day = 24 * time.Hour

// start is what a rig's clock shows at first.
var start = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

var (
	pagesCollection    = store.Collection{Kind: "pages", Name: "pages"}
	entitiesCollection = store.Collection{Kind: "entities", Name: "entities"}
	bothCollections    = []store.Collection{pagesCollection, entitiesCollection}
)

// rig is a store with a clock that stands still until it is moved.
type rig struct {
	*store.Store
	t       *testing.T
	config  store.Config
	elapsed *atomic.Int64
}

func newRig(t *testing.T) rig {
	t.Helper()
	return openRig(t, storetest.Config(t))
}

// newRigOnFiles keeps the artifacts where a test can list them.
func newRigOnFiles(t *testing.T) rig {
	t.Helper()
	config := storetest.Config(t)
	config.BlobURL = ""
	return openRig(t, config)
}

func openRig(t *testing.T, config store.Config) rig {
	t.Helper()
	elapsed := new(atomic.Int64)
	config.Now = func() time.Time { return start.Add(time.Duration(elapsed.Load())) }
	return rig{Store: storetest.Open(t, config), t: t, config: config, elapsed: elapsed}
}

// replica opens the same store again, as another process would.
func (r rig) replica() rig {
	r.Store = storetest.Open(r.t, r.config)
	return r
}

func (r rig) wait(duration time.Duration) { r.elapsed.Add(int64(duration)) }

// visit is the indexed record of a capture that was made some time before start.
func visit(pageID, snapshotID string, age time.Duration, entities ...page.Entity) store.Record {
	address, fetchedAt := "https://example.com/"+pageID, start.Add(-age)
	return store.Record{
		Snapshot: &page.Snapshot{
			ID: snapshotID, PageID: pageID,
			Page:     page.Response{URI: address, FetchedAt: fetchedAt, Status: 200, FetchedBy: page.FetchedByHTTP},
			Rendered: page.Rendered{HTML: "<p>" + snapshotID + "</p>", Text: snapshotID, Meta: map[string]string{"title": "From meta"}},
		},
		Analysis: &page.Analysis{
			Envelope: page.Envelope{
				PageID: pageID, SnapshotID: snapshotID, Title: "From analysis", Source: page.Source{URI: address, FetchedAt: fetchedAt},
			},
			Semantics: page.Semantics{Entities: entities},
		},
		Index: bothCollections,
	}
}

func unindexed(record store.Record) store.Record {
	record.Index = nil
	return record
}

func entity(id string, mentions int) page.Entity {
	return page.Entity{ID: id, Name: "Name of " + id, Type: page.EntityPerson, Mentions: make([]page.Mention, mentions)}
}

// save saves records in order, and returns what became of the last.
func (r rig) save(records ...store.Record) (saved store.Saved) {
	r.t.Helper()
	for _, record := range records {
		var err error
		saved, err = r.Save(r.t.Context(), record)
		require.NoError(r.t, err)
	}
	return saved
}

func (r rig) find(id string) store.Capture {
	r.t.Helper()
	capture, err := r.Find(r.t.Context(), id)
	require.NoError(r.t, err)
	return capture
}

// history lists a page's snapshot ids, newest first.
func (r rig) history(pageID string) []string {
	r.t.Helper()
	captures, _, err := r.History(r.t.Context(), pageID, 1000, 0)
	require.NoError(r.t, err)
	return idsOf(captures)
}

func idsOf(captures []store.Capture) (ids []string) {
	for _, capture := range captures {
		ids = append(ids, capture.SnapshotID)
	}
	return ids
}

func (r rig) indexed(pageID string) string {
	r.t.Helper()
	held, err := r.Placement(r.t.Context(), pageID, store.Collection{Kind: "pages", Name: "pages"})
	require.NoError(r.t, err)
	return held.SnapshotID
}

// entries returns in one batch all that a selection picks.
func (r rig) entries(selection store.Selection) store.Entries {
	r.t.Helper()
	selection.Pages, selection.Entities = 10_000, 10_000
	entries, err := r.Entries(r.t.Context(), selection)
	require.NoError(r.t, err)
	return entries
}

func (r rig) pending() store.Entries { return r.entries(store.Selection{Pending: true}) }

func (r rig) sync() {
	r.t.Helper()
	require.NoError(r.t, r.MarkSynced(r.t.Context(), r.pending()))
}

func (r rig) sweep(keep store.Retention) int {
	r.t.Helper()
	deleted, err := r.Sweep(r.t.Context(), keep)
	require.NoError(r.t, err)
	return deleted
}

type total struct{ pages, mentions int }

// totals leaves out the entities that are to be removed.
func (r rig) totals() map[string]total {
	totals := map[string]total{}
	for _, entry := range r.entries(store.Selection{}).Entities {
		if counted := (total{entry.Pages, entry.Mentions}); counted != (total{}) {
			totals[entry.ID] = counted
		}
	}
	return totals
}

func (r rig) number(query string) (number int64) {
	r.t.Helper()
	require.NoError(r.t, r.DB().QueryRowContext(r.t.Context(), query).Scan(&number))
	return number
}

func (r rig) bucket() blob.Bucket {
	r.t.Helper()
	bucket, err := blob.Open(r.t.Context(), cmp.Or(r.config.BlobURL, "file://"+filepath.Join(r.config.Dir, "artifacts")))
	require.NoError(r.t, err)
	return bucket
}

// files counts the artifacts of a rig on files.
func (r rig) files() (count int) {
	r.t.Helper()
	require.NoError(r.t, filepath.WalkDir(filepath.Join(r.config.Dir, "artifacts"), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			count++
		}
		return err
	}))
	return count
}

// race runs count calls at once, and expects each to succeed.
func race(t *testing.T, count int, call func(i int) error) {
	t.Helper()
	var calls sync.WaitGroup
	for i := range count {
		calls.Go(func() { assert.NoError(t, call(i)) })
	}
	calls.Wait()
}

func assertCode(t *testing.T, want page.Code, err error) {
	t.Helper()
	assert.Equal(t, want, page.CodeOf(err), "the error is %v", err)
}
