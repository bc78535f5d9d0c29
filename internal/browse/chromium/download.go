package chromium

import (
	"context"
	"net/http"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
)

// A link with a download attribute, and a file that a script makes, are no
// navigation. The browser saves those in its profile, one at a time, and they are read from there.

func (t *tab) downloadDir() string {
	return filepath.Join(t.browser.process.Dir, "downloads", string(t.contextID))
}

func (s *session) allowDownloads(ctx context.Context) error {
	return command(s.tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: s.tab.contextID,
		DownloadPath: s.tab.downloadDir(), EventsEnabled: new(true),
	})(ctx)
}

// routeDownload leaves a link's file to the browser, unless the page has only just been loaded and asked for it by itself.
func (s *session) routeDownload(paused *fetch.EventRequestPaused) step {
	if s.isActing() {
		return s.pass(paused, nil)
	}
	s.note("download_skipped", "the page began to download %s; give that address to read it", clip(paused.Request.URL))
	return s.drop(paused)
}

// startDownload is called with the lock held, as is followDownload.
func (s *session) startDownload(ctx context.Context, download *browser.EventDownloadWillBegin) {
	if s.saving == nil {
		s.saving = download
		return
	}
	s.notes.add("download_skipped", "%s: another download was running", clip(download.SuggestedFilename))
	s.cancelDownload(ctx, download.GUID)
}

func (s *session) cancelDownload(ctx context.Context, id string) {
	post(ctx, command(s.tab, browser.CancelDownload, browser.CancelDownloadParams{GUID: id, BrowserContextID: s.tab.contextID}))
}

func (s *session) followDownload(ctx context.Context, progress *browser.EventDownloadProgress) {
	path := filepath.Join(s.tab.downloadDir(), filepath.Base(progress.GUID))
	download := s.saving
	isOurs, isDone := download != nil && download.GUID == progress.GUID, progress.State == "completed"
	var fault error
	switch {
	case !isOurs:
	case max(progress.TotalBytes, progress.ReceivedBytes) > page.MaxBytes:
		s.cancelDownload(ctx, progress.GUID)
		fault = errTooLarge()
	case progress.State == "canceled":
		fault = s.errNavigation(download.URL, "the download failed")
	case isDone:
		go s.readDownload(ctx, download, path)
		return
	}
	if fault != nil {
		s.skipDownload(fault)
	}
	if isDone {
		go os.Remove(path)
	}
}

func (s *session) skipDownload(cause error) {
	s.notes.add("download_skipped", "%s: %s", clip(s.saving.SuggestedFilename), page.Public(cause).Message)
	s.saving = nil
}

func (s *session) readDownload(ctx context.Context, download *browser.EventDownloadWillBegin, path string) {
	var converted document.Converted
	err := page.Recovering(func() error {
		defer os.Remove(path)
		data, err := os.ReadFile(path)
		if err == nil {
			converted, err = document.ToHTML(ctx, document.Source{Data: data, Name: download.SuggestedFilename, OCRLanguages: s.plan.ocrLanguages})
		}
		return err
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.skipDownload(err)
		return
	}
	from := hop{id: network.RequestID(download.GUID), url: withoutUserInfo(download.URL), status: http.StatusOK}
	if !origin.MatchString(from.url) {
		from.url = s.nav.shown.url // The page made the file, which has no address of its own.
	}
	s.saving = nil
	s.nav.show(from, converted)
	s.noteDownload(download.SuggestedFilename)
}

func (s *session) noteDownload(name string) {
	if s.acting {
		s.notes.add("download_read", "%s was read as a document, which stands in place of the page until the next action", clip(name))
	}
}

func (s *session) isSaving() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.saving != nil
}
