package chromium

import (
	"maps"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

const (
	// maxNotesPerCode shows what is wrong, without letting a page fill its reader's context.
	maxNotesPerCode = 10
	// maxQuoted is the most bytes of a page's own words, or of a URL, in one diagnostic.
	maxQuoted = 300
)

// notes are diagnostics, capped for each code.
type notes struct {
	lines  page.Diagnostics
	counts map[string]int
}

func (n *notes) add(code, format string, args ...any) {
	if n.counts == nil {
		n.counts = map[string]int{}
	}
	if n.counts[code] >= maxNotesPerCode {
		n.counts[code]++
		return
	}
	before := len(n.lines)
	n.lines.Add(code, format, args...)
	n.counts[code] += len(n.lines) - before
}

func (n *notes) diagnostics() page.Diagnostics {
	lines := slices.Clone(n.lines)
	for _, code := range slices.Sorted(maps.Keys(n.counts)) {
		if more := n.counts[code] - maxNotesPerCode; more > 0 {
			lines.Add(code, "%d more are not listed", more)
		}
	}
	return lines
}

// note adds a diagnostic from outside the event handler.
func (s *session) note(code, format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes.add(code, format, args...)
}

// clip makes one short line of a text that the page chose.
func clip(text string) string {
	text = withoutUserInfo(text)
	if len(text) > maxQuoted {
		text = strings.ToValidUTF8(text[:maxQuoted], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}
