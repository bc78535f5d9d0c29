// Package projection folds run events into the state that a console draws. It
// does no I/O and reads no clock, so replaying a stream always gives the same
// view, and the view stays small however long the stream is.
package projection

import (
	"time"

	"semantic-browser/internal/crawl/runevent"
)

// View is a run as it stands after the event numbered Sequence. Every list is
// in the order in which its items first appeared.
type View struct {
	Sequence  int64    `json:"sequence"`
	Timeline  []Entry  `json:"timeline"`
	Graph     []Node   `json:"graph"`
	Actions   []Action `json:"actions"`
	Artifacts []Ref    `json:"artifacts"`
	Evidence  []Ref    `json:"evidence"`
	Workers   []Worker `json:"workers"`
	Omitted   Omitted  `json:"omitted"`
}

// Omitted counts, by status, the items that each list left out to stay small.
type Omitted struct {
	Timeline  Counts `json:"timeline,omitempty"`
	Graph     Counts `json:"graph,omitempty"`
	Actions   Counts `json:"actions,omitempty"`
	Artifacts Counts `json:"artifacts,omitempty"`
	Evidence  Counts `json:"evidence,omitempty"`
}

// Counts holds a number for each status.
type Counts map[runevent.Status]int

// Entry is one event on the timeline.
type Entry struct {
	ID string `json:"entryId"`
	// Kind is status, tool, action, artifact, evidence, diagnostic or message.
	Kind          string          `json:"kind"`
	Status        runevent.Status `json:"status"`
	Title         string          `json:"title"`
	Detail        string          `json:"detail,omitempty"`
	Phase         string          `json:"phase,omitempty"`
	Owner         runevent.Owner  `json:"owner,omitempty"`
	Refs          []string        `json:"refs"`
	SourceEventID string          `json:"sourceEventId"`
	Sequence      int64           `json:"sequence"`
	CreatedAt     time.Time       `json:"createdAt"`
	CompletedAt   time.Time       `json:"completedAt,omitzero"`
}

// Node is a piece of work in the execution graph, which ParentID makes a tree.
type Node struct {
	ID       string `json:"nodeId"`
	ParentID string `json:"parentId,omitempty"`
	// Type is subagent, tool, action, step, attempt, run, task or turn.
	Type   string          `json:"nodeType"`
	Status runevent.Status `json:"status"`
	Title  string          `json:"title"`
	// Detail is that of the latest event, such as why the work failed.
	Detail         string    `json:"detail,omitempty"`
	Refs           []string  `json:"refs"`
	SourceEventIDs []string  `json:"sourceEventIds"`
	CreatedAt      time.Time `json:"createdAt"`
	CompletedAt    time.Time `json:"completedAt,omitzero"`
}

// Action is a question that waits, or waited, for a caller.
type Action struct {
	// ID is that of Source, the event that asked. An answer names ActionID.
	ID               string          `json:"id"`
	ActionID         string          `json:"actionId"`
	Source           runevent.Event  `json:"source"`
	Surface          string          `json:"surface"`
	ActionKind       string          `json:"actionKind"`
	TargetModule     string          `json:"targetModule"`
	Title            string          `json:"title"`
	Detail           string          `json:"detail,omitempty"`
	Status           runevent.Status `json:"status"`
	DisplayStatusKey string          `json:"displayStatusKey"`
	Resolved         bool            `json:"resolved"`
	// Choices are offered until the action is resolved, and Decision is the one taken.
	Choices  []Choice `json:"actions,omitempty"`
	Decision string   `json:"decision,omitempty"`
}

// Choice is one answer to an Action.
type Choice struct {
	ActionKind   string `json:"actionKind"`
	TargetModule string `json:"targetModule"`
	Decision     string `json:"decision"`
	LabelKey     string `json:"labelKey"`
	ButtonLabel  string `json:"buttonLabel"`
}

// Ref points at an artifact or a piece of evidence, which ContentRef fetches.
type Ref struct {
	ID            string            `json:"id"`
	SourceEventID string            `json:"sourceEventId"`
	Title         string            `json:"title,omitempty"`
	Status        runevent.Status   `json:"status,omitempty"`
	Owner         runevent.Owner    `json:"owner,omitempty"`
	Path          string            `json:"path,omitempty"`
	ContentRef    string            `json:"contentRef,omitempty"`
	MIMEType      string            `json:"mimeType,omitempty"`
	Preview       string            `json:"preview,omitempty"`
	Metadata      map[string]string `json:"metadata,omitempty"`
}

// Worker is what one worker is doing and has done.
type Worker struct {
	ID string `json:"workerId"`
	// Status is running at work, pending when idle, and completed once the run has ended.
	Status runevent.Status `json:"status"`
	// NodeID and Title name the work in hand.
	NodeID string `json:"nodeId,omitempty"`
	Title  string `json:"title,omitempty"`
	// Completed and Failed count attempts.
	Completed int       `json:"completed"`
	Failed    int       `json:"failed"`
	UpdatedAt time.Time `json:"updatedAt"`
}
