package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/service"
)

func verifyCommand(settings *app.Settings) *cobra.Command {
	return &cobra.Command{
		Use:   "verify",
		Short: "Check every stored snapshot, and the index against the store",
		Long: "Check every stored snapshot and analysis, and the index against the store. It mends nothing, and exits with 1\n" +
			"if anything is wrong. The embedded index has one user at a time, so stop the server first.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withEachTenant(command.Context(), *settings, func(ctx context.Context, program *app.App) error {
				return verify(ctx, program.Service)
			}, app.ShareIndex, app.LeaveIndex)
		},
	}
}

func verify(ctx context.Context, pages *service.Service) error {
	var found service.Verification
	err := withProgress("Checking", func(progress func(done, total int)) (err error) {
		found, err = pages.Verify(ctx, progress)
		return err
	})
	faults := slices.Concat(found.StoreFaults, found.IndexFaults)
	for _, fault := range faults {
		fmt.Println(fault)
	}
	fmt.Printf("Checked %s and %s, of which %d have no hash and were decoded; and %s of the index, with %d more pending.\n",
		english.Plural(found.Snapshots, "snapshot", ""), english.Plural(found.Analyses, "analysis", "analyses"), found.Unhashed,
		english.Plural(found.Entries, "entry", "entries"), found.Pending)
	switch count := english.Plural(len(faults), "fault", ""); {
	case err != nil:
		return fmt.Errorf("the check is incomplete: %w", err)
	case len(found.StoreFaults) > 0:
		return fmt.Errorf("found %s; restore the damaged files from a backup, or delete their pages", count)
	case len(faults) > 0:
		return fmt.Errorf("found %s; `semantic-browser reindex` mends the index", count)
	}
	fmt.Println("Nothing is wrong.")
	return nil
}
