package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/crawl"
)

func mapCommand(settings *app.Settings) *cobra.Command {
	var (
		reach   reachFlags
		site    crawl.Request
		request crawl.MapRequest
		timeout time.Duration
	)
	command := &cobra.Command{
		Use:     "map URL",
		Short:   "List a site's URLs",
		Long:    "List the URLs that a crawl would visit, one a line, from the site's sitemaps and links. It stores nothing.",
		Example: "  semantic-browser map https://go.dev/doc/ --search tutorial | semantic-browser crawl --urls -",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := cmp.Or(reach.apply(&site), allowTyped(settings, args[0])); err != nil {
				return err
			}
			request.URL, request.TimeoutMs = args[0], int(timeout.Milliseconds())
			request.MaxDepth, request.Include, request.Exclude, request.Sitemap = site.MaxDepth, site.Include, site.Exclude, site.Sitemap
			request.Subdomains, request.EntireSite, request.IgnoreQuery = site.Subdomains, site.EntireSite, site.IgnoreQuery
			request.Headers, request.Cookies, request.Render, request.DelayMs = site.Headers, site.Cookies, site.Render, site.DelayMs
			return withScratchApp(command.Context(), *settings, func(program *app.App) error {
				found, err := program.Crawls.Map(command.Context(), request)
				for _, address := range found.URLs {
					fmt.Println(address)
				}
				for _, diagnostic := range found.Diagnostics {
					fmt.Fprintln(os.Stderr, diagnostic)
				}
				return err
			})
		},
	}
	flags := command.Flags()
	reach.bind(flags, &site)
	flags.IntVar(&request.Limit, "limit", 0, "list at most so many `URLs` (default 5000)")
	flags.StringVar(&request.Search, "search", "", "list only pages whose address or title holds each of these `words`")
	flags.DurationVar(&timeout, "timeout", 0, "how long to look, up to 2m (default 20s)")
	return command
}
