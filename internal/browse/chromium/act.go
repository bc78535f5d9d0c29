package chromium

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"

	"semantic-browser/internal/page"
)

const (
	// targetPatience outlasts a page's transitions and a slow reply, and keeps a wrong target from costing much.
	targetPatience = 5 * time.Second
	// busyPatience is how long a page may run one script during an action.
	busyPatience = 10 * time.Second
	// watchInterval spares most actions the question of whether their page has hung.
	watchInterval = time.Second
)

// actor does one action. What it learns of the target goes into its copy of the action, which is the record.
type actor struct {
	*session
	page.Action
	// touched is set once the page has been given input, and listOpened once a custom select has.
	touched, listOpened bool
}

// checkActions refuses what only the browser's side can tell to be wrong, before any action runs.
func (s *session) checkActions(ctx context.Context, actions []page.Action) error {
	if len(s.past.actions)+len(actions) > maxHistory {
		return invalid("this tab has run %d actions, and the limit is %d; open another", len(s.past.actions), maxHistory)
	}
	for i, action := range actions {
		if _, err := parseKey(action.Key); action.Key != "" && err != nil {
			return invalid("actions[%d] %s", i, err)
		}
		if action.Target.Selector == "" {
			continue
		}
		if valid, err := s.isSelector(ctx, action.Target.Selector); err != nil {
			return err
		} else if !valid {
			return invalid("actions[%d] has a selector that is not CSS; give one such as #search or form button", i)
		}
	}
	return nil
}

// enableActing turns a page that has loaded into one that is used. From here on, a navigation that fails leaves it in place.
func (s *session) enableActing(ctx context.Context) error {
	s.past.loaded = s.response(s.navigation()).Navigation
	s.plan.strategy = page.WaitSettled
	s.mu.Lock()
	s.acting, s.nav.restart = true, true
	s.mu.Unlock()
	return together(ctx, s.tab.show, s.allowDownloads,
		command(s.tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
}

// act runs actions until one fails, which is then an action_failed error.
func (s *session) act(ctx context.Context, actions []page.Action, limit time.Duration) error {
	var marked []string
	for _, action := range actions {
		if action.Secret && action.Text != nil {
			marked = append(marked, *action.Text)
		}
	}
	if err := s.past.keepSecrets(marked...); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for i, action := range actions {
		a := &actor{session: s, Action: action}
		err := s.during(limited, a.run)
		if (err == nil || a.touched) && !action.OnlyLooks() {
			s.past.actions = append(s.past.actions, a.Action)
		}
		if err == nil {
			continue
		}
		fault, isFailure := errors.AsType[*failure](err)
		switch {
		case ctx.Err() != nil, s.tab.alive.Err() != nil:
			return err
		case isFailure:
		case limited.Err() != nil:
			fault = failed(causeTimeout, "the actions had taken %s, which is the limit; send fewer at once", limit.Round(time.Second))
		case page.CodeOf(err) == page.CodeBrowserCrashed: // The tab lives, so a command has lost its document.
			fault = failed(causeStale, "the page changed in the middle of the action; look at it again")
		default:
			fault = failed(string(page.CodeOf(err)), "%s", page.Public(err).Message)
		}
		if err := s.revive(ctx); err != nil {
			return err
		}
		a.suggest(ctx, fault)
		return fault.public(i, action, s.diagnostics(&notes{}), s.redactor())
	}
	return nil
}

func (a *actor) run(ctx context.Context) error {
	left := a.begin()
	defer a.end(left)
	go a.watch(ctx)
	if err := a.resume(ctx); err != nil {
		return err
	}
	if a.Look != nil {
		if err := a.look(ctx); err != nil || a.OnlyLooks() {
			return err
		}
	}
	if a.Type == page.ActionBack && left != nil && a.navigation().shown.exists() {
		return nil // The page was never left.
	}
	if !a.navigation().shown.exists() && a.Type != page.ActionNavigate && a.Type != page.ActionBack {
		return failed(causeUnsupported, "the tab shows a document and no web page; read it, or navigate")
	}
	if err := a.perform(ctx); err != nil {
		return err
	}
	return a.settle(ctx)
}

// begin puts aside the document that lies before the page, and returns it.
func (a *actor) begin() (left *file) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running = &expectation{acceptDialog: a.AcceptDialog, answer: a.Text}
	a.nav.restart = true
	a.traffic.startOver()
	if a.Type != page.ActionWait && a.nav.file != nil {
		left, a.nav.file = a.nav.file, nil
	}
	return left
}

func (a *actor) end(left *file) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running, a.nav.restart = nil, true
	if !a.nav.shown.exists() && a.nav.file == nil {
		a.nav.file = left
	}
}

