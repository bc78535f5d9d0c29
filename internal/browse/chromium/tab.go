package chromium

import (
	"context"
	"errors"
	"os"
	"sync/atomic"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"semantic-browser/internal/browse/egress"
)

var (
	errTabCrashed = errors.New("the tab's renderer died")
	errTabClosed  = errors.New("the tab is closed")
)

// tab is a blank page in a browser context of its own. It serves one visit, one Tab, or one series.
type tab struct {
	cdp.Session
	browser   *instance
	contextID cdp.BrowserContextID
	mainFrame cdp.FrameID
	shown     bool
	proxy     *egress.Proxy
	// pages counts the visits that it has been kept after.
	pages int
	// alive ends when the renderer or the browser dies, or the tab is closed.
	alive  context.Context
	end    context.CancelCauseFunc
	detach context.CancelFunc
	// listener gets the tab's events in order. It must not block or send commands.
	listener atomic.Pointer[func(event any)]
}

func openTab(owner *instance, guard *egress.Guard) (*tab, error) {
	proxy, err := guard.Listen()
	if err != nil {
		return nil, err
	}
	t := &tab{browser: owner, proxy: proxy, detach: func() {}}
	t.alive, t.end = context.WithCancelCause(owner.process.Context())
	context.AfterFunc(t.alive, func() { proxy.Close() })

	ctx, cancel := context.WithTimeout(t.alive, answerTimeout)
	defer cancel()
	if err = t.attach(ctx); err == nil {
		err = t.configure(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, ctx.Err(), t.close())
	}
	return t, nil
}

func (t *tab) attach(ctx context.Context) error {
	process := t.browser.process
	created, err := cdp.Call(ctx, process.Session(), target.CreateBrowserContext, target.CreateBrowserContextParams{
		ProxyServer: t.proxy.URL(), ProxyBypassList: "<-loopback>",
	})
	if err != nil {
		return err
	}
	t.contextID = created.BrowserContextID

	opened, err := t.openWindow(ctx)
	if err != nil {
		return err
	}

	// chromedp ties a tab's life to the context of its first action, so that one has no deadline.
	var attached context.Context
	attached, t.detach = chromedp.NewContext(process.Context(),
		chromedp.WithTargetID(opened), chromedp.WithListener(t.dispatch))
	defer context.AfterFunc(ctx, t.detach)()
	if err := chromedp.Do(attached); err != nil {
		return err
	}
	session := chromedp.FromContext(attached).Target
	t.Session, t.mainFrame = session, cdp.FrameID(session.TargetID)
	return nil
}

func (t *tab) configure(ctx context.Context) error {
	return together(ctx,
		// chromedp turns these on, and each would cost time on every page.
		command(t, css.Disable, cdp.Empty{}),
		command(t, dom.Disable, cdp.Empty{}),
		command(t, log.Disable, cdp.Empty{}),
		command(t, cdppage.SetLifecycleEventsEnabled, cdppage.SetLifecycleEventsEnabledParams{}),
		command(t, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{}),
		command(t, target.SetAutoAttach, target.SetAutoAttachParams{Flatten: new(true)}),

		command(t, network.Enable, network.EnableParams{
			MaxResourceBufferSize: new(int64(maxBufferedBody)), MaxTotalBufferSize: new(int64(4 * maxBufferedBody)), MaxPostDataSize: new(int64(1)),
		}),
		command(t, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: probeScript}),
		command(t.browser.process.Session(), browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: browser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.contextID,
		}),
		viewportCommand(t, defaultViewport),
	)
}

// bypassWorkers keeps requests from service workers, where they would be neither listed nor given the caller's headers.
func (t *tab) bypassWorkers() step {
	return command(t, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
}

func (t *tab) dispatch(event any) {
	if _, crashed := event.(*inspector.EventTargetCrashed); crashed {
		t.end(errTabCrashed)
	} else if listener := t.listener.Load(); listener != nil {
		(*listener)(event)
	}
}

// close disposes of the context while chromedp still drains the tab's events:
// once it stops, a page that floods them would block every other tab.
func (t *tab) close() error {
	t.listener.Store(nil)
	defer t.detach()
	defer t.end(errTabClosed)
	if t.contextID == "" {
		return nil
	}
	defer os.RemoveAll(t.downloadDir())
	ctx, cancel := context.WithTimeout(t.browser.process.Context(), answerTimeout)
	defer cancel()
	return command(t.browser.process.Session(), target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.contextID})(ctx)
}

// step is a protocol command that is ready to send, and whose result is of no interest.
type step func(context.Context) error

func command[P, R any](to cdp.Session, method cdp.Command[P, R], params P) step {
	return func(ctx context.Context) error { return to.Call(ctx, method.Method, params, nil) }
}

// ping succeeds once the tab's renderer has run a script.
func ping(t *tab) step { return command(t, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) }

// post sends steps whose outcome does not matter, and does not wait for it.
func post(ctx context.Context, steps ...step) {
	go func() { _ = together(ctx, steps...) }()
}

// together sends steps without waiting for each other's replies.
func together(ctx context.Context, steps ...step) error {
	results := make(chan error, len(steps))
	for _, send := range steps {
		go func() { results <- send(ctx) }()
	}
	var errs []error
	for range steps {
		errs = append(errs, <-results)
	}
	return errors.Join(errs...)
}
