package chromium

import (
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

const (
	// maxHistory bounds the actions of one tab, which each of its snapshots and receipts lists.
	maxHistory = 500
	// maxKnownRefs is several pages' worth. Past it, an old ref is reported as missing and not as stale.
	maxKnownRefs = 5 * maxControls
	// maxSecretBytes holds a few private keys. Every reply is searched for all of a tab's secrets, at a cost that grows with them.
	maxSecretBytes = 20_000
)

// history is what a session's actions leave behind. Only the goroutine that drives the session uses it.
type history struct {
	actions []page.Action
	// secrets are the texts that were typed in secret.
	secrets []string
	// documents counts those that were given a prefix for their refs.
	documents int
	// known holds what each ref stood for, to suggest a successor when it has gone.
	known map[string]page.Target
	// loaded is the timing of the visit's own page.
	loaded page.Navigation
}

// keepSecrets takes all of the texts or, past the limit, none.
func (h *history) keepSecrets(texts ...string) error {
	all := slices.Concat(h.secrets, texts)
	slices.Sort(all)
	if all = slices.Compact(all); len(strings.Join(all, "")) > maxSecretBytes {
		return page.Errorf(page.CodeTooLarge, "the secrets typed in one tab or visit may have %d bytes together; open another, or mark fewer", maxSecretBytes)
	}
	h.secrets = all
	return nil
}

func (h *history) remember(controls []page.Control) {
	if h.known == nil || len(h.known) > maxKnownRefs {
		h.known = map[string]page.Target{}
	}
	for _, control := range controls {
		h.known[control.Ref] = page.Target{Role: control.Role, Name: control.Name}
	}
}

// record returns the actions so far, short and without their secrets.
func (h *history) record(r redactor) (actions []page.Action) {
	short := func(text string) string {
		if text = r.line(text); len(text) > maxQuoted {
			return clip(text)
		}
		return text
	}
	for _, action := range h.actions {
		if action.Secret {
			action.Text, action.Key = nil, ""
		} else if action.Text != nil {
			action.Text = new(short(*action.Text))
		}
		for _, text := range []*string{&action.Option, &action.URL, &action.Target.Name, &action.Target.Selector, &action.Target.TestID} {
			*text = short(*text)
		}
		actions = append(actions, action)
	}
	return actions
}
