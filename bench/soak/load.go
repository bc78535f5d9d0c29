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
	// faultEvery makes 5% of the pages faulty, and docsEvery takes a quarter from the real site.
	faultEvery, docsEvery = 20, 4

	outcomeHungUp = "client_hung_up"
)

// load is the stream of requests, and what came of them.
type load struct {
	server    *harness.Server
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
			switch {
			case withFaults && i%faultEvery == 1:
				page := faulty[i/faultEvery%len(faulty)]
				l.visit(l.specimens+page.path, shortWaits[page.path], page.outcomes)
			case i%docsEvery == 0:
				l.visit(l.docs[i*len(l.docs)/pages], 0, fine)
			default:
				l.visit(l.specimens+ordinary[(i-i/docsEvery)%len(ordinary)].path, 0, fine)
			}
			return nil
		})
	}
	_ = group.Wait() // Failures are in l.faults.
}

func (l *load) visit(url string, maxWaitMs int, right []string) {
	ctx := context.Background()
	if slices.Contains(right, outcomeHungUp) {
		var hangUp context.CancelFunc
		ctx, hangUp = context.WithTimeout(ctx, hangUpAfter)
		defer hangUp()
	}
	request := map[string]any{"url": url}
	if maxWaitMs > 0 {
		request["wait"] = map[string]int{"maxWaitMs": maxWaitMs}
	}
	started := time.Now()
	err := l.server.PostContext(ctx, "/v1/snapshot", request, nil)

	outcome := "ok"
	if refusal, ok := errors.AsType[*harness.APIError](err); ok {
		outcome = refusal.Code
	} else if ctx.Err() != nil {
		outcome = outcomeHungUp
	} else if err != nil {
		outcome = "hung"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outcomes[outcome]++
	if took := time.Since(started); took > l.slowest {
		l.slowest, l.slowestURL = took, url
	}
	if inFlightAtKill := outcome == "browser_crashed" && started.Before(l.killedAt); !inFlightAtKill && !slices.Contains(right, outcome) {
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
