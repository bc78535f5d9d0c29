package chromium

import (
	"context"
	"fmt"
	"slices"
	"time"

	"semantic-browser/internal/page"
)

const (
	// tick is the shortest pause of a wait.
	tick = 5 * time.Millisecond
	// untilNews is the pause of a wait that only an event, or a request's growing old, can end.
	untilNews = 100 * time.Millisecond
	// askInterval is how often a wait asks the page.
	askInterval = 50 * time.Millisecond
)

// condition says how long to wait before it is asked again, or 0 once it holds.
type condition func(ctx context.Context, nav navigation) time.Duration

// load waits for the page and scrolls it. When time runs out, what has rendered stands.
func (s *session) load(ctx context.Context) error {
	waiting, cancel := context.WithDeadline(ctx, s.deadline)
	defer cancel()
	err := s.await(waiting, s.strategy())
	scrolling := err == nil && s.plan.scroll > 0
	if scrolling {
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
	s.note(page.DiagnosticWaitTimeout, "after %d ms %s; this is what had rendered", s.plan.maxWait.Milliseconds(), s.holdUp(nav, scrolling))
	if s.plan.maxWait == page.MaxWait {
		s.note(page.DiagnosticWaitTimeout, "no wait is longer than %d ms, whatever wait.maxWaitMs says", page.MaxWait.Milliseconds())
	}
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
	valid, err := s.isSelector(ctx, s.plan.selector)
	if err == nil && !valid {
		return invalid("wait.selector %.100q is not a CSS selector; give one such as #content or main article", s.plan.selector)
	}
	return err
}

func (s *session) isSelector(ctx context.Context, selector string) (bool, error) {
	reader, err := s.newReader(ctx, s.tab.mainFrame)
	if err != nil {
		return false, err
	}
	return ask[bool](ctx, reader, "isSelector", selector)
}

// holdUp says what the wait was waiting for.
func (s *session) holdUp(nav navigation, scrolling bool) string {
	awaited, overdue, _ := s.pendingRequests()
	switch open := slices.Concat(overdue, awaited); {
	case nav.next.exists():
		return "the page was on its way to " + clip(nav.next.url)
	case scrolling:
		return "the page was still being scrolled"
	case s.plan.strategy == page.WaitSelector:
		return fmt.Sprintf("nothing matched %q", clip(s.plan.selector))
	case len(open) > 0:
		return clip(open[0]) + " had not finished"
	case !nav.parsed:
		return "the page had not finished loading"
	}
	return "the page was still busy"
}
