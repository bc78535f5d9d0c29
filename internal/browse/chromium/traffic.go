package chromium

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"semantic-browser/internal/page"
)

const (
	// maxRequests is several times what the heaviest news pages make.
	maxRequests = 2000
	// maxListedURL keeps an inlined file or a tracker's payload from swelling the list.
	maxListedURL = 2048

	// replyPatience is where a slow reply ends and a long poll begins.
	replyPatience = 2500 * time.Millisecond
	// filePatience is for scripts, styles and frames, which are never long polls.
	filePatience = 5 * time.Second
	// streamPatience is for the first message of a socket, and for a worker, whose loading ends unseen.
	streamPatience = 500 * time.Millisecond
	// pollAfter is the number of requests for one URL after which the rest are a poll.
	pollAfter = 3

	skippedMessage = "skipped: images, fonts and media load only for a screenshot"
)

var listedTypes = []network.ResourceType{
	network.ResourceTypeDocument, network.ResourceTypeStylesheet, network.ResourceTypeImage, network.ResourceTypeMedia,
	network.ResourceTypeFont, network.ResourceTypeScript, network.ResourceTypeXHR, network.ResourceTypeFetch,
}

// exchange is a request and what came of it.
type exchange struct {
	page.Request
	id       network.RequestID
	frame    cdp.FrameID
	loader   cdp.LoaderID
	mimeType string
	started  time.Time
	// patience is how long after its start a settling page waits for it.
	patience time.Duration
	finished bool
}

func (e *exchange) isData() bool { return e.Type == "XHR" || e.Type == "Fetch" }

// traffic is a page's requests.
type traffic struct {
	listed   []*exchange
	unlisted int
	// open holds the requests that a wait may still be held up by.
	open    map[network.RequestID]*exchange
	latest  map[network.RequestID]*exchange
	skipped map[network.RequestID]bool
	// failures holds the error statuses of replies that the page may never have been shown.
	failures map[network.RequestID]int
	// personal holds the replies that set a cookie, or vary with one.
	personal map[network.RequestID]bool
	repeats  map[string]int
	// sentPassword is set once an address had one, which the browser remembers.
	sentPassword bool
	// lastEvent is when any request began or ended, and lastNews when one did that was no poll.
	lastEvent, lastNews time.Time
}

func newTraffic() traffic {
	return traffic{
		open: map[network.RequestID]*exchange{}, latest: map[network.RequestID]*exchange{},
		skipped: map[network.RequestID]bool{}, failures: map[network.RequestID]int{}, repeats: map[string]int{},
		personal: map[network.RequestID]bool{},
	}
}

func (t *traffic) touch() { t.lastEvent = time.Now(); t.lastNews = t.lastEvent }

func (t *traffic) start(event *network.EventRequestWillBeSent) {
	if !origin.MatchString(event.Request.URL) {
		return
	}
	if event.RedirectResponse != nil {
		t.setStatus(event.RequestID, event.RedirectResponse.Status)
	}
	request := &exchange{
		Request: page.Request{URL: event.Request.URL, Method: event.Request.Method, Type: "Other"},
		id:      event.RequestID, frame: event.FrameID, loader: event.LoaderID, patience: patienceFor(event),
	}
	if slices.Contains(listedTypes, event.Type) {
		request.Type = string(event.Type)
	}
	t.add(request)
}

func patienceFor(event *network.EventRequestWillBeSent) time.Duration {
	if event.LoaderID == "" {
		return streamPatience
	}
	switch event.Type {
	case network.ResourceTypeDocument, network.ResourceTypeScript, network.ResourceTypeStylesheet:
		return filePatience
	case network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeImage, network.ResourceTypeFont:
		return replyPatience
	case network.ResourceTypeEventSource:
		return streamPatience
	}
	return 0
}

func (t *traffic) startSocket(event *network.EventWebSocketCreated) {
	t.add(&exchange{Request: page.Request{URL: event.URL, Method: http.MethodGet, Type: "Other"}, id: event.RequestID, patience: streamPatience})
}

func (t *traffic) add(request *exchange) {
	request.started = time.Now()
	if public := withoutUserInfo(request.URL); public != request.URL {
		request.URL, t.sentPassword = public, true
	}
	if len(request.URL) > maxListedURL {
		request.URL = request.URL[:maxListedURL] + "…"
	}
	if len(t.listed) < maxRequests {
		t.listed = append(t.listed, request)
		t.latest[request.id] = request
	} else {
		t.unlisted++
	}
	if t.isPoll(request) {
		request.patience = 0
	}
	if len(t.open) < maxRequests {
		t.open[request.id] = request
	}
	t.noteEvent(request)
}

