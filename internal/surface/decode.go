package surface

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"semantic-browser/internal/page"
)

// maxDepth bounds nesting. The schema needs six levels; only extensions go deeper.
const maxDepth = 1000

// toUTF8 drops a byte order mark, and converts the UTF-16 that one announces.
func toUTF8(raw []byte) ([]byte, error) {
	text := bytes.TrimPrefix(raw, []byte("\uFEFF"))
	if utf8.Valid(text) {
		return text, nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil || !utf8.Valid(text) {
		return nil, page.Errorf(page.CodeInvalidRequest, "the snapshot is not UTF-8: send its JSON in UTF-8")
	}
	return text, nil
}

// decode reads JSON as JavaScript does, since the schema's verdicts are those
// of a JavaScript validator: the last of two equal keys wins, an escaped lone
// surrogate is one character, and numbers are doubles (see readNumber).
func decode(text []byte, r *report) (any, error) {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := readValue(tokens, r)
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, notJSON(text[:min(int(fault.ByteOffset), len(text))], fault.Err.Error())
	}
	if errors.Is(err, io.EOF) {
		return nil, page.Errorf(page.CodeInvalidRequest, "the body is empty: send the snapshot as a JSON object")
	}
	if err != nil {
		return nil, err
	}
	if rest := bytes.TrimLeft(text[tokens.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, notJSON(text[:len(text)-len(rest)], "more follows its end")
	}
	return value, nil
}

func readValue(tokens *jsontext.Decoder, r *report) (any, error) {
	token, err := tokens.ReadToken()
	if err != nil {
		return nil, err
	}
	if tokens.StackDepth() > maxDepth {
		return nil, page.Errorf(page.CodeTooLarge, "the snapshot nests more than %d levels deep: flatten its extensions", maxDepth)
	}
	switch token.Kind() {
	case '{':
		return readObject(tokens, r)
	case '[':
		return readArray(tokens, r)
	case '"':
		return token.String(), nil
	case '0':
		return readNumber(token.String()), nil
	case 'n':
		return nil, nil
	default:
		return token.Bool(), nil
	}
}

func readArray(tokens *jsontext.Decoder, r *report) ([]any, error) {
	items := []any{}
	for tokens.PeekKind() != ']' {
		item, err := readValue(tokens, r)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := tokens.ReadToken()
	return items, err
}

func readObject(tokens *jsontext.Decoder, r *report) (map[string]any, error) {
	members := map[string]any{}
	for {
		token, err := tokens.ReadToken()
		if err != nil || token.Kind() == '}' {
			return members, err
		}
		key := token.String()
		if _, repeated := members[key]; repeated && !r.full() {
			r.warn(CodeDuplicateKey, string(tokens.StackPointer()),
				"this key stands twice in its object, and only the last value counts: remove the other")
		}
		if members[key], err = readValue(tokens, r); err != nil {
			return nil, err
		}
	}
}

// bind fills a Snapshot from the value that passed the schema. The text itself
// would not do: encoding/json merges repeated keys, and keeps 7.0 as written.
func bind(value any) (*Snapshot, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	snapshot := new(Snapshot)
	return snapshot, unmarshalExact(text, snapshot)
}

// unmarshalExact is json.Unmarshal, but leaves numbers as json.Number.
func unmarshalExact(text []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(target)
}

func notJSON(before []byte, cause string) error {
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return page.Errorf(page.CodeInvalidRequest, "the snapshot is not JSON at line %d, column %d: %s", line, column, cause)
}
