package tabs

import (
	"fmt"

	"semantic-browser/internal/page"
)

// ending is why a tab is no more. The store keeps it, and errors give it as their reason.
type ending string

const (
	endedClosed  ending = "closed"
	endedIdle    ending = "idle"
	endedOld     ending = "old"
	endedCrashed ending = "crashed"
	endedStopped ending = "restarted"
	// endedUnseen and endedUnreachable are never recorded, as the tab may live on.
	endedUnseen      ending = "unknown"
	endedUnreachable ending = "unreachable"
)

func (e ending) Error() string { return string(e) }

func (r *Registry) explain(why ending) error {
	switch why {
	case endedClosed:
		return gone(page.CodeNotFound, why, "the tab was closed")
	case endedIdle:
		return gone(page.CodeNotFound, why, fmt.Sprintf("the tab was closed after it had been idle for %s (SB_TAB_IDLE)", r.config.Idle))
	case endedOld:
		return gone(page.CodeNotFound, why, fmt.Sprintf("the tab was closed at the age of %s (SB_TAB_AGE)", r.config.Age))
	case endedCrashed:
		return gone(page.CodeTabLost, why, "the tab was lost when its page or the browser crashed")
	case endedUnseen:
		return gone(page.CodeTabLost, why, "the tab was lost when its server restarted, or is held by a replica that has no SB_ADVERTISE_URL")
	}
	return gone(page.CodeTabLost, why, "the tab was lost when its server stopped or restarted")
}

func gone(code page.Code, why ending, what string) *page.Error {
	err := page.Errorf(code, "%s; open another", what)
	err.Details = map[string]any{"reason": string(why)}
	return err
}
