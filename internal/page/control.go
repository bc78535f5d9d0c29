package page

// Control is something on a live page that a person could use.
type Control struct {
	// Ref lasts as long as the element, and is never given to another in its tab.
	Ref string `json:"ref"`
	// Role is ARIA's.
	Role string `json:"role"`
	Name string `json:"name"`
	// Value is empty for a secret field.
	Value  string   `json:"value"`
	States []string `json:"states"`
	TestID string   `json:"testId,omitempty"`
	// Context is the text around a control that shares its role and name with another.
	Context string `json:"context,omitempty"`
	// Options are the first labels of a native select, and MoreOptions counts the rest.
	Options     []string `json:"options,omitempty"`
	MoreOptions int      `json:"moreOptions,omitempty"`
}

// View is a live page at one moment.
type View struct {
	// Snapshot has the HTML, in which AttrRef marks the controls, and no requests. It is never stored.
	Snapshot *Snapshot
	Controls []Control
	// Document differs between two views if the tab has loaded another document.
	Document string
}
