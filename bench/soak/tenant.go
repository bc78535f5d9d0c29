package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"semantic-browser/bench/harness"
)

const (
	tenantHeader = "X-Tenant"
	// notes is how many pages a tenant indexes, over and over, so that its index has a size to stay at.
	notes = 100
	// embedTimeout is ample for every note.
	embedTimeout = 5 * time.Minute
)

type object = map[string]any

// tenant is a caller, and what it was told is stored.
type tenant struct {
	*harness.Server
	name    string
	indexed atomic.Int64

	mu        sync.Mutex
	snapshots []string
}

func (t *tenant) capture(ctx context.Context, route string, request object) error {
	var reply struct{ Snapshot struct{ SnapshotID string } }
	if err := t.PostContext(ctx, route, request, &reply); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.snapshots = append(t.snapshots, reply.Snapshot.SnapshotID)
	return nil
}

func (t *tenant) indexNote(site string) error {
	url := fmt.Sprintf("%s%s%s-%d", site, notePath, t.name, t.indexed.Add(1)%notes)
	return t.capture(context.Background(), "/v1/browse", object{"url": url, "render": "never", "index": object{}})
}

// useTab leaves the tab open, for the server to close.
func (t *tenant) useTab(url string) error {
	var tab struct{ TabID string }
	if err := t.Post("/v1/tabs", object{"url": url, "actions": []object{{"type": "scroll"}}}, &tab); err != nil {
		return err
	}
	return t.capture(context.Background(), "/v1/tabs/"+tab.TabID+"/snapshot", object{})
}

func (t *tenant) awaitVectors() error {
	for deadline := time.Now().Add(embedTimeout); time.Now().Before(deadline); time.Sleep(time.Second) {
		var health struct{ Vectors struct{ Pending int } }
		if err := t.Get("/v1/health", &health); err != nil || health.Vectors.Pending == 0 {
			return err
		}
	}
	return fmt.Errorf("%s still lacks vectors after %s", t.name, embedTimeout)
}

// audit checks that every snapshot is there, for its tenant alone, and that each note is found by its meaning.
func (t *tenant) audit(stranger *tenant) (faults []error) {
	for _, id := range t.snapshots {
		if err := t.Get("/v1/snapshots/"+id, nil); err != nil {
			faults = append(faults, fmt.Errorf("%s lost %s: %w", t.name, id, err))
		}
		if refusal, ok := errors.AsType[*harness.APIError](stranger.Get("/v1/snapshots/"+id, nil)); !ok || refusal.Status != http.StatusNotFound {
			faults = append(faults, fmt.Errorf("%s got no 404 for %s of %s", stranger.name, id, t.name))
		}
	}
	for _, search := range []string{"/v1/pages", "/v1/pages?match=meaning&q=how+high+the+water+rose"} {
		var hits struct{ Total int }
		if err := t.Get(search, &hits); err != nil || hits.Total != notes {
			faults = append(faults, errors.Join(fmt.Errorf("%s finds %d of %d notes with %s", t.name, hits.Total, notes, search), err))
		}
	}
	return faults
}
