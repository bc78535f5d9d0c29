package chromium

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
)

const (
	// networkQuiet lets a script that has its reply send the next request.
	networkQuiet = 30 * time.Millisecond
	// maxChurn ends the wait for a page whose requests never pause and whose content is there.
	maxChurn = 8 * time.Second
)

// settled holds once no request, timer or change to the page is worth waiting for.
func (s *session) settled() condition {
	began, asked := time.Now(), time.Now()
	return func(ctx context.Context, nav navigation) time.Duration {
		if s.isSaving() {
			return untilNews
		}
		awaited, overdue, lastNews := s.pendingRequests()
		busy := len(awaited) > 0 || time.Now().Before(nav.shown.refreshBy) || time.Now().Before(nav.leavingBy)
		churning := time.Since(began) > maxChurn
		if busy && !churning {
			// What waits for a frame should not wait for a slow request too.
			if !s.tab.shown && time.Since(asked) > streamPatience {
				asked = time.Now()
				s.showIfNeeded(ctx, s.probe(ctx, false))
			}
			return untilNews
		}
		if rest := networkQuiet - time.Since(lastNews); rest > 0 && !churning {
			return rest
		}
		state := s.probe(ctx, churning || len(overdue) > 0)
		if s.showIfNeeded(ctx, state) {
			return tick
		}
		if _, _, news := s.pendingRequests(); !churning && (news != lastNews || state.WaitMs > 0) {
			return max(min(time.Duration(state.WaitMs*float64(time.Millisecond)), askInterval), tick)
		}
		// A page that still says "Loading" has a slow reply, not a long poll.
		if ctx.Err() != nil || state.silent || state.Unfinished && (busy || state.WaitMs > 0 || len(overdue) > 0) {
			return 4 * askInterval
		}
		for _, address := range overdue {
			s.note("request_pending", "%s had not finished, and was taken for a long poll", clip(address))
		}
		if state.Growing || busy || state.WaitMs > 0 {
			s.note("still_changing", "the page was still changing when it was captured; wait for a selector to get a later state")
		}
		return 0
	}
}

func (s *session) showIfNeeded(ctx context.Context, state activity) (shown bool) {
	return state.NeedsFrames && s.tab.show(ctx) == nil
}

func (s *session) pendingRequests() (awaited, overdue []string, lastNews time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	awaited, overdue = s.traffic.pending()
	return awaited, overdue, s.traffic.lastNews
}

// activity is what script/probe.js reports.
type activity struct {
	WaitMs      float64 `json:"waitMs"`
	Growing     bool    `json:"growing"`
	Unfinished  bool    `json:"unfinished"`
	NeedsFrames bool    `json:"needsFrames"`
	silent      bool
}

// probe asks every frame what it still has to do.
func (s *session) probe(ctx context.Context, checkUnfinished bool) activity {
	s.mu.Lock()
	worlds := maps.Clone(s.worlds)
	s.mu.Unlock()
	answers := make(chan activity, len(worlds))
	for world, frame := range worlds {
		go func() { answers <- s.probeFrame(ctx, world, checkUnfinished && frame == s.tab.mainFrame) }()
	}
	var all activity
	for range worlds {
		one := <-answers
		all = activity{
			WaitMs: max(all.WaitMs, one.WaitMs), Growing: all.Growing || one.Growing, Unfinished: all.Unfinished || one.Unfinished,
			NeedsFrames: all.NeedsFrames || one.NeedsFrames, silent: all.silent || one.silent,
		}
	}
	return all
}

// probeFrame takes a frame that is gone, or runs no scripts, to have nothing to do.
func (s *session) probeFrame(ctx context.Context, world string, checkUnfinished bool) (state activity) {
	reply, err := cdp.Call(ctx, s.tab, runtime.Evaluate, runtime.EvaluateParams{
		Expression:      fmt.Sprintf("__sbSettled(%t, %t)", s.tab.shown, checkUnfinished),
		UniqueContextID: world, AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true),
	})
	if err == nil {
		_ = decode(reply.Result, reply.ExceptionDetails, &state)
	}
	state.silent = err != nil && !isRefusal(err)
	return state
}
