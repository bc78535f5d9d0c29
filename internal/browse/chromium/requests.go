package chromium

import (
	"context"
	"net/http"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"semantic-browser/internal/page"
)

// Limits on the bodies in a snapshot, which keep it of a size that a client can take.
const (
	maxBodies         = 100
	maxBodyBytes      = 256 << 10
	maxTotalBodyBytes = 4 << 20
	// maxBufferedBody is the largest body that the browser holds on to, so that its start can be kept.
	maxBufferedBody = 16 << 20
)

var textType = regexp.MustCompile(`^text/|[/+-](json|xml|ndjson|javascript|graphql|yaml)$|x-www-form-urlencoded`)

// requests lists the page's requests with their bodies, and notes those that went wrong.
func (s *session) requests(ctx context.Context, found *notes) []page.Request {
	exchanges, unlisted := s.exchanges()
	if unlisted > 0 {
		found.add("requests_truncated", "only the first %d requests are listed, and %d more are not", maxRequests, unlisted)
	}
	for _, refusal := range s.tab.proxy.Refusals() {
		found.add(string(page.CodeDestinationRefused), "%s", refusal.Message)
	}
	requests := make([]page.Request, len(exchanges))
	bodies, room := 0, maxTotalBodyBytes
	for i, request := range exchanges {
		s.checkOutcome(&request, found)
		if request.isData() && textType.MatchString(request.mimeType) && !hasNoBody(request.Status) {
			if bodies++; bodies > maxBodies {
				room = 0
			}
			request.Body, request.BodyTruncated = s.body(ctx, request, min(maxBodyBytes, room))
			room -= len(request.Body)
			if request.BodyTruncated && request.finished {
				found.add("body_truncated", "%d bytes were kept of the reply from %s", len(request.Body), clip(request.URL))
			}
		}
		requests[i] = request.Request
	}
	return requests
}

func (s *session) exchanges() (exchanges []exchange, unlisted int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.traffic.listed {
		copied := *request
		if failure := s.traffic.failures[request.id]; failure != 0 && request.Status == 0 {
			copied.Status, copied.Error = failure, ""
		}
		if s.traffic.skipped[request.id] {
			copied.Status, copied.Error = 0, skippedMessage
		}
		exchanges = append(exchanges, copied)
	}
	return exchanges, s.traffic.unlisted
}

// checkOutcome gives a failed request its cause, and notes a file that the page needed and did not get.
func (s *session) checkOutcome(request *exchange, found *notes) {
	isPage := request.Type == "Document" && request.frame == s.tab.mainFrame
	switch failure := s.tab.proxy.Failure(request.URL); {
	case isPage, request.Error == skippedMessage:
	case request.Status >= http.StatusBadRequest && !strings.HasSuffix(request.URL, "/favicon.ico"):
		found.add("resource_failed", "%s answered %d %s", clip(request.URL), request.Status, http.StatusText(request.Status))
	case request.Status != 0:
	case failure != nil:
		if request.Error = string(failure.Code) + ": " + failure.Message; failure.Code != page.CodeDestinationRefused {
			found.add("resource_failed", "%s: %s", clip(request.URL), failure.Message)
		}
	case request.Error == "":
		request.Error = "no reply had come when the page was captured"
	case request.Error != "net::ERR_ABORTED":
		found.add("resource_failed", "%s: %s", clip(request.URL), clip(request.Error))
	}
}

// body returns at most limit bytes of a reply, and whether that is less than all.
func (s *session) body(ctx context.Context, request exchange, limit int) (body string, cut bool) {
	if limit == 0 || !request.finished {
		return "", true
	}
	reply, err := cdp.Call(ctx, s.tab, network.GetResponseBody, network.GetResponseBodyParams{RequestID: request.id})
	if err != nil {
		return "", true
	}
	return strings.ToValidUTF8(string(reply.Body[:min(len(reply.Body), limit)]), ""), len(reply.Body) > limit
}
