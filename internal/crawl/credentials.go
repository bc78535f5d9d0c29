package crawl

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"

	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
)

func (r *Request) hasCredentials() bool { return len(r.Headers)+len(r.Cookies) > 0 }

// checkCredentials holds them to the browser's limits if any page may need the browser.
func (r *Request) checkCredentials() error {
	render := page.RenderAlways
	if r.Render == page.RenderNever {
		render = page.RenderNever
	}
	return page.Visit{URL: r.URL, Headers: r.Headers, Cookies: r.Cookies}.Validate(render)
}

// visitOf returns the visit to an address, which has the crawl's credentials only on the start's site.
// The caller may add to its Headers.
func (r *run) visitOf(address string) page.Visit {
	visit := page.Visit{URL: address, Crawler: product, Headers: map[string]string{}}
	if !r.request.hasCredentials() {
		return visit
	}
	start := r.request.start()
	target, err := page.ParseURL(address)
	if err != nil || !page.SharesCredentials(start, target) && !r.isListed(address) {
		return visit
	}
	maps.Copy(visit.Headers, r.request.Headers)
	visit.Cookies = slices.Clone(r.request.Cookies)
	if scope.Site(target) != scope.Site(start) {
		for i, cookie := range visit.Cookies {
			visit.Cookies[i].Domain = cmp.Or(cookie.Domain, start.Hostname()) // It would default to this other host.
		}
	}
	return visit
}

// noteWithheld says so if some addresses will be read without the credentials. In a batch none is.
func (c *change) noteWithheld(addresses ...string) {
	const code = "credentials_withheld"
	if !c.Credentials || c.Scraping != nil && c.URLCount > 0 || c.Diagnostics.Has(code) {
		return
	}
	start := c.start()
	other := slices.IndexFunc(addresses, func(address string) bool {
		target, err := page.ParseURL(address)
		return err == nil && !page.SharesCredentials(start, target)
	})
	if other >= 0 {
		c.Diagnostics.Add(code, "headers and cookies go only to the site of %.200s, and not to %.200s", c.URL, addresses[other])
	}
}

// logoutPattern matches the word by itself, and in a name such as user_logout or doLogout.
var logoutPattern = regexp.MustCompile(`(?:(?:^|[^A-Za-z])(?i:log|sign)|Log|Sign)(?i:[-_]?(?:out|off))(?:[^a-z]|$)`)

// endsSession reports whether a link would log the crawl, and whoever lent it the session, out.
func (r *run) endsSession(within bounds, address *url.URL) bool {
	return r.request.hasCredentials() && logoutPattern.MatchString(address.RequestURI()) && !within.Names(address)
}
