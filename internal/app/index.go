package app

import (
	"context"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/embedded"
	"semantic-browser/internal/index/typesense"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
	"semantic-browser/internal/store"
)

// maxTypesenseTimeout bounds how long a request's own server can hold the request.
const maxTypesenseTimeout = 5 * time.Minute

// openIndex opens the index of a store. The default tenant's comes first, and whoever holds that holds them all.
func (a *App) openIndex(kept *store.Store) (index.Index, error) {
	if len(a.settings.TypesenseURLs) > 0 {
		return typesense.New(a.settings.typesense(kept.Tenant()))
	}
	if a.indexHeld != nil {
		return heldIndex{a.indexHeld}, nil
	}
	local, err := embedded.Open(filepath.Join(kept.Dir(), "index"))
	if slices.Contains(a.options, ShareIndex) && page.CodeOf(err) == page.CodeIndexUnavailable {
		a.indexHeld = err
		return heldIndex{err}, nil
	}
	return local, err
}

func (s Settings) typesense(tenant string) typesense.Config {
	return typesense.Config{URLs: s.TypesenseURLs, APIKey: s.TypesenseAPIKey, Tenant: tenant}
}

// openNamedTypesense connects to a server that a request names, with that request's key and never ours.
func (s Settings) openNamedTypesense(tenant string, options service.TypesenseOptions) (named index.Index, isOwn bool, err error) {
	isNamed := func(address string) bool { return service.ServerName(address) == service.ServerName(options.URL) }
	allowed := slices.IndexFunc(s.TypesenseAllow, isNamed)
	if allowed < 0 {
		return nil, false, page.Errorf(page.CodeForbidden, "typesense.url is not on SB_TYPESENSE_ALLOW; leave it out, or have the operator add it")
	}
	named, err = typesense.New(typesense.Config{
		URLs:    []string{s.TypesenseAllow[allowed]},
		APIKey:  options.APIKey,
		Tenant:  tenant,
		Timeout: time.Duration(min(max(int64(options.TimeoutMs), 0), maxTypesenseTimeout.Milliseconds())) * time.Millisecond,
	})
	return named, slices.ContainsFunc(s.TypesenseURLs, isNamed), err
}

// heldIndex stands for an embedded index that another process holds. Every call fails with the reason.
type heldIndex struct{ err error }

func (h heldIndex) Apply(context.Context, []index.Change) error { return h.err }
func (h heldIndex) Ping(context.Context) error                  { return h.err }
func (h heldIndex) Close() error                                { return nil }

func (h heldIndex) Rebuild(context.Context, []index.Collection, iter.Seq2[[]index.Change, error]) error {
	return h.err
}

func (h heldIndex) Missing(context.Context, []index.Collection) ([]index.Collection, error) {
	return nil, nil
}

func (h heldIndex) Holdings(context.Context, index.Collection) (map[string]index.Holding, error) {
	return nil, h.err
}

func (h heldIndex) Page(context.Context, string, string) (index.PageDoc, error) {
	return index.PageDoc{}, h.err
}

func (h heldIndex) SearchPages(context.Context, index.Query) (none index.Results[index.PageDoc], _ error) {
	return none, h.err
}

func (h heldIndex) SearchSegments(context.Context, index.Query) (none index.Results[index.SegmentDoc], _ error) {
	return none, h.err
}

func (h heldIndex) SearchEntities(context.Context, index.Query) (none index.Results[index.EntityDoc], _ error) {
	return none, h.err
}

func (h heldIndex) SearchTables(context.Context, index.Query) (none index.Results[index.TableDoc], _ error) {
	return none, h.err
}
