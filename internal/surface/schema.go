package surface

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

//go:embed schema.json
var schemaJSON []byte

const schemaURL = "urn:semantic-surface:0.2"

var schema = sync.OnceValue(func() schemaParts {
	compiler := jsonschema.NewCompiler()
	compiler.UseRegexpEngine(compilePattern)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schemaJSON))
	if err = errors.Join(err, compiler.AddResource(schemaURL, document)); err != nil {
		panic(err)
	}
	parts := schemaParts{}
	parts.add(compiler.MustCompile(schemaURL))
	return parts
})

// schemaParts holds the parts of the schema by location, which is all that a fault tells of them.
type schemaParts map[string]*jsonschema.Schema

func (parts schemaParts) add(schemas ...*jsonschema.Schema) {
	for _, s := range schemas {
		if s != nil {
			parts[s.Location] = s
			parts.add(s.Ref, s.Items2020, s.Else)
			parts.add(slices.Collect(maps.Values(s.Properties))...)
			parts.add(slices.Collect(maps.Values(s.DependentSchemas))...)
		}
	}
}

// ecmaSpace is what \s means in ECMAScript. In Go it means five ASCII characters.
const ecmaSpace = `\t\n\v\f\r\p{Zs}\x{2028}\x{2029}\x{FEFF}`

func compilePattern(pattern string) (jsonschema.Regexp, error) {
	return regexp.Compile(strings.ReplaceAll(pattern, `[^\s]`, `[^`+ecmaSpace+`]`))
}

// checkSchema reports each of the validator's root causes, ordered by path.
func checkSchema(value any, r *report) {
	failure, failed := errors.AsType[*jsonschema.ValidationError](schema()[schemaURL+"#"].Validate(value))
	if !failed {
		return
	}
	faults := rootCauses(nil, failure)
	slices.SortStableFunc(faults, func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(slices.CompareFunc(a.InstanceLocation, b.InstanceLocation, compareTokens), cmp.Compare(a.SchemaURL, b.SchemaURL))
	})
	for _, fault := range faults {
		explain(fault, r)
	}
}

// compareTokens puts indexes in numeric order.
func compareTokens(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }

// rootCauses stops at an anyOf, whose branches would each tell half of the story.
func rootCauses(faults []*jsonschema.ValidationError, e *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if _, isAnyOf := e.ErrorKind.(*kind.AnyOf); isAnyOf || len(e.Causes) == 0 {
		return append(faults, e)
	}
	for _, cause := range e.Causes {
		faults = rootCauses(faults, cause)
	}
	return faults
}

func explain(fault *jsonschema.ValidationError, r *report) {
	part := schema()[fault.SchemaURL]
	path, name := pointer(fault.InstanceLocation...), subject(fault.InstanceLocation)
	switch cause := fault.ErrorKind.(type) {
	case *kind.Required:
		for _, field := range cause.Missing {
			r.fail(CodeMissingField, path, "%s", cmp.Or(part.Description, fmt.Sprintf("%s needs %q", name, field)))
		}
	case *kind.AnyOf, *kind.Not:
		r.fail(CodeMissingField, path, "%s", part.Description)
	case *kind.AdditionalProperties:
		for _, field := range slices.Sorted(slices.Values(cause.Properties)) {
			r.fail(CodeUnknownField, path, "%s cannot hold %.64q: %s", name, field, fieldAdvice(part, field))
		}
	case *kind.Type:
		r.fail(CodeWrongType, path, "%s %s", name, typeAdvice(part, cause))
	case *kind.MaxLength:
		r.fail(CodeTooLong, path, "%s has %d characters: shorten it to %d", name, cause.Got, cause.Want)
	case *kind.MaxItems:
		r.fail(CodeTooLong, path, "%s has %d items: keep %d at most, and set surface.truncated", name, cause.Got, cause.Want)
	case *kind.MinItems:
		r.fail(CodeInvalidValue, path, "%s is empty: send at least the page's own scope", name)
	default:
		r.fail(CodeInvalidValue, path, "%s must be %s", name, part.Description)
	}
}

// subject names the value at a location, as "label" or "scopes[2]".
func subject(location []string) string {
	if len(location) == 0 {
		return "the snapshot"
	}
	last := location[len(location)-1]
	if last[0] >= '0' && last[0] <= '9' {
		return location[len(location)-2] + "[" + last + "]"
	}
	return last
}

func fieldAdvice(part *jsonschema.Schema, field string) string {
	known := slices.Sorted(maps.Keys(part.Properties))
	if len(known) == 0 {
		return "its keys are in lower case and have a dot, such as shop.theme"
	}
	for _, name := range known {
		if strings.EqualFold(name, strings.NewReplacer("_", "", "-", "").Replace(field)) {
			return fmt.Sprintf("spell it %q", name)
		}
	}
	return "its fields are " + strings.Join(known, ", ")
}

func typeAdvice(part *jsonschema.Schema, cause *kind.Type) string {
	want := withArticle(cause.Want[0])
	if part.Description != "" && cause.Want[0] != "object" {
		want = part.Description
	}
	if cause.Got == "null" {
		return "is null, and must be " + want + "; an optional field with no value is left out"
	}
	return "is " + withArticle(cause.Got) + ", and must be " + want
}

func withArticle(jsonType string) string {
	if strings.ContainsAny(jsonType[:1], "aio") {
		return "an " + jsonType
	}
	return "a " + jsonType
}
