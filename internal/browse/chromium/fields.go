package chromium

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

// arrowsChoose is false where an arrow key opens a select's menu, and moves nothing.
const arrowsChoose = runtime.GOOS != "darwin"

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
		if err := a.past.keepSecrets(text); err != nil {
			return err
		}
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
	held, err := ask[*string](ctx, in, "typedText")
	switch {
	case err != nil: // The last key may have loaded another page.
	case held == nil:
		a.note("text_differs", "the field left the page as it was typed into, and may not have had all of the text")
	case strings.Join(strings.Fields(*held), " ") == strings.Join(strings.Fields(text), " "):
	case !a.Secret:
		a.note("text_differs", "the field holds %q, and not the text as it was typed", clip(*held))
	default:
		a.note("text_differs", "a secret field does not hold the text as it was typed")
		// Cut or spaced out, it is the secret still, and is kept past any limit. Much longer, it is the page's own text.
		if len(*held) >= shortestSecret && len(*held) <= 3*len(text) && !slices.Contains(a.past.secrets, *held) {
			a.past.secrets = append(a.past.secrets, *held)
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
	if isOpen := target.Role == "listbox" || slices.Contains(target.States, "expanded"); !isOpen {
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
