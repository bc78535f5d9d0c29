package chromium

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/serviceworker"
)

// handle takes each of the tab's events in order. What sends a command runs on its own.
func (s *session) handle(ctx context.Context, event any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.news <- struct{}{}:
	default:
	}
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		s.traffic.start(event)
		if event.FrameID == s.tab.mainFrame && event.Type == network.ResourceTypeDocument {
			s.startNavigation(event)
		}
	case *network.EventResponseReceived:
		s.traffic.answer(event)
		s.nav.answer(event.RequestID, event.Response)
	case *network.EventResponseReceivedExtraInfo:
		s.traffic.answerRaw(event)
	case *network.EventDataReceived:
		s.countBytes(event)
	case *network.EventLoadingFinished:
		s.traffic.finish(event.RequestID, "")
	case *network.EventLoadingFailed:
		s.traffic.finish(event.RequestID, event.ErrorText)
		s.failNavigation(event)
	case *network.EventWebSocketCreated:
		s.traffic.startSocket(event)
	case *network.EventWebSocketHandshakeResponseReceived:
		s.traffic.answerSocket(event)
	case *network.EventWebSocketFrameReceived:
		s.traffic.release(event.RequestID)
	case *network.EventWebSocketFrameError:
		s.traffic.finish(event.RequestID, event.ErrorMessage)
	case *network.EventWebSocketClosed:
		s.traffic.release(event.RequestID)
	case *fetch.EventRequestPaused:
		go s.intercept(ctx, event)
	case *serviceworker.EventWorkerRegistrationUpdated:
		if len(event.Registrations) > 0 {
			s.hadWorker = true
			post(ctx, s.tab.bypassWorkers())
		}

	case *cdppage.EventFrameNavigated:
		s.traffic.leaveDocument(event.Frame)
		if event.Frame.ID == s.tab.mainFrame {
			s.arrive(event.Frame)
		}
	case *cdppage.EventNavigatedWithinDocument:
		s.nav.leavingBy = time.Time{}
	case *cdppage.EventFrameDetached:
		s.traffic.leaveDocument(&cdp.Frame{ID: event.FrameID})
	case *cdppage.EventFrameRequestedNavigation:
		s.traffic.touch()
		if s.acting && event.FrameID == s.tab.mainFrame && event.Disposition == cdppage.ClientNavigationDispositionCurrentTab && origin.MatchString(event.URL) {
			s.nav.leavingBy = time.Now().Add(streamPatience)
		}
	case *cdppage.EventDomContentEventFired:
		s.nav.parsed = true
	case *cdppage.EventFrameStoppedLoading:
		// A page that stops itself, or starts a navigation that comes to nothing, is never said to be parsed.
		s.nav.parsed = s.nav.parsed || event.FrameID == s.tab.mainFrame
	case *cdppage.EventJavascriptDialogOpening:
		s.answerDialog(ctx, event)
	case *cdppage.EventWindowOpen:
		s.noteWindow(event)
	case *browser.EventDownloadWillBegin:
		s.startDownload(ctx, event)
	case *browser.EventDownloadProgress:
		s.followDownload(ctx, event)

	case *runtime.EventExecutionContextCreated:
		s.addWorld(event.Context)
	case *runtime.EventExecutionContextDestroyed:
		delete(s.worlds, event.ExecutionContextUniqueID)
	case *runtime.EventExecutionContextsCleared:
		clear(s.worlds)
	case *runtime.EventExceptionThrown:
		s.notes.add("script_error", "%s", describeException(event.ExceptionDetails))
	}
}

func (s *session) addWorld(world *runtime.ExecutionContextDescription) {
	var about struct {
		IsDefault bool        `json:"isDefault"`
		FrameID   cdp.FrameID `json:"frameId"`
	}
	if json.Unmarshal(world.AuxData, &about) == nil && about.IsDefault {
		s.worlds[world.UniqueID] = about.FrameID
	}
}

func describeException(details *runtime.ExceptionDetails) string {
	message := details.Text
	if thrown := details.Exception; thrown != nil {
		message, _, _ = strings.Cut(cmp.Or(thrown.Description, string(thrown.Value), message), "\n")
	}
	address := details.URL
	if trace := details.StackTrace; address == "" && trace != nil && len(trace.CallFrames) > 0 {
		address = trace.CallFrames[0].URL
	}
	if address == "" {
		return clip(message)
	}
	return fmt.Sprintf("%s (%s, line %d)", clip(message), clip(address), details.LineNumber+1)
}
