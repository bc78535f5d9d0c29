package chromium

import (
	"context"
	"runtime"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"

	"semantic-browser/internal/page"
)

// arrowsChoose is false where an arrow key opens a select's menu, and moves nothing.
const arrowsChoose = runtime.GOOS != "darwin"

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
	event := input.DispatchMouseEventParams{Type: "mousePressed", X: target.at.X, Y: target.at.Y, Button: "left", Buttons: 1, ClickCount: 1}
	if err := command(a.tab, input.DispatchMouseEvent, event)(ctx); err != nil {
		return err
	}
	event.Type, event.Buttons = "mouseReleased", 0
	return command(a.tab, input.DispatchMouseEvent, event)(ctx)
}

func (a *actor) tick(ctx context.Context, target aimed, want string) error {
	switch target.kind.Tick {
	case want:
		return nil
	case "":
		return target.refuse(causeUnsupported, "the target is no checkbox, radio button or switch; click it instead")
	}
	// A box that is partly ticked may need a second click.
	for was := target.kind.Tick; ; was = "" {
		if err := a.click(ctx, target); err != nil {
			return err
		}
		if err := a.settle(ctx); err != nil {
			return err
		}
		now, err := ask[kind](ctx, target.frame.reader, "kindOf", target.Ref)
		if err != nil || now.Gone || now.Tick == want { // A tick may load another page, or take its row away.
			return ctx.Err()
		}
		if was != "mixed" {
			return target.refuse(causeUnchanged, "the click did not %s the target", a.Type)
		}
	}
}

func (a *actor) typeInto(ctx context.Context, target aimed) error {
	text, in := strings.ReplaceAll(*a.Text, "\r\n", "\n"), target.frame.reader
	a.Text = nil // It stays out of the record until it is known to be no secret.
	switch kind := target.kind; {
	case kind.Field == "":
		return target.refuse(causeUnsupported, "the target takes no text; give a field, or click it first and type with no target")
	case kind.ReadOnly:
		return target.refuse(causeDisabled, "the field is read-only")
	case kind.OneLine && strings.ContainsAny(text, "\r\n"):
		return target.refuse(causeUnsupported, "the field takes one line; to send it, add a press of Enter")
	}
	_, err := ask[any](ctx, in, "noteFocus")
	switch {
	case err != nil:
	case target.kind.Picked, a.Target == page.Target{}:
		err = a.touch(ctx, target.frame)
	default:
		err = a.click(ctx, target)
	}
	if err != nil {
		return err
	}
	field, err := ask[struct {
		Gone         bool `json:"gone"`
		Secret       bool `json:"secret"`
		OneCharacter bool `json:"oneCharacter"`
	}](ctx, in, "beginTyping", target.kind.Field, a.Secret || page.IsCardNumber(text), &page.Secrets)
	if err != nil || field.Gone {
		return target.refuse(causeStale, "the field left the page when it was clicked")
	}
	if a.Text, a.Secret = &text, field.Secret; a.Secret {
		a.keepSecret(text)
	}
	if target.kind.Picked {
		if taken, err := ask[bool](ctx, in, "pick", text); err != nil || taken {
			return err
		}
		return target.refuse(causeUnchanged, "the field refused the value; write it as HTML does, such as 2026-01-31, 14:30, #ff8800 or 40")
	}
	keystrokes := maxKeystrokes
	if a.Secret && !field.OneCharacter {
		keystrokes = 0 // A page that reports each key would spell the secret out in pieces that no redaction knows.
	}
	if err := a.tab.write(ctx, text, keystrokes); err != nil {
		return err
	}
	a.checkTyped(ctx, in, text)
	return nil
}

// checkTyped notes a field that cut or reformatted the text.
func (a *actor) checkTyped(ctx context.Context, in *reader, text string) {
	held, _ := ask[*string](ctx, in, "typedText") // The last key may have loaded another page.
	switch {
	case held == nil || strings.Join(strings.Fields(*held), " ") == strings.Join(strings.Fields(text), " "):
	case !a.Secret:
		a.note("text_differs", "the field holds %q, and not the text as it was typed", clip(*held))
	default:
		a.note("text_differs", "a secret field does not hold the text as it was typed")
		if len(*held) >= shortestSecret {
			a.keepSecret(*held)
		}
	}
}

func (a *actor) choose(ctx context.Context, target aimed) error {
	if !target.kind.Select {
		return a.chooseFromList(ctx, target)
	}
	if err := a.point(ctx, target); err != nil {
		return err
	}
	choice, err := ask[struct {
		Cause   string   `json:"cause"`
		Options []string `json:"options"`
		Key     string   `json:"key"`
	}](ctx, target.frame.reader, "choose", target.kind.Ref, a.Option, arrowsChoose)
	switch {
	case choice.Cause == causeMissing:
		fault, wanted := target.refuse(causeMissing, "the select has no such option; see the options"), pairsOf(a.Option)
		fault.options = nearest(choice.Options, func(label string) float64 { return likeness(wanted, pairsOf(label)) })
		return fault
	case choice.Cause != "":
		return target.refuse(choice.Cause, "the option is %s", choice.Cause)
	case err != nil || choice.Key == "":
		return err
	}
	return a.tab.press(ctx, keystroke{Key: namedKeys()[strings.ToLower(choice.Key)]})
}

// chooseFromList opens a select that the page built itself, and clicks the option.
func (a *actor) chooseFromList(ctx context.Context, target aimed) error {
	if _, err := ask[any](ctx, target.frame.reader, "noteShown"); err != nil {
		return err
	}
	if isOpen := target.Role == "listbox" || strings.Contains(strings.Join(target.States, " "), "expanded"); !isOpen {
		if err := a.click(ctx, target); err != nil {
			return err
		}
		if err := a.settle(ctx); err != nil {
			return err
		}
	}
	a.listOpened = true
	option, err := a.aim(ctx, query{Option: a.Option})
	if err != nil {
		return err
	}
	return a.click(ctx, option)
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
