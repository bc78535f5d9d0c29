package surface

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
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

// decoder reads JSON as JavaScript does, since the schema's verdicts are those
// of a JavaScript validator: the last of two equal keys wins, an escaped lone
// surrogate is one character, and numbers are doubles (see readNumber).
type decoder struct {
	tokens *jsontext.Decoder
	// source lets strings without escapes share one allocation.
	source string
	report *report
	// pending holds the children of the containers that are still open.
	pending []node
}

func decode(text []byte, r *report) (*node, error) {
	d := decoder{
		tokens: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
		source: string(text),
		report: r,
	}
	root, err := d.value()
	if err != nil {
		return nil, d.explain(err)
	}
	if rest := strings.TrimLeft(d.source[d.tokens.InputOffset():], " \t\r\n"); rest != "" {
		return nil, d.notJSON(len(d.source)-len(rest), "more follows its end")
	}
	return &root, nil
}

func (d *decoder) value() (node, error) {
	switch d.tokens.PeekKind() {
	case '{':
		return d.container(typeObject, d.members)
	case '[':
		return d.container(typeArray, d.items)
	case '"':
		text, err := d.text()
		return node{kind: typeString, text: text}, err
	case '0':
		literal, err := d.literal()
		return readNumber(literal), err
	case 't', 'f':
		literal, err := d.literal()
		return node{kind: typeBoolean, text: literal}, err
	default: // null, or a fault that reading reports
		return node{kind: typeNull}, d.tokens.SkipValue()
	}
}

func (d *decoder) container(kind jsonType, readChildren func() error) (node, error) {
	if d.tokens.StackDepth() >= maxDepth {
		return node{}, page.Errorf(page.CodeTooLarge, "the snapshot nests more than %d levels deep: flatten its extensions", maxDepth)
	}
	if _, err := d.tokens.ReadToken(); err != nil {
		return node{}, err
	}
	first := len(d.pending)
	if err := readChildren(); err != nil {
		return node{}, err
	}
	n := node{kind: kind, children: slices.Clone(d.pending[first:])}
	d.pending = d.pending[:first]
	_, err := d.tokens.ReadToken()
	return n, err
}

func (d *decoder) members() error {
	places := map[string]int{}
	for d.tokens.PeekKind() != '}' {
		key, err := d.text()
		if err != nil {
			return err
		}
		member, err := d.value()
		if err != nil {
			return err
		}
		member.key = key
		if place, repeated := places[key]; repeated {
			d.pending[place] = member
			d.warnOfRepeat()
			continue
		}
		places[key] = len(d.pending)
		d.pending = append(d.pending, member)
	}
	return nil
}

func (d *decoder) warnOfRepeat() {
	if !d.report.full() {
		d.report.warn(CodeDuplicateKey, string(d.tokens.StackPointer()), "this key stands twice in its object, and only the last value counts: remove the other")
	}
}

func (d *decoder) items() error {
	for d.tokens.PeekKind() != ']' {
		item, err := d.value()
		if err != nil {
			return err
		}
		d.pending = append(d.pending, item)
	}
	return nil
}

func (d *decoder) text() (string, error) {
	quoted, err := d.literal()
	if err != nil {
		return "", err
	}
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1], nil
	}
	// The syntax is known to be sound, so an error only says that a lone surrogate became U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return string(text), nil
}

func (d *decoder) literal() (string, error) {
	raw, err := d.tokens.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(d.tokens.InputOffset())
	return d.source[end-len(raw) : end], nil
}

func (d *decoder) explain(err error) error {
	if errors.Is(err, io.EOF) {
		return page.Errorf(page.CodeInvalidRequest, "the body is empty: send the snapshot as a JSON object")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return d.notJSON(int(syntax.ByteOffset), syntax.Err.Error())
	}
	return err
}

func (d *decoder) notJSON(offset int, cause string) error {
	before := d.source[:min(offset, len(d.source))]
	line := 1 + strings.Count(before, "\n")
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return page.Errorf(page.CodeInvalidRequest, "the snapshot is not JSON at line %d, column %d: %s", line, column, cause)
}