// watch ends an action whose page has hung. While a navigation is pending, no page answers.
func (a *actor) watch(ctx context.Context) {
	for sleep(ctx, watchInterval) == nil {
		before := a.navigation()
		if !a.answers(ctx, busyPatience) && ctx.Err() == nil && !before.next.exists() && a.navigation().changes == before.changes {
			a.abort(failed(causeTimeout, "the page ran a script for over %s, which was stopped", busyPatience))
		}
	}
}

func (a *actor) patience() time.Duration {
	if a.Type == page.ActionWait {
		return cmp.Or(page.WaitOf(a.TimeoutMs), DefaultMaxWait)
	}
	return cmp.Or(page.WaitOf(a.TimeoutMs), targetPatience)
}

// touch tells the page's probes that input is coming.
func (a *actor) touch(ctx context.Context, in *frame) error {
	a.touched = true
	keepsRows := a.Type == page.ActionScroll || a.Type == page.ActionHover
	for ; in != nil; in = in.parent {
		if _, err := ask[any](ctx, in.reader, "beginAction", keepsRows); err != nil {
			return err
		}
	}
	return nil
}

// settle waits for what the action set off, and follows a window that it opened.
func (a *actor) settle(ctx context.Context) error {
	a.mu.Lock()
	a.traffic.touch()
	a.mu.Unlock()
	waiting, cancel := context.WithTimeout(ctx, a.plan.maxWait)
	defer cancel()
	err := a.await(waiting, whenParsed(a.settled()))
	switch nav := a.navigation(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && nav.next.exists():
		return failed(causeTimeout, "the site sent no page within %d ms, so the page stays; raise the visit's wait.maxWaitMs", a.plan.maxWait.Milliseconds())
	case err != nil:
		a.note(page.DiagnosticWaitTimeout, "%d ms after a %s, %s", a.plan.maxWait.Milliseconds(), a.Type, a.holdUp(nav, false))
	}
	if err := a.closeWindows(ctx); err != nil {
		return err
	}
	address := a.takeWindow()
	if address == "" {
		return nil
	}
	main, err := a.newReader(ctx, a.tab.mainFrame)
	if err != nil {
		return err
	}
	a.expectNavigation()
	if _, err := ask[any](ctx, main, "visit", address); err != nil && !isRefusal(err) { // The document may be gone before it answers.
		return err
	}
	return a.settle(ctx)
}

// revive ends a navigation or a script that holds the page up, and leaves the page running.
func (s *session) revive(ctx context.Context) error {
	if next := s.navigation().next; next.exists() {
		if err := command(s.tab, cdppage.StopLoading, cdp.Empty{})(ctx); err != nil && !isRefusal(err) {
			return err
		}
		s.mu.Lock()
		if s.nav.next.id == next.id {
			s.nav.next = hop{}
		}
		s.mu.Unlock()
	}
	if !s.answers(ctx, 2*haltPatience) {
		if err := s.halt(ctx); err != nil {
			return err
		}
	}
	return s.resume(ctx)
}

// resume undoes halt.
func (s *session) resume(ctx context.Context) error {
	wasHalted := s.halted
	if s.halted, s.expired = false, false; !wasHalted {
		return nil
	}
	return command(s.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{})(ctx)
}
