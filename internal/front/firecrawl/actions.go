package firecrawl

import (
	"cmp"
	"slices"
	"time"

	"semantic-browser/internal/page"
)

const (
	actionScreenshot = "screenshot"
	actionScrape     = "scrape"

	// maxStills bounds a reply, since each may be as large as the page.
	maxStills = 10
)

type action struct {
	Type         string `json:"type"`
	Selector     string `json:"selector"`
	Milliseconds int64  `json:"milliseconds"`
	Text         string `json:"text"`
	Key          string `json:"key"`
	Direction    string `json:"direction"`
	camera
	Others others `json:",inline"`
}

// actionFields names the fields that each supported type takes.
var actionFields = map[string][]string{
	"wait": {"milliseconds", "selector"}, "click": {"selector"}, "write": {"text"}, "press": {"key"}, "scroll": {"direction", "selector"},
	actionScreenshot: {"fullPage", "quality", "viewport"}, actionScrape: {},
}

func (a action) check() error {
	takes, isSupported := actionFields[a.Type]
	if !isSupported {
		return invalid("type", "is %.40q, which is not supported; give wait, click, write, press, scroll, screenshot or scrape", a.Type)
	}
	for _, field := range []struct {
		name  string
		given bool
	}{
		{"selector", a.Selector != ""},
		{"milliseconds", a.Milliseconds != 0},
		{"text", a.Text != ""},
		{"key", a.Key != ""},
		{"direction", a.Direction != ""},
		{"fullPage", a.FullPage},
		{"quality", a.Quality != 0},
		{"viewport", a.Viewport != page.Viewport{}},
	} {
		if field.given && !slices.Contains(takes, field.name) {
			return invalid(field.name, "is not a field of a %s; leave it out", a.Type)
		}
	}
	return a.Others.refuse(map[string]unsupported{"all": whenTrue("a click has one target")})
}

// addAction adds exactly one action of ours, so that a failure has the caller's index.
func (p *plan) addAction(a action) error {
	if err := a.check(); err != nil {
		return err
	}
	ours := page.Action{Target: page.Target{Selector: a.Selector}}
	switch a.Type {
	case actionScreenshot:
		return p.addScreenshot(a.camera, a.Type)
	case actionScrape:
		return p.addStill(page.Look{HTML: true}, a.Type)
	case "wait":
		if (a.Selector == "") == (a.Milliseconds == 0) {
			return invalid("type", "is wait, which needs either milliseconds or selector")
		}
		if ours.Type = page.ActionWait; a.Selector == "" {
			ours.Look = &page.Look{}
			if err := p.lengthen(ours.Look, "milliseconds", a.Milliseconds); err != nil {
				return err
			}
		}
	case "click":
		if ours.Type = page.ActionClick; a.Selector == "" {
			return invalid("selector", "is missing; say what to click")
		}
	case "write":
		ours.Type, ours.Text = page.ActionTypeText, new(p.justWritten()+a.Text)
	case "press":
		ours.Type, ours.Key = page.ActionPress, a.Key
	case "scroll":
		switch direction := cmp.Or(a.Direction, "down"); {
		case direction == "down":
			ours.Type = page.ActionScroll
		case direction == "up" && a.Selector == "":
			ours.Type, ours.Key = page.ActionPress, "PageUp"
		default:
			return invalid("direction", "is %.20q, which is not supported here; give down, or up with no selector", direction)
		}
	}
	p.request.Actions = append(p.request.Actions, ours)
	return nil
}

// justWritten is the text that a write goes on from, since ours replaces what a field holds.
func (p *plan) justWritten() string {
	for _, earlier := range slices.Backward(p.request.Actions) {
		if earlier.Type == page.ActionTypeText {
			return *earlier.Text
		}
		if earlier.Type != page.ActionWait {
			break
		}
	}
	return ""
}

func (p *plan) addStill(look page.Look, actionType string) error {
	if len(p.stills) == maxStills {
		return invalid("type", "is one screenshot or scrape too many; the limit is %d", maxStills)
	}
	p.request.Actions, p.stills = append(p.request.Actions, page.LookAction(look)), append(p.stills, actionType)
	return nil
}

// pauseFirst waits between the page's load and its first action.
func (p *plan) pauseFirst(waitFor int64) error {
	if waitFor == 0 {
		return nil
	}
	if len(p.request.Actions) == 0 {
		p.request.Actions = []page.Action{page.LookAction(page.Look{})}
	}
	first := &p.request.Actions[0]
	first.Look = cmp.Or(first.Look, &page.Look{})
	return p.lengthen(first.Look, "waitFor", waitFor)
}

// lengthen adds to a pause, unless the pauses would then leave the actions no time.
func (p *plan) lengthen(look *page.Look, field string, milliseconds int64) error {
	limit := page.MaxActionTime.Milliseconds()
	if milliseconds < 0 || milliseconds >= limit-p.pausedMs {
		return invalid(field, "is %d; give 0 or more, and under %d with the other waits", milliseconds, limit)
	}
	p.pausedMs += milliseconds
	look.Pause += time.Duration(milliseconds) * time.Millisecond
	return nil
}
