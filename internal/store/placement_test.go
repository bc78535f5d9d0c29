package store_test

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

func TestPlacement(t *testing.T) {
	t.Run("a slow older visit does not replace a newer", func(t *testing.T) {
		s := newRig(t)
		saved := s.save(visit("p", "newer", 0, entity("ada", 1)), visit("p", "older", time.Second, entity("bob", 1)))
		assert.Empty(t, saved.Placed)
		assert.Equal(t, "newer", s.indexed("p"))
		assert.Equal(t, map[string]total{"ada": {1, 1}}, s.totals())
		assert.Equal(t, []string{"newer", "older"}, s.history("p"))
	})

	t.Run("a date in the future holds off nothing", func(t *testing.T) {
		s := newRig(t)
		s.save(visit("p", "future", -1000*day))
		s.wait(time.Minute)
		s.save(visit("p", "present", -time.Minute))
		assert.Equal(t, "present", s.indexed("p"))
	})

	t.Run("an analysis without a date counts as new", func(t *testing.T) {
		s, undated := newRig(t), visit("p", "undated", day)
		undated.Analysis.Envelope.Source.FetchedAt = time.Time{}
		s.save(visit("p", "dated", time.Minute), undated)
		assert.Equal(t, "undated", s.indexed("p"))
	})

	t.Run("unindexing keeps the snapshots and admits any capture again", func(t *testing.T) {
		s := newRig(t)
		s.save(visit("p", "newer", 0, entity("ada", 1)))
		for range 2 {
			require.NoError(t, s.Unindex(t.Context(), "p"))
		}
		assert.Empty(t, s.indexed("p"))
		assert.Empty(t, s.totals())
		s.save(visit("p", "older", day, entity("ada", 3)))
		assert.Equal(t, map[string]total{"ada": {1, 3}}, s.totals())
		assert.Equal(t, []string{"newer", "older"}, s.history("p"))
	})
}

func TestEntityNames(t *testing.T) {
	s := newRig(t)
	named := func(pageID, name string, aliases ...string) store.Record {
		return visit(pageID, rand.Text(), 0, page.Entity{ID: "ada", Name: name, Aliases: aliases})
	}
	held := func() []string {
		entry := s.entries(store.Selection{}).Entities[0]
		return append([]string{entry.Name}, entry.Aliases...)
	}
	s.save(named("p", "Ada Lovelase", "Typo"), named("p", "Ada Lovelace"))
	assert.Equal(t, []string{"Ada Lovelace"}, held(), "its only page may correct it")

	s.save(named("q", "ADA LOVELACE", "Ada"), named("r", "ada lovelace", []string{}...))
	require.NoError(t, s.DeletePage(t.Context(), "r"))
	assert.Equal(t, []string{"Ada Lovelace", "Ada"}, held(), "other pages add aliases, and leave the name")

	require.NoError(t, s.DeletePage(t.Context(), "p"))
	require.NoError(t, s.DeletePage(t.Context(), "q"))
	assert.Equal(t, []string{""}, held(), "the name goes with the last page")
}

func TestEntityTotalsAreThoseOfTheIndexedPages(t *testing.T) {
	s := newRig(t)
	pages := map[string][]page.Entity{}
	entities := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) page.Entity {
		return entity(rapid.SampledFrom([]string{"", "a", "b", "c", "d"}).Draw(t, "id"), rapid.IntRange(0, 3).Draw(t, "mentions"))
	}), 0, 5)

	// Each case is one more step in the life of the same store.
	rapid.Check(t, func(t *rapid.T) {
		pageID := rapid.SampledFrom([]string{"p", "q", "r"}).Draw(t, "page")
		switch step := rapid.SampledFrom([]string{"visit", "visit", "unindex", "delete"}).Draw(t, "step"); step {
		case "visit":
			pages[pageID] = entities.Draw(t, "entities")
			s.save(visit(pageID, rand.Text(), 0, pages[pageID]...))
		case "unindex":
			require.NoError(t, s.Unindex(t.Context(), pageID))
			delete(pages, pageID)
		case "delete":
			require.NotEqual(t, page.CodeInternal, page.CodeOf(s.DeletePage(t.Context(), pageID)))
			delete(pages, pageID)
		}
		require.Equal(t, totalsOf(pages), s.totals())
	})
}

func totalsOf(pages map[string][]page.Entity) map[string]total {
	totals := map[string]total{}
	for _, entities := range pages {
		mentions := map[string]int{}
		for _, entity := range entities {
			mentions[entity.ID] += len(entity.Mentions)
		}
		for id, count := range mentions {
			totals[id] = total{totals[id].pages + 1, totals[id].mentions + count}
		}
	}
	delete(totals, "")
	return totals
}

func TestRacingReplicas(t *testing.T) {
	const visits = 24
	s := newRig(t)
	replicas := []rig{s, s.replica()}
	pageOf := func(i int) string { return fmt.Sprint("p", i%3) }

	race(t, visits, func(i int) error {
		age := time.Duration(i) * time.Second
		_, err := replicas[i%2].Save(t.Context(), visit(pageOf(i), fmt.Sprint("s", i), age, entity("shared", 2), entity(fmt.Sprint("e", i), 1)))
		return err
	})
	assert.Equal(t, []string{"s0", "s1", "s2"}, []string{s.indexed("p0"), s.indexed("p1"), s.indexed("p2")})
	assert.Equal(t, map[string]total{"shared": {3, 6}, "e0": {1, 1}, "e1": {1, 1}, "e2": {1, 1}}, s.totals())

	race(t, visits, func(i int) (err error) {
		switch replica := replicas[i%2]; i % 4 {
		case 0:
			if err = replica.DeletePage(t.Context(), pageOf(i)); page.CodeOf(err) == page.CodeNotFound {
				return nil
			}
		case 1:
			_, err = replica.Sweep(t.Context(), store.Retention{MaxBytes: 1})
		default:
			_, err = replica.Save(t.Context(), visit(pageOf(i), fmt.Sprint("again", i), 0, entity("shared", i)))
		}
		return err
	})
	pages := map[string][]page.Entity{}
	for _, entry := range s.entries(store.Selection{}).Pages {
		if entry.AnalysisKey != "" {
			analysis, err := s.Analysis(t.Context(), entry.AnalysisKey)
			require.NoError(t, err)
			pages[entry.PageID] = analysis.Semantics.Entities
			_, err = s.Snapshot(t.Context(), s.find(analysis.Envelope.SnapshotID))
			require.NoError(t, err)
		}
	}
	assert.Equal(t, totalsOf(pages), s.totals())
}
