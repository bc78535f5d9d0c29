package httpapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/go-chi/chi/v5"

	"semantic-browser/internal/front/wire"
	"semantic-browser/internal/page"
)

const (
	// maxRequestBytes holds any request that is only options or quotes.
	maxRequestBytes = 1 << 20
	// maxDocumentBytes holds a page of the greatest size, with its text, as JSON.
	maxDocumentBytes = 2 * page.MaxBytes
)

// documentRoutes take a whole page in their body.
var documentRoutes = map[string]bool{"/v1/analyze": true, "/v1/index": true, "/v1/read": true}

func (s *server) operation(r *http.Request) *openapi3.Operation {
	return s.spec.Paths.Value(chi.RouteContext(r.Context()).RoutePattern()).GetOperation(r.Method)
}

// checkParameters holds the query to the contract. An empty value, as a form sends it, counts as none.
func (s *server) checkParameters(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query, err := url.ParseQuery(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B"))
		if err != nil {
			fail(w, r, invalid("the query string is malformed; percent-encode each value"))
			return
		}
		for name, values := range query {
			if len(values) == 1 && values[0] == "" {
				query.Del(name)
			}
		}
		for _, name := range []string{"after", "before"} {
			if values := query[name]; values != nil {
				values[0] = plainTime(values[0])
			}
		}
		r.URL.RawQuery = query.Encode()
		input := &openapi3filter.RequestValidationInput{Request: r, Options: &openapi3filter.Options{SkipSettingDefaults: true}}
		for _, parameter := range s.operation(r).Parameters {
			if parameter.Value.In != openapi3.ParameterInQuery {
				continue
			}
			if len(query[parameter.Value.Name]) > 1 && !parameter.Value.Schema.Value.Type.Is(openapi3.TypeArray) {
				fail(w, r, fieldError(parameter.Value.Name, "it takes one value; give it once"))
				return
			}
			if err := openapi3filter.ValidateParameter(r.Context(), input, parameter.Value); err != nil {
				fail(w, r, parameterError(parameter.Value, err))
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func parameterError(parameter *openapi3.Parameter, err error) error {
	schema := parameter.Schema.Value
	reason := "give a value of type " + strings.Join(schema.Type.Slice(), " or ")
	if violation, ok := errors.AsType[*openapi3.SchemaError](err); ok {
		reason = violation.Reason
	}
	switch {
	case errors.Is(err, openapi3filter.ErrInvalidRequired):
		reason = "it is required"
	case schema.Format == "date-time":
		reason = "give a time such as 2026-01-31T12:00:00Z, with any + written as %2B"
	case schema.Pattern != "":
		reason = fmt.Sprint("give a value such as ", schema.Example)
	}
	return fieldError(parameter.Name, reason)
}

func fieldError(field, reason string) error {
	err := invalid("%.200s: %s", field, reason)
	err.Details = map[string]any{"field": fmt.Sprintf("%.200s", field)}
	return err
}

// decode reads a JSON body that keeps the contract into request, and names the fields
// that it ignored. No error quotes a value, which may be a secret.
func (s *server) decode(w http.ResponseWriter, r *http.Request, request any) (ignored page.Diagnostics, err error) {
	maxBytes := maxRequestBytes
	if documentRoutes[r.URL.Path] {
		maxBytes = maxDocumentBytes
	}
	body, err := wire.ReadBody(w, r, maxBytes)
	if err != nil {
		return nil, err
	}
	if err := wire.ReserveJSON(r.Context(), body); err != nil {
		return nil, err
	}
	schema := s.operation(r).RequestBody.Value.Content.Get("application/json").Schema.Value
	value, err := decodeJSON(body, schema, request)
	return ignoredFields(value, schema), err
}

// decodeJSON also returns the body as plain values.
func decodeJSON(body []byte, schema *openapi3.Schema, request any) (value any, err error) {
	if len(body) == 0 {
		return nil, invalid("the body is empty; send a JSON object, as /openapi.yml describes")
	}
	if body, err = wire.Text(body); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(body, &value); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, invalid("the body is not JSON: %s, at byte %d", syntax, syntax.Offset)
		}
		return nil, invalid("the body holds a number that is too large")
	}
	plainTimes(value)
	if err := schema.VisitJSON(value); err != nil {
		return nil, bodyError(err)
	}
	if json.Unmarshal(body, request) == nil {
		return value, nil
	}
	// Go takes 7.0 for an integer, and the plain times, only once the body is written anew.
	if body, err = json.Marshal(value); err == nil {
		err = json.Unmarshal(body, request)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fieldError(mismatch.Field, "the value is out of range")
	} else if err != nil {
		return nil, invalid("the body holds a time or base64 value that cannot be read; check it against /openapi.yml")
	}
	return value, nil
}

// bodyError reports the innermost violation, as the outer ones only say that a part failed.
func bodyError(err error) error {
	field, reason := "body", "it does not fit /openapi.yml"
	for {
		violation, ok := errors.AsType[*openapi3.SchemaError](err)
		if !ok {
			break
		}
		if pointer := violation.JSONPointer(); len(pointer) > 0 {
			field = strings.Join(pointer, ".")
		}
		if reason, err = violation.Reason, violation.Origin; violation.SchemaField == "nullable" {
			reason = "it may not be null; leave it out instead"
		} else if violation.SchemaField == "format" && violation.Schema.Format == "date-time" {
			reason = "give a time such as 2026-01-31T12:00:00Z"
		}
	}
	return fieldError(field, reason)
}

// valueOf returns an optional parameter, or its zero value.
func valueOf[T any](parameter *T) (value T) {
	if parameter != nil {
		value = *parameter
	}
	return value
}
