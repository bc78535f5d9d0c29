package firecrawl

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/front/wire"
	"semantic-browser/internal/page"
)

// maxRequestBytes holds a batch of 10,000 long addresses.
const maxRequestBytes = 4 << 20

// read decodes a request's body.
func read(w http.ResponseWriter, r *http.Request, request any) error {
	body, err := wire.ReadBody(w, r, maxRequestBytes)
	if err != nil {
		return err
	}
	if err := wire.ReserveJSON(r.Context(), body); err != nil {
		return err
	}
	return decode(body, request)
}

var kindNames = map[reflect.Kind]string{
	reflect.Bool: "true or false", reflect.String: "a string", reflect.Slice: "a list", reflect.Float64: "a number",
	reflect.Int: "a whole number", reflect.Int64: "a whole number",
}

// decode quotes no value in an error, since it may be a secret.
func decode(body []byte, request any) error {
	body, err := wire.Text(body)
	if err != nil {
		return err
	}
	err = json.Unmarshal(body, request)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return invalid("body", "is not JSON with each field once; see byte %d", syntax.ByteOffset)
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok && mismatch.GoType != nil {
		field := strings.Join(slices.Collect(mismatch.JSONPointer.Tokens()), ".")
		return invalid(cmp.Or(field, "body"), "must be %s", cmp.Or(kindNames[mismatch.GoType.Kind()], "an object"))
	}
	return err
}

// shorthand decodes an object, or else a string that stands for one of its fields.
func shorthand(from *jsontext.Decoder, field *string, object any) error {
	if from.PeekKind() == '"' {
		return json.UnmarshalDecode(from, field)
	}
	return json.UnmarshalDecode(from, object)
}

// invalid refuses a field by its name, which has dots between its parts.
func invalid(field, format string, args ...any) *page.Error {
	field = fmt.Sprintf("%.200s", field)
	err := page.Errorf(page.CodeInvalidRequest, "%s %s", field, fmt.Sprintf(format, args...))
	err.Details = map[string]any{"field": field}
	return err
}

// within puts the name of a field before that of an error about one of its parts.
func within(outer string, err error) error {
	if failure, ok := errors.AsType[*page.Error](err); ok && failure.Details["field"] != nil {
		failure.Message, failure.Details["field"] = outer+"."+failure.Message, fmt.Sprint(outer, ".", failure.Details["field"])
	}
	return err
}

// each checks the items of a list, until one fails.
func each[T any](field string, items []T, check func(T) error) error {
	for i, item := range items {
		if err := check(item); err != nil {
			return within(fmt.Sprint(field, ".", i), err)
		}
	}
	return nil
}

// others are the fields of an object that nothing here acts on.
type others map[string]jsontext.Value

// unsupported says why an option is refused, and which values of it, as JSON, need no refusal.
type unsupported struct {
	reason string
	unless []string
}

// whenTrue is for a switch that is off by default.
func whenTrue(reason string) unsupported { return unsupported{reason, []string{"false"}} }

// refuse fails for the first field that is unknown, or asks for what cannot be done.
func (o others) refuse(known ...map[string]unsupported) error {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		i := slices.IndexFunc(known, func(options map[string]unsupported) bool { return options[name].reason != "" })
		switch value := strings.TrimSpace(string(o[name])); {
		case value == "null":
		case i < 0:
			return invalid(name, "is not an option that this server knows; check its spelling, or leave it out")
		case !slices.Contains(known[i][name].unless, value):
			return invalid(name, "is not supported: %s; leave it out", known[i][name].reason)
		}
	}
	return nil
}

// caller names the program that sent a request. It asks for nothing.
type caller struct {
	Origin      string `json:"origin"`
	Integration string `json:"integration"`
}

// withScheme completes an address such as example.com/docs, as Firecrawl does.
func withScheme(address string) string {
	address = crawl.TrimURL(address)
	if host, _, _ := strings.Cut(address, "/"); schemeless.MatchString(host) {
		return "http://" + address
	}
	return address
}

// schemeless matches a host that has a dot, with or without a port.
var schemeless = regexp.MustCompile(`^[^\s:@]+\.[^\s:@]+(:\d+)?$`)

// unlessOff reads a switch that is on by default.
func unlessOff(value *bool) bool { return value == nil || *value }
