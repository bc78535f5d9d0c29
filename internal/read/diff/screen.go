package diff

import (
	"slices"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// Limits on what one look at a tab reports. A snapshot has the rest.
const (
	// addedBytes is a screenful or two of rows.
	addedBytes = 8000
	// glimpseBytes shows how a new page begins, and is enough to recognise what went.
	glimpseBytes = 1000
	// maxChangedControls is a long menu.
	maxChangedControls = 100
)

// Screen is what a tab showed at one moment.
type Screen struct {
	document, url string
	lines         []string
	controls      []page.Control
}

// ScreenOf keeps what is needed of a view and its blocks. What is collapsed is not on screen.
func ScreenOf(view page.View, blocks []page.Block) Screen {
	screen := Screen{document: view.Document, url: view.Snapshot.URL(), controls: view.Controls}
	for _, block := range blocks {
		if block.Collapsed {
			continue
		}
		for line := range strings.Lines(block.Text) {
			if line = strings.TrimSpace(line); line != "" {
				screen.lines = append(screen.lines, line)
			}
		}
	}
	return screen
}

// ScreenChanges say what appeared and went between two looks at a tab.
type ScreenChanges struct {
	// Navigated is set if the tab has another address or another document.
	Navigated bool `json:"navigated"`
	// Added and Removed are lines of text, in the order of the page.
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	// Controls is empty for another document, where all are new.
	Controls ControlChanges `json:"controls"`
	// Omitted counts the lines and controls that a limit left out.
	Omitted int `json:"omitted"`
}

// ControlChanges are by ref. Changed holds controls as they are now.
type ControlChanges struct {
	Added   []page.Control `json:"added"`
	Removed []page.Control `json:"removed"`
	Changed []page.Control `json:"changed"`
}

// Screens compares two. Text that only moved has not changed.
func Screens(before, after Screen) ScreenChanges {
	changes := ScreenChanges{Navigated: before.document != after.document || before.url != after.url}
	room := addedBytes
	if before.document != after.document {
		room, before.controls, after.controls = glimpseBytes, nil, nil
	}
	changes.Added = changes.within(room, surplus(after.lines, before.lines))
	changes.Removed = changes.within(glimpseBytes, surplus(before.lines, after.lines))

	changes.Controls = ControlChanges{Added: []page.Control{}, Removed: []page.Control{}, Changed: []page.Control{}}
	earlier := make(map[string]page.Control, len(before.controls))
	for _, control := range before.controls {
		earlier[control.Ref] = control
	}
	for _, control := range after.controls {
		if was, found := earlier[control.Ref]; !found {
			changes.list(&changes.Controls.Added, control)
		} else if !isAlike(was, control) {
			changes.list(&changes.Controls.Changed, control)
		}
		delete(earlier, control.Ref)
	}
	for _, control := range before.controls {
		if _, isGone := earlier[control.Ref]; isGone {
			changes.list(&changes.Controls.Removed, control)
		}
	}
	return changes
}

func isAlike(a, b page.Control) bool {
	return a.Role == b.Role && a.Name == b.Name && a.Value == b.Value && slices.Equal(a.States, b.States) && slices.Equal(a.Options, b.Options)
}

func (c *ScreenChanges) list(controls *[]page.Control, control page.Control) {
	if len(*controls) == maxChangedControls {
		c.Omitted++
	} else {
		*controls = append(*controls, control)
	}
}

// surplus returns the lines that others lacks, or has fewer of.
func surplus(lines, others []string) (more []string) {
	counts := make(map[string]int, len(others))
	for _, line := range others {
		counts[line]++
	}
	for _, line := range lines {
		if counts[line]--; counts[line] < 0 {
			more = append(more, line)
		}
	}
	return more
}

// within returns the first lines that fit. The one that does not is cut, and counts as omitted.
func (c *ScreenChanges) within(room int, lines []string) []string {
	for i, line := range lines {
		if len(line) > room {
			c.Omitted += len(lines) - i
			return append(lines[:i], text.Abridge(line, room))
		}
		room -= len(line)
	}
	return append([]string{}, lines...)
}
