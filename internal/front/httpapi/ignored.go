package httpapi

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"semantic-browser/internal/page"
)

// maxIgnored is enough fields to show what is wrong with a request.
const maxIgnored = 20

// ignoredFields names the fields of a decoded body that its schema does not know.
func ignoredFields(body any, schema *openapi3.Schema) page.Diagnostics {
	paths := map[string]bool{}
	findUnknown(body, schema, "", paths)
	return ignored(paths)
}

// ignoredParameters is ignoredFields for a route whose options are in the query.
func ignoredParameters(query url.Values, operation *openapi3.Operation) page.Diagnostics {
	names := map[string]bool{}
	for name := range query {
		if operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			names[name] = true
		}
	}
	return ignored(names)
}

func ignored(paths map[string]bool) (diagnostics page.Diagnostics) {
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
