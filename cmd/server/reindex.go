package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/service"
)

func reindexCommand(settings *app.Settings) *cobra.Command {
	var analyze bool
	command := &cobra.Command{
		Use:   "reindex",
		Short: "Rebuild the search index from the store",
		Long: "Rebuild the search index from the store. On Typesense, servers keep searching and indexing meanwhile.\n" +
			"The embedded index has one user at a time, so stop the server first.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withEachTenant(command.Context(), *settings, func(ctx context.Context, program *app.App) error {
				if analyze {
					if err := reanalyze(ctx, program.Service); err != nil {
						return err
					}
				}
				return reindex(ctx, program.Service)
			})
		},
	}
	command.Flags().BoolVar(&analyze, "analyze", false, "first analyse anew whatever an older model analysed; if stopped, run it again to go on")
	return command
}

func reanalyze(ctx context.Context, pages *service.Service) error {
	var counts map[service.Outcome]int
	err := withProgress("Analysing", func(progress func(done, total int)) (err error) {
		counts, err = pages.Reanalyze(ctx, progress)
		return err
	})
	fmt.Printf("Analysed %s anew; %d up to date; %d left alone with no stored snapshot.\n",
		english.Plural(counts[service.Renewed], "page", ""), counts[service.Current], counts[service.NoSnapshot])
	if count := counts[service.Foreign]; count > 0 {
		fmt.Printf("%d left alone, which another program analysed.\n", count)
	}
	if count := counts[service.Unreadable]; count > 0 {
		fmt.Printf("%d left alone, which cannot be read; `semantic-browser verify` names damaged files.\n", count)
	}
	if count := counts[service.NoModel]; count > 0 {
		fmt.Printf("%d left alone, which need the entailment model; run `semantic-browser models pull`.\n", count)
	}
	if ctx.Err() != nil {
		return fmt.Errorf("stopped; run it again to go on: %w", context.Cause(ctx))
	}
	return err
}

func reindex(ctx context.Context, pages *service.Service) error {
	count := 0
	err := withProgress("Indexing", func(progress func(done, total int)) error {
		return pages.Reindex(ctx, func(done, total int) {
			count = total
			progress(done, total)
		})
	})
	if err == nil {
		fmt.Printf("Rebuilt the index from %s.\n", english.Plural(count, "page", ""))
	}
	return err
}
