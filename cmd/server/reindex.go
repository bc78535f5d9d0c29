package main

import (
	"fmt"
	"os"

	"github.com/dustin/go-humanize/english"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
)

func reindexCommand(settings *app.Settings) *cobra.Command {
	return &cobra.Command{
		Use:   "reindex",
		Short: "Rebuild the search index from the store",
		Long: "Rebuild the search index from the store. On Typesense, servers keep searching and indexing meanwhile.\n" +
			"The embedded index has one user at a time, so stop the server first.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withApp(command.Context(), *settings, func(program *app.App) error {
				bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr),
					progressbar.OptionSetDescription("Indexing"), progressbar.OptionShowCount())
				pages := 0
				err := program.Service.Reindex(command.Context(), func(done, total int) {
					pages = total
					bar.ChangeMax(max(total, 1))
					_ = bar.Set(done) // fails only if the terminal is gone
				})
				fmt.Fprintln(os.Stderr)
				if err == nil {
					fmt.Printf("Rebuilt the index from %s.\n", english.Plural(pages, "page", ""))
				}
				return err
			})
		},
	}
}
