package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
)

// foreignAnalysis has no more than the contract requires, as another program may post it.
func foreignAnalysis(source object, blocks ...object) object {
	return object{
		"envelope": object{"id": "theirs", "source": source, "contentType": "", "language": ""},
		"blocks":   append([]object{}, blocks...), "summaries": object{}, "provenance": object{},
	}
}

func TestOddAnalyses(t *testing.T) {
	t.Parallel()
	indexOddAnalyses(t, start(t), "odd")
}

func indexOddAnalyses(t *testing.T, api *caller, collection string) {
	post := func(analysis object) string {
		return *ok[client.IndexResult](api, "POST /v1/index", object{"analysis": analysis, "options": object{
			"pagesCollection": collection, "segmentsCollection": collection, "entitiesCollection": collection,
		}}).PageID
	}
	pageOf := func(analysis object) client.PageDoc {
		return ok[client.PageDoc](api, "GET /v1/pages/"+post(analysis)+"?collection="+collection, nil)
	}
	heading := object{"id": "", "kind": "heading", "text": "Otters"}

	t.Run("TheLeastIsAPage", func(t *testing.T) {
		assert.Nil(t, pageOf(foreignAnalysis(object{})).URL)
	})
	t.Run("FirstHeadingIsTheTitle", func(t *testing.T) {
		found := pageOf(foreignAnalysis(object{"uri": "https://me:hunter2@example.com/"}, heading, heading))
		assert.Equal(t, "Otters", found.Title)
		assert.Equal(t, "https://example.com/", *found.URL)
		assert.Equal(t, 2, api.segments("collection="+collection+"&pageId="+found.ID).Total)
	})
	t.Run("EveryTimeOfRFC3339IsRead", func(t *testing.T) {
		for spelling, want := range map[string]int64{"1901-01-01t00:00:00z": -2177452800000, "2016-12-31T23:59:60Z": 1483228799000} {
			assert.Equal(t, want, pageOf(foreignAnalysis(object{"uri": "urn:at:" + spelling, "fetchedAt": spelling})).FetchedAt)
		}
		assert.Equal(t, 1, ok[client.PageHits](api, "GET /v1/pages?before=1902-01-01t00:00:00z&collection="+collection, nil).Total)
	})
	t.Run("EntitiesOfAnyIDAreFound", func(t *testing.T) {
		var entities []object
		for i, id := range []string{"", "", "a\x00b", strings.Repeat("long", 1000)} {
			entities = append(entities, object{"id": id, "name": fmt.Sprint("Name", i), "type": "ORG", "mentions": []object{{}}})
		}
		analysis := foreignAnalysis(object{"uri": "urn:entities"}, heading)
		analysis["semantics"] = object{"entities": entities}
		post(analysis)
		assert.Equal(t, len(entities), ok[client.EntityHits](api, "GET /v1/entities?collection="+collection, nil).Total)
	})
	t.Run("ManyAndLongLabelsFilter", func(t *testing.T) {
		labels := []string{"", strings.Repeat("ü", 2048)}
		for i := range 998 {
			labels = append(labels, fmt.Sprint(i))
		}
		analysis := foreignAnalysis(object{"uri": "urn:labels"}, heading)
		analysis["envelope"].(object)["labels"] = labels
		post(analysis)
		assert.Equal(t, 1, api.segments("facets=label&collection="+collection+"&label=997&label="+labels[1]).Total)
	})
	t.Run("ErrRepetitionOutOfProportion", func(t *testing.T) {
		analysis := foreignAnalysis(object{"uri": "urn:" + strings.Repeat("x", 100_000)}, slices.Repeat([]object{heading}, 1000)...)
		assert.Contains(t, api.refused("POST /v1/index", object{"analysis": analysis}, http.StatusRequestEntityTooLarge, "too_large"), "1000 segments")
	})
}

func TestAddressesAreURIs(t *testing.T) {
	t.Parallel()
	api, site := start(t), newSite(t)
	address := site.putRaw("/", `<p>Otters float.<img src="/i?font=a|b[1]"><img src="/`+strings.Repeat("%20", 1000)+`">`) + "?q={a|b}"
	for _, render := range []string{"always", "never"} {
		snapshot := ok[client.BrowseReply](api, "POST /v1/browse", object{"url": address, "render": render, "index": object{}}).Snapshot
		assert.Equal(t, site.url+"/?q=%7Ba%7Cb%7D", *snapshot.Page.FinalURL)
		api.index(*snapshot.Page.FinalURL)
	}
	require.Equal(t, 1, api.segments("q=otters").Total, "both spellings are one page")
}
