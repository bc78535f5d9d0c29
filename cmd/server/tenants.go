package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"semantic-browser/internal/app"
	"semantic-browser/internal/page"
)

func tenantsCommand(settings *app.Settings) *cobra.Command {
	list := &cobra.Command{
		Use:   "list",
		Short: "List the tenants that have been used",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withDefaultTenant(command.Context(), *settings, func(program *app.App) error {
				names, err := program.Tenants(command.Context())
				if err == nil {
					fmt.Println(strings.Join(names, "\n"))
				}
				return err
			}, app.ShareIndex, app.LeaveIndex)
		},
	}
	erase := &cobra.Command{
		Use:   "erase NAME",
		Short: "Delete all that a tenant has, for good",
		Long: "Delete a tenant's catalogue, artifacts and index, for good. Servers and commands may run meanwhile:\n" +
			"it waits until they have closed the tenant. If it is stopped, run it again.\n" +
			"Take the tenant's keys away too, or their next use begins an empty one.",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return withDefaultTenant(command.Context(), *settings, func(program *app.App) error {
				err := program.Erase(command.Context(), args[0])
				if err == nil {
					fmt.Printf("Erased the tenant %s.\n", args[0])
				}
				return err
			}, app.ShareIndex, app.LeaveIndex)
		},
	}
	return groupCommand("tenants", "List tenants, and erase one", list, erase)
}

// withTenant calls use for the tenant of the settings, with a context that ends if that is erased.
func withTenant(ctx context.Context, settings app.Settings, use func(context.Context, *app.App) error, options ...app.Option) error {
	return withDefaultTenant(ctx, settings, func(program *app.App) error { return program.As(ctx, settings.Tenant, use) }, options...)
}

// withEachTenant calls use for the tenant of the settings, or else for each in turn, whatever became of the one before.
func withEachTenant(ctx context.Context, settings app.Settings, use func(context.Context, *app.App) error, options ...app.Option) error {
	return withDefaultTenant(ctx, settings, func(program *app.App) error {
		names, err := program.Tenants(ctx)
		switch {
		case err != nil:
			return err
		case settings.Tenant != "" && !slices.Contains(names, settings.Tenant):
			return page.Errorf(page.CodeNotFound, "there is no tenant %q; `semantic-browser tenants list` names them", settings.Tenant)
		case settings.Tenant != "" || len(names) == 1:
			return program.As(ctx, settings.Tenant, use)
		}
		for _, name := range names {
			fmt.Printf("Tenant %s:\n", name)
			if failure := program.As(ctx, name, use); failure != nil {
				err = errors.Join(err, fmt.Errorf("tenant %s: %w", name, failure))
			}
			if ctx.Err() != nil {
				break
			}
		}
		return err
	}, options...)
}
