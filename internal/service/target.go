package service

import (
	"context"
	"strings"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// backend is an index, and the store's name for it.
type backend struct {
	// server is empty for the service's own index.
	server string
	index  index.Index
	// borrowed is set if index holds one request's key.
	borrowed bool
}

func (s *Service) own() backend { return backend{index: s.index} }

// ServerName is the one spelling of a Typesense server's URL.
func ServerName(address string) string { return strings.TrimRight(page.NormalizeURL(address), "/") }

// named connects to the server that a request names.
func (s *Service) named(ctx context.Context, options TypesenseOptions) (backend, error) {
	named, isOwn, err := s.openTypesense(options)
	if err != nil {
		return backend{}, err
	}
	// Our own server has one set of books, or deletes and rebuilds would miss these
	// pages. The key is tried first, since we catch that server up with ours.
	if isOwn && named.Ping(ctx) == nil {
		return backend{index: named, borrowed: true}, nil
	}
	return backend{server: ServerName(options.URL), index: named, borrowed: true}, nil
}

func (b backend) close() {
	if b.borrowed {
		_ = b.index.Close() // it only drops idle connections
	}
}

func (b backend) stored(collection index.Collection) store.Collection {
	return store.Collection{Server: b.server, Kind: string(collection.Kind), Name: collection.Name}
}

// indexTarget is a back end and one collection of each kind in it.
type indexTarget struct {
	backend
	collections []store.Collection
}

// target resolves options. It returns nil if they ask for no indexing.
func (s *Service) target(ctx context.Context, options *IndexOptions) (target *indexTarget, err error) {
	if options == nil || !options.IsEnabled() {
		return nil, nil
	}
	target = &indexTarget{backend: s.own()}
	if options.Typesense.URL != "" {
		if target.backend, err = s.named(ctx, options.Typesense); err != nil {
			return nil, err
		}
	}
	for _, kind := range index.Kinds {
		target.collections = append(target.collections, target.stored(index.Collection{Kind: kind, Name: options.collection(kind)}))
	}
	return target, nil
}
