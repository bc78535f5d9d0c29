package chromium

import (
	"context"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"golang.org/x/net/html"

	"semantic-browser/internal/page"
)

// kind is what script/act.js says of how an element is worked.
type kind struct {
	Gone bool   `json:"gone"`
	Ref  string `json:"ref"`
	// Tick is "true", "false" or "mixed", and empty for what cannot be ticked.
	Tick   string `json:"tick"`
	Select bool   `json:"select"`
	File   bool   `json:"file"`
	// Field is the ref of what takes text: the element, or the one field in it.
	Field    string `json:"field"`
	ReadOnly bool   `json:"readOnly"`
	Picked   bool   `json:"picked"`
	OneLine  bool   `json:"oneLine"`
}

// aimed is an element that is ready for the mouse.
type aimed struct {
	element
	kind kind
	at   point
}

func (a *actor) perform(ctx context.Context) error {
	switch a.Type {
	case page.ActionNavigate:
		return a.goTo(ctx)
	case page.ActionBack:
		return a.goBack(ctx)
	case page.ActionWait:
		return a.wait(ctx)
	case page.ActionScroll:
		return a.scrollOn(ctx)
	case page.ActionPress:
		return a.press(ctx)
	}
	target, err := a.aim(ctx, query{Target: a.Target, Focused: a.Target == page.Target{}})
	if err != nil {
		return err
	}
	switch a.Type {
	case page.ActionHover:
		return a.point(ctx, target)
	case page.ActionTypeText:
		return a.typeInto(ctx, target)
	case page.ActionSelect:
		return a.choose(ctx, target)
	case page.ActionCheck, page.ActionUncheck:
		return a.tick(ctx, target, strconv.FormatBool(a.Type == page.ActionCheck))
	}
	return a.click(ctx, target)
}

func (a *actor) aim(ctx context.Context, wanted query) (target aimed, err error) {
	if target.element, target.at, err = a.reach(ctx, wanted, a.Type != page.ActionHover); err == nil {
		target.kind, err = ask[kind](ctx, target.frame.reader, "kindOf", target.Ref)
	}
	return target, err
}

func (t aimed) refuse(cause, format string, args ...any) *failure {
	fault := failed(cause, format, args...)
	fault.candidates = []page.Control{t.Control}
	return fault
}

func (a *actor) point(ctx context.Context, target aimed) error {
	if err := a.touch(ctx, target.frame); err != nil {
		return err
	}
	return command(a.tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseMoved", X: target.at.X, Y: target.at.Y})(ctx)
}

func (a *actor) click(ctx context.Context, target aimed) error {
	if target.kind.File {
		return target.refuse(causeUnsupported, "files cannot be uploaded")
	}
	if err := a.point(ctx, target); err != nil {
		return err
	}
	if cover, _ := ask[*page.Control](ctx, target.frame.reader, "coverOf", target.Ref, &page.Secrets); cover != nil {
		fault := target.refuse(causeCovered, "another element covers the target once the mouse is on it; click that, if it is meant")
		fault.cover = cover
		return fault
	}
	event := input.DispatchMouseEventParams{Type: "mousePressed", X: target.at.X, Y: target.at.Y, Button: "left", Buttons: 1, ClickCount: 1}
	if err := command(a.tab, input.DispatchMouseEvent, event)(ctx); err != nil {
		return err
	}
	event.Type, event.Buttons = "mouseReleased", 0
	return command(a.tab, input.DispatchMouseEvent, event)(ctx)
}

func (a *actor) press(ctx context.Context) error {
	stroke, err := parseKey(a.Key)
	if err != nil {
		return err
	}
	if a.Target != (page.Target{}) {
		target, err := a.aim(ctx, query{Target: a.Target})
		if err != nil {
			return err
		}
		if focused, err := ask[bool](ctx, target.frame.reader, "focus", target.kind.Ref); err != nil {
			return err
		} else if !focused {
			return target.refuse(causeUnsupported, "the target cannot take the focus; press with no target")
		}
	}
	frames, err := a.frames(ctx)
	if err != nil {
		return err
	}
	for _, f := range frames {
		_ = a.touch(ctx, &frame{reader: f.reader}) // A frame may go at any moment.
		if stroke.isCharacter() {
			isSecret, _ := ask[bool](ctx, f.reader, "guardFocus", a.Secret, &page.Secrets)
			a.Secret = a.Secret || isSecret
		}
	}
	return a.tab.press(ctx, stroke)
}

func (a *actor) scrollOn(ctx context.Context) error {
	a.scrolled = true
	if a.Target == (page.Target{}) {
		frames, err := a.frames(ctx)
		if err != nil {
			return err
		}
		a.touched = true
		moved, err := ask[bool](ctx, frames[0].reader, "scrollStep", pageLimits)
		if err == nil && !moved {
			a.note("scroll_ended", "the page was at its end already")
		}
		return err
	}
	return a.until(ctx, func(int) error {
		target, err := a.locate(ctx, query{Target: a.Target})
		if err != nil {
			return err
		}
		if err := a.touch(ctx, target.frame); err != nil {
			return err
		}
		moved, err := ask[bool](ctx, target.frame.reader, "scrollTo", target.Ref, pageLimits)
		if err == nil && target.hidden {
			return &failure{cause: causeHidden, candidates: []page.Control{target.Control}}
		} else if err == nil && !moved {
			a.note("scroll_ended", "the target was at its end already")
		}
		return err
	})
}

func (a *actor) wait(ctx context.Context) error {
	return a.until(ctx, func(int) error {
		if a.Text == nil {
			found, _, err := a.matches(ctx, query{Target: a.Target})
			if err == nil && found[0].hidden {
				return &failure{cause: causeHidden, candidates: []page.Control{found[0].Control}}
			}
			return err
		}
		if file := a.navigation().file; file != nil && hasWords(file.HTML, *a.Text) {
			return nil
		}
		frames, err := a.frames(ctx)
		if err != nil {
			return err
		}
		for _, f := range frames {
			if shown, _ := ask[bool](ctx, f.reader, "showsWords", *a.Text); shown { // A frame may go at any moment.
				return nil
			}
		}
		return &failure{cause: causeMissing, message: "the text did not appear within " + a.patience().String()}
	})
}

// hasWords is showsWords of script/controls.js for a document, whose HTML is ours and hides nothing.
func hasWords(markup, words string) bool {
	var text strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		text.Write(tokens.Text())
	}
	letters := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	return strings.Contains(letters(text.String()), letters(words))
}

func (a *actor) goTo(ctx context.Context) error {
	address, err := page.ParseURL(a.URL)
	if err != nil {
		return err
	}
	a.touched = true
	a.expectNavigation()
	go a.navigate(ctx, address)
	return nil
}

func (a *actor) goBack(ctx context.Context) error {
	past, err := cdp.Call(ctx, a.tab, cdppage.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	if past.CurrentIndex < 1 || !origin.MatchString(past.Entries[past.CurrentIndex-1].URL) {
		return failed(causeUnsupported, "the tab has no earlier page")
	}
	a.touched = true
	a.expectNavigation()
	return command(a.tab, cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: past.Entries[past.CurrentIndex-1].ID})(ctx)
}
