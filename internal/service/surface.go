package service

import (
	"context"
	"time"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/surface"
)

// SurfaceLifetime is how long a session keeps its snapshot: a conversation
// may be taken up the next day, but screens are not hoarded.
const SurfaceLifetime = 24 * time.Hour

type callerKey struct{}

// WithCaller marks ctx with the API key of a request. Surface sessions and tabs are kept apart by it.
func WithCaller(ctx context.Context, key string) context.Context {
	return context.WithValue(ctx, callerKey{}, key)
}

func callerOf(ctx context.Context) string {
	key, _ := ctx.Value(callerKey{}).(string)
	return key
}

func sessionOf(ctx context.Context, sessionID string) string {
	return page.Digest(callerOf(ctx), sessionID)
}

// AcceptRequest is a posted Surface snapshot.
type AcceptRequest struct {
	JSON []byte
	// SessionID, unless empty, has the snapshot kept.
	SessionID string
	// Revision is the caller's echo of the snapshot's revision, or empty.
	Revision string
	Digest   surface.DigestOptions
}

// AcceptReply is a verdict, and the digest of an accepted snapshot.
type AcceptReply struct {
	surface.Verdict
	Digest *surface.Rendered `json:"digest,omitempty"`
}

// SurfaceBytes is the size of the largest snapshot that AcceptSurface judges.
func (s *Service) SurfaceBytes() int { return s.surfaceBytes }

// AcceptSurface judges a snapshot. A rejection is a reply, not an error.
func (s *Service) AcceptSurface(ctx context.Context, request AcceptRequest) (AcceptReply, error) {
	if err := request.Digest.Validate(); err != nil {
		return AcceptReply{}, err
	}
	verdict, err := surface.AcceptWithin(s.surfaceBytes, request.JSON, request.Revision)
	if err == nil && verdict.Snapshot != nil && request.SessionID != "" {
		err = s.keepSurface(ctx, sessionOf(ctx, request.SessionID), &verdict)
	}
	if err != nil || !verdict.Accepted {
		return AcceptReply{Verdict: verdict}, err
	}
	digest, err := surface.Digest(verdict.Snapshot, request.Digest)
	return AcceptReply{Verdict: verdict, Digest: &digest}, err
}

// keepSurface rejects a verdict whose revision has not risen, or else keeps its
// snapshot. Each surface has a slot of its own beside the session's latest, so a
// visit to another screen does not let an old revision back in.
func (s *Service) keepSurface(ctx context.Context, session string, verdict *surface.Verdict) error {
	keep := func(slot string, verdict *surface.Verdict) error {
		return s.store.SwapSurface(ctx, slot, verdict.JSON, SurfaceLifetime, func(previous []byte) bool {
			if previous != nil {
				verdict.RequireAdvance(previous)
			}
			return verdict.Accepted
		})
	}
	if err := keep(page.Digest(session, verdict.Snapshot.App.ID, verdict.Snapshot.Surface.ID), verdict); err != nil || !verdict.Accepted {
		return err
	}
	// A racer with a higher revision may have become the latest meanwhile. That leaves ours accepted.
	latest := *verdict
	latest.Issues = nil
	return keep(session, &latest)
}

// Surface returns the JSON of the last snapshot accepted for the caller's session.
func (s *Service) Surface(ctx context.Context, sessionID string) ([]byte, error) {
	held, err := s.store.Surface(ctx, sessionOf(ctx, sessionID))
	if err == nil && held == nil {
		err = page.Errorf(page.CodeNotFound, "this key has no Surface in that session; one is kept for %.0f hours after it is accepted",
			SurfaceLifetime.Hours())
	}
	return held, err
}

// DeriveRequest has exactly one of URL and SnapshotID.
type DeriveRequest struct {
	page.Visit
	SnapshotID string      `json:"snapshotId,omitempty"`
	Render     page.Render `json:"render,omitempty"`
	// MaxBytes is the digest's budget.
	MaxBytes int `json:"maxBytes,omitempty"`
}

// DeriveReply is a page as a Surface.
type DeriveReply struct {
	Surface     *surface.Snapshot `json:"surface"`
	Digest      surface.Rendered  `json:"digest"`
	SnapshotID  string            `json:"snapshotId"`
	Diagnostics page.Diagnostics  `json:"diagnostics,omitempty"`
}

// DeriveSurface describes a page that produces no Surface of its own.
func (s *Service) DeriveSurface(ctx context.Context, request DeriveRequest) (DeriveReply, error) {
	if countGiven(request.URL != "", request.SnapshotID != "") != 1 {
		return DeriveReply{}, invalid("give exactly one of url and snapshotId")
	}
	if request.URL == "" && len(request.Actions) > 0 {
		return DeriveReply{}, errActionsNeedVisit
	}
	options := surface.DigestOptions{MaxBytes: request.MaxBytes}
	err := options.Validate()
	if err != nil {
		return DeriveReply{}, err
	}
	var snapshot *page.Snapshot
	if request.URL != "" {
		snapshot, err = s.Snapshot(ctx, SnapshotRequest{Visit: request.Visit, Render: request.Render})
	} else {
		snapshot, err = s.StoredSnapshot(ctx, request.SnapshotID)
	}
	if err != nil {
		return DeriveReply{}, err
	}
	if err := limit.ReservePage(ctx, snapshot.Rendered.HTML); err != nil {
		return DeriveReply{}, err
	}
	release, err := s.cpu.Acquire(ctx, "derive")
	if err != nil {
		return DeriveReply{}, err
	}
	defer release()
	derived, err := surface.Derive(ctx, snapshot)
	if err != nil {
		return DeriveReply{}, err
	}
	digest, err := surface.Digest(derived, options)
	return DeriveReply{Surface: derived, Digest: digest, SnapshotID: snapshot.ID, Diagnostics: snapshot.Diagnostics}, err
}
