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

// noteWithheld says so if some pages of a list will be read without the credentials.
func (c *change) noteWithheld(request *sealedRequest) {
	start := request.start()
	other := slices.IndexFunc(request.URLs, func(address string) bool {
		target, err := page.ParseURL(address)
		return err == nil && !page.SharesCredentials(start, target)
	})
	if request.Credentials && other >= 0 && !request.isBatch() {
		c.Diagnostics.Add("credentials_withheld", "headers and cookies go only to the site of %.200s, and not to %.200s",
			request.URL, request.URLs[other])
	}
}

var logoutPattern = regexp.MustCompile(`(?i)\b(?:log|sign)[-_]?(?:out|off)\b`)

// endsSession reports whether a link would log the crawl, and whoever lent it the session, out.
func (r *run) endsSession(within bounds, address *url.URL) bool {
	return r.request.hasCredentials() && logoutPattern.MatchString(address.RequestURI()) && !within.Names(address)
}
