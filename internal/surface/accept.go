package surface

import (
	"bytes"
	"fmt"
	"slices"

	"semantic-browser/internal/page"
)

// MaxBytes bounds a snapshot as sent. It holds 200 scopes of a dozen observations each.
const MaxBytes = 256 << 10

// Reason names the step that rejected a snapshot.
type Reason string

// The reasons, in the order of their steps.
const (
	ReasonSchema    Reason = "schema"
	ReasonRevision  Reason = "revision"
	ReasonSemantics Reason = "semantics"
)

// Verdict is the judgement on a snapshot.
type Verdict struct {
	Accepted bool   `json:"accepted"`
	Reason   Reason `json:"reason,omitempty"`
	// Issues lists errors before warnings, and is never nil.
	Issues []Issue `json:"issues"`
	// Snapshot is nil unless the schema and the echo passed.
	Snapshot *Snapshot `json:"-"`
	// JSON is the snapshot as sent, in UTF-8 without a byte order mark: the bytes to keep.
	JSON []byte `json:"-"`
}

// Accept judges a snapshot by its size, the schema, the echo and its meaning,
// and stops at the first step that fails. The echo is the surfaceRevision that
// came beside the snapshot, or "".
//
// An error means that there was nothing to judge: too_large, or
// invalid_request when raw is not JSON or the echo is not a whole number.
func Accept(raw []byte, echo string) (Verdict, error) { return AcceptWithin(MaxBytes, raw, echo) }

// AcceptWithin is Accept with another limit on the size.
func AcceptWithin(maxBytes int, raw []byte, echo string) (Verdict, error) {
	if len(raw) > maxBytes {
		return Verdict{}, page.Errorf(page.CodeTooLarge, "the snapshot is larger than %d KiB: send fewer rows, and set completeness.truncated", maxBytes>>10)
	}
	revision, err := readEcho(echo)
	if err != nil {
		return Verdict{}, err
	}
	text, err := toUTF8(raw)
	if err != nil {
		return Verdict{}, err
	}
	var r report
	value, err := decode(text, &r)
	if err != nil {
		return Verdict{}, err
	}

	if checkSchema(value, &r); r.failed() {
		return Verdict{Reason: ReasonSchema, Issues: r.list()}, nil
	}
	s, err := bind(value)
	if err != nil {
		return Verdict{}, err
	}
	if revision != "" && compareNumbers(revision, s.Surface.Revision) != 0 {
		r.fail(CodeRevisionMismatch, "/surface/revision", "surfaceRevision is %s but the snapshot has revision %s: take both from the same render", revision, s.Surface.Revision)
		return Verdict{Reason: ReasonRevision, Issues: r.list()}, nil
	}
	if checkSemantics(s, &r); r.failed() {
		return Verdict{Reason: ReasonSemantics, Issues: r.list(), Snapshot: s, JSON: text}, nil
	}
	return Verdict{Accepted: true, Issues: r.list(), Snapshot: s, JSON: text}, nil
}

// RequireAdvance rejects the snapshot if previous, the JSON of the session's
// last accepted one, has the same app and surface id and no lower revision.
// Identical bytes pass, so that a request can be repeated, and so does
// everything when previous is empty.
func (v *Verdict) RequireAdvance(previous []byte) {
	if v.Snapshot == nil {
		return
	}
	text, err := toUTF8(previous)
	if err != nil || bytes.Equal(text, v.JSON) {
		return
	}
	value, err := decode(text, new(report))
	if err != nil {
		return
	}
	last, err := bind(value)
	if err != nil || last.App.ID != v.Snapshot.App.ID || last.Surface.ID != v.Snapshot.Surface.ID {
		return
	}
	was, now := last.Surface.Revision, v.Snapshot.Surface.Revision
	if compareNumbers(now, was) > 0 {
		return
	}
	v.Accepted, v.Reason = false, ReasonSemantics
	v.Issues = slices.Insert(v.Issues, 0, Issue{
		CodeInvalidRevision, SeverityError, "/surface/revision",
		fmt.Sprintf("revision %s does not rise above %s, the last that this session accepted: raise it whenever the screen changes", now, was),
	})
}

// Err returns nil for an accepted snapshot, and otherwise a surface_rejected
// error that names the first fault.
func (v *Verdict) Err() error {
	if v.Accepted {
		return nil
	}
	first := v.Issues[0]
	if first.Path == "" {
		return page.Errorf(page.CodeSurfaceRejected, "the snapshot was rejected: %s", first.Message)
	}
	return page.Errorf(page.CodeSurfaceRejected, "the snapshot was rejected at %s: %s", first.Path, first.Message)
}
