package page_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

var spellings = map[string]string{
	"HTTP://Example.COM":                     "http://example.com/",
	"https://user:pw@example.com:443/a":      "https://example.com/a",
	"http://example.com:8080/a/./b/../c/":    "http://example.com:8080/a/c/",
	"http://example.com/%7euser/a%2fb":       "http://example.com/~user/a%2Fb",
	"http://bücher.example/größe?q=ö":        "http://xn--bcher-kva.example/gr%C3%B6%C3%9Fe?q=%C3%B6",
	"http://example.com/?b=2&utm_id=x&a=1&":  "http://example.com/?a=1&b=2",
	"http://example.com/?a=2&a=1#section":    "http://example.com/?a=2&a=1",
	"http://example.com/app#/users/7":        "http://example.com/app#/users/7",
	"http://example.com/app#!inbox":          "http://example.com/app#!inbox",
	"http://[2001:DB8::1]:80/":               "http://[2001:db8::1]/",
	"http://example.com/100%25?rate=5%&x=%4": "http://example.com/100%25?rate=5%25&x=%254",
	"http://example.com/[a]?b[]=c|d":         "http://example.com/%5Ba%5D?b%5B%5D=c%7Cd",
	"http://example.com/a%20b/100%.html#/5%": "http://example.com/a%20b/100%25.html#/5%25",
	"urn:digest:1":                           "urn:digest:1",
}

func TestNormalizeURL(t *testing.T) {
	for spelling, want := range spellings {
		assert.Equal(t, want, page.NormalizeURL(spelling))
		assert.Equal(t, page.IDOf(want), page.IDOf(spelling))
	}
}

func TestPublicURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://user:p@ss@example.com/a@b?c=%7e": "https://example.com/a@b?c=%7e",
		"http://[::1]:8/?f=a|b[1]^{é} 5%#/x#y":    "http://[::1]:8/?f=a%7Cb%5B1%5D%5E%7B%C3%A9%7D%205%25#/x%23y",
		"http://example.com/cut%C…":               "http://example.com/cut%25C%E2%80%A6",
		"urn:digest:1":                            "urn:digest:1",
		"":                                        "",
	} {
		assert.Equal(t, want, page.PublicURL(address))
	}
	for spelling := range spellings {
		assert.Equal(t, page.IDOf(spelling), page.IDOf(page.PublicURL(spelling)), spelling)
	}
}

// Stored pages are found by their ids, so these may never change.
func TestIDsAreStable(t *testing.T) {
	assert.Equal(t, "19094bcf8389a717bc74e99f63e8b1fe", page.IDOf("http://sample.sb.localhost/"))
	assert.NotEqual(t, page.Digest("ab", "c"), page.Digest("a", "bc"))
}

func TestParseURLTakesAStrayPercentSign(t *testing.T) {
	parsed, err := page.ParseURL("http://me:9%@example.com/a%2Fb/100%.html?rate=5%#%4")
	require.NoError(t, err)
	assert.Equal(t, "http://me:9%25@example.com/a%2Fb/100%25.html?rate=5%#%254", parsed.String())
}

func TestEscapeStrayPercentsKeepsEscapes(t *testing.T) {
	assert.Equal(t, "../a%20b/%25%41100%25", page.EscapeStrayPercents("../a%20b/%%41100%"))
}

func TestParseURLRefusesWithoutQuoting(t *testing.T) {
	for _, address := range []string{"", "example.com", "ftp://hunter2@example.com", "http://", "http://hunter2@exa%mple.com", "http://hunter2@exa mple.com"} {
		_, err := page.ParseURL(address)
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err), address)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func FuzzNormalizeURL(f *testing.F) {
	for spelling := range spellings {
		f.Add(spelling)
	}
	f.Fuzz(func(t *testing.T, address string) {
		once := page.NormalizeURL(address)
		assert.Equal(t, once, page.NormalizeURL(once))
	})
}
