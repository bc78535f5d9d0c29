package store_test

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pressly/goose/v3/database"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
	"semantic-browser/internal/store/storetest"
)

// A server wrote this store: one page crawled and then browsed, a Surface session and an artifact.
// If the test fails, a release would lose its users' data. Mend the code, never the fixture.
func TestFormat4OpensWhole(t *testing.T) {
	const folder = "testdata/format-4"
	const browsed, crawled = "snap_47fsblm4fvdxntqkqn3vpijsvs", "snap_e3a223wkzikmshtueo4ebt4mk7"
	s, pageID := thaw(t, folder, 4), page.IDOf("http://127.0.0.1:42329/")

	assert.Zero(t, s.sweep(store.Retention{}))
	require.Equal(t, []string{browsed, crawled}, s.history(pageID), "a page keeps its id")
	for id, file := range map[string]string{browsed: "pspvmjxhrbz36erhegsfb46srm", crawled: "7wkndgedb5zxfa7wbkghlj5kim"} {
		capture := s.find(id)
		snapshot, err := s.Snapshot(t.Context(), capture)
		require.NoError(t, err)
		assertHoldsFile(t, snapshot, filepath.Join(folder, file+".snapshot.json"))
		analysis, err := s.Analysis(t.Context(), capture.AnalysisKey)
		require.NoError(t, err)
		assertHoldsFile(t, analysis, filepath.Join(folder, strings.TrimSuffix(path.Base(capture.AnalysisKey), ".zst")))
	}

	assert.Equal(t, browsed, s.indexed(pageID))
	assert.Len(t, s.entries(store.Selection{}).Pages, 4)
	assert.Equal(t, total{pages: 1, mentions: 3}, s.totals()["049e96f9b9e8608878ce612b33c38d89"])
	assert.Contains(t, string(s.surface("9140dda69b84663989c0cd840008bc2f")), `"revision":7`)
	content, err := s.ArtifactFile(t.Context(), "bydlayjurx5nuwdhha6zl2uomv", "index.html")
	require.NoError(t, err)
	assert.Equal(t, "Hello", string(content))

	const crawlID = "wd36tazx3fptqj4vv6leadnvfl"
	crawls, err := crawl.New(t.Context(), crawl.Config{Store: s.Store, Logger: zap.NewNop()})
	require.NoError(t, err)
	finished, err := crawls.Get(t.Context(), crawlID)
	require.NoError(t, err)
	assert.Equal(t, crawl.Counts{Total: 1, Added: 1}, finished.Counts)
	_, err = crawls.View(t.Context(), crawlID)
	require.NoError(t, err)

	require.NoError(t, s.DeletePage(t.Context(), pageID))
	assert.Empty(t, s.totals())
	assert.Zero(t, s.number(`SELECT count(*) FROM blobs`))
}

// thaw lays a fixture out as the release of its version left it, and opens it.
func thaw(t *testing.T, folder string, version int64) rig {
	config := storetest.Config(t)
	driver, dialect := "sqlite", database.DialectSQLite3
	if config.DatabaseURL != "" {
		driver, dialect = "pgx", database.DialectPostgres
	}
	db, err := sql.Open(driver, cmp.Or(config.DatabaseURL, filepath.Join(config.Dir, "catalogue.db")))
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), string(readFile(t, filepath.Join(folder, "catalogue.sql"))))
	require.NoError(t, err)
	versions, err := database.NewStore(dialect, "goose_db_version")
	require.NoError(t, err)
	require.NoError(t, versions.CreateVersionTable(t.Context(), db))
	for applied := range version + 1 {
		require.NoError(t, versions.Insert(t.Context(), db, database.InsertRequest{Version: applied}))
	}
	require.NoError(t, db.Close())

	files, err := filepath.Glob(filepath.Join(folder, "*.json"))
	require.NoError(t, err)
	compressor, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	bucket := rig{t: t, config: config}.bucket()
	for _, file := range files {
		name := filepath.Base(file)
		require.NoError(t, bucket.Put(t.Context(), name[:2]+"/"+name+".zst", compressor.EncodeAll(readFile(t, file), nil)))
	}
	return openRig(t, config)
}

func readFile(t *testing.T, name string) []byte {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return data
}

// assertHoldsFile checks that a value has all that a JSON file has. It may have more.
func assertHoldsFile(t *testing.T, value any, file string) {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	leavesOf := func(text []byte) map[string]any {
		var tree any
		require.NoError(t, json.Unmarshal(text, &tree))
		leaves := map[string]any{}
		collectLeaves(leaves, "", tree)
		return leaves
	}
	got := leavesOf(encoded)
	for at, want := range leavesOf(readFile(t, file)) {
		assert.Equal(t, want, got[at], "%s of %s", at, file)
	}
}

func collectLeaves(leaves map[string]any, at string, tree any) {
	switch tree := tree.(type) {
	case map[string]any:
		for name, child := range tree {
			collectLeaves(leaves, at+"."+name, child)
		}
	case []any:
		for i, child := range tree {
			collectLeaves(leaves, fmt.Sprint(at, ".", i), child)
		}
	default:
		leaves[at] = tree
	}
}
