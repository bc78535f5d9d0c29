// Package runevent is the contract for the events that a long-running job
// emits: their shape, their validation, and how a crawl is told in them (see
// [Crawl]). The shape is that of Lime's agent runtime events. The package
// imports nothing of ours; the projection below it turns events into a view.
package runevent

import (
	"strconv"
	"strings"
	"time"
)

// SchemaVersion names the shape of the events that [Event.Stamp] completes.
const SchemaVersion = "1"

// Event is one fact about a run. The ids place it in the execution graph.
type Event struct {
	SchemaVersion string `json:"schemaVersion"`
	ID            string `json:"id"`
	// RuntimeID names the stream, in which Sequence rises by exactly one.
	RuntimeID string    `json:"runtimeId"`
	Sequence  int64     `json:"sequence"`
	CreatedAt time.Time `json:"createdAt"`

	Kind        Kind           `json:"kind"`
	Class       Class          `json:"eventClass,omitempty"`
	Status      Status         `json:"status"`
	Owner       Owner          `json:"owner,omitempty"`
	Phase       string         `json:"phase,omitempty"`
	Title       string         `json:"title"`
	Detail      string         `json:"detail,omitempty"`
	CompletedAt time.Time      `json:"completedAt,omitzero"`
	Payload     map[string]any `json:"payload,omitempty"`

	TurnID     string `json:"turnId,omitempty"`
	TaskID     string `json:"taskId,omitempty"`
	SubagentID string `json:"subagentId,omitempty"`
	RunID      string `json:"runId,omitempty"`
	StepID     string `json:"stepId,omitempty"`
	ToolCallID string `json:"toolCallId,omitempty"`
	ActionID   string `json:"actionId,omitempty"`
	AttemptID  string `json:"attemptId,omitempty"`
	WorkerID   string `json:"workerId,omitempty"`
	ArtifactID string `json:"artifactId,omitempty"`
	EvidenceID string `json:"evidenceId,omitempty"`

	RefIDs       []string `json:"refIds,omitempty"`
	ArtifactRefs []string `json:"artifactRefs,omitempty"`
	EvidenceRefs []string `json:"evidenceRefs,omitempty"`
}

// Stamp returns the event with its place in the stream, which counts from 1.
func (e Event) Stamp(sequence int64, at time.Time) Event {
	e.SchemaVersion = SchemaVersion
	e.ID = e.RuntimeID + ":" + strconv.FormatInt(sequence, 10)
	e.Sequence = sequence
	e.CreatedAt = at.UTC()
	if e.Status.Final() {
		e.CompletedAt = e.CreatedAt
	}
	return e
}

// Kind is what an event is about.
type Kind string

// The kinds that a crawl uses. Any other is allowed.
const (
	KindState    Kind = "state"
	KindTool     Kind = "tool"
	KindAction   Kind = "action"
	KindDraft    Kind = "draft"
	KindEvidence Kind = "evidence"
	KindNote     Kind = "note"
)

// Status is how the subject of an event stands.
type Status string

// The statuses.
const (
	StatusPending   Status = "pending"
	StatusRunning   Status = "running"
	StatusBlocked   Status = "blocked"
	StatusCompleted Status = "completed"
	StatusCanceled  Status = "canceled"
	StatusFailed    Status = "failed"
)

// Final reports whether the work has ended.
func (s Status) Final() bool {
	return s == StatusCompleted || s == StatusCanceled || s == StatusFailed
}

// Owner is the part of the system that holds the truth about an event's subject.
type Owner string

// The owners.
const (
	OwnerRuntime  Owner = "runtime"
	OwnerArtifact Owner = "artifact"
	OwnerEvidence Owner = "evidence"
)

// Class is what happened, as "family.verb".
type Class string

// The classes that a crawl uses. Any other is allowed.
const (
	ClassRunStatus       Class = "run.status"
	ClassToolStarted     Class = "tool.started"
	ClassToolResult      Class = "tool.result"
	ClassToolFailed      Class = "tool.failed"
	ClassActionRequired  Class = "action.required"
	ClassActionResolved  Class = "action.resolved"
	ClassArtifactChanged Class = "artifact.changed"
	ClassRuntimeError    Class = "runtime.error"
)

// Family is the part of the class before its first dot.
func (c Class) Family() string {
	family, _, _ := strings.Cut(string(c), ".")
	return family
}

// The payload keys that the projection reads.
const (
	// KeyTitle, KeyPath, KeyContentRef, KeyMIMEType and KeyPreview describe the
	// artifacts and evidence that an event is the first to mention.
	KeyTitle      = "title"
	KeyPath       = "path"
	KeyContentRef = "contentRef"
	KeyMIMEType   = "mimeType"
	KeyPreview    = "preview"
	// KeyURL is the address of the page that an event is about.
	KeyURL = "url"
	// KeyActionKind says why an action is required, and KeyDecisions lists its answers.
	KeyActionKind = "actionKind"
	KeyDecisions  = "decisions"
	// KeyDecision is the answer that resolved an action.
	KeyDecision = "decision"
)

// Text returns the string under a payload key, or "".
func (e Event) Text(key string) string {
	text, _ := e.Payload[key].(string)
	return text
}
