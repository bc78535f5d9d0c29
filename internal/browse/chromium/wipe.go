package chromium

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"
)

// wipeTimeout is enough on a busy machine. The next visit may be waiting, and can have a new tab instead.
const wipeTimeout = 5 * time.Second

var errTraces = errors.New("the page left something behind that only closing its tab removes")

// storageTypes are all that a page can write to. The protocol's "all" would also empty the browser's cache of shaders.
const storageTypes = "cookies,local_storage,indexeddb,cache_storage,file_systems,storage_buckets,shared_storage,service_workers"

// wipe makes the tab blank again, but for its cache and its connections. If it fails, the tab must be closed.
func (s *session) wipe() error {
	if s.expired {
		return errTraces // The page may be anywhere in its work.
	}
	t := s.tab
	ctx, cancel := context.WithTimeout(t.alive, wipeTimeout)
	defer cancel()
	if err := s.leave(ctx); err != nil {
		return err
	}
	return together(ctx,
		// What names no origin stands for all of them, and only then is session storage cleared too.
		command(t, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: "*", StorageTypes: storageTypes}),
		command(t, cdppage.ResetNavigationHistory, cdp.Empty{}),
		command(t, runtime.Evaluate, runtime.EvaluateParams{Expression: "window.name = ''"}),
		t.checkAlone,
		t.hide,
	)
}

// leave ends the page. Its scripts are stopped first, so that they get no last word.
func (s *session) leave(ctx context.Context) error {
	t := s.tab
	left := make(chan bool, 1)
	t.listener.Store(new(func(event any) {
		if arrived, ok := event.(*cdppage.EventFrameNavigated); ok && arrived.Frame.ID == t.mainFrame && arrived.Frame.URL == blankPage {
			t.listener.Store(nil)
			left <- s.leavesTraces()
		} else {
			s.handle(ctx, event)
		}
	}))
	if err := t.allowScripts(false)(ctx); err != nil {
		return err
	}
	if err := command(t, cdppage.Navigate, cdppage.NavigateParams{URL: blankPage})(ctx); err != nil {
		return err
	}
	select {
	case traces := <-left:
		if traces {
			return errTraces
		}
		return t.allowScripts(true)(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// leavesTraces reports whether the page did what no wipe undoes.
func (s *session) leavesTraces() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hadWorker || s.traffic.sentPassword || len(s.traffic.open) > 0 || s.traffic.unlisted > 0 {
		return true
	}
	return slices.ContainsFunc(s.traffic.listed, func(request *exchange) bool {
		if request.isData() || request.Type == "Other" {
			// A beacon is said to be aborted when its page goes, and may yet set a cookie.
			return request.Status == 0 && request.Error == "net::ERR_ABORTED"
		}
		// A cached script would not set its cookie again, nor ask for the next page's.
		return request.Type != "Document" && s.traffic.personal[request.id] && s.plan.credentials.areFor(request.URL)
	})
}

// checkAlone fails if a window or a worker has outlived the page.
func (t *tab) checkAlone(ctx context.Context) error {
	all, err := cdp.Call(ctx, t.browser.process.Session(), target.GetTargets, target.GetTargetsParams{})
	if slices.ContainsFunc(all.TargetInfos, func(info *target.Info) bool {
		return info.BrowserContextID == t.contextID && info.TargetID != target.ID(t.mainFrame)
	}) {
		return errTraces
	}
	return err
}
