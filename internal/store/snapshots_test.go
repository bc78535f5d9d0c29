package store_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
	"semantic-browser/internal/store/blob"
)

func TestSave(t *testing.T) {
	t.Run("another process reads it back whole", func(t *testing.T) {
		s, record := newRig(t), visit("p", "s1", time.Hour, entity("ada", 2))
		record.Snapshot.Screenshot = []byte{0, 1, 255}
		saved := s.save(record)

		other := s.replica()
		capture := other.find("s1")
		assert.Equal(t, []any{"p", "https://example.com/p", "From analysis", 200, start.Add(-time.Hour), page.FetchedByHTTP},
			[]any{capture.PageID, capture.URL, capture.Title, capture.Status, capture.FetchedAt, capture.FetchedBy})
		snapshot, err := other.Snapshot(t.Context(), capture)
		require.NoError(t, err)
		assert.Equal(t, record.Snapshot, snapshot)
		assert.Equal(t, store.Saved{AnalysisKey: capture.AnalysisKey, Placed: bothCollections}, saved)
		analysis, err := other.Analysis(t.Context(), capture.AnalysisKey)
		require.NoError(t, err)
		assert.Equal(t, record.Analysis, analysis)
	})

	t.Run("a snapshot alone takes its title from its meta", func(t *testing.T) {
		s := newRig(t)
		s.save(store.Record{Snapshot: visit("p", "s1", 0).Snapshot})
		assert.Equal(t, "From meta", s.find("s1").Title)
		assert.Empty(t, s.find("s1").AnalysisKey)
	})

	t.Run("an analysis alone is indexed but is no snapshot", func(t *testing.T) {
		s, record := newRig(t), visit("p", "s1", 0)
		record.Snapshot = nil
		s.save(record)
		assert.Equal(t, "s1", s.indexed("p"))
		assert.Empty(t, s.history("p"))
	})

	t.Run("a failure leaves neither rows nor files", func(t *testing.T) {
		s := newRigOnFiles(t)
		_, err := s.Save(t.Context(), visit("p", "s1", 0, entity("nul\x00", 1)))
		require.Error(t, err)
		hungUp, cancel := context.WithCancel(t.Context())
		cancel()
		_, err = s.Save(hungUp, visit("p", "s2", 0))
		require.ErrorIs(t, err, context.Canceled)

		assert.Empty(t, s.history("p"))
		assert.Empty(t, s.pending().Pages)
		assert.Zero(t, s.files())
	})

	t.Run("a caller who hangs up at any moment leaves it whole or absent", func(t *testing.T) {
		s := newRig(t)
		for i := range 40 {
			impatient, cancel := context.WithTimeout(t.Context(), time.Duration(i*i)*20*time.Microsecond)
			_, _ = s.Save(impatient, visit("p", fmt.Sprint("s", i), 0))
			cancel()
		}
		s.save(visit("p", "patient", 0))
		for _, id := range s.history("p") {
			_, err := s.Snapshot(t.Context(), s.find(id))
			assert.NoError(t, err)
		}
	})
}

func TestOddStrings(t *testing.T) {
	s := newRig(t)
	for i, odd := range []string{"'; DROP TABLE snapshots; --", `"$1" \u0000 \ %_`, "日本語 🦉", "null", "007", "nul\x00", "broken\xff"} {
		pageID, kept := fmt.Sprint("p", i), strings.NewReplacer("\x00", "\uFFFD", "\xff", "\uFFFD").Replace(odd)
		record := visit(pageID, "s"+pageID, 0, page.Entity{ID: kept, Name: odd, Type: page.EntityType(odd), Aliases: []string{odd}})
		record.Analysis.Envelope.Title, record.Snapshot.Page.FinalURL = odd, odd
		record.Index = []store.Collection{{Server: pageID, Kind: "entities", Name: kept}}
		s.save(record)

		assert.Equal(t, kept, s.find(pageID).Title)
		entries := s.entries(store.Selection{Server: pageID, Pending: true})
		require.Len(t, entries.Entities, 1)
		got := entries.Entities[0]
		assert.Equal(t, []string{kept, kept, kept}, []string{got.ID, got.Name, got.Collection.Name})
		assert.Equal(t, []string{strings.ToValidUTF8(odd, "\uFFFD")}, got.Aliases)
		require.NoError(t, s.MarkSynced(t.Context(), entries))
		assert.Empty(t, s.entries(store.Selection{Server: pageID, Pending: true}).Entities)

		_, err := s.Find(t.Context(), odd)
		assertCode(t, page.CodeNotFound, err)
		assertCode(t, page.CodeNotFound, s.DeletePage(t.Context(), odd))
		assert.Empty(t, s.history(odd))
		assert.Empty(t, s.indexed(odd))
	}
}

func TestKeyLimits(t *testing.T) {
	s := newRig(t)
	// Postgres compresses a key before it measures it.
	var noise strings.Builder
	for noise.Len() < 2401 {
		noise.WriteString(rand.Text())
	}
	key := func(n, length int) string { return noise.String()[n*800:][:length] }
	record := func(pageID, entityID, server, name string) store.Record {
		record := visit(pageID, rand.Text(), 0, entity(entityID, 1))
		record.Index = []store.Collection{{Server: server, Kind: "entities", Name: name}}
		return record
	}
	s.save(record(key(0, 800), key(0, 800), key(1, 800), key(2, 800)))
	for _, bad := range []string{key(0, 801), "nul\x00", "broken\xff"} {
		for what, record := range map[string]store.Record{
			"page id": record(bad, "e", "", "c"), "entity id": record("p", bad, "", "c"),
			"server": record("p", "e", bad, "c"), "collection name": record("p", "e", "", bad),
		} {
			_, err := s.Save(t.Context(), record)
			assertCode(t, page.CodeInvalidRequest, err)
			assert.ErrorContains(t, err, what)
		}
	}
}

