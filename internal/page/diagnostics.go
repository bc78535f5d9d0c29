package page

import (
	"fmt"
	"slices"
	"strings"
)

// Diagnostics say what was cut, skipped or timed out, each as "code: message".
type Diagnostics []string

// Diagnostic codes that other packages act on. The rest stand where they are raised.
const (
	DiagnosticWaitTimeout    = "wait_timeout"
	DiagnosticPageIncomplete = "page_incomplete"
	DiagnosticBotChallenge   = "bot_challenge"
	DiagnosticLoginWall      = "login_wall"
	DiagnosticFramesSkipped  = "frames_skipped"
	DiagnosticNotRendered    = "not_rendered"
	DiagnosticModelMissing   = "model_missing"
)

// Add appends a diagnostic, unless the very same one is there.
func (d *Diagnostics) Add(code, format string, args ...any) {
	if line := code + ": " + fmt.Sprintf(format, args...); !slices.Contains(*d, line) {
		*d = append(*d, line)
	}
}

// Merge appends those of other that are not there yet.
func (d *Diagnostics) Merge(other Diagnostics) {
	for _, line := range other {
		if !slices.Contains(*d, line) {
			*d = append(*d, line)
		}
	}
}

// Has reports whether a diagnostic has the code.
func (d Diagnostics) Has(code string) bool {
	return slices.ContainsFunc(d, func(line string) bool { return strings.HasPrefix(line, code+":") })
}
