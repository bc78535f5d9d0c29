package service

import (
	"context"
	"errors"
	"maps"
	"slices"

	"semantic-browser/internal/index"
	"semantic-browser/internal/store"
)

// failures says why some collections of a working back end cannot be used. They
// are set aside, so that they hold up no other.
type failures map[index.Collection]error

func (f failures) Error() string   { return errors.Join(f.Unwrap()...).Error() }
func (f failures) Unwrap() []error { return slices.Collect(maps.Values(f)) }

func (f failures) err() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

// isolate does work on the collections together. If that fails, it does it on
// each alone and notes those at fault. Only a back end that is down is an error.
func (f failures) isolate(ctx context.Context, in index.Index, collections []index.Collection, work func([]index.Collection) error) error {
	if err := work(collections); err == nil || in.Ping(ctx) != nil {
		return err
	}
	for _, collection := range collections {
		if err := work([]index.Collection{collection}); err != nil {
			f[collection] = err
		}
	}
	return ctx.Err()
}

func (f failures) has(collection index.Collection) bool { return f[collection] != nil }

// without takes the entries of the failed collections out.
func (f failures) without(entries store.Entries) store.Entries {
	return store.Entries{
		Pages:    slices.DeleteFunc(entries.Pages, func(e store.PageEntry) bool { return f.has(collectionOf(e.Collection)) }),
		Entities: slices.DeleteFunc(entries.Entities, func(e store.EntityEntry) bool { return f.has(collectionOf(e.Collection)) }),
	}
}

// errorFor returns err, unless it is only about other collections.
func errorFor(collections []store.Collection, err error) error {
	failed, partial := errors.AsType[failures](err)
	if !partial {
		return err
	}
	for _, collection := range collections {
		if err := failed[collectionOf(collection)]; err != nil {
			return err
		}
	}
	return nil
}