func TestHistory(t *testing.T) {
	s := newRig(t)
	s.save(visit("p", "s2", time.Hour), visit("p", "s4", 0), visit("p", "s1", day), visit("p", "s3", time.Hour), visit("q", "other", 0))

	assert.Equal(t, "s4", s.find("p").SnapshotID, "a page id finds the latest capture, not the last saved")
	window, total, err := s.History(t.Context(), "p", 2, 1)
	require.NoError(t, err)
	assert.Equal(t, 4, total)
	assert.Equal(t, []string{"s3", "s2"}, idsOf(window))

	var walked []store.Capture
	for capture, found := s.find("p"), true; found; {
		walked = append(walked, capture)
		capture, found, err = s.Before(t.Context(), capture)
		require.NoError(t, err)
	}
	assert.Equal(t, []string{"s4", "s3", "s2", "s1"}, idsOf(walked))
}

func TestReusable(t *testing.T) {
	s := newRig(t)
	older, newer := visit("p", "older", 2*time.Hour), visit("p", "newer", time.Hour)
	older.ReuseKey, newer.ReuseKey = "key", "key"
	s.save(newer, older, visit("p", "private", 0))

	for name, test := range map[string]struct {
		key    string
		maxAge time.Duration
		want   string
	}{
		"the latest wins":           {"key", day, "newer"},
		"exactly as old as allowed": {"key", time.Hour, "newer"},
		"too old":                   {"key", time.Hour - time.Millisecond, ""},
		"other options":             {"another", day, ""},
		"never to be reused":        {"", day, ""},
	} {
		capture, found, err := s.Reusable(t.Context(), test.key, test.maxAge)
		require.NoError(t, err)
		assert.Equal(t, test.want, capture.SnapshotID, name)
		assert.Equal(t, test.want != "", found, name)
	}
}

func TestSetAnalysis(t *testing.T) {
	s, record := newRigOnFiles(t), unindexed(visit("p", "s1", 0))
	s.save(record)
	record.Analysis.Provenance.Mode = page.ModeDeep
	require.NoError(t, s.SetAnalysis(t.Context(), record.Analysis))
	s.sweep(store.Retention{})

	kept, err := s.Analysis(t.Context(), s.find("s1").AnalysisKey)
	require.NoError(t, err)
	assert.Equal(t, page.ModeDeep, kept.Provenance.Mode)
	assert.Equal(t, 2, s.files(), "the analysis that it replaced is swept")

	require.NoError(t, s.DeletePage(t.Context(), "p"))
	assertCode(t, page.CodeNotFound, s.SetAnalysis(t.Context(), record.Analysis))
	assert.Zero(t, s.files())
}

func TestDeletePage(t *testing.T) {
	s := newRig(t)
	s.save(visit("p", "s1", day), visit("p", "s2", 0), visit("q", "other", 0))
	capture := s.find("s1")
	require.NoError(t, s.DeletePage(t.Context(), "p"))

	assert.Empty(t, s.history("p"))
	assert.Empty(t, s.indexed("p"))
	assert.Equal(t, []string{"other"}, s.history("q"))
	assert.EqualValues(t, 2, s.number(`SELECT count(*) FROM blobs`))
	_, err := s.bucket().Get(t.Context(), capture.AnalysisKey)
	require.ErrorIs(t, err, blob.ErrNotFound)
	assertCode(t, page.CodeNotFound, s.DeletePage(t.Context(), "p"))

	_, err = s.Snapshot(t.Context(), capture)
	assertCode(t, page.CodeNotFound, err) // for a reader who found it just before
}

func TestDamagedArtifact(t *testing.T) {
	s := newRig(t)
	key := s.save(visit("p", "s1", 0)).AnalysisKey
	bucket := s.bucket()
	whole, err := bucket.Get(t.Context(), key)
	require.NoError(t, err)
	flipped := append([]byte(nil), whole...)
	flipped[len(flipped)/2] ^= 1

	for name, damaged := range map[string][]byte{
		"missing": nil, "empty": {}, "cut short": whole[:len(whole)-1], "one bit flipped": flipped, "not compressed": []byte("{}"),
		"claims a terabyte": {0x28, 0xb5, 0x2f, 0xfd, 0xe0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			require.NoError(t, bucket.Delete(t.Context(), key))
			if damaged != nil {
				require.NoError(t, bucket.Put(t.Context(), key, damaged))
			}
			_, err := s.Analysis(t.Context(), key)
			require.ErrorIs(t, err, store.ErrDamaged)
			assert.Contains(t, page.Public(err).Message, key+" is missing or damaged")
		})
	}
	_, err = s.Snapshot(t.Context(), s.find("s1"))
	require.NoError(t, err, "the snapshot beside it is whole")
	assert.NoError(t, s.DeletePage(t.Context(), "p"))
}
