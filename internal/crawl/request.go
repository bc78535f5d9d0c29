package crawl

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

const (
	// maxMaxPages is as many as one crawl's rows and events stay quick to read.
	maxMaxPages = 1_000_000
	// maxURLs are admitted in one transaction, which others wait for.
	maxURLs = 20_000
	// MaxDelay is the slowest pacing, whoever asks for it: a job waits it out within its time.
	MaxDelay = 2 * time.Minute
)

// complete checks a request and fills in its defaults.
func (r Request) complete() (Request, error) {
	var err error
	if r.URLs, err = listOf(r.URLs); err != nil {
		return Request{}, err
	}
	if err := r.checkStart(); err != nil {
		return Request{}, err
	}
	if r.isList() {
		r.URL = r.URLs[0]
	}
	r.URL, r.Schedule, r.Webhook.URL = strings.TrimSpace(r.URL), strings.TrimSpace(r.Schedule), strings.TrimSpace(r.Webhook.URL)
	r.MaxPages = cmp.Or(r.MaxPages, max(DefaultMaxPages, len(r.URLs)))
	r.Mode = cmp.Or(r.Mode, page.ModeStandard)
	r.Render = cmp.Or(r.Render, page.RenderAuto)
	r.Labels = unionOf(r.Labels)
	_, badPattern := scope.New(r.start(), r.Include, r.Exclude)
	return r, cmp.Or(badPattern, r.checkOptions(), r.checkCredentials(), r.Webhook.check(r.eventTypes()))
}

func (r *Request) checkStart() error {
	switch {
	case r.isList() && r.URL != "":
		return invalid("give url to crawl a site, or urls to read a list of pages, but not both")
	case r.isList():
		return nil
	case r.URL == "":
		return invalid("url is missing; give it to crawl a site, or urls to read a list of pages")
	}
	return CheckURL(r.URL)
}

// listOf checks a list. It may be the lines of a file, so blank ones and a byte order mark are dropped.
func listOf(lines []string) (addresses []string, _ error) {
	for i, line := range lines {
		address := TrimURL(line)
		if address == "" {
			continue
		}
		if err := CheckURL(address); err != nil {
			return nil, invalid("urls[%d] is %.200q: %s", i, withoutUser(address), err)
		}
		if addresses = append(addresses, address); len(addresses) > maxURLs {
			return nil, invalid("urls has %d entries; the limit is %d", len(lines), maxURLs)
		}
	}
	return addresses, nil
}

// TrimURL returns the address on a line of a file.
func TrimURL(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")) }

// advice is for the caller who starts the crawl.
func (r *Request) advice() page.Diagnostics {
	diagnostics := r.Webhook.advice()
	for _, field := range []struct {
		name  string
		given bool
	}{
		{"maxDepth", r.MaxDepth != nil && *r.MaxDepth > 0},
		{"sitemap", r.Sitemap == SitemapOnly},
		{"subdomains", r.Subdomains},
		{"entireSite", r.EntireSite},
		{"ignoreQuery", r.IgnoreQuery},
	} {
		if field.given && r.isList() {
			diagnostics.Add("field_ignored", "%s is for finding pages, and a crawl of urls reads just those", field.name)
		}
	}
	return diagnostics
}

// withoutUser returns an address as it was typed, unless it may hold a password.
func withoutUser(address string) string {
	if strings.Contains(address, "@") {
		return page.PublicURL(address)
	}
	return address
}

// CheckURL refuses an address that no crawl can start at.
func CheckURL(address string) error {
	parsed, err := page.ParseURL(address)
	if err != nil {
		return err
	}
	if parsed.User != nil {
		return invalid("url holds credentials, and is stored as it is; send them as an Authorization header")
	}
	_, err = page.ParseURL(page.NormalizeURL(address))
	return err
}

func (r *Request) checkOptions() error {
	switch {
	case r.MaxPages < 1 || r.MaxPages > maxMaxPages:
		return invalid("maxPages is %d; give 1 to %d", r.MaxPages, maxMaxPages)
	case r.MaxDepth != nil && *r.MaxDepth < 0:
		return invalid("maxDepth is %d; give 0 or more, or leave it out for no limit", *r.MaxDepth)
	case r.DelayMs != nil && *r.DelayMs < 0, r.DelayMs != nil && int64(*r.DelayMs) > MaxDelay.Milliseconds():
		return invalid("delayMs is %d; give 0 to %d", *r.DelayMs, MaxDelay.Milliseconds())
	case !slices.Contains([]page.Mode{page.ModeQuick, page.ModeStandard, page.ModeDeep}, r.Mode):
		return invalid("mode is %.20q; give quick, standard or deep", r.Mode)
	case !slices.Contains([]page.Render{page.RenderAuto, page.RenderAlways, page.RenderNever}, r.Render):
		return invalid("render is %.20q; give auto, always or never", r.Render)
	case !slices.Contains([]SitemapMode{"", SitemapInclude, SitemapSkip, SitemapOnly}, r.Sitemap):
		return invalid("sitemap is %.20q; give include, skip or only", r.Sitemap)
	case r.Index.Typesense != service.TypesenseOptions{}:
		return invalid("index.typesense cannot be used in a crawl, which writes to this server's own index; leave it out")
	}
	return nil
}

func invalid(format string, args ...any) error {
	return page.Errorf(page.CodeInvalidRequest, format, args...)
}

// start returns URL in its normal form. complete has checked it.
func (r *Request) start() *url.URL {
	start, _ := url.Parse(page.NormalizeURL(r.URL))
	return start
}

func (r *Request) isList() bool { return len(r.URLs) > 0 }

func (r *Request) followsLinks() bool { return !r.isList() && r.Sitemap != SitemapOnly }

func (r *Request) readsSitemaps() bool {
	return !r.isList() && r.Sitemap != SitemapSkip && (r.MaxDepth == nil || *r.MaxDepth > 0)
}

// rootOf returns the folder to stay in, given the page that the start led to, and its links.
func (r *Request) rootOf(answered *url.URL, links []string) string {
	root := scope.Root(r.start(), answered, links)
	if r.EntireSite {
		root.Path = "/"
	}
	return root.String()
}

func (r *Request) site() string { return r.siteAs(r.hasCredentials()) }

// siteAs names the crawls that are compared with one another. They start at one page, find the others
// in the same way, and index them in the same place. A guest sees another site than a member does.
func (r *Request) siteAs(isMember bool) string {
	if r.isScrape() {
		return page.Digest("scrape", r.Scrape.ID)
	}
	parts := []string{scope.Family(r.start()), r.start().RawQuery}
	if r.isList() {
		parts = append(parts, "list")
	}
	if r.Sitemap == SitemapSkip || r.Sitemap == SitemapOnly {
		parts = append(parts, string(r.Sitemap))
	}
	if r.IgnoreQuery {
		parts = append(parts, "ignoreQuery")
	}
	if isMember {
		parts = append(parts, "credentials")
	}
	if collections := r.Index.Name(); collections != "" {
		parts = append(parts, collections)
	}
	return page.Digest(parts...)
}

// settings names what an indexed page depends on, apart from its content.
func (r *Request) settings() string {
	return page.Digest(append([]string{string(r.Mode)}, r.Labels...)...)
}
