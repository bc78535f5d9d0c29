package page

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Limits on actions.
const (
	// MaxActions fills in a long form in one request.
	MaxActions = 50
	// MaxActionTime is for all the actions of a request. Common proxies wait as long for a reply.
	MaxActionTime = time.Minute
	// maxActionText is a long message.
	maxActionText = 10_000
)

// ActionType says what an Action does.
type ActionType string

// The types of action.
const (
	ActionClick    ActionType = "click"
	ActionTypeText ActionType = "type"
	ActionSelect   ActionType = "select"
	ActionCheck    ActionType = "check"
	ActionUncheck  ActionType = "uncheck"
	ActionPress    ActionType = "press"
	ActionHover    ActionType = "hover"
	ActionScroll   ActionType = "scroll"
	ActionWait     ActionType = "wait"
	ActionNavigate ActionType = "navigate"
	ActionBack     ActionType = "back"
)

// ActionTypes lists them all.
var ActionTypes = []ActionType{
	ActionClick, ActionTypeText, ActionSelect, ActionCheck, ActionUncheck, ActionPress,
	ActionHover, ActionScroll, ActionWait, ActionNavigate, ActionBack,
}

// actionFields names the fields that each type needs, and those that it may have as well.
var actionFields = map[ActionType]struct{ needs, takes string }{
	ActionClick:    {"target", "text"},
	ActionTypeText: {"text", "target"},
	ActionSelect:   {"target option", ""},
	ActionCheck:    {"target", ""},
	ActionUncheck:  {"target", ""},
	ActionPress:    {"key", "target"},
	ActionHover:    {"target", ""},
	ActionScroll:   {"", "target"},
	ActionWait:     {"", "target text"},
	ActionNavigate: {"url", ""},
	ActionBack:     {},
}

// Action is one thing that a person might do on a page.
type Action struct {
	Type   ActionType `json:"type"`
	Target Target     `json:"target,omitzero"`
	// Text is what to type, what to wait for, or the answer to a prompt that a click opens.
	Text *string `json:"text,omitempty"`
	// Secret keeps Text out of all that is stored, returned or logged.
	Secret bool   `json:"secret,omitempty"`
	Key    string `json:"key,omitempty"`
	Option string `json:"option,omitempty"`
	URL    string `json:"url,omitempty"`
	// AcceptDialog answers yes to a confirmation or a prompt that the action opens.
	AcceptDialog bool `json:"acceptDialog,omitempty"`
	// TimeoutMs is how long to wait for the target or the text.
	TimeoutMs int `json:"timeoutMs,omitempty"`
	// Look comes before the action. Only scrapes set it.
	Look *Look `json:"-"`
}

// Target names an element by one of Ref, Role with Name, TestID and Selector.
// In the record of an action, a Ref comes with the Role and Name that it stood for.
type Target struct {
	Ref      string `json:"ref,omitempty"`
	Role     string `json:"role,omitempty"`
	Name     string `json:"name,omitempty"`
	TestID   string `json:"testId,omitempty"`
	Selector string `json:"selector,omitempty"`
}

// ValidateActions refuses a list that cannot be run on any page. No error quotes a text.
func ValidateActions(actions []Action) error {
	if len(actions) > MaxActions {
		return invalid("there are %d actions; the limit is %d in a request", len(actions), MaxActions)
	}
	for i, action := range actions {
		if fault := cmp.Or(action.shapeFault(), action.valueFault(), action.Target.fault()); fault != "" {
			return invalid("actions[%d] %s", i, fault)
		}
	}
	return nil
}

func (a Action) shapeFault() string {
	fields, known := actionFields[a.Type]
	if !known {
		return "has no known type; give click, type, select, check, uncheck, press, hover, scroll, wait, navigate or back"
	}
	hasTarget, hasText := a.Target != Target{}, a.Text != nil
	for _, field := range []struct {
		name  string
		given bool
	}{{"target", hasTarget}, {"text", hasText}, {"key", a.Key != ""}, {"option", a.Option != ""}, {"url", a.URL != ""}} {
		switch needed := slices.Contains(strings.Fields(fields.needs), field.name); {
		case needed && !field.given:
			return "is a " + string(a.Type) + ", which needs " + field.name
		case field.given && !needed && !slices.Contains(strings.Fields(fields.takes), field.name):
			return "is a " + string(a.Type) + ", which takes no " + field.name
		}
	}
	switch {
	case a.OnlyLooks():
	case a.Type == ActionWait && (hasTarget == hasText || hasText && strings.TrimSpace(*a.Text) == ""):
		return "is a wait, which needs either target or text"
	case a.Secret && (a.URL != "" || a.Option != ""):
		return "is a " + string(a.Type) + ", which cannot be secret; only a text or a key can"
	case a.Type == ActionClick && hasText && !a.AcceptDialog:
		return "is a click, whose text answers a prompt; add acceptDialog, or name the target by its role and name"
	}
	return ""
}

func (a Action) valueFault() string {
	switch {
	case a.Text != nil && utf8.RuneCountInString(*a.Text) > maxActionText:
		return "has a text of over 10,000 characters"
	case a.TimeoutMs < 0 || int64(a.TimeoutMs) > MaxActionTime.Milliseconds():
		return "has a timeoutMs outside 1 to 60,000"
	case a.URL == "":
		return ""
	}
	switch address, err := ParseURL(a.URL); {
	case err != nil:
		return "has a url that cannot be loaded: " + Public(err).Message
	case address.User != nil:
		return "has a url with a user name; give credentials with the visit"
	}
	return ""
}

func (t Target) fault() string {
	ways := slices.DeleteFunc([]string{t.Ref, t.Role, t.TestID, t.Selector}, func(way string) bool { return way == "" })
	switch {
	case t == Target{}:
	case len(ways) != 1 || t.Name != "" && t.Role == "":
		return "needs a target with exactly one of ref, role (with its name), testId and selector"
	case len(ways[0])+len(t.Name) > maxSelectorBytes:
		return "has a target of over 4 KiB"
	}
	return ""
}

// ActionFailure is the details of an action_failed Error.
type ActionFailure struct {
	Index int    `json:"index"`
	Cause string `json:"cause"`
	// Candidates are the controls that fit the target, or else come nearest.
	Candidates []Control `json:"candidates"`
	CoveredBy  *Control  `json:"coveredBy,omitempty"`
	// Options are the nearest labels, where a select lacks the one that was asked for.
	Options []string `json:"options,omitempty"`
	// TabID names the tab, which stays open.
	TabID string `json:"tabId,omitempty"`
	// Diagnostics are what the page did before, such as a dialog that was dismissed, and may be the reason.
	Diagnostics Diagnostics `json:"diagnostics,omitempty"`
}

// Map returns the failure as an Error holds it.
func (f ActionFailure) Map() (details map[string]any) {
	convert(f, &details)
	return details
}

// ActionFailureOf returns the details of err, if an action failed.
func ActionFailureOf(err error) (failure ActionFailure, ok bool) {
	if CodeOf(err) != CodeActionFailed {
		return failure, false
	}
	convert(Public(err).Details, &failure)
	return failure, true
}

func convert(from, to any) {
	data, _ := json.Marshal(from) // Both forms are ours, and always encode.
	_ = json.Unmarshal(data, to)
}
