package archive

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/page"
)

const (
	// maxNodes keeps the trees within some hundreds of megabytes. A thousand pages from Word have about a million.
	maxNodes = 3_000_000
	// maxDepth bounds recursion. A table within a table within a text box is about 30 deep.
	maxDepth = 200
	// tokensPerCheck is some milliseconds of work between two looks at the context.
	tokensPerCheck = 4096

	compatibility = "http://schemas.openxmlformats.org/markup-compatibility/2006"
)

// tokens returns those of a part that must be there. Each is valid until the next. No entity is ever loaded.
func (a *Archive) tokens(name string) iter.Seq[xml.Token] {
	return func(yield func(xml.Token) bool) {
		// The formats allow only UTF-8 and UTF-16, and the byte order mark tells which.
		decoder := xml.NewDecoder(transform.NewReader(a.open(name), unicode.BOMOverride(transform.Nop)))
		decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
		decoder.Entity = xml.HTMLEntity
		for count, depth := 0, 0; a.err == nil; count++ {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) && count > 0 {
				return
			}
			switch token.(type) {
			case xml.StartElement:
				depth++
			case xml.EndElement:
				depth--
			}
			switch {
			case err != nil:
				a.Fail(markup.ErrDamaged(fmt.Sprintf("its part %.100q cannot be unpacked or is not well-formed XML", name), err))
			case depth > maxDepth:
				a.Fail(page.Errorf(page.CodeTooLarge, "the file's XML is nested deeper than the limit of %d", maxDepth))
			case !yield(token):
				return
			case count%tokensPerCheck == 0:
				a.Fail(a.ctx.Err())
			}
		}
	}
}

// XML returns the root of a part that must be there.
func (a *Archive) XML(name string) *Node {
	var root *Node
	for node, size := range a.trees(name, func(string) bool { return true }) {
		root = cmp.Or(root, node)
		a.nodes -= size
	}
	if a.err != nil {
		return nil
	}
	return root
}

// OptionalXML returns the root of a part, or nil if there is none.
func (a *Archive) OptionalXML(name string) *Node {
	if !a.Has(name) {
		return nil
	}
	return a.XML(name)
}

// Stream returns the elements of some names one by one, from a part that is too large to hold as a tree.
func (a *Archive) Stream(name string, elements ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for node := range a.trees(name, func(element string) bool { return slices.Contains(elements, element) }) {
			if !yield(node) {
				return
			}
		}
	}
}

// trees returns the outermost elements that are wanted, each with its number of nodes. Of alternatives for new and
// old programs, it keeps the new.
func (a *Archive) trees(name string, isWanted func(element string) bool) iter.Seq2[*Node, int] {
	return func(yield func(*Node, int) bool) {
		var open []*Node
		size := 0
		for token := range a.tokens(name) {
			last := len(open) - 1
			switch token := token.(type) {
			case xml.StartElement:
				if last >= 0 {
					open = append(open, open[last].add(token))
					size += 1 + len(token.Attr)/2 // Two attributes take the memory of an element.
				} else if isWanted(token.Name.Local) {
					open, size = append(open, nodeOf(token)), 1
				}
			case xml.EndElement:
				if last == 0 && !yield(open[0], size) {
					return
				}
				open = open[:max(last, 0)]
			case xml.CharData:
				if last >= 0 {
					open[last].children = append(open[last].children, &Node{text: string(token)})
					size++
				}
			}
			if len(open) > 0 && size > a.nodes {
				a.Fail(page.Errorf(page.CodeTooLarge, "the file's XML has more than the limit of %d nodes; split it", maxNodes))
			}
		}
	}
}

// add gives a node a child, and returns the node that the child's own children belong to.
func (n *Node) add(start xml.StartElement) *Node {
	child := nodeOf(start)
	if start.Name.Space != compatibility {
		n.children = append(n.children, child)
	} else if child.Name != "Fallback" {
		return n
	}
	return child
}
