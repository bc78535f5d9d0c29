package page

import "time"

// Look is a pause in a visit, and what to take of the page after it. It changes
// nothing on the page, so a snapshot does not count it among its actions.
type Look struct {
	Pause time.Duration
	// HTML and Camera each ask for a Still.
	HTML   bool
	Camera *Camera
}

// Camera says how to take a screenshot.
type Camera struct {
	// WindowOnly leaves out what is scrolled out of sight.
	WindowOnly bool
	// Quality is that of a JPEG, from 1 to 100. Zero takes a PNG.
	Quality int
}

// Still is what a Look took.
type Still struct {
	URL        string
	HTML       string
	Screenshot []byte
}

// LookAction returns an action that only looks.
func LookAction(look Look) Action { return Action{Type: ActionWait, Look: &look} }

// OnlyLooks reports whether LookAction made the action.
func (a Action) OnlyLooks() bool { return a == Action{Type: ActionWait, Look: a.Look} && a.Look != nil }
