package chromium

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

// maxCandidates is a choice that an agent can read at a glance.
const maxCandidates = 5

// The causes of a failed action, beside the codes of a navigation that failed.
const (
	causeMissing     = "missing"
	causeAmbiguous   = "ambiguous"
	causeStale       = "stale"
	causeHidden      = "hidden"
	causeDisabled    = "disabled"
	causeMoving      = "moving"
	causeCovered     = "covered"
	causeUnsupported = "unsupported"
	causeUnchanged   = "unchanged"
	causeTimeout     = "timeout"
)

// advice words the causes that need no more to be said.
var advice = map[string]string{
	causeMissing:  "nothing on the page fits the target; see the candidates",
	causeStale:    "the ref is stale, as its element has left the page; take a new one from the candidates or the controls",
	causeHidden:   "the target is hidden; open or hover over what shows it",
	causeDisabled: "the target is disabled",
	causeMoving:   "the target keeps moving",
	causeCovered:  "the target is covered by another element; close that first",
}

// failure says why an action could not be done. Its message holds none of the page's words.
type failure struct {
	cause, message string
	// final is set where waiting cannot help.
	final      bool
	candidates []page.Control
	cover      *page.Control
	options    []string
}

func (f *failure) Error() string { return cmp.Or(f.message, advice[f.cause]) }

func failed(cause, format string, args ...any) *failure {
	return &failure{cause: cause, message: fmt.Sprintf(format, args...), final: true}
}

func (f *failure) public(index int, action page.Action, before page.Diagnostics, r redactor) *page.Error {
	err := page.Errorf(page.CodeActionFailed, "actions[%d] (%s) failed: %s", index, action.Type, r.line(f.Error()))
	r.diagnostics(before)
	details := page.ActionFailure{Index: index, Cause: f.cause, Candidates: r.controls(f.candidates), Diagnostics: before}
	if f.cover != nil {
		details.CoveredBy = &r.controls([]page.Control{*f.cover})[0]
	}
	for _, option := range f.options {
		details.Options = append(details.Options, r.line(option))
	}
	err.Details = details.Map()
	return err
}

// nearestControls picks those that are most like a target that nothing fits.
func nearestControls(controls []page.Control, target page.Target) []page.Control {
	wanted := pairsOf(target.Name + target.TestID + target.Selector)
	return nearest(controls, func(control page.Control) float64 {
		score := max(likeness(wanted, pairsOf(control.Name)), likeness(wanted, pairsOf(control.TestID)))
		if control.Role == target.Role {
			// Enough to order those that are alike, and too little to pass one with a much better name.
			score += 0.25
		}
		return score
	})
}

func nearest[T any](items []T, score func(T) float64) []T {
	scores, order := make([]float64, len(items)), make([]int, len(items))
	for i, item := range items {
		scores[i], order[i] = score(item), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	best := make([]T, min(len(items), maxCandidates))
	for i := range best {
		best[i] = items[order[i]]
	}
	return best
}

// letterPairs are the neighbouring letters of a name, which survive typing errors and reordered words.
type letterPairs map[[2]rune]bool

func pairsOf(name string) letterPairs {
	pairs, previous := letterPairs{}, ' '
	for _, char := range strings.ToLower(name) {
		pairs[[2]rune{previous, char}], previous = true, char
	}
	return pairs
}

// likeness is Dice's coefficient.
func likeness(a, b letterPairs) float64 {
	shared := 0
	for pair := range a {
		if b[pair] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}
