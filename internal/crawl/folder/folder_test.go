package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

const site = "https://a.test"

func TestEachPageGetsAFileOfItsOwn(t *testing.T) {
	dir := t.TempDir()
	out, err := Open(dir, site)
	require.NoError(t, err)
	pages := [][2]string{
		{"/", "index.md"},
		{"/index.html", "index-MARK.md"},
		{"/guide/", "guide/index.md"},
		{"/guide", "guide.md"},
		{"/Guide", "Guide-MARK.md"},
		{"/guide.md/a", "guide.md_/a-MARK.md"},
		{"/llms.txt/a", "llms.txt_/a-MARK.md"},
		{"/a?page=2", "a-MARK.md"},
		{"/caf%C3%A9.pdf", "café.pdf.md"},
		{"/..%2F..%2Fup", "_/_/up-MARK.md"},
		{"/.git/a%5Cb%00:c", "git/a-b-c-MARK.md"},
		{"/con", "_con-MARK.md"},
		{"/" + strings.Repeat("x", 300), strings.Repeat("x", maxPartBytes) + "-MARK.md"},
		{":8080/a", "a.test_8080/a.md"},
	}
	for _, p := range pages {
		require.NoError(t, out.Add(crawl.Document{URL: site + p[0], Title: "[Tides]\n---", SnapshotID: "snap", Markdown: "Text."}))
	}
	require.NoError(t, out.Close())

	list, err := os.ReadFile(filepath.Join(dir, "llms.txt"))
	require.NoError(t, err)
	links := regexp.MustCompile(`(?m)^- \[\\\[Tides.*\]\((.+)\): `).FindAllStringSubmatch(string(list), -1)
	require.Len(t, links, len(pages), string(list))
	for i, p := range pages {
		assert.Regexp(t, "^"+strings.Replace(regexp.QuoteMeta(p[1]), "MARK", "[0-9a-f]{10}", 1)+"$", links[i][1])
		text, err := os.ReadFile(filepath.Join(dir, links[i][1]))
		require.NoError(t, err)
		assert.Equal(t, "---\nurl: \""+site+p[0]+"\"\ntitle: \"[Tides]\\n---\"\nsnapshotId: \"snap\"\n---\n\nText.\n", string(text))
	}

	out, err = Open(dir, site)
	require.NoError(t, err)
	require.NoError(t, out.Remove(site+"/index.html"))
	require.NoError(t, out.Close())
	assert.FileExists(t, filepath.Join(dir, links[0][1]))
	assert.NoFileExists(t, filepath.Join(dir, links[1][1]))
}

func TestAPageKeepsItsFileAndTakesNoOther(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "README.md"), []byte("Mine."), 0o600))
	write := func(paths ...string) map[string]string {
		out, err := Open(dir, site)
		require.NoError(t, err)
		for _, path := range paths {
			require.NoError(t, out.Add(crawl.Document{URL: site + path}))
		}
		require.NoError(t, out.Close())
		names, err := fs.Glob(os.DirFS(dir), "*.md")
		require.NoError(t, err)
		files := map[string]string{}
		for _, name := range names {
			text, err := os.ReadFile(filepath.Join(dir, name))
			require.NoError(t, err)
			files[name] = string(text)
		}
		return files
	}

	first := write("/a", "/a.html", "/README")

	assert.Len(t, first, 4)
	assert.Equal(t, "Mine.", first["README.md"])
	assert.Equal(t, first, write("/README", "/a.html", "/a"))
}

func FuzzNamesOf(f *testing.F) {
	f.Add("/a/%2e%2e/b c/" + strings.Repeat("é/", 200) + "?q#/route")
	f.Fuzz(func(t *testing.T, rest string) {
		address, err := page.ParseURL(site + rest)
		if err != nil {
			return
		}
		for _, name := range namesOf(address, "a.test") {
			assert.True(t, fs.ValidPath(name) && len(name) < 200, name)
			assert.NotRegexp(t, `(^|/)[.-]|[\\:*?"<>|()\s]`, name)
		}
	})
}