// cacheBuster matches the time or random number that makes each poll's URL differ.
var cacheBuster = regexp.MustCompile(`[?&](?:\w+=)?(?:1\d{9}|1\d{12}|0\.\d{6,})\b`)

// isPoll leaves POST out, by which one URL may serve many queries, as GraphQL does.
func (t *traffic) isPoll(request *exchange) bool {
	if request.Method != http.MethodGet || !request.isData() {
		return false
	}
	resource := cacheBuster.ReplaceAllString(request.URL, "")
	if len(t.repeats) < maxRequests {
		t.repeats[resource]++
	}
	return t.repeats[resource] > pollAfter
}

func (t *traffic) noteEvent(request *exchange) {
	if t.lastEvent = time.Now(); request.patience > 0 {
		t.lastNews = t.lastEvent
	}
}

func (t *traffic) setStatus(id network.RequestID, status int64) {
	if request := t.latest[id]; request != nil {
		request.Status = int(status)
	}
}

func (t *traffic) answer(event *network.EventResponseReceived) {
	request := t.latest[event.RequestID]
	if request == nil {
		return
	}
	request.Status, request.mimeType = int(event.Response.Status), event.Response.MimeType
	if request.mimeType == "text/event-stream" || strings.HasPrefix(request.mimeType, "multipart/") {
		t.release(event.RequestID)
	}
}

func (t *traffic) answerSocket(event *network.EventWebSocketHandshakeResponseReceived) {
	t.setStatus(event.RequestID, event.Response.Status)
}

// answerRaw may come before the request's own event.
func (t *traffic) answerRaw(event *network.EventResponseReceivedExtraInfo) {
	if event.StatusCode >= http.StatusBadRequest && len(t.failures) < maxRequests {
		t.failures[event.RequestID] = int(event.StatusCode)
	}
	header := headerOf(event.Headers)
	if len(t.personal) < maxRequests && (header.Get("Set-Cookie") != "" || strings.Contains(strings.ToLower(header.Get("Vary")), "cookie")) {
		t.personal[event.RequestID] = true
	}
}

// skip may come before the request's own event.
func (t *traffic) skip(id network.RequestID) {
	if len(t.skipped) < maxRequests {
		t.skipped[id] = true
	}
}

func (t *traffic) finish(id network.RequestID, failure string) {
	if request := t.latest[id]; request != nil {
		if request.finished = failure == ""; request.Status == 0 {
			request.Error = failure
		}
	}
	t.release(id)
}

// release stops waiting for a request.
func (t *traffic) release(id network.RequestID) {
	if request := t.open[id]; request != nil {
		delete(t.open, id)
		t.noteEvent(request)
	}
}

// leaveDocument forgets the requests of a frame's former document, which end without a word.
func (t *traffic) leaveDocument(frame *cdp.Frame) {
	isMain := frame.ParentID == "" && frame.LoaderID != ""
	for id, request := range t.open {
		if (isMain || request.frame == frame.ID) && request.loader != frame.LoaderID {
			t.release(id)
		}
	}
}

// startOver lets an action ask for what was polled before, and not wait for the long polls that are open.
func (t *traffic) startOver() {
	clear(t.repeats)
	maps.DeleteFunc(t.open, func(_ network.RequestID, request *exchange) bool {
		return time.Since(request.started) > request.patience
	})
}

// keepOnly lists the requests of one document alone, as the browser has dropped the bodies of those before it.
func (t *traffic) keepOnly(loader cdp.LoaderID) {
	isOld := func(request *exchange) bool { return request.loader != loader }
	t.listed, t.unlisted = slices.DeleteFunc(t.listed, isOld), 0
	maps.DeleteFunc(t.latest, func(_ network.RequestID, request *exchange) bool { return isOld(request) })
	clear(t.skipped)
	clear(t.failures)
}

// pending sorts the open requests into those still worth waiting for, and the replies that have taken too long.
func (t *traffic) pending() (awaited, overdue []string) {
	for _, request := range t.open {
		if time.Since(request.started) < request.patience {
			awaited = append(awaited, request.URL)
		} else if request.patience > streamPatience {
			overdue = append(overdue, request.URL)
		}
	}
	slices.Sort(awaited)
	slices.Sort(overdue)
	return awaited, overdue
}

// isBusy reports whether any request is open that is no stream.
func (t *traffic) isBusy() bool {
	for _, request := range t.open {
		if request.Type != "Other" && request.Type != "Media" && request.patience != streamPatience {
			return true
		}
	}
	return false
}
