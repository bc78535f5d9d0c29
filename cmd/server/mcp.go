package main

import (
	"context"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/front/mcp"
)

func mcpCommand(settings *app.Settings) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP on standard input and output",
		Long: "Serve MCP on standard input and output, with the server's store and index.\n" +
			"While a server holds the embedded index, every tool works but search; use that server's /mcp for it.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withTenant(command.Context(), *settings, func(ctx context.Context, program *app.App) error {
				ctx, cancel := context.WithCancel(ctx)
				var upkeep sync.WaitGroup
				defer upkeep.Wait()
				defer cancel()
				upkeep.Go(func() { program.Service.Maintain(ctx) })
				if err := mcp.NewServer(program.Service, program.Crawls, app.Version, program.Log).Run(ctx, &sdk.StdioTransport{}); ctx.Err() == nil {
					return err
				}
				return nil
			}, app.ShareIndex)
		},
	}
}
