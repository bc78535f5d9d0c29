package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/app"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

const (
	// progressInterval looks smooth, and costs the crawl nothing.
	progressInterval = 200 * time.Millisecond
	// maxFailuresShown fits a terminal's screen.
	maxFailuresShown = 20
	// maxDeliveryWait gives a webhook that fails three attempts, and leaves the rest to a server.
	maxDeliveryWait = 5 * time.Second
)

type crawler struct {
	request crawl.Request
	reach   reachFlags

	urlsFile, collection, outDir string
	noIndex, asJSON              bool
}

func crawlCommand(settings *app.Settings) *cobra.Command {
	var c crawler
	command := &cobra.Command{
		Use:   "crawl URL",
		Short: "Store and index a whole site",
		Long: "Crawl the site and folder of a URL into the server's store and index. Run it again to pick up only what changed.\n" +
			"It works with or without a running server. The hosts that you type may be private.\n\n" +
			"Exit codes: 0 completed, even if some pages failed; 1 failed or interrupted; 2 wrong usage.",
		Example: "  semantic-browser crawl https://go.dev/doc/ --label go --exclude '/doc/devel/*' --prune\n" +
			"  semantic-browser crawl https://go.dev/doc/ --out go-docs",
		Args: func(command *cobra.Command, args []string) error {
			if c.urlsFile != "" {
				return cobra.MaximumNArgs(1)(command, args)
			}
			return cobra.ExactArgs(1)(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := c.complete(args); err != nil {
				return err
			}
			for _, address := range append([]string{c.request.URL, c.request.Webhook.URL}, c.request.URLs...) {
				_ = allowTyped(settings, address) // Start says which address is bad.
			}
			settings.AllowHosts = slices.Compact(slices.Sorted(slices.Values(settings.AllowHosts)))
			return withTenant(command.Context(), *settings, c.run, app.ShareIndex)
		},
	}
	flags := command.Flags()
	c.reach.bind(flags, &c.request)
	flags.StringVar(&c.urlsFile, "urls", "", "read just the URLs in a `file`, one a line, or in standard input for -")
	flags.IntVar(&c.request.MaxPages, "max-pages", crawl.DefaultMaxPages, "visit at most so many URLs")
	flags.StringArrayVar(&c.request.Labels, "label", nil, "put a `label` on every page; may be repeated")
	flags.StringVar(&c.collection, "collection", "", "index into the collections of this `name`")
	flags.BoolVar(&c.noIndex, "no-index", false, "store the pages, but index none")
	flags.StringVar((*string)(&c.request.Mode), "mode", string(page.ModeStandard), "depth of analysis: quick, standard or deep")
	flags.BoolVar(&c.request.Prune, "prune", false, "take vanished pages out of the index, and out of the --out folder")
	flags.StringVar(&c.request.Schedule, "schedule", "", "have a server on the same data repeat the crawl by a cron `line`")
	flags.StringVar(&c.request.Webhook.URL, "webhook", "", "tell a `URL` of added, changed and removed pages, and of the end")
	flags.StringVar(&c.request.Webhook.Secret, "webhook-secret", "", "sign its messages with a `secret`, or with that in @FILE")
	flags.StringVar(&c.outDir, "out", "", "write a Markdown file for each page, and an llms.txt, into a `folder`")
	flags.BoolVar(&c.asJSON, "json", false, "print the crawl as the API does")
	return command
}

// complete makes the request of the flags and arguments.
func (c *crawler) complete(args []string) (err error) {
	if len(args) > 0 {
		c.request.URL = args[0]
	}
	if c.urlsFile != "" {
		if c.request.URLs, err = readLines("--urls", c.urlsFile); err != nil {
			return err
		}
		if !c.reach.flags.Changed("max-pages") {
			c.request.MaxPages = 0 // The default grows with the list.
		}
	}
	c.request.Index = service.IndexOptions{
		PagesCollection: c.collection, SegmentsCollection: c.collection, EntitiesCollection: c.collection, TablesCollection: c.collection,
	}
	if c.noIndex {
		if c.collection != "" {
			return page.Errorf(page.CodeInvalidRequest, "give --collection or --no-index, but not both")
		}
		c.request.Index.Enabled = new(false)
	}
	secret, err := valuesOf("--webhook-secret", c.request.Webhook.Secret)
	if err != nil {
		return err
	}
	c.request.Webhook.Secret = secret[0]
	return c.reach.apply(&c.request)
}

func (c *crawler) run(ctx context.Context, program *app.App) error {
	// A folder that cannot be made is better known before the crawl.
	if c.outDir != "" {
		if err := os.MkdirAll(c.outDir, 0o755); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	ended, err := c.crawl(ctx, program)
	if err != nil {
		return err
	}
	if err := c.print(context.WithoutCancel(ctx), program.Crawls, ended); err != nil {
		return err
	}
	switch ended.Status {
	case crawl.StatusFailed:
		return fmt.Errorf("no page could be read: %s", ended.Error)
	case crawl.StatusCanceled:
		return errors.New("the crawl was interrupted; what it indexed stays, and running it again does the rest")
	}
	if c.outDir != "" {
		return writeSite(ctx, program.Crawls, ended, c.outDir)
	}
	return nil
}

// crawl returns the crawl once it has ended, and its webhook has been told or has failed.
func (c *crawler) crawl(ctx context.Context, program *app.App) (crawl.Crawl, error) {
	// A server on the same store may not be allowed to reach the host that was typed here.
	program.Crawls.Isolate()
	started, err := program.Crawls.Start(ctx, c.request)
	if err != nil {
		return crawl.Crawl{}, err
	}
	working, stop := context.WithCancel(ctx)
	defer stop()
	group, working := errgroup.WithContext(working)
	group.Go(func() error { return program.Work(working) })
	stalled := showProgress(working, program.Crawls, started.ID)
	if stalled == nil {
		awaitDeliveries(working, program.Crawls, started.ID)
	}

	// Cancel leaves a crawl that has ended as it is.
	ended, err := program.Crawls.Cancel(context.WithoutCancel(ctx), started.ID)
	stop()
	ended.Diagnostics.Merge(started.Diagnostics)
	return ended, cmp.Or(stalled, errors.Join(err, group.Wait()))
}

func awaitDeliveries(ctx context.Context, crawls *crawl.Manager, id string) {
	for ; ; time.Sleep(progressInterval) {
		current, err := crawls.Get(ctx, id)
		if deliveries := current.Deliveries; err != nil || deliveries.Pending == 0 || time.Until(deliveries.NextAttemptAt) > maxDeliveryWait {
			return
		}
	}
}

// showProgress draws a bar until the crawl or ctx ends, or the store fails.
// It returns why a running crawl cannot go on.
func showProgress(ctx context.Context, crawls *crawl.Manager, id string) error {
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("Crawling"),
		progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false))
	defer fmt.Fprintln(os.Stderr)
	for shown := (crawl.Counts{}); ; time.Sleep(progressInterval) {
		current, err := crawls.Get(ctx, id)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		counts, running := current.Counts, current.Status == crawl.StatusRunning
		if running && current.Error != "" {
			return errors.New(current.Error)
		}
		// A full bar stops drawing, and a running crawl may yet find more pages.
		if !running || counts != shown && counts.Pending > 0 {
			bar.ChangeMax(counts.Total)
			_ = bar.Set(counts.Total - counts.Pending) // fails only if the terminal is gone
			shown = counts
		}
		if !running {
			return nil
		}
	}
}

