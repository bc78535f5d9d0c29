// Package surface speaks Semantic Surface 0.2, in which an application says
// what its user sees. [Accept] judges a snapshot, [Digest] renders one for a
// prompt, and [Derive] makes one from a page that produces none.
package surface

import "encoding/json"

// SchemaVersion is the version of Semantic Surface that the package speaks.
const SchemaVersion = "0.2"

// Snapshot is what one screen showed. Its integers are [json.Number] because
// the schema gives them no upper bound.
type Snapshot struct {
	SchemaVersion string `json:"schemaVersion"`
	App           App    `json:"app"`
	Surface       Screen `json:"surface"`
	// Attention is ordered by salience.
	Attention  []Target       `json:"attention"`
	Scopes     []Scope        `json:"scopes"`
	Extensions map[string]any `json:"extensions,omitempty"`
}

// App names the producer.
type App struct {
	ID      string `json:"id"`
	Version string `json:"version,omitempty"`
}

// Screen names the view, and which state of it the snapshot holds.
type Screen struct {
	ID          string      `json:"id"`
	Route       string      `json:"route,omitempty"`
	Revision    json.Number `json:"revision"`
	GeneratedAt string      `json:"generatedAt"`
	Locale      string      `json:"locale,omitempty"`
	// Truncated says that the producer left something out.
	Truncated bool `json:"truncated,omitempty"`
}

// Target is something that has the user's attention.
type Target struct {
	ScopeID   string `json:"scopeId"`
	EntityRef string `json:"entityRef,omitempty"`
	Reason    string `json:"reason,omitempty"`
}

// Scope is a part of the screen. ParentID makes the scopes a forest.
type Scope struct {
	ID           string         `json:"id"`
	ParentID     string         `json:"parentId,omitempty"`
	Kind         string         `json:"kind"`
	Label        string         `json:"label,omitempty"`
	State        State          `json:"state,omitzero"`
	Completeness Completeness   `json:"completeness,omitzero"`
	Entities     []Entity       `json:"entities,omitempty"`
	Observations []Observation  `json:"observations,omitempty"`
	Extensions   map[string]any `json:"extensions,omitempty"`

	controls []placedControl
}

// State says why a scope may show nothing.
type State struct {
	Loading   bool   `json:"loading,omitempty"`
	Error     bool   `json:"error,omitempty"`
	ErrorCode string `json:"errorCode,omitempty"`
	Empty     bool   `json:"empty,omitempty"`
}

// Completeness says how much of a list is on screen. Total is empty when unknown.
type Completeness struct {
	Shown     json.Number `json:"shown"`
	Total     json.Number `json:"total,omitempty"`
	Filtered  bool        `json:"filtered,omitempty"`
	Truncated bool        `json:"truncated,omitempty"`
}

// Entity is a thing on screen that a tool can look up by Ref.
type Entity struct {
	Ref   string `json:"ref"`
	Label string `json:"label,omitempty"`
	Role  string `json:"role,omitempty"`
}

// Observation is a value that the screen showed. Its age is unknown without ObservedAt.
type Observation struct {
	Key         string    `json:"key"`
	PresentedAs Presented `json:"presentedAs"`
	Source      string    `json:"source,omitempty"`
	ObservedAt  string    `json:"observedAt,omitempty"`
	ResourceRef string    `json:"resourceRef,omitempty"`
}

// Presented holds a value, a text, or both.
type Presented struct {
	// Value is a string, a bool, a [json.Number] or [Null], and nil when absent.
	Value any     `json:"value,omitempty"`
	Unit  string  `json:"unit,omitempty"`
	Text  *string `json:"text,omitempty"`
}

// UnmarshalJSON implements [json.Unmarshaler], to tell a null value from none.
func (p *Presented) UnmarshalJSON(text []byte) error {
	var members map[string]any
	if err := unmarshalExact(text, &members); err != nil {
		return err
	}
	if value, given := members["value"]; given {
		p.Value = value
		if value == nil {
			p.Value = Null{}
		}
	}
	p.Unit, _ = members["unit"].(string)
	if shown, given := members["text"].(string); given {
		p.Text = &shown
	}
	return nil
}

// Null is a value that was presented as nothing, which differs from no value.
type Null struct{}

// MarshalJSON implements [json.Marshaler].
func (Null) MarshalJSON() ([]byte, error) { return []byte("null"), nil }
