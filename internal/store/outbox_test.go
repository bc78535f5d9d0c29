package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store"
)

// keysOf names each entry as kind/id.
func keysOf(entries store.Entries) (keys []string) {
	for _, entry := range entries.Pages {
		if entry.Kind != "entities" {
			keys = append(keys, entry.Kind+"/"+entry.PageID)
		}
	}
	for _, entry := range entries.Entities {
		keys = append(keys, "entities/"+entry.ID)
	}
	return keys
}

func TestOutbox(t *testing.T) {
	t.Run("an entry is pending until it is marked", func(t *testing.T) {
		s := newRig(t)
		s.save(visit("p", "s1", 0, entity("ada", 1)))
		assert.Equal(t, []string{"pages/p", "entities/ada"}, keysOf(s.pending()))
		s.sync()
		assert.Empty(t, s.pending().Pages)
		assert.Empty(t, s.pending().Entities)
		assert.Equal(t, []string{"pages/p", "entities/ada"}, keysOf(s.entries(store.Selection{})))
	})

	t.Run("a change during the write stays pending", func(t *testing.T) {
		s := newRig(t)
		s.save(visit("p", "s1", day, entity("changed", 1), entity("same", 1)))
		stale := s.pending()
		s.save(visit("p", "s2", 0, entity("changed", 2), entity("same", 1)))
		require.NoError(t, s.MarkSynced(t.Context(), stale))
		assert.Equal(t, []string{"pages/p", "entities/changed"}, keysOf(s.pending()))

		s.sync()
		require.NoError(t, s.MarkSynced(t.Context(), stale))
		assert.Empty(t, keysOf(s.pending()), "a late mark takes nothing back")
	})

	t.Run("a deletion is an entry too", func(t *testing.T) {
		s := newRig(t)
		s.save(visit("p", "s1", 0, entity("ada", 1)))
		s.sync()
		require.NoError(t, s.DeletePage(t.Context(), "p"))
		pending := s.pending()
		require.Equal(t, []string{"pages/p", "entities/ada"}, keysOf(pending))
		assert.Empty(t, pending.Pages[0].AnalysisKey)
		assert.Zero(t, pending.Entities[0].Pages)
	})

	t.Run("a collection can be left out", func(t *testing.T) {
		s := newRig(t)
		s.save(visit("p", "s1", 0, entity("ada", 1)))
		except := func(collections ...store.Collection) []string {
			return keysOf(s.entries(store.Selection{Pending: true, Except: collections}))
		}
		assert.Equal(t, []string{"entities/ada"}, except(pagesCollection, store.Collection{Kind: "tables", Name: "entities"}))
		assert.Equal(t, []string{"pages/p"}, except(entitiesCollection))
		assert.Empty(t, except(bothCollections...))
	})

	t.Run("servers are kept apart", func(t *testing.T) {
		const server = "https://search.example.com"
		s, elsewhere := newRig(t), visit("p", "s2", 0, entity("ada", 5))
		elsewhere.Index = []store.Collection{{Server: server, Kind: "entities", Name: "entities"}}
		s.save(visit("p", "s1", day, entity("ada", 1)), visit("q", "s3", 0), elsewhere)
		s.sync()

		assert.Equal(t, map[string]total{"ada": {1, 1}}, s.totals())
		assert.Equal(t, []string{"entities/ada"}, keysOf(s.entries(store.Selection{Server: server, Pending: true})))
		collections, err := s.Collections(t.Context(), server)
		require.NoError(t, err)
		assert.Equal(t, elsewhere.Index, collections)
		count, err := s.CountIndexed(t.Context(), "")
		require.NoError(t, err)
		assert.Equal(t, 2, count)
	})

	t.Run("a rebuild leaves pending only what changed meanwhile", func(t *testing.T) {
		s := newRig(t)
		s.save(visit("early", "s1", 0, entity("ada", 1)))
		s.wait(time.Hour)
		s.save(visit("late", "s2", 0, entity("bob", 1)))
		s.sync()
		require.NoError(t, s.MarkRebuilt(t.Context(), entitiesCollection, start.Add(time.Hour)))
		assert.Equal(t, []string{"entities/bob"}, keysOf(s.pending()))
		require.NoError(t, s.MarkPending(t.Context(), pagesCollection))
		assert.Equal(t, []string{"pages/early", "pages/late", "entities/bob"}, keysOf(s.pending()))
		require.NoError(t, s.MarkRebuilt(t.Context(), pagesCollection, start.Add(time.Hour)))
		assert.Equal(t, []string{"pages/late", "entities/bob"}, keysOf(s.pending()))
	})
}

// The ids sort one way by bytes and another by the rules of a language, and some look alike.
func TestEntriesComeOnceEachInAnyCollation(t *testing.T) {
	ids := []string{"a", "B", "b", "A", "a b", "a-b", "ab", "_z", " ", "10", "9", "\u00e9", "e\u0301", "a\u200d", "Ω", "🦉"}
	s := newRig(t)
	var want []string
	for i, id := range ids {
		s.save(visit(id, fmt.Sprint("s", i), 0, entity(id, 1)))
		want = append(want, "pages/"+id, "entities/"+id)
	}
	for _, selection := range []store.Selection{{Pages: 1, Entities: 5}, {Pages: 3, Entities: 1, Pending: true}} {
		var got []string
		for range ids {
			batch, err := s.Entries(t.Context(), selection)
			require.NoError(t, err)
			var pageIDs []string
			for _, entry := range batch.Pages {
				selection.AfterPage, pageIDs = entry.PageID, append(pageIDs, entry.PageID)
			}
			for _, entry := range batch.Entities {
				selection.AfterEntity = entry.ID
			}
			pageIDs = slices.Compact(pageIDs)
			assert.LessOrEqual(t, len(pageIDs), selection.Pages)
			assert.Len(t, batch.Pages, len(pageIDs)*len(bothCollections), "a page's entries stay together")
			got = append(got, keysOf(batch)...)
		}
		assert.ElementsMatch(t, want, got)
	}
}
