package chromium

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/http/httpguts"

	"semantic-browser/internal/page"
)

const (
	// maxHeaders and maxHeaderBytes are more than common servers accept.
	maxHeaders, maxHeaderBytes = 100, 64 << 10
	// maxCookies and maxCookieBytes are what Chromium keeps for a site.
	maxCookies, maxCookieBytes = 180, 4096
)

// managedHeader matches the headers that frame a message, which a browser sets itself.
var managedHeader = regexp.MustCompile(`(?i)^(host|connection|content-length|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*)$`)

// plainHeader matches the headers that hold no secret.
var plainHeader = regexp.MustCompile(`(?i)^(accept.*|cache-control|content-type|origin|referer|user-agent|x-requested-with)$`)

// credentials are a caller's headers and cookies, which only the target's site may see.
type credentials struct {
	target  *url.URL
	header  http.Header
	cookies []*network.CookieParam
	secrets []string
}

func newCredentials(visit page.Visit, target *url.URL) (*credentials, error) {
	c := &credentials{target: target, header: http.Header{}}
	if user := target.User; user != nil {
		password, _ := user.Password()
		c.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
		c.secrets = append(c.secrets, cmp.Or(password, user.Username()))
	}
	if err := c.addHeaders(visit.Headers); err != nil {
		return nil, err
	}
	// Chromium overwrites a Cookie header from its jar, so that is where one goes.
	cookies := slices.Clone(visit.Cookies)
	for pair := range strings.SplitSeq(c.header.Get("Cookie"), ";") {
		if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
			cookies = append(cookies, page.Cookie{Name: name, Value: value})
		}
	}
	c.header.Del("Cookie")
	if len(cookies) > maxCookies {
		return nil, invalid("there are %d cookies; the limit is %d", len(cookies), maxCookies)
	}
	for i, cookie := range cookies {
		if err := c.addCookie(i, cookie); err != nil {
			return nil, err
		}
	}
	for name := range c.header {
		if value := c.header.Get(name); !plainHeader.MatchString(name) {
			c.secrets = append(c.secrets, value[strings.LastIndexByte(value, ' ')+1:])
		}
	}
	return c, nil
}

func (c *credentials) addHeaders(headers map[string]string) error {
	size := 0
	for name, value := range headers {
		switch size += len(name) + len(value); {
		case len(headers) > maxHeaders || size > maxHeaderBytes:
			return invalid("the headers are over the limit of %d, or of %d KiB in all", maxHeaders, maxHeaderBytes>>10)
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			return invalid("a header has a character that HTTP forbids; remove line breaks from values and spaces from names")
		case managedHeader.MatchString(name):
			return invalid("the browser sets the %s header itself; leave it out", name)
		}
		c.header.Set(name, value)
	}
	return nil
}

func (c *credentials) addCookie(index int, cookie page.Cookie) error {
	host := strings.TrimPrefix(cmp.Or(cookie.Domain, c.target.Hostname()), ".")
	switch {
	case page.SiteOf(host) != page.SiteOf(c.target.Hostname()):
		return invalid("the domain of cookies[%d] lies outside the site of %s; leave the domain out", index, c.target.Hostname())
	case !httpguts.ValidHeaderFieldName(cookie.Name) || !httpguts.ValidHeaderFieldValue(cookie.Value) || strings.Contains(cookie.Value, ";"):
		return invalid("cookies[%d] has no name, or a character that HTTP forbids; percent-encode its value", index)
	case len(cookie.Name)+len(cookie.Value) > maxCookieBytes:
		return invalid("cookies[%d] is over the limit of %d bytes", index, maxCookieBytes)
	}
	param := &network.CookieParam{
		Name: cookie.Name, Value: cookie.Value, Path: cmp.Or(cookie.Path, "/"),
		URL: c.target.Scheme + "://" + c.target.Host, Secure: c.target.Scheme == "https",
	}
	// With a domain a cookie survives a redirect to www. An address, a bare name and a __Host- cookie can have none.
	if _, err := netip.ParseAddr(host); err != nil && strings.Contains(host, ".") && !strings.HasPrefix(cookie.Name, "__Host-") {
		param.Domain = "." + host
	}
	c.cookies = append(c.cookies, param)
	c.secrets = append(c.secrets, cookie.Value)
	return nil
}

// headersFor returns a request's headers with the caller's among them, or nil to leave it as it is.
func (c *credentials) headersFor(request *network.Request) []*fetch.HeaderEntry {
	if len(c.header) == 0 || !c.areFor(request.URL) {
		return nil
	}
	merged := http.Header{}
	for name, value := range request.Headers {
		if text, ok := value.(string); ok {
			merged.Set(name, text)
		}
	}
	maps.Copy(merged, c.header)
	entries := make([]*fetch.HeaderEntry, 0, len(merged))
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: merged.Get(name)})
	}
	return entries
}

var origin = regexp.MustCompile(`^https?://[^/]+`)

func (c *credentials) areFor(address string) bool {
	parsed, err := url.Parse(origin.FindString(address))
	return err == nil && page.SharesCredentials(c.target, parsed)
}
