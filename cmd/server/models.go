package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"semantic-browser/internal/app"
	"semantic-browser/internal/model"
)

func modelsCommand(settings *app.Settings) *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "Show the models in use, and check their files",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return listModels(command.Context(), settings) },
	}
	pull := &cobra.Command{
		Use:   "pull [NAME...]",
		Short: "Download the models in use, or the named ones",
		Long: "Download the models in use, or the named ones, from huggingface.co or HF_ENDPOINT.\n" +
			"It replaces damaged files, and goes on where an interrupted pull stopped.",
		RunE: func(command *cobra.Command, names []string) error {
			return pullModels(command.Context(), settings, names)
		},
	}
	models := &cobra.Command{
		Use: "models", Short: "Download and list the models of search and support", Args: cobra.NoArgs, RunE: list.RunE,
	}
	models.AddCommand(pull, list)
	return models
}

func pullModels(ctx context.Context, settings *app.Settings, names []string) error {
	hub, err := settings.Hub(os.Getenv)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		for _, entry := range model.Open(settings.Models).List() {
			if !entry.Remote {
				names = append(names, entry.Name)
			}
		}
	}
	for _, name := range names {
		if err := pullModel(ctx, hub, settings.Models.Dir, name); ctx.Err() != nil {
			return errors.New("the pull was interrupted; the next one goes on from here")
		} else if err != nil {
			return err
		}
		fmt.Println(name, "is installed.")
	}
	return nil
}

func pullModel(ctx context.Context, hub model.Hub, dir, name string) error {
	var bar *progressbar.ProgressBar
	err := hub.Pull(ctx, dir, name, func(done, total int64) {
		if bar == nil {
			bar = downloadBar(name, total)
		}
		_ = bar.Set64(min(done, bar.GetMax64())) // fails only if the terminal is gone
	})
	if bar != nil {
		fmt.Fprintln(os.Stderr)
	}
	return err
}

func downloadBar(name string, total int64) *progressbar.ProgressBar {
	pause := 100 * time.Millisecond
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		pause = 5 * time.Second // A log keeps every drawing.
	}
	return progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionThrottle(pause),
		progressbar.OptionSetDescription(filepath.Base(name)), progressbar.OptionSetWidth(15), progressbar.OptionShowBytes(true))
}

func listModels(ctx context.Context, settings *app.Settings) error {
	models, err := settings.OpenModels()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ROLE\tMODEL\tSTATE\tPLACE")
	var faults []error
	for _, entry := range models.List() {
		state, err := stateOf(ctx, models, entry)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", entry.Role, entry.Name, state, entry.Place)
		faults = append(faults, err)
	}
	return errors.Join(table.Flush(), errors.Join(faults...))
}

// stateOf gives no error for a model that is only missing, since the server runs without it.
func stateOf(ctx context.Context, models *model.Models, entry model.Entry) (string, error) {
	if entry.Remote {
		if _, err := models.Embedder(ctx); err != nil {
			return "failing", err
		}
		return "answering", nil
	}
	switch size, err := entry.Verify(); {
	case errors.Is(err, model.ErrMissing):
		return "missing", nil
	case err != nil:
		return "unusable", err
	default:
		return "installed, " + humanize.Bytes(uint64(size)), nil
	}
}
