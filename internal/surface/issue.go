package surface

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Issue is one fault in a snapshot. Its message never repeats a free-form
// value, which might be a secret.
type Issue struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	// Path is a JSON Pointer into the snapshot.
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Severity says whether an issue rejects the snapshot.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Code classifies an Issue.
type Code string

// Errors against the schema.
const (
	CodeMissingField Code = "missing-field"
	CodeUnknownField Code = "unknown-field"
	CodeWrongType    Code = "wrong-type"
	CodeInvalidValue Code = "invalid-value"
	CodeTooLong      Code = "too-long"
)

// Errors of revision and of meaning.
const (
	CodeRevisionMismatch      Code = "revision-mismatch"
	CodeInvalidRevision       Code = "invalid-revision"
	CodeInvalidTimestamp      Code = "invalid-timestamp-value"
	CodeDuplicateScopeID      Code = "duplicate-scope-id"
	CodeMissingParent         Code = "missing-parent-scope"
	CodeParentCycle           Code = "parent-cycle"
	CodeMissingAttentionScope Code = "missing-attention-scope"
)

// Warnings.
const (
	CodeUnlistedEntity         Code = "unlisted-attention-entity"
	CodeShownAboveTotal        Code = "shown-above-total"
	CodeObservedAfterGenerated Code = "observed-after-generated"
	CodePossibleSecret         Code = "possible-secret"
	CodePossibleInstruction    Code = "possible-instruction"
	CodeDuplicateKey           Code = "duplicate-key"
	CodeTooManyIssues          Code = "too-many-issues"
)

// Limits on the issues of each severity. A snapshot of MaxBytes can hold over
// 100,000 faults, or repeat one very long key in every path, and the reply
// should not dwarf the request.
const (
	maxIssues     = 1000
	maxIssueBytes = MaxBytes
)

// report gathers issues. Errors and warnings have their own limits, so that
// no flood of warnings hides the reason for a rejection.
type report struct{ errors, warnings issueList }

type issueList struct {
	issues   []Issue
	bytes    int
	overflow bool
}

func (l *issueList) add(issue Issue) {
	if len(l.issues) == maxIssues || l.bytes > maxIssueBytes {
		l.overflow = true
		return
	}
	l.issues = append(l.issues, issue)
	l.bytes += len(issue.Path) + len(issue.Message)
}

func (r *report) fail(code Code, path, format string, args ...any) {
	r.errors.add(Issue{code, SeverityError, path, fmt.Sprintf(format, args...)})
}

func (r *report) warn(code Code, path, format string, args ...any) {
	r.warnings.add(Issue{code, SeverityWarning, path, fmt.Sprintf(format, args...)})
}

func (r *report) failed() bool { return len(r.errors.issues) > 0 }

// full reports whether further warnings would be dropped.
func (r *report) full() bool { return r.warnings.overflow }

// list returns the errors and then the warnings, and is never nil.
func (r *report) list() []Issue {
	issues := append([]Issue{}, slices.Concat(r.errors.issues, r.warnings.issues)...)
	if r.errors.overflow || r.warnings.overflow {
		issues = append(issues, Issue{CodeTooManyIssues, SeverityWarning, "", "there are more issues than these: fix them and send the snapshot again"})
	}
	return issues
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// pointer joins keys and indexes into a JSON Pointer.
func pointer[T any](tokens ...T) string {
	var path strings.Builder
	for _, token := range tokens {
		path.WriteByte('/')
		switch token := any(token).(type) {
		case int:
			path.WriteString(strconv.Itoa(token))
		case string:
			path.WriteString(pointerEscapes.Replace(token))
		}
	}
	return path.String()
}
