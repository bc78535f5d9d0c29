package mcp

import (
	"cmp"
	"context"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"semantic-browser/internal/crawl"
)

// defaultURLs are about 3,000 tokens, and maxURLs of the usual length fit one reply.
const (
	defaultURLs = 100
	maxURLs     = 500
)

var mapTool = mcp.Tool{
	Name:        "map",
	Title:       "List a site's pages",
	Description: "Lists the pages of a site, in the url's folder and below, from its sitemaps and links. Use it to find which page to read.",
	Annotations: readsTheWeb(),
}

type mapArgs struct {
	URL    string `json:"url"`
	Search string `json:"search,omitempty" jsonschema:"Only pages whose address or title has each of these words."`
	Limit  count  `json:"limit,omitempty" jsonschema:"The most pages. Default 100, at most 500."`
}

func (t tools) mapSite(ctx context.Context, args mapArgs, r *reply) error {
	site, err := t.crawls.Map(ctx, crawl.MapRequest{URL: args.URL, Search: args.Search, Limit: min(cmp.Or(int(args.Limit), defaultURLs), maxURLs)})
	if err != nil {
		return err
	}
	r.fact("pages", strconv.Itoa(len(site.URLs)))
	r.diagnostics(site.Diagnostics)
	for _, url := range site.URLs {
		r.link(oneLine(url + " " + clip(site.Titles[url], maxValueChars)))
	}
	return nil
}
