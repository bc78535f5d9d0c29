package surface

import (
	"bytes"
	"errors"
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

// decode reads JSON as JavaScript does, since the schema's verdicts are those
// of a JavaScript validator: the last of two equal keys wins, an escaped lone
// surrogate is one character, and numbers are doubles (see readNumber).
func decode(text []byte, r *report) (*node, error) {
	if err := checkSyntax(text); err != nil {
		return nil, err
	}
	d := decoder{rest: string(text), report: r}
	root := d.value()
	if d.tooDeep {
		return nil, errTooDeep()
	}
	return &root, nil
}

func errTooDeep() error {
	return page.Errorf(page.CodeTooLarge, "the snapshot nests more than %d levels deep: flatten its extensions", maxDepth)
}

func checkSyntax(text []byte) error {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	_, err := tokens.ReadValue()
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if strings.Count(string(fault.JSONPointer), "/") > maxDepth {
			return errTooDeep()
		}
		return notJSON(text[:min(int(fault.ByteOffset), len(text))], fault.Err.Error())
	}
	if err != nil {
		return page.Errorf(page.CodeInvalidRequest, "the body is empty: send the snapshot as a JSON object")
	}
	if rest := bytes.TrimLeft(text[tokens.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return notJSON(text[:len(text)-len(rest)], "more follows its end")
	}
	return nil
}

func notJSON(before []byte, cause string) error {
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return page.Errorf(page.CodeInvalidRequest, "the snapshot is not JSON at line %d, column %d: %s", line, column, cause)
}

// decoder builds nodes from a text whose syntax is sound, which takes a
// fraction of the time of asking the library for each token.
type decoder struct {
	rest   string
	report *report
	// pending holds the children of the containers that are still open.
	pending []node
	// path leads to the value in hand.
	path    []step
	tooDeep bool
}

// step is a key, or an index if that is not negative.
type step struct {
	key   string
	index int
}

// peek skips white space and separators, and returns the first byte of the next token.
func (d *decoder) peek() byte {
	i := 0
	for d.rest[i] <= ' ' || d.rest[i] == ',' || d.rest[i] == ':' {
		i++
	}
	d.rest = d.rest[i:]
	return d.rest[0]
}

func (d *decoder) take(length int) (token string) {
	token, d.rest = d.rest[:length], d.rest[length:]
	return token
}

func (d *decoder) value() node {
	switch d.peek() {
	case '{':
		return d.container(typeObject, '}')
	case '[':
		return d.container(typeArray, ']')
	case '"':
		return node{kind: typeString, text: d.text()}
	case 't':
		return node{kind: typeBoolean, text: d.take(len("true"))}
	case 'f':
		return node{kind: typeBoolean, text: d.take(len("false"))}
	case 'n':
		d.take(len("null"))
		return node{kind: typeNull}
	default:
		return readNumber(d.take(len(d.rest) - len(strings.TrimLeft(d.rest, "0123456789.eE+-"))))
	}
}

func (d *decoder) text() string {
	end, escaped := 1, false
	for ; d.rest[end] != '"'; end++ {
		if d.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := d.take(end + 1)
	if !escaped {
		return quoted[1:end]
	}
	// An error only says that a lone surrogate became U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return string(text)
}

func (d *decoder) container(kind jsonType, closer byte) node {
	d.take(1)
	first, depth := len(d.pending), len(d.path)
	d.tooDeep = d.tooDeep || depth == maxDepth
	for index := 0; d.peek() != closer; index++ {
		at := step{index: index}
		if kind == typeObject {
			at = step{key: d.text(), index: -1}
		}
		d.path = append(d.path[:depth], at)
		child := d.value()
		child.key = at.key
		d.pending = append(d.pending, child)
	}
	d.take(1)
	children := slices.Clone(d.pending[first:])
	d.pending, d.path = d.pending[:first], d.path[:depth]
	if kind == typeObject && mayRepeat(children) {
		children = d.dropRepeats(children)
	}
	return node{kind: kind, children: children}
}

// mayRepeat rules out repeated keys in an object as small as the schema's own, without a map.
func mayRepeat(members []node) bool {
	const small = 16
	for i := range min(len(members), small) {
		for j := range i {
			if members[i].key == members[j].key {
				return true
			}
		}
	}
	return len(members) > small
}

func (d *decoder) dropRepeats(members []node) []node {
	kept, places := members[:0], map[string]int{}
	for _, member := range members {
		place, repeated := places[member.key]
		if !repeated {
			places[member.key], kept = len(kept), append(kept, member)
			continue
		}
		kept[place] = member
		if !d.report.full() {
			d.report.warn(CodeDuplicateKey, d.pointer()+pointer(member.key), "this key stands twice in its object, and only the last value counts: remove the other")
		}
	}
	return kept
}

func (d *decoder) pointer() string {
	tokens := make([]any, len(d.path))
	for i, at := range d.path {
		if tokens[i] = at.key; at.index >= 0 {
			tokens[i] = at.index
		}
	}
	return pointer(tokens...)
}
