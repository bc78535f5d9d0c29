package scope_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
)

// at resolves a reference on the test's site.
func at(t *testing.T, reference string) *url.URL {
	t.Helper()
	address, err := (&url.URL{Scheme: "https", Host: "a.test"}).Parse(reference)
	require.NoError(t, err)
	return address
}

func TestJudge(t *testing.T) {
	type verdicts = map[scope.Verdict]string
	for _, test := range []struct {
		name, include, exclude string
		want                   verdicts
	}{
		{"Folder", "", "", verdicts{
			scope.Inside:    "/docs /docs/ /docs/a/b.pdf?c http://www.a.test/docs/a /docs/node.js /docs/a.epub",
			scope.Outside:   "/ /docs2/ //b.a.test/docs/ //a.test:8443/docs/",
			scope.Asset:     "/docs/a.GIF /docs/a.tar.gz?v=1 /docs/a.doc",
			scope.Auxiliary: "/docs/a.PNG /docs/news.rss",
		}},
		{"IncludeNamesPictures", "/docs/ /blog/* *.png$ /docs/scan.jpg /docs/page-", "", verdicts{
			scope.Inside:    "/docs/a/b.png /docs/scan.jpg /docs/page-2.jpg",
			scope.Auxiliary: "/docs/other.jpg /blog/a.jpg /docs/page-2/a.jpg",
		}},
		{"Globs", "", "/docs/old/* *.pdf$ print= /docs/**/draft /docs/é", verdicts{
			scope.Inside:   "/docs/a/docs/old/b /docs/a.pdf.html",
			scope.Excluded: "/docs/old/ /docs/old/a/b /docs/a.pdf /docs/a?print=1 /docs/draft /docs/a/b/draft /docs/%C3%A9",
		}},
		{"RegularExpression", "", `^/docs/v\d+/`, verdicts{scope.Inside: "/docs/very/", scope.Excluded: "/docs/v12/a"}},
		{"IncludeNarrows", "*.html", "", verdicts{scope.Inside: "/docs/a.html", scope.Excluded: "/docs/a", scope.Outside: "/a.html"}},
		{"IncludeWidens", "/blog/ https://b.test/", "/blog/tag", verdicts{
			scope.Inside:   "/blog/a //b.test/c",
			scope.Excluded: "/blog/tag/a /docs/a",
			scope.Outside:  "//c.test/blog/ //c.test/?https://b.test/",
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			within, err := scope.New(at(t, "/docs/"), strings.Fields(test.include), strings.Fields(test.exclude))
			require.NoError(t, err)
			for want, references := range test.want {
				for reference := range strings.FieldsSeq(references) {
					assert.Equal(t, want, within.Judge(at(t, reference)), reference)
				}
			}
		})
	}
}

func TestNewRefusesBadPatterns(t *testing.T) {
	for _, patterns := range [][]string{{" "}, {"^("}, {strings.Repeat("a", 1001)}, strings.Fields(strings.Repeat("a ", 101))} {
		_, err := scope.New(at(t, "/"), nil, patterns)
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
	}
}

func TestRoot(t *testing.T) {
	for _, test := range []struct{ name, asked, answered, link, want string }{
		{"File", "/docs/intro.html", "/docs/intro.html", "/docs/next.html", "/docs/"},
		{"Folder", "/docs/", "/docs/", "/", "/docs/"},
		{"FolderWithoutSlash", "/docs", "/docs", "/docs/a", "/docs/"},
		{"PageWithoutExtension", "/docs/intro", "/docs/intro", "/docs/next", "/docs/"},
		{"RedirectDeeper", "/", "/en/latest/", "/", "/"},
		{"RedirectAway", "/docs/", "//b.test/manual/start", "/", "//b.test/manual/"},
	} {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, at(t, test.want), scope.Root(at(t, test.asked), at(t, test.answered), []string{at(t, test.link).String()}))
		})
	}
}

func TestTrap(t *testing.T) {
	for reference, want := range map[string]string{
		"/api/v1/api/v1/api":            "",
		"/1/1/1/1":                      "",
		"/a/b/a/b/a/b/a":                "repeats",
		strings.Repeat("/1", 25):        "deep",
		"/?" + strings.Repeat("a&", 12): "parameters",
		"/" + strings.Repeat("a", 2048): "long",
	} {
		got := scope.Trap(at(t, reference), 0)
		assert.Contains(t, got, want)
		assert.Equal(t, want == "", got == "", reference)
	}
}

func TestACalendarEnds(t *testing.T) {
	assert.Equal(t, 8, scope.Streak(at(t, "/2020/9"), 7, at(t, "/2020/10")))
	assert.Zero(t, scope.Streak(at(t, "/2020/9"), 7, at(t, "/2020/9/fair")))
	assert.Empty(t, scope.Trap(at(t, "/calendar?m=1"), 50))
	assert.NotEmpty(t, scope.Trap(at(t, "/calendar?m=1"), 51))
	assert.Empty(t, scope.Trap(at(t, "/2020/9"), 250))
	assert.NotEmpty(t, scope.Trap(at(t, "/2020/9"), 251))
}

func TestFamily(t *testing.T) {
	for _, reference := range []string{"/a", "/a/", "/a/Index.html?b=c", "/a;session=1", "http://www.a.test/a"} {
		assert.Equal(t, "a.test/a", scope.Family(at(t, reference)))
	}
}

func FuzzJudge(f *testing.F) {
	f.Add("/a/**/b$", "https://a.test/a/b")
	f.Add(`^\d`, "http://b.test/%zz")
	f.Fuzz(func(t *testing.T, pattern, link string) {
		address, err := page.ParseURL(link)
		if err != nil {
			return
		}
		scope.Trap(address, 0)
		if within, err := scope.New(at(t, "/"), []string{pattern}, []string{pattern}); err == nil {
			assert.Contains(t, []scope.Verdict{scope.Outside, scope.Excluded}, within.Judge(address), "exclude beats include")
		}
	})
}

func TestSubdomains(t *testing.T) {
	within, err := scope.New(&url.URL{Scheme: "https", Host: "www.a.test", Path: "/"}, nil, nil)
	require.NoError(t, err)
	judge := func(host string) scope.Verdict { return within.Judge(&url.URL{Scheme: "https", Host: host, Path: "/"}) }
	assert.Equal(t, scope.Outside, judge("docs.a.test"))
	within.Subdomains = true
	assert.Equal(t, []scope.Verdict{scope.Inside, scope.Outside}, []scope.Verdict{judge("docs.a.test"), judge("docs-a.test")})
}
