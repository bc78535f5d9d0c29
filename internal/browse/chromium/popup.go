package chromium

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
)

// expectation is how the action that is running wants dialogs answered, and what it has opened.
type expectation struct {
	acceptDialog bool
	answer       *string
	// window is the address of a new window that is yet to be followed, and from the document that opened it.
	window string
	from   hop
}

// answerDialog lets a page be left, and agrees to nothing else unless the action says so. The caller holds the lock.
func (s *session) answerDialog(ctx context.Context, dialog *cdppage.EventJavascriptDialogOpening) {
	reply := cdppage.HandleJavaScriptDialogParams{Accept: dialog.Type == cdppage.DialogTypeBeforeunload}
	switch asks := dialog.Type == cdppage.DialogTypeConfirm || dialog.Type == cdppage.DialogTypePrompt; {
	case s.running != nil && s.running.acceptDialog:
		reply.Accept, reply.PromptText = true, dialog.DefaultPrompt
		if s.running.answer != nil {
			reply.PromptText = *s.running.answer
		}
		s.notes.add("dialog_accepted", "%s %q", dialog.Type, clip(dialog.Message))
	case s.running != nil && asks:
		s.notes.add("dialog_dismissed", "%s %q; to agree, repeat the action with acceptDialog", dialog.Type, clip(dialog.Message))
	default:
		s.notes.add("dialog_dismissed", "%s %q", dialog.Type, clip(dialog.Message))
	}
	post(ctx, command(s.tab, cdppage.HandleJavaScriptDialog, reply))
}

// noteWindow keeps the first window that an action opens. The caller holds the lock.
func (s *session) noteWindow(window *cdppage.EventWindowOpen) {
	s.hadWindow = true
	switch {
	case !s.acting:
	case s.running != nil && s.running.window == "" && window.UserGesture && origin.MatchString(window.URL):
		s.running.window, s.running.from = window.URL, s.nav.shown
	default:
		s.notes.add("window_blocked", "the page tried to open %s in a new window", clip(window.URL))
	}
}

// closeWindows closes those that full Chromium has opened beside the tab. The headless shell opens none.
func (s *session) closeWindows(ctx context.Context) error {
	s.mu.Lock()
	hadWindow := s.hadWindow
	s.hadWindow = false
	s.mu.Unlock()
	if !hadWindow {
		return nil
	}
	browser := s.tab.browser.process.Session()
	all, err := cdp.Call(ctx, browser, target.GetTargets, target.GetTargetsParams{})
	for _, info := range all.TargetInfos {
		if info.Type == "page" && info.BrowserContextID == s.tab.contextID && info.TargetID != target.ID(s.tab.mainFrame) {
			_ = command(browser, target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})(ctx) // It may have closed itself.
		}
	}
	return err
}

// takeWindow returns the address of the window to follow, if any. A page that also moves on has opened an advertisement.
func (s *session) takeWindow() (address string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	address, s.running.window = s.running.window, ""
	switch {
	case address == "":
	case s.running.from.id != s.nav.shown.id:
		s.notes.add("window_blocked", "the page moved on, and also tried to open %s in a new window", clip(address))
		return ""
	default:
		s.notes.add("window_followed", "a new window for %s was opened in this tab; back returns", clip(address))
	}
	return address
}
