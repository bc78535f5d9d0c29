package browse

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"semantic-browser/internal/page"
)

const (
	// tick is the shortest pause of a wait.
	tick = 5 * time.Millisecond
	// untilNews is the pause of a wait that only an event, or a request's growing old, can end.
	untilNews = 100 * time.Millisecond
	// askInterval is how often a wait asks the page.
	askInterval = 50 * time.Millisecond
	// networkQuiet lets a script that has its reply send the next request.
	networkQuiet = 30 * time.Millisecond
	// maxChurn ends the wait for a page whose requests never pause and whose content is there.
	maxChurn = 8 * time.Second
	// haltPatience is how long a page may ignore us once its wait has run out,
	// and readPatience how long when it was answering a moment ago.
	haltPatience, readPatience = time.Second, 5 * time.Second
)

// condition says how long to wait before it is asked again, or 0 once it holds.
type condition func(ctx context.Context, nav navigation) time.Duration

// load waits for the page and scrolls it. When time runs out, what has rendered stands.
func (s *session) load(ctx context.Context) error {
	waiting, cancel := context.WithDeadline(ctx, s.deadline)
	defer cancel()
	err := s.await(waiting, s.strategy())
	if err == nil && s.plan.scroll > 0 {
		err = s.scroll(waiting)
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	s.expired = true
	nav := s.navigation()
	if !nav.shown.exists() {
		return page.Errorf(page.CodeTimeout, "%s sent no document within %d ms; raise wait.maxWaitMs, or try later", s.plan.target.Host, s.plan.maxWait.Milliseconds())
	}
	s.note(page.DiagnosticWaitTimeout, "after %d ms %s; this is what had rendered", s.plan.maxWait.Milliseconds(), s.holdUp(nav))
	if nav.next.exists() {
		return s.halt(ctx) // Until a navigation ends, the browser holds commands back.
	}
	return nil
}

func (s *session) strategy() condition {
	switch s.plan.strategy {
	case page.WaitDOMContentLoaded:
		return whenParsed(func(context.Context, navigation) time.Duration { return 0 })
	case page.WaitNetworkIdle:
		return whenParsed(s.networkIdle())
	case page.WaitSelector:
		return s.selectorMatches()
	}
	return whenParsed(s.settled())
}

func (s *session) await(ctx context.Context, done condition) error {
	for {
		nav, pause := s.navigation(), untilNews
		if nav.file != nil {
			return nil
		}
		if nav.shown.exists() && !nav.next.exists() {
			if pause = done(ctx, nav); pause <= 0 && s.navigation().changes == nav.changes {
				return nil
			}
		}
		var news <-chan struct{}
		if pause == untilNews {
			news = s.news
		}
		select {
		case <-news:
		case <-time.After(max(pause, tick)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func whenParsed(then condition) condition {
	return func(ctx context.Context, nav navigation) time.Duration {
		if !nav.parsed {
			return untilNews
		}
		return then(ctx, nav)
	}
}

// networkIdle counts from the end of parsing at the earliest, so a page with no requests gets its whole window too.
func (s *session) networkIdle() condition {
	var since time.Time
	var document int
	return func(_ context.Context, nav navigation) time.Duration {
		s.mu.Lock()
		defer s.mu.Unlock()
		if nav.changes != document || s.traffic.isBusy() {
			document, since = nav.changes, time.Now()
			return untilNews
		}
		return min(s.plan.networkIdle-min(time.Since(since), time.Since(s.traffic.lastEvent)), askInterval)
	}
}

func (s *session) selectorMatches() condition {
	var reader *reader
	var document int
	return func(ctx context.Context, nav navigation) time.Duration {
		if reader == nil || nav.changes != document {
			var err error
			if reader, err = s.newReader(ctx, s.tab.mainFrame); err != nil {
				return askInterval
			}
			document = nav.changes
		}
		if found, _ := ask[bool](ctx, reader, "has", s.plan.selector); !found {
			return askInterval
		}
		// What follows the element in the markup is still on its way; a page that never ends it is not waited for.
		if !nav.parsed && time.Since(nav.shown.answered) < replyPatience {
			return askInterval
		}
		return 0
	}
}

func (s *session) checkSelector(ctx context.Context) error {
	if s.plan.strategy != page.WaitSelector {
		return nil
	}
	reader, err := s.newReader(ctx, s.tab.mainFrame)
	if err != nil {
		return err
	}
	valid, err := ask[bool](ctx, reader, "isSelector", s.plan.selector)
	if err == nil && !valid {
		return invalid("wait.selector %.100q is not a CSS selector; give one such as #content or main article", s.plan.selector)
	}
	return err
}

// settled holds once no request, timer or change to the page is worth waiting for.
func (s *session) settled() condition {
	began, asked := time.Now(), time.Now()
	return func(ctx context.Context, nav navigation) time.Duration {
		awaited, overdue, lastNews := s.pendingRequests()
		busy := len(awaited) > 0 || time.Now().Before(nav.shown.refreshBy)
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
	WaitMs     float64 `json:"waitMs"`
	Growing    bool    `json:"growing"`
	Unfinished bool    `json:"unfinished"`
	NeedsFrames bool `json:"needsFrames"`
	silent     bool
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

// holdUp says what the wait was waiting for.
func (s *session) holdUp(nav navigation) string {
	awaited, overdue, _ := s.pendingRequests()
	switch open := append(overdue, awaited...); {
	case nav.next.exists():
		return "the page was on its way to " + clip(nav.next.url)
	case s.plan.strategy == page.WaitSelector:
		return fmt.Sprintf("nothing matched %q", clip(s.plan.selector))
	case len(open) > 0:
		return clip(open[0]) + " had not finished"
	case !nav.parsed:
		return "the page had not finished loading"
	}
	return "the page was still busy"
}

// halt stops the page's loading and its scripts, an endless one too.
func (s *session) halt(ctx context.Context) error {
	s.halted, s.expired = true, true
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	// Termination is answered only once a script has ended, which may be our own next one.
	go together(ctx, //nolint:errcheck // The probes below tell whether it worked.
		command(s.tab, cdppage.StopLoading, cdp.Empty{}),
		command(s.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	for ctx.Err() == nil {
		if s.answers(ctx, 4*askInterval) {
			return nil
		}
		brief, stop := context.WithTimeout(ctx, 4*askInterval)
		if command(s.tab, runtime.TerminateExecution, cdp.Empty{})(brief) == nil {
			s.note("script_stopped", "a script ran without end, and was stopped; this is what had rendered")
		}
		stop()
	}
	return ctx.Err()
}

// answers reports whether the page runs a script of ours in time.
func (s *session) answers(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return ping(s.tab)(ctx) == nil
}

// mainReader returns a reader of the main frame, and halts a page that is too busy to give one.
func (s *session) mainReader(ctx context.Context) (*reader, error) {
	patience := readPatience
	if s.expired {
		patience = haltPatience
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	reader, err := s.newReader(brief, s.tab.mainFrame)
	if !errors.Is(err, context.DeadlineExceeded) {
		return reader, err
	}
	if err := s.halt(ctx); err != nil {
		return nil, err
	}
	return s.newReader(ctx, s.tab.mainFrame)
}
