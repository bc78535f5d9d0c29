package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface"
	"semantic-browser/tools/corpus"
)

type record struct{ ID, URL, HTML string }

func (r record) derive() (*surface.Snapshot, error) {
	return surface.Derive(context.Background(), &page.Snapshot{
		Page:     page.Response{URI: r.URL, Status: 200, FetchedAt: time.Unix(0, 0)},
		Rendered: page.Rendered{HTML: r.HTML},
	})
}

// tally describes the Surfaces that were accepted.
type tally struct {
	scopes, bytes     []int
	warned, truncated int
	withKind          map[string]int
}

func checkPages(paths []string) error {
	t := tally{withKind: map[string]int{}}
	var faults []error
	for _, path := range paths {
		err := corpus.Each(path, func(r record) error {
			if err := t.check(r); err != nil {
				faults = append(faults, fmt.Errorf("page %s: %w", r.ID, err))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	accepted := len(t.bytes)
	fmt.Printf("pages: %d of %d derived Surfaces are accepted, %d with warnings; %d are truncated\n", accepted, accepted+len(faults), t.warned, t.truncated)
	if accepted > 0 {
		fmt.Printf("scopes: median %d, most %d; bytes: median %d, most %d\n", median(t.scopes), slices.Max(t.scopes), median(t.bytes), slices.Max(t.bytes))
		fmt.Printf("pages with a list %d, a form %d, an overlay %d\n", t.withKind["list"], t.withKind["form"], t.withKind["overlay"])
	}
	return errors.Join(faults...)
}

func (t *tally) check(r record) error {
	derived, err := r.derive()
	if err != nil {
		return err
	}
	raw, err := json.Marshal(derived)
	if err != nil {
		return err
	}
	verdict, err := surface.Accept(raw, "")
	if err != nil {
		return err
	}
	if err := verdict.Err(); err != nil {
		return err
	}
	t.scopes, t.bytes = append(t.scopes, len(derived.Scopes)), append(t.bytes, len(raw))
	if len(verdict.Issues) > 0 {
		t.warned++
		fmt.Printf("page %s: %v\n", r.ID, verdict.Issues[0])
	}
	if derived.Surface.Truncated {
		t.truncated++
	}
	for _, kind := range []string{"list", "form", "overlay"} {
		if slices.ContainsFunc(derived.Scopes, func(scope surface.Scope) bool { return scope.Kind == kind }) {
			t.withKind[kind]++
		}
	}
	return nil
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }

func showPage(paths []string, id string) error {
	var found *record
	for i := 0; i < len(paths) && found == nil; i++ {
		err := corpus.Each(paths[i], func(r record) error {
			if r.ID == id {
				found = &r
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if found == nil {
		return fmt.Errorf("no page has the id %q", id)
	}
	derived, err := found.derive()
	if err != nil {
		return err
	}
	digest, err := surface.Digest(derived, surface.DigestOptions{})
	fmt.Println(digest.Text)
	return err
}
