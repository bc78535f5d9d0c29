package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"semantic-browser/bench/harness"
)

const (
	// Of each round of pages, one is faulty, one is from the real site, two are scripted and the rest are notes.
	round = 20
	// tabEvery has a tab opened in so many rounds, in place of a note.
	tabEvery = 2

	outcomeHungUp = "client_hung_up"
)

// load is the stream of requests, and what came of them.
type load struct {
	server    *harness.Server
	tenants   []*tenant
	docs      []string
	specimens string

	mu         sync.Mutex
	outcomes   map[string]int
	faults     []error
	slowest    time.Duration
	slowestURL string
	kills      int
	killedAt   time.Time
}

func (l *load) send(pages int, withFaults bool) {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range pages {
		if withFaults && (i == pages/3 || i == 2*pages/3) {
			l.killBrowser()
		}
		group.Go(func() error {
			turn := i / round
			as := l.tenants[(i+turn)%len(l.tenants)]
			switch place := i % round; {
			case place == 0 && withFaults:
				page := faulty[turn%len(faulty)]
				l.visit(as, l.specimens+page.path, shortWaits[page.path], page.outcomes)
			case place == 5:
				l.visit(as, l.docs[i*len(l.docs)/pages], 0, fine)
			case place == 10 || place == 15:
				l.visit(as, l.specimens+ordinary[(2*turn+place/15)%len(ordinary)].path, 0, fine)
			case place == 18 && turn%tabEvery == 0:
				l.record(l.specimens+"/app", fine, func(context.Context) error { return as.useTab(l.specimens + "/app") })
			default:
				l.record(l.specimens+notePath, fine, func(context.Context) error { return as.indexNote(l.specimens) })
			}
			return nil
		})
	}
	_ = group.Wait() // Failures are in l.faults.
}

func (l *load) visit(as *tenant, url string, maxWaitMs int, right []string) {
	request := object{"url": url}
	if maxWaitMs > 0 {
		request["wait"] = object{"maxWaitMs": maxWaitMs}
	}
	l.record(url, right, func(ctx context.Context) error { return as.capture(ctx, "/v1/snapshot", request) })
}

// record does a page's work, and notes a fault unless its outcome is one of those that are right.
func (l *load) record(url string, right []string, work func(context.Context) error) {
	ctx := context.Background()
	if slices.Contains(right, outcomeHungUp) {
		var hangUp context.CancelFunc
		ctx, hangUp = context.WithTimeout(ctx, hangUpAfter)
		defer hangUp()
	}
	started := time.Now()
	err := work(ctx)

	outcome := "ok"
	if refusal, ok := errors.AsType[*harness.APIError](err); ok {
		outcome = refusal.Code
	} else if ctx.Err() != nil {
		outcome = outcomeHungUp
	} else if err != nil {
		outcome = "failed"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outcomes[outcome]++
	if took := time.Since(started); took > l.slowest {
		l.slowest, l.slowestURL = took, url
	}
	if inFlightAtKill := (outcome == "browser_crashed" || outcome == "tab_lost") && started.Before(l.killedAt); !inFlightAtKill && !slices.Contains(right, outcome) {
		l.faults = append(l.faults, fmt.Errorf("%s ended as %s, not %s: %w", url, outcome, right[0], err))
	}
}

// killBrowser kills the main process of the server's browser, and the script that may wrap it.
func (l *load) killBrowser() {
	l.mu.Lock()
	defer l.mu.Unlock()
	family, err := harness.Family(l.server.PID())
	killed := false
	for _, process := range family {
		args, _ := process.CmdLine() // A process may end at any moment.
		if line := strings.Join(args, " "); strings.Contains(line, "--remote-debugging-pipe") && !strings.Contains(line, "--type=") {
			if browser, err := os.FindProcess(process.PID); err == nil && browser.Kill() == nil {
				killed = true
			}
		}
	}
	if l.killedAt = time.Now(); killed {
		l.kills++
	} else {
		l.faults = append(l.faults, errors.Join(errors.New("there was no browser to kill"), err))
	}
}
