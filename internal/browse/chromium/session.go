package chromium

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"semantic-browser/internal/browse/egress"
	"semantic-browser/internal/page"
)

const (
	// readTimeout is enough to read a page of page.MaxBytes on a busy machine.
	readTimeout = 30 * time.Second
	// maxReads lets a page navigate or hang under our hands twice.
	maxReads = 3
)

// session is one visit in one tab.
type session struct {
	tab   *tab
	guard *egress.Guard
	plan  *plan
	lap   func(stage string)

	started, deadline time.Time
	// abort ends the visit with an error.
	abort context.CancelCauseFunc
	// expired is set once the wait has run out, and halted once the page's scripts are stopped.
	expired, halted bool

	// news has a value when an event has come since a wait last looked.
	news chan struct{}

	// mu guards the rest, which the tab's events change.
	mu      sync.Mutex
	nav     navigation
	traffic traffic
	notes   notes
	// worlds are the scripting contexts of the page's frames, by unique id.
	worlds map[string]cdp.FrameID
}

func newSession(tab *tab, guard *egress.Guard, plan *plan) *session {
	return &session{tab: tab, guard: guard, plan: plan, news: make(chan struct{}, 1), traffic: newTraffic(), worlds: map[string]cdp.FrameID{}}
}

// prepare applies the visit's options to the blank tab.
func (s *session) prepare(caller context.Context) error {
	ctx, cancel := context.WithTimeout(s.tab.alive, answerTimeout)
	defer cancel()
	defer context.AfterFunc(caller, cancel)()

	steps := []step{
		command(s.tab, fetch.Enable, fetch.EnableParams{Patterns: s.interceptions()}),
		ping(s.tab), // A renderer that has just died would otherwise fail this visit.
	}
	if s.plan.needsFrames() {
		steps = append(steps, s.tab.show)
	}
	if s.plan.viewport != defaultViewport {
		steps = append(steps, viewportCommand(s.tab, s.plan.viewport))
	}
	if s.plan.locale != "" {
		steps = append(steps, command(s.tab, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: s.plan.locale}))
	}
	if s.plan.locale != "" || s.plan.crawler != "" {
		steps = append(steps, s.userAgentCommand())
	}
	if err := together(ctx, steps...); err != nil {
		return err
	}
	if err := s.setCookies(ctx); err != nil {
		return err
	}
	return s.checkSelector(ctx)
}

func (s *session) userAgentCommand() step {
	languages := s.plan.locale
	if base, _, regional := strings.Cut(languages, "-"); regional {
		languages += "," + base
	}
	return command(s.tab, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{
		UserAgent: strings.TrimSpace(s.tab.browser.process.UserAgent + " " + s.plan.crawler), AcceptLanguage: languages,
	})
}

func viewportCommand(to cdp.Session, viewport page.Viewport) step {
	width, height := int64(viewport.Width), int64(viewport.Height)
	return command(to, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, ScreenWidth: width, ScreenHeight: height, DeviceScaleFactor: 1,
	})
}

func (s *session) setCookies(ctx context.Context) error {
	if len(s.plan.credentials.cookies) == 0 {
		return nil
	}
	err := command(s.tab, network.SetCookies, network.SetCookiesParams{Cookies: s.plan.credentials.cookies})(ctx)
	if isRefusal(err) {
		return invalid("the browser refused a cookie; check that its domain covers the URL, that its path starts with /, and that a __Secure- or __Host- cookie goes to https")
	}
	return err
}

// drive loads the page and reads it. Whatever ends the visit early is the error, not the command that it cut short.
func drive[T any](caller context.Context, s *session, read func(*session, context.Context) (T, error)) (result T, err error) {
	ctx, abort := context.WithCancelCause(caller)
	defer abort(nil)
	defer context.AfterFunc(s.tab.alive, func() { abort(nil) })()
	s.abort, s.started = abort, time.Now()
	s.deadline = s.started.Add(s.plan.maxWait)
	s.tab.listener.Store(new(func(event any) { s.handle(ctx, event) }))

	go s.navigate(ctx)
	if err = s.load(ctx); err == nil {
		s.lap(stageLoad)
		result, err = readSteadily(ctx, s, read)
		s.lap(stageRead)
	}
	if err == nil {
		return result, nil
	}
	return result, s.explain(caller, context.Cause(ctx), err)
}

// navigate may return long after the wait has run out, so events tell how the load goes.
func (s *session) navigate(ctx context.Context) {
	_, err := cdp.Call(ctx, s.tab, cdppage.Navigate, cdppage.NavigateParams{URL: s.plan.target.String()})
	if isRefusal(err) && strings.Contains(err.Error(), "invalid URL") {
		s.abort(invalid("url is not an address that a browser can load; check its host and port"))
	}
}

// readSteadily reads again if the page moved on or hung while it was read.
func readSteadily[T any](ctx context.Context, s *session, read func(*session, context.Context) (T, error)) (result T, err error) {
	for attempt := 1; ; attempt++ {
		before := s.navigation()
		limited, cancel := context.WithTimeout(ctx, readTimeout)
		result, err = read(s, limited)
		cancel()
		after := s.navigation()
		_, final := errors.AsType[*page.Error](err)
		moved := after.changes != before.changes
		switch {
		case ctx.Err() != nil:
			return result, ctx.Err()
		case err == nil && !moved, final, attempt == maxReads:
			return result, err
		case moved && !s.expired:
			err = s.load(ctx)
		case errors.Is(err, context.DeadlineExceeded) && s.halted:
		default:
			err = s.halt(ctx)
		}
		if err != nil {
			return result, err
		}
	}
}

func (s *session) explain(caller context.Context, cause, err error) error {
	if coded, ok := errors.AsType[*page.Error](errors.Join(cause, err)); ok {
		return coded
	}
	switch {
	case caller.Err() != nil:
		return caller.Err()
	// The error of a lost browser wraps context.Canceled, and must not pass for a caller who hung up.
	case !s.tab.browser.process.Alive():
		return page.Errorf(page.CodeBrowserCrashed, "the browser died while it had the page open; try again, as another has been started")
	case s.tab.alive.Err() != nil:
		return page.Errorf(page.CodeBrowserCrashed, "the page crashed its tab, most likely by using too much memory; try again, or set render to never")
	case errors.Is(err, context.DeadlineExceeded):
		return page.Errorf(page.CodeTimeout, "the page loaded, but was too busy to be read within %s; try render: never", readTimeout)
	}
	return page.Errorf(page.CodeBrowserCrashed, "the browser could not read the page; try again, or set render to never").Because(errors.New(err.Error()))
}
