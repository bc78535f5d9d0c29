//go:build integration

package typesense_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/typesense/typesense-go/v3/typesense/api"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/index/typesense"
	"semantic-browser/internal/page"
)

func realServer(t *testing.T) typesense.Config {
	t.Helper()
	address := os.Getenv("SB_TEST_TYPESENSE_URL")
	require.NotEmpty(t, address, "run this test through scripts/with-typesense.sh")
	return typesense.Config{URLs: []string{address}, APIKey: os.Getenv("SB_TEST_TYPESENSE_API_KEY"), Timeout: time.Minute}
}

func TestConformance(t *testing.T) {
	config := realServer(t)
	dead, _ := node(t, hangUp)
	config.URLs = append([]string{dead}, config.URLs...)
	indextest.Run(t, mustNew(t, config))
}

func TestErrWrongKey(t *testing.T) {
	config := realServer(t)
	config.APIKey = "wrong"
	require.ErrorContains(t, mustNew(t, config).Ping(t.Context()), "refused the API key")
}

// admin works on the server behind the index's back, on one new collection of pages.
type admin struct {
	*api.ClientWithResponses
	index.Collection
}

func newAdmin(t *testing.T) admin {
	t.Helper()
	config := realServer(t)
	client, err := api.NewClientWithResponses(config.URLs[0], api.WithAPIKey(config.APIKey))
	require.NoError(t, err)
	return admin{client, index.Collection{Kind: index.Pages, Name: fmt.Sprint("admin", time.Now().UnixNano())}}
}

func (a admin) create(t *testing.T, name string) {
	t.Helper()
	reply, err := a.CreateCollectionWithResponse(t.Context(), api.CollectionSchema{Name: name, Fields: []api.Field{{Name: "x", Type: "string"}}})
	require.NoError(t, err)
	require.Equal(t, http.StatusCreated, reply.StatusCode())
}

// names lists the server's collections that start with the slug.
func (a admin) names(t *testing.T) []string {
	t.Helper()
	reply, err := a.GetCollectionsWithResponse(t.Context())
	require.NoError(t, err)
	var names []string
	for _, collection := range *reply.JSON200 {
		if strings.HasPrefix(collection.Name, a.Slug()) {
			names = append(names, collection.Name)
		}
	}
	return names
}

func (a admin) changes() []index.Change {
	return indextest.Changes(a.Name, indextest.Page("https://example.com/", "Title"))[:1]
}

func TestOutdatedLayoutIsMissing(t *testing.T) {
	x, admin := mustNew(t, realServer(t)), newAdmin(t)
	admin.create(t, admin.Slug()+".v0.0")
	_, err := admin.UpsertAliasWithResponse(t.Context(), admin.Slug(), api.CollectionAliasSchema{CollectionName: admin.Slug() + ".v0.0"})
	require.NoError(t, err)

	missing, err := x.Missing(t.Context(), []index.Collection{admin.Collection})
	require.NoError(t, err)
	assert.Equal(t, []index.Collection{admin.Collection}, missing)
	assert.Empty(t, admin.names(t))
	require.NoError(t, x.Apply(t.Context(), admin.changes()))
}

func TestForeignCollectionIsLeftAlone(t *testing.T) {
	x, admin := mustNew(t, realServer(t)), newAdmin(t)
	admin.create(t, admin.Slug())

	require.ErrorContains(t, x.Apply(t.Context(), admin.changes()), "another program made")
	require.ErrorContains(t, x.Rebuild(t.Context(), []index.Collection{admin.Collection}, indextest.Batches()), "another program made")
	_, err := x.SearchPages(t.Context(), index.Query{Collection: admin.Name, Text: "words"})
	assert.Equal(t, page.CodeIndexUnavailable, page.CodeOf(err))
	assert.Equal(t, []string{admin.Slug()}, admin.names(t))
}

// A delete that is retried, or that races with another server's, names ids that are gone.
func TestFilterOnVanishedIDsMatchesNothing(t *testing.T) {
	x, admin := mustNew(t, realServer(t)), newAdmin(t)
	require.NoError(t, x.Apply(t.Context(), admin.changes()))
	reply, err := admin.DeleteDocumentsWithResponse(t.Context(), admin.Slug(), &api.DeleteDocumentsParams{FilterBy: new("id:[abc0,abc1]")})
	require.NoError(t, err)
	assert.JSONEq(t, `{"num_deleted":0}`, string(reply.Body))
}

func TestAbandonedGuardIsHidden(t *testing.T) {
	x, admin := mustNew(t, realServer(t)), newAdmin(t)
	require.NoError(t, x.Apply(t.Context(), admin.changes()))
	guard := `{"id":"guard","key":"","tags":[],"title":"titl","headings":"","text":"","forms":"","priority":0,"order":0}`
	reply, err := admin.ImportDocumentsWithBodyWithResponse(t.Context(), admin.Slug(), &api.ImportDocumentsParams{}, "text/plain", strings.NewReader(guard))
	require.NoError(t, err)
	require.JSONEq(t, `{"success":true}`, string(reply.Body))
	for _, text := range []string{"", "title", `"title"`, "what is the title?"} {
		results, err := x.SearchPages(t.Context(), index.Query{Collection: admin.Name, Text: text})
		require.NoError(t, err)
		assert.Equal(t, 1, results.Total, text)
	}
}

func TestRebuild(t *testing.T) {
	x := mustNew(t, realServer(t))

	t.Run("SweepsOldCopiesAndDrafts", func(t *testing.T) {
		admin := newAdmin(t)
		require.NoError(t, x.Apply(t.Context(), admin.changes()))
		admin.create(t, admin.Slug()+".v1.7")
		old := admin.names(t)
		require.NoError(t, x.Rebuild(t.Context(), []index.Collection{admin.Collection}, indextest.Batches(admin.changes())))
		require.Len(t, admin.names(t), 1)
		assert.NotContains(t, old, admin.names(t)[0])
	})

	t.Run("KeepsTheOldCopyIfTheNewIsGone", func(t *testing.T) {
		admin := newAdmin(t)
		require.NoError(t, x.Apply(t.Context(), admin.changes()))
		old := admin.names(t)
		err := x.Rebuild(t.Context(), []index.Collection{admin.Collection}, func(yield func([]index.Change, error) bool) {
			yield(admin.changes(), nil)
			for _, name := range admin.names(t) {
				if name != old[0] {
					_, err := admin.DeleteCollectionWithResponse(t.Context(), name)
					require.NoError(t, err)
				}
			}
		})
		require.ErrorContains(t, err, "the old one stays")
		assert.Equal(t, old, admin.names(t))
	})
}
