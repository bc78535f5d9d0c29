package page

import (
	"bytes"
	"encoding/json"
)

// Item is a thing that a page describes, such as a product. Its type and its
// fields have schema.org's names.
type Item struct {
	Type   string           `json:"type"`
	Fields map[string]Field `json:"fields"`
}

// Value is one value of a field.
type Value struct {
	Value string `json:"value"`
	// Span is where the page shows the value. It is zero for one that the page only declares.
	Span Span `json:"span,omitzero"`
}

// Field is one value or, if List is not nil, several. In JSON it is a value or a list of them.
type Field struct {
	Value
	List []Value
}

// Values returns the field's values, whichever form it has.
func (f Field) Values() []Value {
	if f.List != nil || f.Value == (Value{}) {
		return f.List
	}
	return []Value{f.Value}
}

// MarshalJSON implements json.Marshaler.
func (f Field) MarshalJSON() ([]byte, error) {
	if f.List != nil {
		return json.Marshal(f.List)
	}
	return json.Marshal(f.Value)
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *Field) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, &f.List)
	}
	return json.Unmarshal(data, &f.Value)
}
