package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"semantic-browser/internal/page"
)

const (
	// maxRedirects is the limit of the Fetch standard.
	maxRedirects = 20
	// maxDrainBytes is worth reading from a redirect to keep its connection.
	maxDrainBytes = 4 << 10

	accept = "text/html,application/xhtml+xml,text/markdown;q=0.9,text/plain;q=0.9,*/*;q=0.8"
)

// ErrRedirectLoop is the cause of a failure after too many redirects.
var ErrRedirectLoop = errors.New("too many redirects")

var redirectStatuses = []int{
	http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
}

// trip is one visit, on its way from the target through redirects.
type trip struct {
	*Client
	credentials  *credentials
	locale       string
	ocrLanguages string
	timeout      time.Duration
	started      time.Time
	firstByte    time.Duration

	target, url *url.URL
	redirects   []page.Redirect
}

func (c *Client) newTrip(visit page.Visit) (*trip, error) {
	target, err := page.ParseURL(visit.URL)
	if err != nil {
		return nil, err
	}
	credentials := newCredentials(visit, target)
	target.User = nil
	return &trip{
		Client: c, credentials: credentials, locale: visit.Locale, started: time.Now(), target: target, url: target,
		timeout: cmp.Or(page.WaitOf(visit.Wait.MaxWaitMs), defaultTimeout), ocrLanguages: visit.OCRLanguages,
	}, nil
}

// follow returns the first response that is not a redirect.
func (t *trip) follow(ctx context.Context) (*http.Response, error) {
	for {
		response, err := t.send(ctx)
		if err != nil {
			return nil, t.explain(err)
		}
		location := response.Header.Get("Location")
		if location == "" || !slices.Contains(redirectStatuses, response.StatusCode) {
			t.firstByte = time.Since(t.started)
			return response, nil
		}
		if 0 < response.ContentLength && response.ContentLength <= maxDrainBytes {
			_, _ = io.Copy(io.Discard, response.Body)
		}
		response.Body.Close()
		next, err := resolve(t.url, location)
		if err != nil {
			return nil, page.Errorf(page.CodeTargetUnreachable, "%s redirects to a malformed address; tell the site's owner", t.url.Host)
		}
		if !strings.Contains(location, "#") {
			next.Fragment, next.RawFragment = t.url.Fragment, t.url.RawFragment
		}
		if err := t.moveTo(next, response.StatusCode); err != nil {
			return nil, err
		}
	}
}

// resolve also takes a stray % or control character in the reference, as browsers do.
func resolve(base *url.URL, reference string) (*url.URL, error) {
	if resolved, err := base.Parse(reference); err == nil {
		return resolved, nil
	}
	return base.Parse(page.PublicURL(reference))
}

func (t *trip) moveTo(next *url.URL, status int) error {
	if len(t.redirects) == maxRedirects {
		return page.Errorf(page.CodeTargetUnreachable, "%s redirects more than %d times; it may loop, or need a cookie", t.target.Host, maxRedirects).
			Because(ErrRedirectLoop)
	}
	if _, err := page.ParseURL(next.String()); err != nil {
		return page.Errorf(page.CodeDestinationRefused, "%s redirects to something other than an http or https URL, which is not followed", t.url.Host)
	}
	next.User = nil
	t.redirects = append(t.redirects, page.Redirect{URL: t.url.String(), Status: status})
	t.url = next
	return nil
}

func (t *trip) visited(address *url.URL) bool {
	normal := page.NormalizeURL(address.String())
	return normal == page.NormalizeURL(t.url.String()) ||
		slices.ContainsFunc(t.redirects, func(hop page.Redirect) bool { return page.NormalizeURL(hop.URL) == normal })
}

func (t *trip) send(ctx context.Context) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.url.String(), nil)
	if err != nil {
		return nil, err
	}
	// Browsers escape a space in a query; Go would send it, and break the request line.
	request.URL.RawQuery = strings.ReplaceAll(request.URL.RawQuery, " ", "%20")
	request.Header.Set("User-Agent", t.userAgent)
	request.Header.Set("Accept", accept)
	if t.locale != "" {
		request.Header.Set("Accept-Language", t.locale)
	}
	t.credentials.addTo(request)
	request.Header.Set("Accept-Encoding", "gzip")
	response, err := t.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	response.Request = request
	t.credentials.keep(t.url, response)
	return response, nil
}

// explain gives a network failure its code, and a message that names the cause.
func (t *trip) explain(err error) error {
	if _, coded := errors.AsType[*page.Error](err); coded || errors.Is(err, context.Canceled) {
		return err
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return page.Errorf(page.CodeTimeout, "%s did not answer in time; try again, or raise wait.maxWaitMs", t.url.Host).Because(err)
	}
	cause := "the connection broke or the reply was malformed; try again"
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		cause = "its name was not found; check the spelling"
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		cause = "its certificate is not trusted; renew it, or add its authority to SB_CA_FILE"
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		cause = "it refused the connection; check the port, and that the site is up"
	}
	return page.Errorf(page.CodeTargetUnreachable, "%s could not be loaded: %s", t.url.Host, cause).Because(err)
}
