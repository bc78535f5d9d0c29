package chromium

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// haltPatience is how long a page may ignore us once its wait has run out,
// and readPatience how long when it was answering a moment ago.
const haltPatience, readPatience = time.Second, 5 * time.Second

// halt stops the page's loading and its scripts, an endless one too.
func (s *session) halt(ctx context.Context) error {
	s.halted, s.expired = true, true
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	// A page in an endless script answers neither until it is terminated.
	post(ctx, command(s.tab, cdppage.StopLoading, cdp.Empty{}), s.tab.allowScripts(false))
	for ctx.Err() == nil {
		if s.answers(ctx, 4*askInterval) {
			return nil
		}
		brief, stop := context.WithTimeout(ctx, 4*askInterval)
		if command(s.tab, runtime.TerminateExecution, cdp.Empty{})(brief) == nil {
			s.note("script_stopped", "a script ran without end, and was stopped; this is what had rendered")
		}
		stop()
	}
	return ctx.Err()
}

func (t *tab) allowScripts(allowed bool) step {
	return command(t, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !allowed})
}

// answers reports whether the page runs a script of ours in time.
func (s *session) answers(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return ping(s.tab)(ctx) == nil
}

// mainReader returns a reader of the main frame, and halts a page that is too busy to give one.
func (s *session) mainReader(ctx context.Context) (*reader, error) {
	patience := readPatience
	if s.expired {
		patience = haltPatience
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	reader, err := s.newReader(brief, s.tab.mainFrame)
	if !errors.Is(err, context.DeadlineExceeded) {
		return reader, err
	}
	if err := s.halt(ctx); err != nil {
		return nil, err
	}
	return s.newReader(ctx, s.tab.mainFrame)
}
