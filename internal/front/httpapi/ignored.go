package httpapi

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"semantic-browser/internal/page"
)

// maxIgnored is enough fields to show what is wrong with a request.
const maxIgnored = 20

// ignoredFields names the fields of a decoded body that its schema does not know.
func ignoredFields(body any, schema *openapi3.Schema) (diagnostics page.Diagnostics) {
	paths := map[string]bool{}
	findUnknown(body, schema, "", paths)
	for i, path := range slices.Sorted(maps.Keys(paths)) {
		if i == maxIgnored {
			diagnostics.Add("field_ignored", "and %d more", len(paths)-i)
			break
		}
		diagnostics.Add("field_ignored", "%.200s is no field of this request; /openapi.yml lists them", path)
	}
	return diagnostics
}

func findUnknown(value any, schema *openapi3.Schema, path string, paths map[string]bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			if schema.Items != nil {
				findUnknown(item, schema.Items.Value, path+"[]", paths)
			}
		}
	case map[string]any:
		if len(schema.Properties)+len(schema.AllOf) == 0 {
			return // the names are the caller's own, as those of headers are
		}
		for name, field := range value {
			inner := strings.TrimPrefix(path+"."+name, ".")
			if property := propertyOf(schema, name); property != nil {
				findUnknown(field, property, inner, paths)
			} else {
				paths[inner] = true
			}
		}
	}
}

// propertyOf ignores letter case, as encoding/json does.
func propertyOf(schema *openapi3.Schema, name string) *openapi3.Schema {
	for known, property := range schema.Properties {
		if strings.EqualFold(known, name) {
			return property.Value
		}
	}
	for _, part := range schema.AllOf {
		if property := propertyOf(part.Value, name); property != nil {
			return property
		}
	}
	return nil
}

// withDiagnostics adds to the top-level diagnostics of a reply. It works on the JSON, so that nothing that is stored can get them.
func withDiagnostics(reply any, added page.Diagnostics) (any, error) {
	if len(added) == 0 {
		return reply, nil
	}
	var fields map[string]json.RawMessage
	text, err := encode(reply)
	if err == nil {
		err = json.Unmarshal(text, &fields)
	}
	var diagnostics page.Diagnostics
	if own := fields["diagnostics"]; err == nil && own != nil {
		err = json.Unmarshal(own, &diagnostics)
	}
	if err != nil {
		return nil, err
	}
	fields["diagnostics"], err = encode(append(diagnostics, added...))
	return fields, err
}
