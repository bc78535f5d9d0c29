package robots_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl/robots"
)

const product = "TestBot"

func TestAllows(t *testing.T) {
	const anyone = "User-agent: *\n"
	for _, test := range []struct{ name, file, allowed, refused string }{
		{"Empty", "", "/a", ""},
		{"Prefix", anyone + "Disallow: /a", "/A /b/a", "/a /ab /a/b /a?b"},
		{"EmptyDisallow", anyone + "Disallow:", "/ /a", ""},
		{"RobotsFileIsAlwaysAllowed", anyone + "Disallow: /", "/robots.txt", "/ /a"},
		{"LongestWins", anyone + "Allow: /a/b\nDisallow: /a\nDisallow: /a/b/c", "/a/b", "/a/x /a/b/c"},
		{"AllowWinsATie", anyone + "Disallow: /a\nAllow: /a\nAllow: /b\nDisallow: /b", "/a /b", ""},
		{"Wildcards", anyone + "Disallow: /*.pdf$\nDisallow: /*?*sort=", "/a.pdf?x /a.pdfs /sort=", "/a.pdf /b.pdf/c.pdf /a?x&sort=1"},
		{"End", anyone + "Disallow: /\nAllow: /$", "/", "/a /?a"},
		{"Escapes", anyone + "Disallow: /ツ\nDisallow: /%62%61z\nDisallow: /a%2fb\nDisallow: /c%2A", "/a/b /cd", "/%e3%83%84 /baz /a%2Fb /c*"},
		{"OwnGroupReplacesAnyone", anyone + "Disallow: /a\nUser-agent: testbot/2.0\nDisallow: /b", "/a", "/b"},
		{"EmptyOwnGroup", anyone + "Disallow: /\nUser-agent: TestBot", "/a", ""},
		{"GroupsMerge", "User-agent: TestBot\nUser-agent: x\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: TestBot\nDisallow: /c", "/b", "/a /c"},
		{"SimilarNamesAreOthers", "User-agent: Test\nUser-agent: TestBot-News\nDisallow: /", "/a", ""},
		{"SitemapDoesNotEndAGroup", "User-agent: TestBot\nSitemap: /s\n\nUser-agent: x\nDisallow: /a", "", "/a"},
		{"DelayDoesNotEndAGroup", "User-agent: TestBot\nCrawl-delay: 1\n" + anyone + "Disallow: /a", "/b", "/a"},
		{"DelayEndsOneBeforeAnotherName", anyone + "Crawl-delay: 1\nUser-agent: x\nDisallow: /", "/a", ""},
		{"RuleBeforeAnyGroup", "Disallow: /a\n" + anyone + "Disallow: /b", "/a", "/b"},
		{"Sloppy", "\ufeffUSER-AGENT : * # all\r<p>junk\r\n  disallow /a#b\r", "/b", "/a"},
	} {
		t.Run(test.name, func(t *testing.T) {
			rules := robots.Parse([]byte(test.file), product)
			for want, paths := range map[bool]string{true: test.allowed, false: test.refused} {
				for path := range strings.FieldsSeq(paths) {
					address, err := url.Parse("http://a.test" + path)
					require.NoError(t, err)
					assert.Equal(t, want, rules.Allows(address), path)
				}
			}
		})
	}
}

func TestParseReadsExtensions(t *testing.T) {
	rules := robots.Parse([]byte("Sitemap: http://a.test/s.xml\nUser-agent: x\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: 0.5"), product)
	assert.Equal(t, 500*time.Millisecond, rules.Delay)
	assert.Equal(t, []string{"http://a.test/s.xml"}, rules.Sitemaps)

	rules = robots.Parse([]byte("User-agent: TestBot\nCrawl-delay: 1\nUser-agent: *\nCrawl-delay: 9"), product)
	assert.Equal(t, time.Second, rules.Delay)
}

func TestParseDirectives(t *testing.T) {
	for value, want := range map[string]robots.Directives{
		"index, follow":                     {},
		"NOINDEX,follow":                    {NoIndex: true},
		"none":                              {NoIndex: true, NoFollow: true},
		"max-image-preview: none, nofollow": {NoFollow: true},
		"other: noindex, nofollow":          {},
		"other: nofollow\nnoindex":          {NoIndex: true},
		"other: nofollow, testbot: noindex": {NoIndex: true},
		"unavailable_after: Mon, 1 Jan 10:00 GMT, noindex": {NoIndex: true},
	} {
		assert.Equal(t, want, robots.ParseDirectives(product, value), value)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /*a%2$\nCrawl-delay: 1e400", "/a")
	f.Fuzz(func(t *testing.T, file, path string) {
		rules := robots.Parse([]byte(file), product)
		assert.GreaterOrEqual(t, rules.Delay, time.Duration(0))
		if !rules.Allows(&url.URL{Path: path}) {
			assert.NotEmpty(t, file)
		}
		robots.ParseDirectives(product, file)
	})
}
