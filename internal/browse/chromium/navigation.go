package chromium

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
)

// maxRedirects is the Fetch standard's limit, which here counts script redirects too.
const maxRedirects = 20

// navigation is where the main frame has been, and where it is going.
type navigation struct {
	// shown is the document in the tab, and next the one that has been asked for.
	shown, next hop
	// parsed is set once shown has reached DOMContentLoaded.
	parsed bool
	// changes counts the navigations begun and the documents shown.
	changes int
	// file is set when the visit ended at something that a tab does not show.
	file *file
	// restart is set when the next navigation is no redirect of the page before it.
	restart bool
	// leavingBy is when a navigation that was announced will have begun.
	leavingBy time.Time
}

// file is a response that is read here, and stands in place of the page.
type file struct {
	document.Converted
	from hop
}

// front is what a capture is of.
func (n navigation) front() hop {
	if n.file != nil {
		return n.file.from
	}
	return n.shown
}

// hop is a request for the main document. The zero hop is none.
type hop struct {
	id       network.RequestID
	url      string
	trail    []page.Redirect
	status   int
	mimeType string
	headers  map[string]string
	answered time.Time
	size     int64
	// refreshBy is when a Refresh header will have sent the visitor on.
	refreshBy time.Time
}

func (h hop) exists() bool { return h.id != "" }

func (s *session) navigation() navigation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.nav
}

func (s *session) startNavigation(event *network.EventRequestWillBeSent) {
	if s.nav.file != nil && !s.acting {
		return
	}
	from := s.nav.shown
	if s.nav.leavingBy = (time.Time{}); s.nav.restart {
		from, s.nav.restart = hop{}, s.running == nil
	}
	if event.RedirectResponse != nil {
		from = s.nav.next
		from.status = int(event.RedirectResponse.Status)
	}
	next := hop{id: event.RequestID, url: withoutUserInfo(event.Request.URL + event.Request.URLFragment)}
	if from.exists() {
		next.trail = append(slices.Clip(from.trail), page.Redirect{URL: from.url, Status: from.status})
	}
	if len(next.trail) > maxRedirects {
		s.abort(errRedirectLoop(s.plan.target.Host))
	}
	s.nav.next = next
	s.nav.changes++
}

func errRedirectLoop(host string) error {
	return page.Errorf(page.CodeTargetUnreachable, "%s redirects more than %d times; it may loop, or need a cookie", host, maxRedirects)
}

// answer records a response, unless the interceptor has: it sees the site's own type and headers.
func (n *navigation) answer(id network.RequestID, response *network.Response) {
	if id == n.next.id && n.next.answered.IsZero() {
		n.next.status, n.next.mimeType, n.next.answered = int(response.Status), response.MimeType, time.Now()
	}
}

func (n *navigation) commit(frame *cdp.Frame) {
	if string(frame.LoaderID) == string(n.next.id) {
		n.shown, n.next = n.next, hop{}
	}
	n.parsed = false
	n.changes++
}

// end finishes the visit at the document that was asked for, without showing it.
func (n *navigation) end(converted document.Converted) {
	n.show(n.next, converted)
	n.next = hop{}
}

func (n *navigation) show(from hop, converted document.Converted) {
	from.mimeType = converted.ContentType
	n.file = &file{converted, from}
	n.changes++
}

// expectNavigation keeps a wait from ending before the browser has begun a navigation that it was asked for.
func (s *session) expectNavigation() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.nav.leavingBy = time.Now().Add(replyPatience)
}

// arrive takes in a new document of the main frame.
func (s *session) arrive(frame *cdp.Frame) {
	switch {
	case frame.UnreachableURL == "":
		s.nav.commit(frame)
		if s.acting {
			s.traffic.keepOnly(frame.LoaderID)
		}
	case s.acting: // The browser has put a page of its own in place of the site's.
		if s.nav.shown, s.nav.next = (hop{}), (hop{}); s.nav.file == nil {
			s.nav.show(hop{id: network.RequestID(frame.LoaderID), url: withoutUserInfo(frame.UnreachableURL)}, document.Converted{})
		}
	}
}

func (s *session) countBytes(event *network.EventDataReceived) {
	if event.RequestID == s.nav.shown.id {
		if s.nav.shown.size += event.DataLength; s.nav.shown.size > page.MaxBytes {
			s.abort(errTooLarge())
		}
	}
}

func errTooLarge() error {
	return page.Errorf(page.CodeTooLarge, "the page is over the limit of %d MiB; give the address of a smaller one", page.MaxBytes>>20)
}

func (s *session) failNavigation(event *network.EventLoadingFailed) {
	switch next := s.nav.next; {
	case event.RequestID == s.nav.shown.id && s.nav.file == nil && !event.Canceled:
		s.notes.add(page.DiagnosticPageIncomplete, "the connection broke before the page had arrived (%s)", event.ErrorText)
	case event.RequestID != next.id:
	case event.Canceled && s.nav.shown.exists():
		s.nav.next = hop{}
	case next.status != 0 && event.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		// Full Chromium puts a page of its own in place of an error that has no body.
		s.nav.end(document.Converted{ContentType: next.mimeType})
	case event.ErrorText == "net::ERR_INVALID_AUTH_CREDENTIALS":
		// It does the same to a demand for a password, which it has nobody to ask for.
		s.nav.next.status = http.StatusUnauthorized
		s.nav.end(document.Converted{})
	case event.Canceled && s.acting:
		s.nav.next = hop{}
	case event.Canceled && time.Now().After(s.deadline):
	default:
		s.abort(s.errNavigation(next.url, event.ErrorText))
	}
}

// errNavigation prefers the proxy's account, since Chromium only knows that its connection failed.
func (s *session) errNavigation(address, reason string) error {
	if failure := s.tab.proxy.Failure(address); failure != nil {
		return failure
	}
	host := s.plan.target.Host
	if parsed, err := page.ParseURL(origin.FindString(address)); err == nil {
		host = parsed.Host
	}
	switch reason = strings.TrimPrefix(reason, "net::"); {
	case reason == "ERR_TOO_MANY_REDIRECTS":
		return errRedirectLoop(host)
	case reason == "ERR_UNSAFE_PORT":
		return page.Errorf(page.CodeDestinationRefused, "browsers refuse the port of %s, whatever SB_ALLOW_HOSTS says; serve the site on another", host)
	case strings.Contains(reason, "TIMED_OUT"):
		return page.Errorf(page.CodeTimeout, "%s did not answer in time (%s); try later", host, reason)
	case reason == "ERR_CERT_AUTHORITY_INVALID":
		return page.Errorf(page.CodeTargetUnreachable, "the certificate of %s is not trusted (%s); if its authority is your own, add that to SB_CA_FILE", host, reason)
	case strings.Contains(reason, "CERT") || strings.Contains(reason, "SSL"):
		return page.Errorf(page.CodeTargetUnreachable, "no secure connection to %s could be made (%s); check its certificate and the URL's scheme", host, reason)
	}
	return page.Errorf(page.CodeTargetUnreachable, "%s sent no page (%s); check the address, and that the site is up", host, reason)
}
