package store_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
	"semantic-browser/internal/store/blob"
)

const storedBytes = `SELECT CAST(sum(bytes) AS BIGINT) FROM blobs`

func TestRetention(t *testing.T) {
	// Page q is indexed under an earlier snapshot than its latest.
	filled := func(t *testing.T) rig {
		s := newRig(t)
		s.save(visit("p", "p1", 40*day), visit("p", "p2", 20*day), visit("p", "p3", 10*day), visit("p", "p4", day),
			visit("q", "q1", 90*day), unindexed(visit("q", "q2", 30*day)), unindexed(visit("q", "q3", 25*day)))
		return s
	}
	for name, test := range map[string]struct {
		keep func(stored int64) store.Retention
		want []string
	}{
		"no bound keeps all": {
			func(int64) store.Retention { return store.Retention{} },
			[]string{"p4", "p3", "p2", "p1", "q3", "q2", "q1"},
		},
		"age spares the latest and the indexed": {
			func(int64) store.Retention { return store.Retention{MaxAge: 20 * day} },
			[]string{"p4", "p3", "p2", "q3", "q1"},
		},
		"exactly the size keeps all": {
			func(stored int64) store.Retention { return store.Retention{MaxBytes: stored} },
			[]string{"p4", "p3", "p2", "p1", "q3", "q2", "q1"},
		},
		"a byte over takes the oldest alone": {
			func(stored int64) store.Retention { return store.Retention{MaxBytes: stored - 1} },
			[]string{"p4", "p3", "p2", "q3", "q2", "q1"},
		},
		"size spares the latest and the indexed": {
			func(int64) store.Retention { return store.Retention{MaxBytes: 1, MaxAge: 1000 * day} },
			[]string{"p4", "q3", "q1"},
		},
		"age goes on where size is content": {
			func(stored int64) store.Retention { return store.Retention{MaxBytes: stored - 1, MaxAge: 15 * day} },
			[]string{"p4", "p3", "q3", "q1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := filled(t)
			keep := test.keep(s.number(storedBytes))
			assert.Equal(t, 7-len(test.want), s.sweep(keep))
			assert.Equal(t, test.want, append(s.history("p"), s.history("q")...))
			assert.EqualValues(t, 2*len(test.want), s.number(`SELECT count(*) FROM blobs`))
			for _, id := range test.want {
				_, err := s.Snapshot(t.Context(), s.find(id))
				require.NoError(t, err)
			}
			assert.Zero(t, s.sweep(keep))
		})
	}

	t.Run("replicas that sweep at once take no more than one would", func(t *testing.T) {
		s := filled(t)
		replicas, keep := []rig{s, s.replica()}, store.Retention{MaxBytes: s.number(storedBytes) - 1}
		race(t, 8, func(i int) error {
			_, err := replicas[i%2].Sweep(t.Context(), keep)
			return err
		})
		assert.EqualValues(t, 6, s.number(`SELECT count(*) FROM snapshots`))
	})

	t.Run("more than a batch goes in one sweep", func(t *testing.T) {
		s := newRigOnFiles(t)
		for i := range 205 {
			s.save(store.Record{Snapshot: visit("p", fmt.Sprint("s", i), day).Snapshot})
		}
		assert.Equal(t, 204, s.sweep(store.Retention{MaxBytes: 1}))
		assert.Equal(t, 1, s.files())
	})
}

func TestRetentionTakesStreamedApps(t *testing.T) {
	const appBytes = 1000
	s := newRig(t)
	for _, id := range []string{"first", "second", "third"} {
		require.NoError(t, s.SaveArtifact(t.Context(), id, []byte("{}"), map[string][]byte{"index.html": make([]byte, appBytes)}))
		s.wait(day)
	}
	assert.Zero(t, s.sweep(store.Retention{}))
	assert.Zero(t, s.sweep(store.Retention{MaxAge: 3 * day, MaxBytes: 3 * appBytes}))
	assert.Equal(t, 1, s.sweep(store.Retention{MaxAge: 2 * day}))
	assert.Equal(t, 1, s.sweep(store.Retention{MaxBytes: 2*appBytes - 1}))

	_, err := s.ArtifactFile(t.Context(), "third", "index.html")
	require.NoError(t, err)
	assert.EqualValues(t, 1, s.number(`SELECT count(*) FROM artifact_files`))
}

func TestSweepDeletesAnAnalysisOnceNoCollectionHoldsIt(t *testing.T) {
	s := newRig(t)
	post := func(in ...store.Collection) string {
		return s.save(store.Record{Analysis: visit("p", "", 0).Analysis, Index: in}).AnalysisKey
	}
	first := post(bothCollections...)
	post(pagesCollection)
	s.sweep(store.Retention{})
	_, err := s.Analysis(t.Context(), first)
	require.NoError(t, err)

	post(entitiesCollection)
	s.sweep(store.Retention{})
	_, err = s.bucket().Get(t.Context(), first)
	assert.ErrorIs(t, err, blob.ErrNotFound)
}

func TestSweepForgetsARemovalAWeekAfterTheIndexTookIt(t *testing.T) {
	s := newRig(t)
	s.save(visit("taken", "s1", 0, entity("ada", 1)), visit("waiting", "s2", 0, entity("bob", 1)))
	require.NoError(t, s.DeletePage(t.Context(), "taken"))
	s.sync()
	require.NoError(t, s.DeletePage(t.Context(), "waiting"))

	s.wait(6 * day)
	s.sweep(store.Retention{})
	assert.Len(t, keysOf(s.entries(store.Selection{})), 4)
	s.wait(2 * day)
	s.sweep(store.Retention{})
	assert.Equal(t, []string{"pages/waiting", "entities/bob"}, keysOf(s.entries(store.Selection{})))
}

func TestRetention_NeverTakesASnapshotAfterActionsForTheLatest(t *testing.T) {
	s, acted := newRig(t), unindexed(visit("p", "acted", 20*day))
	acted.Snapshot.Actions = []page.Action{{Type: page.ActionScroll}}
	s.save(unindexed(visit("p", "plain", 30*day)), acted)
	assert.Equal(t, "plain", s.find("p").SnapshotID)
	assert.True(t, s.find("acted").AfterActions)

	_, err := s.Sweep(t.Context(), store.Retention{MaxAge: day})
	require.NoError(t, err)
	assert.Equal(t, []string{"plain"}, s.history("p"))
}
