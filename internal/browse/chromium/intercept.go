package chromium

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
)

// streamChunk keeps a protocol message small enough not to hold up other tabs.
const streamChunk = 1 << 20

// textless resources are loaded only for a screenshot.
var textless = []network.ResourceType{network.ResourceTypeImage, network.ResourceTypeFont, network.ResourceTypeMedia}

// uncached resources are content. A shared tab fetches them anew, as another page may have got them with its cookies.
var uncached = []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeXHR, network.ResourceTypeFetch}

// placeholder stands for every picture. A failed one would run the page's error
// handlers, and shrink its box so that a caption in it would seem clipped.
var placeholder = sync.OnceValue(func() []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewPaletted(image.Rect(0, 0, 64, 48), color.Palette{color.Transparent})) // Memory takes every write.
	return data.Bytes()
})

// interceptions lists the requests that pause for intercept.
func (s *session) interceptions() []*fetch.RequestPattern {
	patterns := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse}}
	if len(s.plan.credentials.header) > 0 {
		return append(patterns, &fetch.RequestPattern{URLPattern: "*"})
	}
	var kinds []network.ResourceType
	if !s.plan.screenshot {
		kinds = append(kinds, textless...)
	}
	if s.plan.sharesTab() {
		kinds = append(kinds, uncached...)
	}
	for _, kind := range kinds {
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: kind})
	}
	return patterns
}

// headersFor returns a request's headers with ours and the caller's among them, or nil to leave it as it is.
func (s *session) headersFor(paused *fetch.EventRequestPaused) []*fetch.HeaderEntry {
	merged, callers := headerOf(paused.Request.Headers), s.plan.credentials.headerFor(paused.Request.URL)
	if s.plan.sharesTab() && slices.Contains(uncached, paused.ResourceType) && merged.Get("Cache-Control") == "" {
		merged.Set("Cache-Control", "no-cache")
	} else if callers == nil {
		return nil
	}
	maps.Copy(merged, callers)
	entries := make([]*fetch.HeaderEntry, 0, len(merged))
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: merged.Get(name)})
	}
	return entries
}

func headerOf(headers network.Headers) http.Header {
	header := http.Header{}
	for name, value := range headers {
		if text, ok := value.(string); ok {
			header.Set(name, text)
		}
	}
	return header
}

func (s *session) intercept(ctx context.Context, paused *fetch.EventRequestPaused) {
	next := s.pass(paused, nil)
	switch answered := paused.ResponseStatusCode != 0 || paused.ResponseErrorReason != ""; {
	case !answered:
		next = s.routeRequest(paused)
	case paused.FrameID == s.tab.mainFrame && paused.ResponseErrorReason == "":
		next = s.routeDocument(ctx, paused)
	case paused.FrameID == s.tab.mainFrame && paused.ResponseErrorReason != network.ErrorReasonAborted && s.isActing():
		// Dropped, the request leaves the page in place. Let through, it would bring the browser's error page.
		s.abort(s.errNavigation(paused.Request.URL, string(paused.ResponseErrorReason)))
		next = s.drop(paused)
	}
	_ = next(ctx) // The page may have dropped the request meanwhile.
}

func (s *session) pass(paused *fetch.EventRequestPaused, headers []*fetch.HeaderEntry) step {
	return command(s.tab, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: paused.RequestID, Headers: headers})
}

func (s *session) drop(paused *fetch.EventRequestPaused) step {
	return command(s.tab, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted})
}

func (s *session) fulfil(paused *fetch.EventRequestPaused, status int64, headers []*fetch.HeaderEntry, body []byte) step {
	return command(s.tab, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID: paused.RequestID, ResponseCode: status, ResponsePhrase: "-", ResponseHeaders: headers, Body: body,
	})
}

// routeRequest lets a picture through where that is free and tells something:
// to a local origin, which may lack it, and to a refusal, which is then reported.
func (s *session) routeRequest(paused *fetch.EventRequestPaused) step {
	address := paused.Request.URL
	if s.plan.screenshot || !slices.Contains(textless, paused.ResourceType) || s.guard.IsLocal(address) || s.guard.Refuses(address) {
		return s.pass(paused, s.headersFor(paused))
	}
	s.mu.Lock()
	s.traffic.skip(paused.NetworkID)
	s.mu.Unlock()
	if paused.ResourceType != network.ResourceTypeImage {
		return s.drop(paused)
	}
	return s.fulfil(paused, http.StatusOK, []*fetch.HeaderEntry{
		{Name: "Content-Type", Value: "image/png"},
		{Name: "Access-Control-Allow-Origin", Value: "*"},
		{Name: "Cache-Control", Value: "no-store"}, // Or the next page would list the picture as loaded.
	}, placeholder())
}

var scheme = regexp.MustCompile(`^\s*([a-zA-Z][a-zA-Z0-9+.-]*):`)

// routeDocument decides on the main document's response: the tab shows HTML, and all else is read here.
func (s *session) routeDocument(ctx context.Context, paused *fetch.EventRequestPaused) step {
	header := http.Header{}
	for _, entry := range paused.ResponseHeaders {
		header.Add(entry.Name, entry.Value)
	}
	status := int(paused.ResponseStatusCode)
	if location := header.Get("Location"); location != "" && isRedirect(status) {
		if match := scheme.FindStringSubmatch(strings.ToLower(location)); match != nil && match[1] != "http" && match[1] != "https" {
			s.abort(page.Errorf(page.CodeDestinationRefused, "the site redirects to something other than an http or https URL, which is not followed"))
			return s.drop(paused)
		}
		return s.pass(paused, nil)
	}
	if paused.NetworkID == "" {
		return s.routeDownload(paused)
	}
	s.recordResponse(paused, header)
	if length, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64); length > page.MaxBytes && document.CheckResponse(paused.Request.URL, header) == nil {
		s.abort(errTooLarge())
		return s.drop(paused)
	}
	if isShown(status, header) {
		return s.pass(paused, nil)
	}
	file, err := s.readFile(ctx, paused, header)
	if err == nil && isHTML(file.ContentType) && file.HTML != "" {
		header.Set("Content-Type", file.ContentType)
		s.recordResponse(paused, header)
		return s.fulfil(paused, paused.ResponseStatusCode, asHTML(paused.ResponseHeaders), []byte(file.HTML))
	}
	s.endAtFile(paused, file, err)
	return s.drop(paused)
}

