package embedded_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/embedded"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/page"
)

var (
	pages    = index.Collection{Kind: index.Pages}
	segments = index.Collection{Kind: index.Segments}
)

func mustOpen(t *testing.T, dir string) *embedded.Index {
	t.Helper()
	opened, err := embedded.Open(dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, opened.Close()) })
	return opened
}

func numberedPage(number int) []index.Change {
	return indextest.Changes("", indextest.Page(fmt.Sprint("https://example.com/", number), "Title",
		fmt.Sprint("Common words on page ", number), "Common "+strings.Repeat("filler ", number%4)))
}

func mustFind(t *testing.T, x *embedded.Index, text string) index.Results[index.SegmentDoc] {
	t.Helper()
	results, err := x.SearchSegments(t.Context(), index.Query{Text: text, Limit: index.MaxLimit})
	require.NoError(t, err)
	return results
}

func mustMiss(t *testing.T, x *embedded.Index) []index.Collection {
	t.Helper()
	missing, err := x.Missing(t.Context(), []index.Collection{pages, segments})
	require.NoError(t, err)
	return missing
}

func TestConformance(t *testing.T) {
	indextest.Run(t, mustOpen(t, t.TempDir()))
}

func TestResultsDoNotDependOnHistory(t *testing.T) {
	x := mustOpen(t, t.TempDir())
	var all []index.Change
	for write := range 40 { // Enough revisits and merges to renumber everything.
		require.NoError(t, x.Apply(t.Context(), numberedPage(write%25)))
		all = append(all, numberedPage(write%25)...)
	}
	grown := mustFind(t, x, "common")
	require.NoError(t, x.Rebuild(t.Context(), []index.Collection{segments}, indextest.Batches(all)))
	assert.Equal(t, 50, grown.Total)
	assert.Equal(t, grown, mustFind(t, x, "common"))
}

func TestErrClosed(t *testing.T) {
	x := mustOpen(t, t.TempDir())
	require.NoError(t, x.Close())
	_, searchErr := x.SearchPages(t.Context(), index.Query{})
	for _, err := range []error{searchErr, x.Ping(t.Context()), x.Apply(t.Context(), numberedPage(1))} {
		assert.Equal(t, page.CodeIndexUnavailable, page.CodeOf(err))
	}
}

const writerDirVariable = "BLEVE_TEST_WRITER_DIR"

// TestMain doubles as another process, which writes pages and reports each until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(writerDirVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	x, err := embedded.Open(dir)
	for number := 0; err == nil; number++ {
		if err = x.Apply(context.Background(), numberedPage(number)); err == nil {
			_, err = fmt.Println(number)
		}
	}
	log.Fatal(err)
}

func TestAnotherProcess(t *testing.T) {
	dir := t.TempDir()
	for _, written := range []int{1, 12, 35} {
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env, writer.Stderr = append(os.Environ(), writerDirVariable+"="+dir), os.Stderr
		output, err := writer.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, writer.Start())
		reports := bufio.NewScanner(output)
		for range written {
			require.True(t, reports.Scan())
		}

		_, err = embedded.Open(dir)
		require.ErrorContains(t, err, "another process is using the index")

		require.NoError(t, writer.Process.Kill())
		for reports.Scan() {
			written++
		}
		require.Error(t, writer.Wait())
		x := mustOpen(t, dir)
		assert.Empty(t, mustMiss(t, x), "neither the lock nor the kill is damage")
		assert.GreaterOrEqual(t, mustFind(t, x, "words").Total, written, "what Apply returned from survives")
		require.NoError(t, x.Close())
	}
}

func TestDamageIsMissing(t *testing.T) {
	for name, test := range map[string]struct {
		files string
		// harm returns a file's new content, or nil to remove it.
		harm func([]byte) []byte
	}{
		"SegmentsRemoved":  {"*.zap", func([]byte) []byte { return nil }},
		"SegmentsEmptied":  {"*.zap", func(data []byte) []byte { return data[:0] }},
		"SegmentsHalved":   {"*.zap", func(data []byte) []byte { return data[:len(data)/2] }},
		"OneBitFlipped":    {"*.zap", func(data []byte) []byte { data[40] ^= 1; return data }},
		"CatalogueRemoved": {"root.bolt", func([]byte) []byte { return nil }},
		"CatalogueCut":     {"root.bolt", func(data []byte) []byte { return data[:2*os.Getpagesize()] }},
		"CatalogueZeroed":  {"root.bolt", func(data []byte) []byte { clear(data[2*os.Getpagesize():]); return data }},
		"CatalogueOutrun":  {"seal", func([]byte) []byte { return []byte("1000") }},
		"NeverFinished":    {"seal", func([]byte) []byte { return nil }},
		"AllReversed":      {"*", func(data []byte) []byte { slices.Reverse(data); return data }},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			x := mustOpen(t, dir)
			require.NoError(t, x.Apply(t.Context(), numberedPage(1)))
			require.NoError(t, x.Close())
			harmFiles(t, filepath.Join(dir, "segments.*", test.files), test.harm)

			x = mustOpen(t, dir)
			assert.Equal(t, []index.Collection{segments}, mustMiss(t, x))
			require.NoError(t, x.Rebuild(t.Context(), []index.Collection{segments}, indextest.Batches(numberedPage(1))))
			require.NoError(t, x.Close())
			assert.Equal(t, 2, mustFind(t, mustOpen(t, dir), "common").Total)
		})
	}
}

func harmFiles(t *testing.T, pattern string, harm func([]byte) []byte) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		if harmed := harm(data); harmed == nil {
			require.NoError(t, os.Remove(path))
		} else {
			require.NoError(t, os.WriteFile(path, harmed, 0o600))
		}
	}
}

func TestOutdatedLayoutIsMissing(t *testing.T) {
	dir := t.TempDir()
	x := mustOpen(t, dir)
	require.NoError(t, x.Apply(t.Context(), numberedPage(1)))
	require.NoError(t, x.Outdate(pages.Slug()))
	require.NoError(t, x.Close())
	assert.Equal(t, []index.Collection{pages}, mustMiss(t, mustOpen(t, dir)))
}

func TestInterruptedRebuildLeavesTheOldCopy(t *testing.T) {
	dir := t.TempDir()
	x := mustOpen(t, dir)
	require.NoError(t, x.Apply(t.Context(), numberedPage(1)))
	require.NoError(t, x.Close())
	draft := filepath.Join(dir, "segments.2")
	require.NoError(t, os.Mkdir(draft, 0o700))

	assert.Equal(t, 2, mustFind(t, mustOpen(t, dir), "common").Total)
	assert.NoDirExists(t, draft)
}
