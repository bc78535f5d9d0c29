package main

import (
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/app/sample"
	"semantic-browser/internal/page"
	"semantic-browser/internal/tenant"
)

func serveCommand(settings *app.Settings) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Serve the API, MCP and the console (the default)",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			if command.Flags().Changed("tenant") {
				return page.Errorf(page.CodeInvalidRequest, "a server serves every tenant; leave --tenant out, and set SB_TENANT_KEYS or SB_TENANT_HEADER")
			}
			listener, err := app.Listen(ctx, *settings)
			if err != nil {
				return err
			}
			defer listener.Close()
			return withDefaultTenant(ctx, *settings, func(program *app.App) error {
				fmt.Print(greeting(listener.Addr().(*net.TCPAddr), *settings))
				return program.Serve(ctx, listener)
			})
		},
	}
}

// greeting tells a new user what to try. It never prints a key.
func greeting(address *net.TCPAddr, settings app.Settings) string {
	base := "http://" + address.String()
	if address.IP.IsUnspecified() {
		base = fmt.Sprintf("http://localhost:%d", address.Port)
	}
	headers := ""
	if len(settings.APIKeys)+len(settings.TenantKeys) > 0 {
		headers = ` -H "X-API-Key: $KEY"`
	}
	if settings.TenantHeader != "" && settings.Auth != "" {
		headers += fmt.Sprintf(" -H '%s: %s'", settings.TenantHeader, tenant.Default)
	}
	return fmt.Sprintf("Semantic Browser %s has its console at %s/\nTry it on the sample site inside this binary:\n\n"+
		"  curl -s %[2]s/v1/read%s -H 'Content-Type: application/json' -d '{\"url\": \"%s\"}'\n\n",
		app.Version, base, headers, sample.URL)
}
