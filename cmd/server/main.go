// Semantic Browser reads the web for agents and keeps the receipts.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/page"
)

// Exit codes, besides 0 for success.
const (
	exitFailure    = 1
	exitUsage      = 2
	exitSiteStatus = 3
)

// exitError is a failure with an exit code of its own.
type exitError struct {
	error
	code int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean end; a second one kills.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx))
}

func run(ctx context.Context) int {
	var settings app.Settings
	understood := false
	root := &cobra.Command{
		Use:   "semantic-browser",
		Short: "Read the web for agents, and keep the receipts",
		Long: "Semantic Browser renders pages, splits them into blocks, entities and claims, searches them,\n" +
			"and proves quotes against what it stored. With no command it serves.\n\n" +
			"Each setting is also an environment variable: --data-dir is SB_DATA_DIR.",
		Version:       app.Version,
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := settings.ReadEnvironment(command.Root().PersistentFlags(), os.Getenv)
			if understood = err == nil; understood {
				limitMemory(settings.Memory())
			}
			return err
		},
		RunE: serveCommand(&settings).RunE,
	}
	settings.Bind(root.PersistentFlags())
	root.AddCommand(
		serveCommand(&settings), readCommand(&settings), crawlCommand(&settings), mapCommand(&settings), mcpCommand(&settings),
		reindexCommand(&settings), verifyCommand(&settings), modelsCommand(&settings),
		supportCommand(&settings), receiptCommand(&settings), tenantsCommand(&settings), versionCommand(),
	)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "semantic-browser:", err)
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if !understood || page.CodeOf(err) == page.CodeInvalidRequest {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailure
}

// groupCommand holds other commands. Unless it can run, cobra answers an unknown one with the help, and succeeds.
func groupCommand(name, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	group.AddCommand(commands...)
	return group
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Println("semantic-browser", app.Version) },
	}
}

// withDefaultTenant opens the program for the length of use.
func withDefaultTenant(ctx context.Context, settings app.Settings, use func(*app.App) error, options ...app.Option) error {
	program, err := app.Open(ctx, settings, app.NewLogger(settings.LogLevel), options...)
	if err != nil {
		return err
	}
	return errors.Join(use(program), program.Close())
}

// withScratchApp gives the program a store of its own, which keeps it clear of a running server's.
func withScratchApp(ctx context.Context, settings app.Settings, use func(*app.App) error) error {
	scratch, err := os.MkdirTemp("", "semantic-browser-read-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	settings.DataDir, settings.DatabaseURL, settings.BlobURL, settings.TypesenseURLs = scratch, "", "", nil
	return withDefaultTenant(ctx, settings, use)
}