func isRedirect(status int) bool {
	return slices.Contains([]int{
		http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
	}, status)
}

func isHTML(mediaType string) bool {
	return mediaType == "text/html" || mediaType == "application/xhtml+xml"
}

func hasNoBody(status int) bool {
	return status == http.StatusNoContent || status == http.StatusResetContent || status == http.StatusNotModified
}

// isShown reports whether a tab would show a response as a page.
func isShown(status int, header http.Header) bool {
	disposition := strings.ToLower(strings.TrimSpace(header.Get("Content-Disposition")))
	return isHTML(document.MediaType(header.Get("Content-Type"))) && !hasNoBody(status) &&
		(disposition == "" || strings.HasPrefix(disposition, "inline"))
}

// asHTML relabels a response that turned out to be a page.
func asHTML(headers []*fetch.HeaderEntry) []*fetch.HeaderEntry {
	headers = slices.DeleteFunc(headers, func(entry *fetch.HeaderEntry) bool {
		return slices.Contains([]string{"content-type", "content-disposition", "content-encoding", "content-length"}, strings.ToLower(entry.Name))
	})
	return append(headers, &fetch.HeaderEntry{Name: "Content-Type", Value: "text/html; charset=utf-8"})
}

// promptRefresh matches a Refresh header that sends the visitor on within five seconds, the limit of script/probe.js.
var promptRefresh = regexp.MustCompile(`^\s*([0-5])(?:\.\d*)?\s*[;,]\s*\S`)

// refreshDeadline returns when a Refresh header will have taken effect, or the zero time.
func refreshDeadline(header string) time.Time {
	match := promptRefresh.FindStringSubmatch(header)
	if match == nil {
		return time.Time{}
	}
	return time.Now().Add(time.Duration(match[1][0]-'0')*time.Second + replyPatience)
}

func (s *session) recordResponse(paused *fetch.EventRequestPaused, header http.Header) {
	kept := page.KeepHeaders(header.Values)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.traffic.setStatus(paused.NetworkID, paused.ResponseStatusCode)
	if next := &s.nav.next; next.id == paused.NetworkID {
		next.status, next.headers, next.answered = int(paused.ResponseStatusCode), kept, time.Now()
		next.mimeType = document.MediaType(header.Get("Content-Type"))
		next.refreshBy = refreshDeadline(header.Get("Refresh"))
	}
}

func (s *session) readFile(ctx context.Context, paused *fetch.EventRequestPaused, header http.Header) (document.Converted, error) {
	contentType := header.Get("Content-Type")
	empty := document.Converted{ContentType: document.MediaType(contentType)}
	if hasNoBody(int(paused.ResponseStatusCode)) {
		return empty, nil
	}
	if err := document.CheckResponse(paused.Request.URL, header); err != nil {
		return empty, err
	}
	data, err := s.download(ctx, paused.RequestID)
	if err != nil {
		return empty, err
	}
	source := document.Response(paused.Request.URL, header, data)
	source.OCRLanguages = s.plan.ocrLanguages
	file, err := document.ToHTML(ctx, source)
	if err != nil {
		return empty, err
	}
	return file, nil
}

func (s *session) download(ctx context.Context, id fetch.RequestID) ([]byte, error) {
	body, err := cdp.Call(ctx, s.tab, fetch.TakeResponseBodyAsStream, fetch.TakeResponseBodyAsStreamParams{RequestID: id})
	var data []byte
	for chunk := (cdpio.ReadResult{}); err == nil && !chunk.EOF; {
		chunk, err = cdp.Call(ctx, s.tab, cdpio.Read, cdpio.ReadParams{Handle: body.Stream, Size: streamChunk})
		if data = append(data, chunk.Data...); len(data) > page.MaxBytes {
			return nil, errTooLarge()
		}
	}
	if isRefusal(err) {
		return nil, page.Errorf(page.CodeTargetUnreachable, "the connection broke during the download; try again").Because(err)
	}
	return data, err
}

// endAtFile ends the visit at a file, unless there is nothing in it to read and a page came before it.
func (s *session) endAtFile(paused *fetch.EventRequestPaused, file document.Converted, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unsupported := page.CodeOf(err) == page.CodeUnsupportedContent
	switch {
	case s.nav.next.id != paused.NetworkID:
	case s.nav.shown.exists() && (unsupported || err == nil && file.HTML == ""):
		s.nav.next = hop{}
		if unsupported {
			s.notes.add("download_skipped", "the page went on to %s: %s", clip(paused.Request.URL), page.Public(err).Message)
		}
	case unsupported && paused.ResponseStatusCode >= http.StatusMultipleChoices:
		file.Diagnostics.Add("body_skipped", "%s", page.Public(err).Message)
		s.nav.end(file)
	case err != nil:
		s.abort(err)
	default:
		s.nav.end(file)
		s.noteDownload(paused.Request.URL)
	}
}
