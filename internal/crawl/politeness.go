package crawl

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/browse/fetch"
	"semantic-browser/internal/crawl/robots"
	"semantic-browser/internal/page"
)

const (
	// product is our name in robots.txt and robots meta tags.
	product = "SemanticBrowser"
	// publicDelay paces a host on the internet at ten requests a second.
	publicDelay = 100 * time.Millisecond
	// maxPause is the longest Retry-After that is obeyed in full.
	maxPause = time.Hour
	// loadTimeout is as long as people wait for a page.
	loadTimeout = 30 * time.Second
)

var (
	errDisallowed = page.Errorf(page.CodeForbidden, "robots.txt disallows it")
	// errPaused says that the host has asked for a longer rest than a worker should wait.
	errPaused = page.Errorf(page.CodeRateLimited, "the site asked for a pause")
)

func originOf(address *url.URL) string { return address.Scheme + "://" + address.Host }

// robotsFor returns the rules of an address's origin. By RFC 9309, section
// 2.3.1, a file that is missing or redirects without end allows everything, and one that fails allows nothing.
func (r *run) robotsFor(ctx context.Context, address *url.URL) (*robots.Rules, error) {
	origin := originOf(address)
	if rules, ok := r.robots.Load(origin); ok && time.Since(rules.(*robots.Rules).Fetched) < robots.MaxAge {
		return rules.(*robots.Rules), nil
	}
	rules, err, _ := r.robotsLoads.Do(origin, func() (any, error) {
		file, err := r.manager.loader.DownloadRobots(ctx, r.visitOf(origin+"/robots.txt"), robots.MaxBytes)
		if errors.Is(err, fetch.ErrRedirectLoop) {
			file.Status = http.StatusNotFound
		} else if err != nil {
			return nil, err
		}
		var rules robots.Rules
		switch {
		case isTransient(file.Status):
			return nil, errors.Join(r.obeyRetryAfter(ctx, address, file.Status, file.Header.Get("Retry-After")),
				page.Errorf(page.CodeTargetUnreachable,
					"%s/robots.txt answered %d, so nothing there may be crawled until it works", origin, file.Status))
		case file.Status < http.StatusMultipleChoices:
			rules = robots.Parse(file.Data, product)
		}
		rules.Fetched = time.Now()
		r.robots.Store(origin, &rules)
		// This request could not know the pacing, but the next one keeps its distance.
		_, err = r.manager.store.ReserveHost(ctx, address.Host, 0)
		return &rules, err
	})
	if err != nil {
		return nil, err
	}
	return rules.(*robots.Rules), nil
}

func (r *run) checkRobots(ctx context.Context, address *url.URL) error {
	rules, err := r.robotsFor(ctx, address)
	if err == nil && !rules.Allows(address) {
		return errDisallowed
	}
	return err
}

func (r *run) isKnownDisallowed(address *url.URL) bool {
	rules, ok := r.robots.Load(originOf(address))
	return ok && !rules.(*robots.Rules).Allows(address)
}

// delayFor returns the least time between two requests to an address's host.
// By default a host on the operator's own network has none.
func (r *run) delayFor(address *url.URL) time.Duration {
	delay := publicDelay
	ip, _ := netip.ParseAddr(address.Hostname())
	if r.request.DelayMs != nil {
		delay = time.Duration(*r.request.DelayMs) * time.Millisecond
	} else if ip.IsLoopback() || ip.IsPrivate() || strings.HasSuffix("."+address.Hostname(), ".localhost") {
		delay = 0
	}
	if rules, ok := r.robots.Load(originOf(address)); ok {
		delay = max(delay, rules.(*robots.Rules).Delay)
	}
	return min(delay, MaxDelay)
}

// takeTurn waits until a request may go to an address's host. The store hands
// out the turns, so they hold across crawls and replicas.
func (r *run) takeTurn(ctx context.Context, address *url.URL) error {
	delay := r.delayFor(address)
	for reserved := false; ; {
		pause, err := r.pauseOf(ctx, address)
		switch {
		case err != nil:
			return err
		case pause > maxTurnWait:
			return errPaused
		case pause > 0:
			reserved = false
		case reserved || delay == 0:
			return nil
		default:
			turn, err := r.manager.store.ReserveHost(ctx, address.Host, delay)
			if err != nil {
				return err
			}
			pause, reserved = time.Until(turn), true
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func (r *run) pauseOf(ctx context.Context, address *url.URL) (time.Duration, error) {
	until, err := r.manager.store.HostPause(ctx, address.Host)
	return time.Until(until), err
}

// obeyRetryAfter pauses a host that said that it is overloaded.
func (r *run) obeyRetryAfter(ctx context.Context, address *url.URL, status int, retryAfter string) error {
	var pause time.Duration
	if seconds, err := strconv.ParseUint(strings.TrimSpace(retryAfter), 10, 32); err == nil {
		pause = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		pause = time.Until(date)
	} else if status == http.StatusTooManyRequests {
		pause = maxTurnWait
	}
	if pause <= 0 || !isTransient(status) {
		return nil
	}
	return r.manager.store.PauseHost(ctx, address.Host, time.Now().Add(min(pause, maxPause)))
}

// isTransient reports whether a status says "not now" rather than "no".
func isTransient(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

// politeness is for one load: it waits for the host's turn, and checks and paces each redirect too.
func (r *run) politeness(address *url.URL) browse.Politeness {
	return browse.Politeness{
		WaitTurn: func(ctx context.Context) error { return r.takeTurn(ctx, address) },
		Wrap:     func(next http.RoundTripper) http.RoundTripper { return &redirectGuard{run: r, next: next} },
	}
}

type redirectGuard struct {
	run        *run
	next       http.RoundTripper
	redirected bool
	// temporary is set once any hop was.
	temporary bool
}

// barredError is errDisallowed for the address that a page redirects to.
type barredError struct{ temporary bool }

func (barredError) Error() string { return errDisallowed.Error() }
func (barredError) Unwrap() error { return errDisallowed }

func (g *redirectGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if g.redirected {
		// The validators are those of the first address.
		request = request.Clone(request.Context())
		request.Header.Del("If-None-Match")
		request.Header.Del("If-Modified-Since")
		if err := g.run.checkRobots(request.Context(), request.URL); errors.Is(err, errDisallowed) {
			return nil, page.Errorf(page.CodeForbidden, "it leads to %s, which robots.txt disallows", request.URL).
				Because(barredError{g.temporary})
		} else if err != nil {
			return nil, err
		}
		if err := g.run.takeTurn(request.Context(), request.URL); err != nil {
			return nil, err
		}
	}
	g.redirected = true
	response, err := g.next.RoundTrip(request)
	if err == nil && isTemporary(page.Redirect{Status: response.StatusCode}) {
		g.temporary = true
	}
	return response, err
}

// download fetches a file that is not a page.
func (r *run) download(ctx context.Context, address *url.URL, maxBytes int) (fetch.File, error) {
	file, err := r.manager.loader.With(r.politeness(address)).Download(ctx, r.visitOf(address.String()), maxBytes)
	if err != nil {
		return fetch.File{}, err
	}
	return file, r.obeyRetryAfter(ctx, address, file.Status, file.Header.Get("Retry-After"))
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
