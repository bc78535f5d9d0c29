// Package artifact reads the Streaming Artifact Protocol, in which a model
// writes a small web app as tagged files, and turns a stream into clean files.
// It runs nothing and stores nothing.
package artifact

import (
	_ "embed"
	"fmt"

	"semantic-browser/internal/page"
)

const (
	// MaxStreamBytes is about two million tokens, far more than a model writes in one reply.
	MaxStreamBytes = 8 << 20
	// MaxFileBytes leaves room for a bundled library or an inlined image.
	MaxFileBytes = 2 << 20
	// MaxFiles is several times what a generated app has.
	MaxFiles = 200
	// MaxNotes bounds the thoughts and actions together, at a few for each file.
	MaxNotes = 1000
	// maxIssues keeps the reply to a chatty stream short.
	maxIssues = 100
)

// EntryPoint is the file that every artifact has, and that its preview opens.
const EntryPoint = "index.html"

// Prompt is the system prompt that asks a model for this format.
//
//go:embed prompt.txt
var Prompt string

// Artifact is a whole, valid stream. None of its lists is nil.
type Artifact struct {
	// Name is the id that the model gave, which need not be unique.
	Name     string   `json:"name,omitempty"`
	Files    []File   `json:"files"`
	Thoughts []string `json:"thoughts"`
	Actions  []Action `json:"actions"`
	Issues   []Issue  `json:"issues"`
}

// File is one file of an artifact.
type File struct {
	// Path is relative, has forward slashes and stays within the artifact.
	Path    string `json:"path"`
	Bytes   int    `json:"bytes"`
	SHA256  string `json:"sha256"`
	Content []byte `json:"-"`
}

// Action is a command that the model proposes. It is only ever data.
type Action struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Attributes holds the tag's other attributes, under lower-case names.
	Attributes map[string]string `json:"attributes,omitempty"`
}

// Issue is a departure from the protocol that was mended or let pass.
type Issue struct {
	Code    IssueCode `json:"code"`
	Line    int       `json:"line"`
	Message string    `json:"message"`
}

// IssueCode classifies an Issue.
type IssueCode string

// The issue codes.
const (
	ProseDropped  IssueCode = "prose_dropped"
	FenceDropped  IssueCode = "fence_dropped"
	FenceKept     IssueCode = "fence_kept"
	MissingCDATA  IssueCode = "missing_cdata"
	UnescapedEnd  IssueCode = "unescaped_cdata_end"
	UnclosedCDATA IssueCode = "possibly_unclosed_cdata"
	TooManyIssues IssueCode = "too_many_issues"
)

// Event reports a part of the stream that has just closed. The stream as a
// whole may still be rejected. Of File, Thought and Action, Type names the one that is set.
type Event struct {
	Type    EventType `json:"type"`
	File    *File     `json:"file,omitempty"`
	Thought string    `json:"thought,omitempty"`
	Action  *Action   `json:"action,omitempty"`
}

// EventType says what an Event reports.
type EventType string

// The event types.
const (
	EventFile    EventType = "file"
	EventThought EventType = "thought"
	EventAction  EventType = "action"
)

// rejection is an artifact_rejected error at a line of the stream.
func rejection(line int, format string, args ...any) error {
	cause := fmt.Sprintf(format, args...)
	err := page.Errorf(page.CodeArtifactRejected, "line %d: %s", line, cause)
	err.Details = map[string]any{"line": line, "cause": cause}
	return err
}
