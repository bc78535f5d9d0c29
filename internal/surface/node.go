package surface

import "encoding/json"

// jsonType is one type of JSON value, or a set of them.
type jsonType uint8

const (
	typeNull jsonType = 1 << iota
	typeBoolean
	typeInteger
	// typeFraction is any number that is not an integer.
	typeFraction
	typeString
	typeArray
	typeObject
)

// node is a decoded JSON value. A tree of them is much cheaper to build than one of maps.
type node struct {
	// key is the value's name in its object.
	key string
	// text is a string's value, a number as readNumber writes it, "true" or "false".
	text     string
	children []node
	kind     jsonType
}

// absent is what get finds under a key that is not there.
var absent = new(node)

func (n *node) get(key string) *node {
	for i := range n.children {
		if n.children[i].key == key {
			return &n.children[i]
		}
	}
	return absent
}

func (n *node) has(key string) bool           { return n.get(key) != absent }
func (n *node) string(key string) string      { return n.get(key).text }
func (n *node) flag(key string) bool          { return n.get(key).text == "true" }
func (n *node) number(key string) json.Number { return json.Number(n.get(key).text) }

// value converts to what encoding/json would have decoded.
func (n *node) value() any {
	switch n.kind {
	case typeBoolean:
		return n.text == "true"
	case typeInteger, typeFraction:
		return json.Number(n.text)
	case typeString:
		return n.text
	case typeArray:
		return bindEach(n, (*node).value)
	case typeObject:
		return n.object()
	default:
		return nil
	}
}

func (n *node) object() map[string]any {
	if n == absent {
		return nil
	}
	members := make(map[string]any, len(n.children))
	for i := range n.children {
		members[n.children[i].key] = n.children[i].value()
	}
	return members
}

func bindEach[T any](array *node, bind func(*node) T) []T {
	bound := make([]T, len(array.children))
	for i := range array.children {
		bound[i] = bind(&array.children[i])
	}
	return bound
}
