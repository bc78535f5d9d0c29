package chromium

import (
	"encoding/json"
	"slices"
	"time"

	"semantic-browser/internal/page"
)

const (
	// maxRest outlasts a page's analysis and the usual pacing of a host. A new tab costs little beside a longer wait.
	maxRest = 5 * time.Second
	// maxTabPages bounds the garbage that a renderer gathers, and makes opening it a small part of a page's cost.
	maxTabPages = 100
)

// series is a run of visits that may share tabs. The supervisor's lock guards it.
type series struct{ isClosed bool }

// lineage is what the visits that share a tab have in common. The zero lineage shares with none.
type lineage struct {
	series *series
	// setup is a digest of the options that stay with a tab, or with what it has cached.
	setup string
}

// lineageOf leaves out a visit that acts, as a click earns a page rights that no wipe takes back.
func (s *series) lineageOf(p *plan) lineage {
	if s == nil || p.acts() {
		return lineage{}
	}
	setup, _ := json.Marshal([]any{p.crawler, p.locale, p.viewport, p.screenshot, p.credentials.header, p.credentials.cookies}) // These always encode.
	return lineage{s, page.Digest(string(setup))}
}

// keptTab is a tab that is wiped, or being wiped, for the next visit of its lineage.
type keptTab struct {
	*opening
	lineage
	expiry *time.Timer
}

// Series returns the same Pool, whose visits share a few tabs and their cache of scripts and styles, but
// nothing that a page stores. Between visits those tabs take no place in the pool. They are closed by end, or after a rest.
func (p *Pool) Series() (_ *Pool, end func()) {
	other := *p
	other.series = &series{}
	return &other, func() { p.supervisor.endSeries(other.series) }
}

// keep wipes a tab off the caller's time, for the next visit of a lineage.
func (s *supervisor) keep(used *tab, of lineage, wipe func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	browser := used.browser
	if used.pages++; of.series.isClosed || browser != s.current || used.pages >= maxTabPages {
		s.dispose(browser, func() *tab { return used })
		return
	}
	kept := &keptTab{opening: &opening{done: make(chan struct{}), tab: used}, lineage: of}
	drop := func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.dropKept(browser, func(other *keptTab) bool { return other == kept })
	}
	kept.expiry = time.AfterFunc(maxRest, drop)
	if browser.kept = append(browser.kept, kept); len(browser.kept) > s.config.Size {
		oldest := browser.kept[0]
		s.dropKept(browser, func(other *keptTab) bool { return other == oldest })
	}
	s.start(func() {
		defer close(kept.done)
		if kept.err = wipe(); kept.err != nil {
			drop()
		}
	})
}

// takeKept returns the tab that a lineage used last, or nil. The caller holds the lock.
func (i *instance) takeKept(of lineage) *opening {
	for n, kept := range slices.Backward(i.kept) {
		if kept.lineage == of {
			kept.expiry.Stop()
			i.kept = slices.Delete(i.kept, n, n+1)
			return kept.opening
		}
	}
	return nil
}

// dropKept closes some of a browser's kept tabs. The caller holds the lock.
func (s *supervisor) dropKept(browser *instance, isDropped func(*keptTab) bool) {
	browser.kept = slices.DeleteFunc(browser.kept, func(kept *keptTab) bool {
		if !isDropped(kept) {
			return false
		}
		kept.expiry.Stop()
		s.dispose(browser, kept.await)
		return true
	})
}

func (s *supervisor) endSeries(ended *series) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ended.isClosed = true; s.current != nil {
		s.dropKept(s.current, func(kept *keptTab) bool { return kept.series == ended })
	}
}
