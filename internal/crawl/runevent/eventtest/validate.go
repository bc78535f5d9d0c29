// Package eventtest checks run events against their contract, for tests.
package eventtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"unicode/utf8"

	"semantic-browser/internal/crawl/runevent"
)

// The contract's limits, in characters. Anything larger goes behind a ref.
const (
	MaxPayload = 32_000
	MaxPreview = 512
)

// Issue is one way in which an event breaks the contract.
type Issue struct {
	Code IssueCode `json:"code"`
	// Path is like "$.events[2].sequence".
	Path    string `json:"path"`
	Message string `json:"message"`
}

// IssueCode classifies an Issue.
type IssueCode string

// The issue codes.
const (
	SchemaMismatch     IssueCode = "schema_mismatch"
	MissingScopeID     IssueCode = "missing_scope_id"
	SequenceGap        IssueCode = "sequence_gap"
	SequenceViolation  IssueCode = "sequence_violation"
	SecretLeakRisk     IssueCode = "secret_leak_risk"
	LargePayloadInline IssueCode = "large_payload_inline"
)

// Validate returns every way in which one event breaks the contract.
func Validate(e runevent.Event) []Issue {
	var found issues
	found.checkEvent(e, "$")
	return found
}

// ValidateStream validates each event, and that sequences rise by exactly one.
func ValidateStream(events []runevent.Event) []Issue {
	var found issues
	for i, e := range events {
		path := fmt.Sprintf("$.events[%d]", i)
		found.checkEvent(e, path)
		if i == 0 {
			continue
		}
		switch want := events[i-1].Sequence + 1; {
		case e.Sequence > want:
			found.add(SequenceGap, path+".sequence", "%d stands where %d is due: events are missing", e.Sequence, want)
		case e.Sequence < want:
			found.add(SequenceViolation, path+".sequence", "%d stands where %d is due: events are repeated or out of order", e.Sequence, want)
		}
	}
	return found
}

type issues []Issue

func (found *issues) add(code IssueCode, path, format string, args ...any) {
	*found = append(*found, Issue{Code: code, Path: path, Message: fmt.Sprintf(format, args...)})
}

func (found *issues) checkEvent(e runevent.Event, path string) {
	for _, field := range []struct {
		name    string
		missing bool
	}{
		{"schemaVersion", e.SchemaVersion == ""},
		{"id", e.ID == ""},
		{"runtimeId", e.RuntimeID == ""},
		{"sequence", e.Sequence < 1},
		{"createdAt", e.CreatedAt.IsZero()},
		{"kind", e.Kind == ""},
		{"status", e.Status == ""},
		{"title", e.Title == ""},
	} {
		if field.missing {
			found.add(SchemaMismatch, path+"."+field.name, "every event needs %s", field.name)
		}
	}
	if name := missingScope(e); name != "" {
		found.add(MissingScopeID, path+"."+name, "an event of class %s needs %s", e.Class, name)
	}
	found.checkPayload(e, path+".payload")
}

// missingScope names the id that the event's class calls for and the event lacks.
func missingScope(e runevent.Event) string {
	switch family := e.Class.Family(); {
	case family == "tool" && e.ToolCallID == "":
		return "toolCallId"
	case family == "action" && e.ActionID == "":
		return "actionId"
	case family == "artifact" && e.ArtifactID == "" && len(e.ArtifactRefs) == 0:
		return "artifactId"
	case slices.Contains([]string{"evidence", "review"}, family) && e.EvidenceID == "" && len(e.EvidenceRefs) == 0:
		return "evidenceId"
	}
	return ""
}

// checkPayload judges the payload as it goes over the wire, whatever Go types it holds.
func (found *issues) checkPayload(e runevent.Event, path string) {
	var payload any
	data, err := json.Marshal(e.Payload)
	if err == nil {
		err = json.Unmarshal(data, &payload)
	}
	if err != nil {
		found.add(SchemaMismatch, path, "the payload is not JSON: %v", err)
		return
	}
	if size := utf8.RuneCount(data); size > MaxPayload {
		found.add(LargePayloadInline, path, "the payload has %d characters and may have %d: put it behind a ref", size, MaxPayload)
	}
	if size := utf8.RuneCountInString(e.Text(runevent.KeyPreview)); size > MaxPreview {
		found.add(LargePayloadInline, path+"."+runevent.KeyPreview, "the preview has %d characters and may have %d", size, MaxPreview)
	}
	found.checkKeys(payload, path)
}

var secretKey = regexp.MustCompile(`(?i)api[-_]?key|authorization|password|secret|token`)

func (found *issues) checkKeys(value any, path string) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if secretKey.MatchString(key) {
				found.add(SecretLeakRisk, path+"."+key, "the key suggests a secret: leave the value out, or rename the key")
			}
			found.checkKeys(value[key], path+"."+key)
		}
	case []any:
		for i, item := range value {
			found.checkKeys(item, fmt.Sprintf("%s[%d]", path, i))
		}
	}
}
