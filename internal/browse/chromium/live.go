package chromium

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"semantic-browser/internal/page"
)

// maxReported keeps the last of a document's diagnostics for its snapshots.
const maxReported = 100

// Tab is a page that stays open. It takes one call at a time, but Close and Done at any moment.
type Tab struct {
	session *session
	close   func()
	// reported holds the diagnostics that views of document have shown, and refused the destinations among them.
	reported page.Diagnostics
	document string
	refused  map[string]bool
}

// Open loads a valid visit, and runs its actions. The tab takes no place in the pool, so the caller
// must bound their number. Open fails as Capture does. With action_failed it returns the tab as well.
func (p *Pool) Open(ctx context.Context, visit page.Visit) (*Tab, error) {
	plan, err := newPlan(visit)
	if err != nil {
		return nil, err
	}
	plan.staysOpen = true
	s, err := p.open(ctx, plan)
	if err != nil {
		return nil, err
	}
	t := &Tab{session: s, close: sync.OnceFunc(func() { p.supervisor.release(s.tab) }), refused: map[string]bool{}}
	s.listen(s.tab.alive)
	err = s.during(ctx, s.start)
	s.plan.scroll = 0
	if err != nil && page.CodeOf(err) != page.CodeActionFailed {
		t.Close()
		return nil, err
	}
	return t, err
}

// Close ends the page, and all that its browser context holds.
func (t *Tab) Close() { t.close() }

// Done is closed once the tab is closed or has crashed.
func (t *Tab) Done() <-chan struct{} { return t.session.tab.alive.Done() }

// Act runs valid actions. After action_failed or invalid_request the tab goes on working.
func (t *Tab) Act(ctx context.Context, actions []page.Action) error {
	s := t.session
	return s.whileAlive(ctx, func(ctx context.Context, _ context.CancelCauseFunc) error {
		if slices.ContainsFunc(actions, func(action page.Action) bool { return action.Target.Selector != "" }) {
			if err := s.revive(ctx); err != nil { // Selectors are checked by the page.
				return err
			}
		}
		if err := s.checkActions(ctx, actions); err != nil {
			return err
		}
		return s.act(ctx, actions, page.MaxActionTime)
	})
}

// View returns the page as it stands, with the diagnostics that no view has had yet.
func (t *Tab) View(ctx context.Context) (page.View, error) {
	s := t.session
	view, err := readLive(ctx, s, (*session).view)
	if err != nil {
		return view, err
	}
	var refusals notes
	for _, refusal := range s.tab.proxy.Refusals() {
		if !t.refused[refusal.Message] && len(t.refused) < maxRequests {
			t.refused[refusal.Message] = true
			refusals.add(string(page.CodeDestinationRefused), "%s", s.typedRedactor().line(refusal.Message))
		}
	}
	if view.Document != t.document {
		t.reported, t.document = nil, view.Document
	}
	s.mu.Lock()
	news := s.notes.diagnostics()
	s.notes = notes{}
	s.mu.Unlock()
	s.redactor().diagnostics(news)

	// What a reading finds, it finds again each time.
	found := slices.DeleteFunc(view.Snapshot.Diagnostics, func(line string) bool { return slices.Contains(t.reported, line) })
	found.Merge(news)
	t.reported.Merge(found)
	t.reported = t.reported[max(len(t.reported)-maxReported, 0):]
	view.Snapshot.Diagnostics = slices.Concat(found, refusals.diagnostics())
	return view, nil
}

// Snapshot captures the page as it stands.
func (t *Tab) Snapshot(ctx context.Context) (*page.Snapshot, error) {
	s := t.session
	snapshot, err := readLive(ctx, s, (*session).snapshot)
	if err == nil && string(s.navigation().front().id) == t.document {
		reported := slices.Clone(t.reported)
		s.typedRedactor().diagnostics(reported)
		snapshot.Diagnostics.Merge(reported)
	}
	return snapshot, err
}

// readLive reads a page that has been left to itself, and that goes on afterwards.
func readLive[T any](ctx context.Context, s *session, read func(*session, context.Context) (T, error)) (result T, _ error) {
	err := s.whileAlive(ctx, func(ctx context.Context, _ context.CancelCauseFunc) (err error) {
		s.deadline = time.Now().Add(s.plan.maxWait)
		if nav := s.navigation(); nav.next.exists() {
			err = s.load(ctx)
		} else if nav.shown.exists() && !s.answers(ctx, readPatience) {
			err = s.halt(ctx)
		}
		if err == nil {
			result, err = readSteadily(ctx, s, read)
		}
		return errors.Join(err, s.resume(ctx))
	})
	return result, err
}

// view lists the controls of the page even while a document stands in its place, as the next action goes to the page.
func (s *session) view(ctx context.Context) (view page.View, err error) {
	nav := s.navigation()
	var found notes
	if nav.shown.exists() {
		unlisted := 0
		if view.Controls, unlisted, err = s.controls(ctx); err != nil {
			return view, err
		}
		if unlisted > 0 {
			found.add("controls_truncated", "only the first %d controls are listed; the other %d can still be targets", maxControls, unlisted)
		}
	}
	if view.Snapshot, err = s.capture(ctx, &found, true); err != nil {
		return view, err
	}
	// A tab is how a caller gets past a sign-in form.
	view.Snapshot.Diagnostics = slices.DeleteFunc(view.Snapshot.Diagnostics, func(line string) bool {
		return strings.HasPrefix(line, page.DiagnosticLoginWall+":")
	})
	view.Controls, view.Document = s.typedRedactor().controls(view.Controls), string(nav.front().id)
	return view, nil
}
