package chromium

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/serviceworker"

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
	// cancel ends the work in hand: the visit, or one action. It is nil while a Tab is left to itself.
	cancel atomic.Pointer[context.CancelCauseFunc]
	// expired is set once the wait has run out, and halted once the page's scripts are stopped.
	expired, halted bool
	scrolled        bool
	past            history
	stills          []page.Still

	// news has a value when an event has come since a wait last looked.
	news chan struct{}

	// mu guards the rest, which the tab's events change.
	mu      sync.Mutex
	nav     navigation
	traffic traffic
	notes   notes
	// worlds are the scripting contexts of the page's frames, by unique id.
	worlds map[string]cdp.FrameID
	// acting is set once the visit's own page has loaded, if actions may follow.
	acting bool
	// hadWindow is set when the page has asked for a new window.
	hadWindow bool
	// hadWorker is set when a page in a shared tab has registered a service worker.
	hadWorker bool
	// running is nil between actions, and saving between downloads.
	running *expectation
	saving  *browser.EventDownloadWillBegin
}

func newSession(tab *tab, guard *egress.Guard, plan *plan) *session {
	return &session{tab: tab, guard: guard, plan: plan, news: make(chan struct{}, 1), traffic: newTraffic(), worlds: map[string]cdp.FrameID{}}
}

// prepare applies the visit's options to the blank tab.
func (s *session) prepare(caller context.Context) error {
	ctx, cancel := context.WithTimeout(s.tab.alive, answerTimeout)
	defer cancel()
	defer context.AfterFunc(caller, cancel)()

	s.tab.proxy.Reset(s.guard)
	steps := []step{ping(s.tab)} // A renderer that has just died would otherwise fail this visit.
	if s.tab.pages == 0 {
		steps = append(steps, s.setup()...)
	}
	if s.plan.needsFrames() {
		steps = append(steps, s.tab.show)
	}
	if err := together(ctx, steps...); err != nil {
		return err
	}
	if err := s.setCookies(ctx); err != nil {
		return err
	}
	if err := s.checkSelector(ctx); err != nil {
		return err
	}
	return s.checkActions(ctx, s.plan.actions)
}

// setup lists the steps that a tab keeps the effect of.
func (s *session) setup() []step {
	steps := []step{command(s.tab, fetch.Enable, fetch.EnableParams{Patterns: s.interceptions()})}
	if s.plan.sharesTab() {
		// The bypass would turn the renderer's cache off too, so it waits until there is a worker.
		steps = append(steps, command(s.tab, serviceworker.Enable, cdp.Empty{}))
	} else {
		steps = append(steps, s.tab.bypassWorkers())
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
	return steps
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

// drive makes the visit and reads the page.
func drive[T any](caller context.Context, s *session, read func(*session, context.Context) (T, error)) (result T, _ error) {
	err := s.during(caller, func(ctx context.Context) error {
		s.listen(ctx)
		err := s.start(ctx)
		if err == nil {
			s.lap(stageLoad)
			result, err = readSteadily(ctx, s, read)
			s.lap(stageRead)
		}
		return err
	})
	return result, err
}

func (s *session) listen(ctx context.Context) {
	s.tab.listener.Store(new(func(event any) { s.handle(ctx, event) }))
}

// whileAlive runs work that ends with the tab. Whatever ends it early is the error, not the command that it cut short.
func (s *session) whileAlive(caller context.Context, work func(context.Context, context.CancelCauseFunc) error) error {
	ctx, cancel := context.WithCancelCause(caller)
	defer cancel(nil)
	defer context.AfterFunc(s.tab.alive, func() { cancel(nil) })()
	if err := work(ctx, cancel); err != nil {
		return s.explain(caller, context.Cause(ctx), err)
	}
	return nil
}

// during is whileAlive for work that abort ends as well.
func (s *session) during(caller context.Context, work func(context.Context) error) error {
	return s.whileAlive(caller, func(ctx context.Context, cancel context.CancelCauseFunc) error {
		defer s.cancel.Store(s.cancel.Swap(&cancel))
		return work(ctx)
	})
}

// abort ends the work in hand with an error. The caller may hold the lock.
func (s *session) abort(err error) {
	if cancel := s.cancel.Load(); cancel != nil {
		(*cancel)(err)
	} else {
		go s.note("navigation_failed", "%s", page.Public(err).Message)
	}
}

func (s *session) isActing() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.acting
}

// start loads the visit's page, runs its actions, and then scrolls.
func (s *session) start(ctx context.Context) error {
	s.started = time.Now()
	s.deadline = s.started.Add(s.plan.maxWait)
	go s.navigate(ctx, s.plan.target)
	if !s.plan.acts() {
		return s.load(ctx)
	}
	steps := s.plan.scroll
	s.plan.scroll = 0
	if err := s.load(ctx); err != nil {
		return err
	}
	if err := s.enableActing(ctx); err != nil {
		return err
	}
	// Together with its waits, a visit stays within the longest that one wait may be.
	left := func() time.Duration { return page.MaxWait - time.Since(s.started) }
	if err := s.act(ctx, s.plan.actions, min(page.MaxActionTime, left())); err != nil {
		return err
	}
	if s.plan.scroll, s.deadline = steps, time.Now().Add(min(s.plan.maxWait, left())); steps == 0 {
		return nil
	}
	return s.load(ctx)
}

// navigate may return long after the wait has run out, so events tell how the load goes.
func (s *session) navigate(ctx context.Context, to *url.URL) {
	_, err := cdp.Call(ctx, s.tab, cdppage.Navigate, cdppage.NavigateParams{URL: to.String()})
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
	for _, known := range []error{cause, err} {
		if fault, ok := errors.AsType[*failure](known); ok {
			return fault
		}
		if coded, ok := errors.AsType[*page.Error](known); ok {
			return coded
		}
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
