package firecrawl

import (
	"cmp"
	"net/http"

	"semantic-browser/internal/crawl"
)

type mapRequest struct {
	caller
	URL                   string            `json:"url"`
	Search                string            `json:"search"`
	Sitemap               crawl.SitemapMode `json:"sitemap"`
	IncludeSubdomains     *bool             `json:"includeSubdomains"`
	IgnoreQueryParameters *bool             `json:"ignoreQueryParameters"`
	Limit                 *int              `json:"limit"`
	Timeout               int               `json:"timeout"`
	// IgnoreCache asks for nothing, since a map is always made afresh.
	IgnoreCache bool   `json:"ignoreCache"`
	Others      others `json:",inline"`
}

var unsupportedInMaps = map[string]unsupported{"location": {reason: "a site is mapped from where this server is, in its default language"}}

type mapReply struct {
	Success bool   `json:"success"`
	Links   []link `json:"links"`
	Warning string `json:"warning,omitzero"`
}

type link struct {
	URL   string `json:"url"`
	Title string `json:"title,omitzero"`
}

func (s server) mapSite(w http.ResponseWriter, r *http.Request) (any, error) {
	var request mapRequest
	if err := read(w, r, &request); err != nil {
		return nil, err
	}
	limit, err := limitOf(request.Limit)
	if err := cmp.Or(request.Others.refuse(unsupportedInMaps, unsupportedEverywhere), err, checkTimeout(int64(request.Timeout))); err != nil {
		return nil, err
	}
	found, err := s.Crawls.Map(r.Context(), crawl.MapRequest{
		URL: withScheme(request.URL), Search: request.Search, Sitemap: request.Sitemap, Limit: limit, TimeoutMs: request.Timeout,
		Subdomains: unlessOff(request.IncludeSubdomains), IgnoreQuery: unlessOff(request.IgnoreQueryParameters),
	})
	reply := mapReply{Success: true, Warning: warningOf(found.Diagnostics)}
	for _, address := range found.URLs {
		reply.Links = append(reply.Links, link{URL: address, Title: found.Titles[address]})
	}
	return reply, err
}
