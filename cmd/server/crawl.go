package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"semantic-browser/internal/app"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/page"
)

const (
	// progressInterval looks smooth, and costs the crawl nothing.
	progressInterval = 200 * time.Millisecond
	// maxFailuresShown fits a terminal's screen.
	maxFailuresShown = 20
)

type crawler struct {
	request crawl.Request
	asJSON  bool
}

func crawlCommand(settings *app.Settings) *cobra.Command {
	var (
		c        crawler
		maxDepth int
		delay    time.Duration
	)
	command := &cobra.Command{
		Use:   "crawl URL",
		Short: "Store and index a whole site",
		Long: "Crawl the site and folder of a URL into the server's store and index. Run it again to pick up only what changed.\n" +
			"It works with or without a running server. The host that you type may be private.\n\n" +
			"Exit codes: 0 completed, even if some pages failed; 1 failed or interrupted; 2 wrong usage.",
		Example: "  semantic-browser crawl https://go.dev/doc/ --label go --exclude '/doc/devel/*' --prune",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c.request.URL = args[0]
			if command.Flags().Changed("max-depth") {
				c.request.MaxDepth = &maxDepth
			}
			if command.Flags().Changed("delay") {
				c.request.DelayMs = new(int(delay.Milliseconds()))
			}
			if err := allowTyped(settings, c.request.URL); err != nil {
				return err
			}
			return withApp(command.Context(), *settings, func(program *app.App) error { return c.run(command.Context(), program) }, app.ShareIndex)
		},
	}
	flags := command.Flags()
	flags.IntVar(&c.request.MaxPages, "max-pages", crawl.DefaultMaxPages, "visit at most so many URLs")
	flags.IntVar(&maxDepth, "max-depth", 0, "follow at most so many `links` from the start (default no limit)")
	flags.StringArrayVar(&c.request.Include, "include", nil, "visit only URLs that match a `pattern`, such as '/docs/*'; may be repeated")
	flags.StringArrayVar(&c.request.Exclude, "exclude", nil, "leave out URLs that match a `pattern`; may be repeated")
	flags.StringArrayVar(&c.request.Labels, "label", nil, "put a `label` on every page; may be repeated")
	flags.StringVar((*string)(&c.request.Mode), "mode", string(page.ModeStandard), "depth of analysis: quick, standard or deep")
	flags.StringVar((*string)(&c.request.Render), "render", string(page.RenderAuto), "use the browser: auto, always or never")
	flags.BoolVar(&c.request.Prune, "prune", false, "take vanished pages out of the index")
	flags.DurationVar(&delay, "delay", 0, "least time between requests to a host (default 100ms; none for a private address)")
	flags.BoolVar(&c.asJSON, "json", false, "print the crawl as the API does")
	return command
}

func (c crawler) run(ctx context.Context, program *app.App) error {
	// A server on the same store may not be allowed to reach the host that was typed here.
	program.Crawls.Isolate()
	started, err := program.Crawls.Start(ctx, c.request)
	if err != nil {
		return err
	}
	working, stop := context.WithCancel(ctx)
	defer stop()
	group, working := errgroup.WithContext(working)
	group.Go(func() error { return program.Work(working) })
	stalled := showProgress(working, program.Crawls, started.ID)

	// Cancel leaves a crawl that has ended as it is.
	ctx = context.WithoutCancel(ctx)
	ended, err := program.Crawls.Cancel(ctx, started.ID)
	stop()
	if err := cmp.Or(stalled, errors.Join(err, group.Wait())); err != nil {
		return err
	}
	if err := c.print(ctx, program.Crawls, ended); err != nil {
		return err
	}
	switch ended.Status {
	case crawl.StatusFailed:
		return fmt.Errorf("no page could be read: %s", ended.Error)
	case crawl.StatusCanceled:
		return errors.New("the crawl was interrupted; what it indexed stays, and running it again does the rest")
	}
	return nil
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

func (c crawler) print(ctx context.Context, crawls *crawl.Manager, ended crawl.Crawl) error {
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
	return nil
}
