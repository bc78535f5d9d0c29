package projection

import (
	"cmp"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/crawl/runevent"
)

// updateAction opens an action, also one that was resolved before, or resolves it.
func (p *Projector) updateAction(e runevent.Event) {
	resolved := e.Class == runevent.ClassActionResolved
	if isAction := resolved || e.Class == runevent.ClassActionRequired; !isAction || e.ActionID == "" {
		return
	}
	action, isNew := p.actions.put(e.ActionID, e.Status)
	if isNew || !resolved {
		*action = Action{
			ID: e.ID, ActionID: e.ActionID, Source: e, Surface: "human-action", Title: e.Title, Detail: e.Detail,
			ActionKind: cmp.Or(e.Text(runevent.KeyActionKind), "decision"), TargetModule: string(cmp.Or(e.Owner, runevent.OwnerRuntime)),
		}
	}
	action.Status, action.DisplayStatusKey = e.Status, "status."+string(e.Status)
	action.Resolved, action.Decision, action.Choices = resolved, e.Text(runevent.KeyDecision), nil
	if resolved {
		return
	}
	decisions, _ := e.Payload[runevent.KeyDecisions].([]any)
	for _, decision := range decisions {
		if name, _ := decision.(string); name != "" {
			action.Choices = append(action.Choices, Choice{
				ActionKind: action.ActionKind, TargetModule: action.TargetModule,
				Decision: name, LabelKey: "action." + name, ButtonLabel: capitalise(name),
			})
		}
	}
}

func capitalise(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}
