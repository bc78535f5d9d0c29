package chromium

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/network"

	"semantic-browser/internal/page"
)

// plainHeader matches the headers that hold no secret.
var plainHeader = regexp.MustCompile(`(?i)^(accept.*|cache-control|content-type|origin|referer|user-agent|x-requested-with)$`)

// credentials are a caller's headers and cookies, which only the target's site may see.
type credentials struct {
	target  *url.URL
	header  http.Header
	cookies []*network.CookieParam
	secrets []string
}

func newCredentials(visit page.Visit, target *url.URL) *credentials {
	c := &credentials{target: target, header: http.Header{}}
	if user := target.User; user != nil {
		password, _ := user.Password()
		c.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
		c.secrets = append(c.secrets, cmp.Or(password, user.Username()))
	}
	for name, value := range visit.Headers {
		c.header.Set(name, value)
	}
	// Chromium overwrites a Cookie header from its jar, so that is where one goes.
	c.header.Del("Cookie")
	for _, cookie := range visit.AllCookies() {
		c.addCookie(cookie)
	}
	for name := range c.header {
		if value := c.header.Get(name); !plainHeader.MatchString(name) {
			c.secrets = append(c.secrets, value[strings.LastIndexByte(value, ' ')+1:])
		}
	}
	return c
}

func (c *credentials) addCookie(cookie page.Cookie) {
	host := cookie.Host(c.target.Hostname())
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
}

// headerFor returns the caller's headers if they are for an address.
func (c *credentials) headerFor(address string) http.Header {
	if len(c.header) == 0 || !c.areFor(address) {
		return nil
	}
	return c.header
}

var origin = regexp.MustCompile(`^https?://[^/]+`)

func (c *credentials) areFor(address string) bool {
	parsed, err := url.Parse(origin.FindString(address))
	return err == nil && page.SharesCredentials(c.target, parsed)
}
