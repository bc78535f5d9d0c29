package segment

import (
	"context"
	"strings"

	"golang.org/x/net/html"

	"semantic-browser/internal/page"
)

// parseTree is html.Parse within the limits.
func parseTree(ctx context.Context, source string, scripting bool) (*html.Node, error) {
	if err := checkLength(source); err != nil {
		return nil, err
	}
	if err := checkElements(ctx, source, scripting); err != nil {
		return nil, err
	}
	root, err := html.ParseWithOptions(newReader(ctx, source), html.ParseOptionEnableScripting(scripting))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		// What is left is the parser's own limit on depth.
		return nil, page.Errorf(page.CodeTooLarge, "the page nests elements more than %d deep; flatten it or close its open tags", MaxDepth).Because(err)
	}
	return root, nil
}

// reader ends a tokenizer's input when its context ends.
type reader struct {
	ctx    context.Context
	source *strings.Reader
}

// maxRead is parsed in a fraction of a second, however it is nested.
const maxRead = 64 << 10

func newReader(ctx context.Context, source string) reader {
	return reader{ctx, strings.NewReader(source)}
}

func (r reader) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.source.Read(buffer[:min(len(buffer), maxRead)])
}

// Attr returns the value of a node's attribute, or "" if it has none.
func Attr(node *html.Node, key string) string {
	value, _ := lookup(node, key)
	return value
}

func lookup(node *html.Node, key string) (string, bool) {
	for i := range node.Attr {
		if node.Attr[i].Key == key {
			return node.Attr[i].Val, true
		}
	}
	return "", false
}

// classOf cuts a class list short, as it may be read once for each of an element's children.
func classOf(node *html.Node) string {
	class := Attr(node, "class")
	return class[:min(len(class), maxWrapperClass)]
}

func hasAttr(node *html.Node, key string) bool {
	_, found := lookup(node, key)
	return found
}

// peekNodes bounds every look ahead into a subtree, so that nested elements
// cannot make the walk quadratic.
const peekNodes = 48

// following returns the node after node in document order, within root.
func following(node, root *html.Node) *html.Node {
	if node.FirstChild != nil {
		return node.FirstChild
	}
	return after(node, root)
}

// after returns the node that follows node and its descendants, within root.
func after(node, root *html.Node) *html.Node {
	for ; node != root; node = node.Parent {
		if node.NextSibling != nil {
			return node.NextSibling
		}
	}
	return nil
}

// peek returns the first element that matches among root's first few descendants.
func peek(root *html.Node, matches func(*html.Node) bool) *html.Node {
	node := root
	for range peekNodes {
		if node = following(node, root); node == nil || node.Type == html.ElementNode && matches(node) {
			return node
		}
	}
	return nil
}

// ShortText returns the text of a small element, on one line. It reports false
// for one with many nodes, or with more than limit bytes of text.
func ShortText(root *html.Node, limit int) (string, bool) {
	text, node := "", root
	for range peekNodes {
		if node = following(node, root); node == nil {
			text = squeeze(text)
			return text, len(text) <= limit
		}
		if node.Type == html.TextNode {
			if len(text)+len(node.Data) > limit+maxIndentation {
				break
			}
			text += node.Data
		}
	}
	return "", false
}

// maxIndentation is the white space that a template may leave around a short text.
const maxIndentation = 256

// allText returns the text of a subtree as it stands.
func allText(root *html.Node) string {
	var text strings.Builder
	for node := following(root, root); node != nil; node = following(node, root) {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
	}
	return text.String()
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func hasAnySubstring(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
