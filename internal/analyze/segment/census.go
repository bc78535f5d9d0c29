package segment

import (
	"context"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// census estimates the size of a tree from its tokens. Where it cannot tell
// whether a parser would close a formatting element, it takes it to stay open.
type census struct {
	elements int
	// copied is the weight of the formatting elements that may be made again.
	copied int

	unclosed []formattingTag
	weight   int // of unclosed
	scopes   []scope
	// rootAttributes are gone through again at each repeated <html> or <body>.
	rootAttributes int
}

type formattingTag struct {
	tag    atom.Atom
	raw    string
	weight int
}

// scope is an open element that keeps end tags from closing what was opened before it.
type scope struct {
	tag atom.Atom
	// floor is how many formatting tags were unclosed at its start.
	floor int
}

// takeCensus stops once a limit is passed.
func takeCensus(ctx context.Context, source string, scripting bool, maxElements int) *census {
	c := &census{scopes: []scope{{tag: atom.Html}}}
	tokens := html.NewTokenizer(newReader(ctx, source))
	for c.elements <= maxElements && c.copied <= maxCopiedWeight {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return c
		case html.CommentToken:
			c.elements++
		case html.EndTagToken:
			c.end(tagOf(tokens))
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := c.start(tokens, kind == html.SelfClosingTagToken)
			if inner := c.scope().tag; inner == atom.Svg || inner == atom.Math || tag == atom.Noscript && !scripting {
				tokens.NextIsNotRawText()
			}
		}
	}
	return c
}

func tagOf(tokens *html.Tokenizer) atom.Atom {
	name, _ := tokens.TagName()
	return atom.Lookup(name)
}

func countAttributes(tokens *html.Tokenizer, more bool) int {
	count := 0
	for ; more; count++ {
		_, _, more = tokens.TagAttr()
	}
	return count
}

func (c *census) scope() scope { return c.scopes[len(c.scopes)-1] }

func (c *census) start(tokens *html.Tokenizer, selfClosing bool) atom.Atom {
	raw := string(tokens.Raw())
	name, more := tokens.TagName()
	tag := atom.Lookup(name)
	if isTablePart(tag) {
		c.closeCell()
	}
	c.elements++
	c.copied += c.weight
	switch {
	case isFormatting(tag):
		c.open(formattingTag{tag, raw, tagWeight(countAttributes(tokens, more), len(raw))})
	case isRoot(tag):
		c.copied += c.rootAttributes
		c.rootAttributes += countAttributes(tokens, more)
	case selfClosing && (tag == atom.Svg || tag == atom.Math):
	case opensScope(tag), isCell(tag) && c.scope().tag == atom.Table:
		c.scopes = append(c.scopes, scope{tag, len(c.unclosed)})
	}
	return tag
}

func (c *census) end(tag atom.Atom) {
	if tag == atom.Table || tag == atom.Tr || tag == c.scope().tag {
		c.closeCell()
	}
	switch {
	case tag == atom.P, tag == atom.Br:
		// Either may make an element of its own.
		c.elements++
	case isFormatting(tag):
		c.close(tag)
	case opensScope(tag) && tag == c.scope().tag:
		c.scopes = c.scopes[:len(c.scopes)-1]
	}
}

// mostTwins is how many equal formatting elements a parser remembers.
const mostTwins = 3

func (c *census) open(opened formattingTag) {
	if opened.tag == atom.A {
		c.close(atom.A)
	}
	twins := 0
	for _, other := range c.unclosed[c.scope().floor:] {
		if other.raw == opened.raw {
			twins++
		}
	}
	if twins < mostTwins {
		c.unclosed, c.weight = append(c.unclosed, opened), c.weight+opened.weight
	}
}

func (c *census) close(tag atom.Atom) {
	for i := len(c.unclosed) - 1; i >= c.scope().floor; i-- {
		if c.unclosed[i].tag == tag {
			c.forget(i, i+1)
			return
		}
	}
}

// closeCell ends the innermost scope if it is a cell, and with it all that was opened there.
func (c *census) closeCell() {
	if cell := c.scope(); isCell(cell.tag) {
		c.forget(cell.floor, len(c.unclosed))
		c.scopes = c.scopes[:len(c.scopes)-1]
	}
}

func (c *census) forget(from, to int) {
	for _, closed := range c.unclosed[from:to] {
		c.weight -= closed.weight
	}
	c.unclosed = slices.Delete(c.unclosed, from, to)
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

func opensScope(tag atom.Atom) bool {
	switch tag {
	case atom.Table, atom.Object, atom.Applet, atom.Marquee, atom.Template, atom.Select, atom.Svg, atom.Math:
		return true
	}
	return false
}

func isRoot(tag atom.Atom) bool { return tag == atom.Html || tag == atom.Body }

func isCell(tag atom.Atom) bool { return tag == atom.Td || tag == atom.Th || tag == atom.Caption }

func isTablePart(tag atom.Atom) bool { return isCell(tag) || tag == atom.Tr }