func (c *crawler) print(ctx context.Context, crawls *crawl.Manager, ended crawl.Crawl) error {
	if c.asJSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(ended)
	}
	failed, err := crawls.Pages(ctx, ended.ID, crawl.PageFilter{State: crawl.StateFailed, Limit: maxFailuresShown})
	if err != nil {
		return err
	}
	for _, failure := range failed.Pages {
		fmt.Fprintf(os.Stderr, "%s failed: %s\n", failure.URL, failure.Reason)
	}
	if more := failed.Total - len(failed.Pages); more > 0 {
		fmt.Fprintf(os.Stderr, "%d more failed; a server lists them at /v1/crawls/%s/pages?state=failed\n", more, ended.ID)
	}
	for _, diagnostic := range ended.Diagnostics {
		fmt.Fprintln(os.Stderr, diagnostic)
	}
	fmt.Printf("Crawl %s %s in %s: %s.\n", ended.ID, ended.Status, ended.FinishedAt.Sub(ended.CreatedAt).Round(100*time.Millisecond), ended.Counts)
	if ended.Pruned > 0 {
		fmt.Printf("Pages taken out of the index: %d.\n", ended.Pruned)
	}
	if pending := ended.Deliveries.Pending; pending > 0 {
		fmt.Printf("Webhook messages left for a server on the same data to send: %d.\n", pending)
	}
	if ended.ScheduleID != "" {
		fmt.Printf("A server on the same data repeats it, until DELETE /v1/schedules/%s.\n", ended.ScheduleID)
	}
	return nil
}
