package service

import (
	"context"
	"errors"
	"net/http"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
	"semantic-browser/internal/service/tabs"
	"semantic-browser/internal/store"
	"semantic-browser/internal/surface"
)

// TabRequest asks for a visit whose page stays open.
type TabRequest struct {
	page.Visit
	// Render can only be refused, since a tab is the browser's.
	Render page.Render `json:"render,omitempty"`
	// MaxBytes is the digest's budget.
	MaxBytes int `json:"maxBytes,omitempty"`
}

// ActRequest with no actions only looks at the tab again.
type ActRequest struct {
	Actions  []page.Action `json:"actions,omitempty"`
	MaxBytes int           `json:"maxBytes,omitempty"`
}

// TabReply is a tab as it stands.
type TabReply struct {
	TabID    string           `json:"tabId"`
	URL      string           `json:"url"`
	Title    string           `json:"title"`
	Status   int              `json:"status"`
	Controls []page.Control   `json:"controls"`
	Digest   surface.Rendered `json:"digest"`
	// Changes are those since the last reply. The first has none.
	Changes     *diff.ScreenChanges `json:"changes,omitempty"`
	Diagnostics page.Diagnostics    `json:"diagnostics,omitempty"`
}

// SnapshotReply holds a capture.
type SnapshotReply struct {
	Snapshot *page.Snapshot `json:"snapshot"`
}

// OpenTab makes a visit, and keeps its page open for the caller. It stays open when one of the visit's actions fails.
func (s *Service) OpenTab(ctx context.Context, request TabRequest) (reply TabReply, _ error) {
	options := surface.DigestOptions{MaxBytes: request.MaxBytes}
	if request.Render == page.RenderNever {
		return reply, invalid("a tab needs the browser; leave out render: never")
	}
	if err := errors.Join(options.Validate(), request.Validate(page.RenderAlways)); err != nil {
		return reply, err
	}
	id, err := s.tabs.Open(ctx, callerOf(ctx),
		func() (*browse.Tab, error) { return s.loader.Open(ctx, request.Visit) },
		func(tab *tabs.Tab) (err error) {
			reply, err = s.look(ctx, tab, options)
			return err
		})
	reply.Changes = nil
	return reply, withTabID(err, id)
}

// Act runs actions in one of the caller's tabs.
func (s *Service) Act(ctx context.Context, id string, request ActRequest) (reply TabReply, _ error) {
	options := surface.DigestOptions{MaxBytes: request.MaxBytes}
	if err := errors.Join(options.Validate(), page.ValidateActions(request.Actions)); err != nil {
		return reply, err
	}
	err := s.tabs.Use(ctx, callerOf(ctx), id, func(tab *tabs.Tab) (err error) {
		if err = tab.Act(ctx, request.Actions); err == nil {
			reply, err = s.look(ctx, tab, options)
		}
		return withTabID(err, id)
	})
	if remote, isRemote := errors.AsType[*tabs.Remote](err); isRemote {
		err = remote.Call(ctx, http.MethodPost, "/actions", request, &reply)
	}
	return reply, err
}

// SnapshotTab stores the page of one of the caller's tabs as it stands.
func (s *Service) SnapshotTab(ctx context.Context, id string) (reply SnapshotReply, _ error) {
	err := s.tabs.Use(ctx, callerOf(ctx), id, func(tab *tabs.Tab) (err error) {
		if reply.Snapshot, err = tab.Capture(ctx); err == nil {
			_, err = s.save(ctx, store.Record{Snapshot: reply.Snapshot})
		}
		return err
	})
	if remote, isRemote := errors.AsType[*tabs.Remote](err); isRemote {
		err = remote.Call(ctx, http.MethodPost, "/snapshot", struct{}{}, &reply)
	}
	return reply, err
}

// CloseTab ends one of the caller's tabs.
func (s *Service) CloseTab(ctx context.Context, id string) error {
	err := s.tabs.Close(ctx, callerOf(ctx), id)
	if remote, isRemote := errors.AsType[*tabs.Remote](err); isRemote {
		return remote.Call(ctx, http.MethodDelete, "", struct{}{}, nil)
	}
	return err
}

// Tabs returns how many are open on this server.
func (s *Service) Tabs() tabs.Stats { return s.tabs.Stats() }

// HasTabs reports whether any of those are this tenant's.
func (s *Service) HasTabs() bool { return s.tabs.Len() > 0 }

func (s *Service) look(ctx context.Context, tab *tabs.Tab, options surface.DigestOptions) (TabReply, error) {
	view, seen, err := tab.Look(ctx)
	if err != nil {
		return TabReply{}, err
	}
	release, err := s.cpu.Acquire(ctx, "derive")
	if err != nil {
		return TabReply{}, err
	}
	defer release()
	digest, err := surface.Digest(surface.DeriveLive(view, seen.Document), options)
	if err != nil {
		return TabReply{}, err
	}
	screen := diff.ScreenOf(view, seen.Document.Blocks)
	changes := diff.Screens(tab.Seen, screen)
	tab.Seen = screen
	return TabReply{
		TabID: tab.ID, URL: view.Snapshot.URL(), Title: seen.Document.Meta["title"], Status: view.Snapshot.Page.Status,
		Controls: view.Controls, Digest: digest, Changes: &changes, Diagnostics: view.Snapshot.Diagnostics,
	}, nil
}

func withTabID(err error, id string) error {
	if failure, ok := page.ActionFailureOf(err); ok {
		failure.TabID = id
		page.Public(err).Details = failure.Map()
	}
	return err
}
