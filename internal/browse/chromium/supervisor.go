package chromium

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/browse/chromium/launcher"
	"semantic-browser/internal/page"
)

const (
	// maxSpares lets a caller who sends pages back to back always find a tab that is ready.
	maxSpares = 2
	// patrolInterval lets a page overshoot its memory limit by about half a gigabyte at worst.
	patrolInterval = 500 * time.Millisecond
	// answerTimeout is how long a browser may ignore a command before it counts as hung.
	answerTimeout = 20 * time.Second
)

var errClosed = page.Errorf(page.CodeBusy, "the server is shutting down; retry shortly")

// supervisor keeps a browser running and some tabs ready. It replaces a browser
// that has died, and one that has served its share once its last page is done.
type supervisor struct {
	config  Config
	metrics *metrics
	ctx     context.Context
	cancel  context.CancelFunc
	tasks   sync.WaitGroup

	mu      sync.Mutex
	current *instance
}

// instance is one browser in service. The supervisor's lock guards its counts and tabs.
type instance struct {
	// launched is closed once process or err is set.
	launched chan struct{}
	process  *launcher.Process
	err      error

	spares []*opening
	// kept tabs count as in use.
	kept          []*keptTab
	served, inUse int
}

// opening is a tab on its way. done is closed once tab or err is set.
type opening struct {
	done chan struct{}
	tab  *tab
	err  error
}

// await returns the tab once nothing works on it, or nil if there is none to close.
func (o *opening) await() *tab {
	<-o.done
	return o.tab
}

func newSupervisor(config Config, metrics *metrics) *supervisor {
	ctx, cancel := context.WithCancel(context.Background())
	return &supervisor{config: config, metrics: metrics, ctx: ctx, cancel: cancel}
}

// acquire returns a blank tab, which the caller must release or keep. It is a new one, unless the lineage has kept one.
func (s *supervisor) acquire(ctx context.Context, of lineage) (*tab, error) {
	s.mu.Lock()
	browser, err := s.serving()
	if err != nil {
		s.mu.Unlock()
		return nil, err
	}
	next := browser.takeKept(of)
	if next == nil {
		s.stock(browser, 1)
		next, browser.spares = browser.spares[0], browser.spares[1:]
		browser.inUse++
	}
	if browser.served++; browser.served >= s.config.RecycleAfter {
		s.current = nil
		s.dropKept(browser, func(*keptTab) bool { return true })
	}
	s.mu.Unlock()

	select {
	case <-next.done:
		if next.err == nil {
			return next.tab, nil
		}
		err = next.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	// Abandoning a tab half made would leak it, so it is finished and then closed.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dispose(browser, next.await)
	return nil, err
}

func (s *supervisor) release(used *tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dispose(used.browser, func() *tab { return used })
}

// dispose closes a tab off the caller's time, and readies another. The caller holds the lock.
func (s *supervisor) dispose(browser *instance, used func() *tab) {
	s.start(func() {
		tab := used()
		if tab != nil {
			s.check(browser, tab.close())
		}
		s.mu.Lock()
		browser.inUse--
		retired := browser != s.current && browser.inUse == 0
		if tab != nil {
			if next, err := s.serving(); err == nil {
				s.stock(next, min(maxSpares, s.config.Size))
			}
		}
		s.mu.Unlock()
		if retired && browser.process != nil {
			browser.process.Close()
		}
	})
}

// check ends a browser that has stopped answering.
func (s *supervisor) check(browser *instance, err error) {
	if errors.Is(err, context.DeadlineExceeded) {
		s.config.Logger.Warn("the browser stopped answering, and is replaced", zap.Error(err))
		browser.process.Close()
	}
}

// start runs a task that close waits for. The caller holds the lock.
func (s *supervisor) start(task func()) {
	if s.ctx.Err() != nil {
		go task()
		return
	}
	s.tasks.Go(task)
}

// serving returns the browser that takes new pages, and launches one if there is none.
// The caller holds the lock.
func (s *supervisor) serving() (*instance, error) {
	if s.ctx.Err() != nil {
		return nil, errClosed
	}
	if s.current == nil || s.current.isGone() {
		browser := &instance{launched: make(chan struct{})}
		s.current = browser
		s.start(func() { s.run(browser) })
	}
	return s.current, nil
}

func (i *instance) isGone() bool {
	select {
	case <-i.launched:
		return i.err != nil || !i.process.Alive()
	default:
		return false
	}
}

// stock opens tabs until a browser has so many spares. The caller holds the lock.
func (s *supervisor) stock(browser *instance, spares int) {
	for len(browser.spares) < spares {
		next := &opening{done: make(chan struct{})}
		browser.spares = append(browser.spares, next)
		s.start(func() {
			defer close(next.done)
			<-browser.launched
			if next.err = browser.err; next.err == nil {
				next.tab, next.err = openTab(browser, s.config.Guard)
				s.check(browser, next.err)
			}
		})
	}
}

// run launches a browser, and watches over it until it is gone.
func (s *supervisor) run(browser *instance) {
	browser.process, browser.err = s.launch()
	close(browser.launched)
	if browser.err != nil {
		return
	}
	s.metrics.launches.Inc()
	alive := browser.process.Context()
	for sleep(alive, patrolInterval) == nil {
		if inUse, _ := s.load(browser); inUse > 0 {
			ctx, cancel := context.WithTimeout(alive, answerTimeout)
			s.check(browser, browser.process.KillRenderersOver(ctx, s.config.PageMemory))
			cancel()
		}
	}
	if inUse, served := s.load(browser); s.ctx.Err() == nil && (inUse > 0 || served < s.config.RecycleAfter) {
		s.metrics.crashes.Inc()
		s.config.Logger.Warn("the browser died; the next page starts another", zap.Int("pagesServed", served))
	}
	browser.process.Close()
}

func (s *supervisor) load(browser *instance) (inUse, served int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return browser.inUse, browser.served
}

func (s *supervisor) launch() (*launcher.Process, error) {
	path := s.config.ChromePath
	if path == "" {
		var err error
		if path, err = launcher.Find(); err != nil {
			return nil, page.Errorf(page.CodeBrowserCrashed, "%v", err)
		}
	}
	process, err := launcher.Launch(s.ctx, path, s.config.Guard.Authorities()...)
	switch {
	case err == nil:
		return process, nil
	case s.ctx.Err() != nil:
		return nil, errClosed
	}
	s.config.Logger.Error("the browser did not start", zap.Error(err))
	return nil, page.Errorf(page.CodeBrowserCrashed, "the browser at %s did not start; %s", path, launcher.Advice(err)).Because(err)
}

func (s *supervisor) warm(ctx context.Context) error {
	s.mu.Lock()
	browser, err := s.serving()
	if err != nil {
		s.mu.Unlock()
		return err
	}
	s.stock(browser, 1)
	first := browser.spares[0]
	s.mu.Unlock()
	select {
	case <-first.done:
		return first.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *supervisor) ping(ctx context.Context) error {
	s.mu.Lock()
	browser, err := s.serving()
	s.mu.Unlock()
	if err != nil {
		return err
	}
	select {
	case <-browser.launched:
	case <-ctx.Done():
		return ctx.Err()
	}
	if browser.err != nil {
		return browser.err
	}
	if err := browser.process.Ping(ctx); err != nil {
		return page.Errorf(page.CodeBrowserCrashed, "the browser does not answer; the next page starts another").Because(err)
	}
	return nil
}

func (s *supervisor) close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.tasks.Wait()
}
