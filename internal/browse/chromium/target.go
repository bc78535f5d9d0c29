package chromium

import (
	"context"
	"errors"
	"strings"
	"time"

	"semantic-browser/internal/page"
)

// lookInterval is how often a page is searched for a target that is not ready.
const lookInterval = 2 * askInterval

// query is what script/controls.js finds: a target, an option of the list that is open, or the element with the focus.
type query struct {
	page.Target
	Option  string `json:"option,omitempty"`
	Focused bool   `json:"focused,omitempty"`
}

// element is a target that was found.
type element struct {
	page.Control
	frame  *frame
	hidden bool
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// until tries again for as long as the action may wait, unless that cannot help.
// A script fails when its document goes, which the next try may outlive.
func (a *actor) until(ctx context.Context, try func(attempt int) error) error {
	deadline := time.Now().Add(a.patience())
	for attempt := 0; ; attempt++ {
		err := try(attempt)
		if fault, ok := errors.AsType[*failure](err); err == nil || ok && fault.final || time.Now().After(deadline) {
			return err
		}
		if err := sleep(ctx, lookInterval); err != nil {
			return err
		}
	}
}

// matches returns the first few of the elements that fit a query best, in any frame, and how many those are.
func (a *actor) matches(ctx context.Context, wanted query) (best []element, count int, _ error) {
	frames, err := a.frames(ctx)
	if err != nil {
		return nil, 0, err
	}
	wanted.Role = strings.ToLower(strings.TrimSpace(wanted.Role))
	bestRank := 0
	for _, f := range frames {
		found, err := ask[struct {
			Rank     int            `json:"rank"`
			Count    int            `json:"count"`
			Hidden   bool           `json:"hidden"`
			Controls []page.Control `json:"controls"`
		}](ctx, f.reader, "find", wanted, &page.Secrets, maxCandidates)
		switch {
		case err != nil && f.parent == nil:
			return nil, 0, err
		case found.Count == 0, count > 0 && found.Rank > bestRank:
			continue
		case count == 0, found.Rank < bestRank:
			best, count, bestRank = nil, 0, found.Rank
		}
		count += found.Count
		a.past.remember(found.Controls)
		for _, control := range found.Controls {
			best = append(best, element{control, f, found.Hidden})
		}
	}
	if count > 0 {
		return best[:min(len(best), maxCandidates)], count, nil
	}
	switch _, isKnown := a.past.known[wanted.Ref]; {
	case isKnown:
		return nil, 0, &failure{cause: causeStale, final: true}
	case wanted.Ref != "":
		return nil, 0, failed(causeMissing, "no element has that ref; take one from this tab's controls")
	case wanted.Option != "":
		return nil, 0, &failure{cause: causeMissing, message: "the list has no such option; see the candidates"}
	case wanted.Focused:
		return nil, 0, &failure{cause: causeMissing, message: "nothing has the focus; give a target"}
	}
	return nil, 0, &failure{cause: causeMissing}
}

// locate returns the one element that fits a query.
func (a *actor) locate(ctx context.Context, wanted query) (element, error) {
	found, count, err := a.matches(ctx, wanted)
	if err != nil {
		return element{}, err
	}
	if count > 1 && !found[0].hidden {
		fault := failed(causeAmbiguous, "the target is ambiguous, as %d elements fit it; give the ref of a candidate, or a selector", count)
		for _, one := range found {
			fault.candidates = append(fault.candidates, one.Control)
		}
		return element{}, fault
	}
	if wanted.Ref != "" && wanted.Ref == a.Target.Ref {
		a.Target.Role, a.Target.Name = found[0].Role, found[0].Name
	}
	return found[0], nil
}

// reach waits until a query's element is shown, still and uncovered, and returns where the mouse finds it.
func (a *actor) reach(ctx context.Context, wanted query, needsEnabled bool) (found element, at point, _ error) {
	err := a.until(ctx, func(attempt int) (err error) {
		if found, err = a.locate(ctx, wanted); err != nil {
			return err
		}
		var aim struct {
			Point point         `json:"point"`
			Cause string        `json:"cause"`
			Cover *page.Control `json:"cover"`
		}
		err = found.frame.askInto(ctx, &aim, "aim", found.Ref, attempt, needsEnabled, &page.Secrets)
		for inner := found.frame; inner.parent != nil && err == nil && aim.Cause == ""; inner = inner.parent {
			err = inner.parent.askInto(ctx, &aim, "aimThrough", inner.owner, aim.Point, &page.Secrets)
		}
		if at = aim.Point; err == nil && aim.Cause != "" {
			return &failure{cause: aim.Cause, cover: aim.Cover, candidates: []page.Control{found.Control}}
		}
		return err
	})
	return found, at, err
}

// suggest gives a failure that has no candidates the controls that come nearest to what was wanted.
func (a *actor) suggest(ctx context.Context, fault *failure) {
	if fault.candidates != nil || fault.cause != causeMissing && fault.cause != causeStale || a.Target == (page.Target{}) {
		return
	}
	wanted := a.Target
	if a.listOpened {
		wanted = page.Target{Role: "option", Name: a.Option}
	} else if wanted.Ref != "" {
		wanted = a.past.known[wanted.Ref]
	}
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	controls, _, _ := a.controls(ctx) // The failure stands without them.
	fault.candidates = nearestControls(controls, wanted)
}
