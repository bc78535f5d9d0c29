package app

import (
	"context"
	"errors"
	"slices"

	"semantic-browser/internal/index/typesense"
	"semantic-browser/internal/page"
	"semantic-browser/internal/tenant"
)

// As lends a command the App as a tenant's, which is created if need be. "" is the default one.
// The command's context ends if the tenant is erased.
func (a *App) As(ctx context.Context, name string, use func(context.Context, *App) error) error {
	if name == "" || name == tenant.Default {
		return use(ctx, a)
	}
	open := tenant.NewRegistry(tenant.Config[*Tenant]{Ledger: a.root, Open: a.openTenant, Logger: a.Log})
	err := open.Use(ctx, name, func(ctx context.Context, t *Tenant) error {
		as := *a
		as.Tenant = t
		if err := use(ctx, &as); !tenant.Erased(ctx) {
			return err
		}
		return tenant.ErrErased
	})
	return errors.Join(err, open.Close())
}

// Tenants lists those that have been used, the default one first.
func (a *App) Tenants(ctx context.Context) ([]string, error) {
	others, err := a.root.Tenants(ctx)
	return slices.Insert(others, 0, tenant.Default), err
}

// Erase deletes all that a tenant has, once the servers have closed it.
func (a *App) Erase(ctx context.Context, name string) error {
	if name == tenant.Default {
		return page.Errorf(page.CodeInvalidRequest, "the default tenant's store lists the others and holds the keys of receipts, so it cannot be erased")
	}
	if err := tenant.CheckName(name); err != nil {
		return err
	}
	return a.root.EraseTenant(ctx, name, func() error {
		if len(a.settings.TypesenseURLs) == 0 {
			return nil // The embedded index goes with the tenant's folder.
		}
		search, err := typesense.New(a.settings.typesense(name))
		if err != nil {
			return err
		}
		return errors.Join(search.Erase(ctx), search.Close())
	})
}
