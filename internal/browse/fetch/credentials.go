package fetch

import (
	"cmp"
	"encoding/base64"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"

	"semantic-browser/internal/page"
)

// credentials holds a caller's headers and cookies, which only the target's site may see.
type credentials struct {
	target *url.URL
	header http.Header
	// Cookies ignore ports, so other sites get a jar of their own.
	own, foreign http.CookieJar
}

func newCredentials(visit page.Visit, target *url.URL) *credentials {
	c := &credentials{target: target, header: http.Header{}, own: newJar(), foreign: newJar()}
	if user := target.User; user != nil {
		password, _ := user.Password()
		c.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	for name, value := range visit.Headers {
		c.header.Set(name, value)
	}
	for _, cookie := range visit.Cookies {
		domain := cookie.Host(target.Hostname())
		c.own.SetCookies(&url.URL{Scheme: target.Scheme, Host: net.JoinHostPort(domain, "80")},
			[]*http.Cookie{{Name: cookie.Name, Value: cookie.Value, Domain: domain, Path: cmp.Or(cookie.Path, "/")}})
	}
	return c
}

func newJar() http.CookieJar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // It never fails.
	return jar
}

func (c *credentials) addTo(request *http.Request) {
	if page.SharesCredentials(c.target, request.URL) {
		for name := range c.header {
			request.Header.Set(name, c.header.Get(name))
		}
	}
	// Request.AddCookie would drop the quotes from a value that holds JSON.
	pairs := request.Header.Values("Cookie")
	for _, cookie := range c.jarFor(request.URL).Cookies(request.URL) {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	if len(pairs) > 0 {
		request.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

func (c *credentials) jarFor(address *url.URL) http.CookieJar {
	if page.SharesCredentials(c.target, address) {
		return c.own
	}
	return c.foreign
}

// keep stores a response's cookies. Response.Cookies drops those whose values
// hold JSON or non-ASCII text, which browsers send back, so it sees only the attributes.
func (c *credentials) keep(address *url.URL, response *http.Response) {
	for _, line := range response.Header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, named := strings.Cut(pair, "=")
		cookie, err := http.ParseSetCookie("name=value;" + attributes)
		if err != nil || !named || !httpguts.ValidHeaderFieldValue(pair) {
			continue
		}
		cookie.Name, cookie.Value = strings.TrimSpace(name), strings.TrimSpace(value)
		c.jarFor(address).SetCookies(address, []*http.Cookie{cookie})
	}
}
