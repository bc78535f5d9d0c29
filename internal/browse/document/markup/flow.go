package markup

import (
	"fmt"
	"strconv"
	"strings"
)

// Flow is a series of blocks. Office formats have only paragraphs with a depth, so it opens and closes the lists.
type Flow struct {
	out strings.Builder
	// lists are open, outermost first, each within an open item.
	lists  []list
	inCode bool
	title  string
}

type list struct {
	depth   int
	numeral Numeral
}

// Markup adds finished blocks.
func (f *Flow) Markup(blocks string) {
	if blocks != "" {
		f.closeBelow(-1)
		f.out.WriteString(blocks)
	}
}

// Block adds an element, unless it would be empty.
func (f *Flow) Block(tag, inside string) {
	if inside != "" {
		f.Markup("<" + tag + ">" + inside + "</" + tag + ">\n")
	}
}

// Heading adds a heading. HTML has six levels, and deeper ones join the last.
func (f *Flow) Heading(level int, inside string) {
	f.Block("h"+strconv.Itoa(min(max(level, 1), 6)), inside)
}

// code adds a line to a block of code.
func (f *Flow) code(line string) {
	if !f.inCode {
		f.Markup("<pre>")
		f.inCode = true
	}
	f.out.WriteString(strings.ReplaceAll(line, "<br>", "\n") + "\n")
}

// Item adds a list item, at a depth from 0.
func (f *Flow) Item(depth int, marker Marker, inside string) {
	if inside == "" {
		return
	}
	if !marker.plain {
		// HTML cannot number an item "2.1" or "Article 3", and people cite them so.
		inside, marker.numeral = marker.Before(inside), Bullet
	}
	f.closeBelow(depth)
	last := len(f.lists) - 1
	switch {
	case last >= 0 && f.lists[last] == (list{depth, marker.numeral}):
		f.out.WriteString("</li>\n")
	case last >= 0 && f.lists[last].depth == depth:
		f.closeBelow(depth - 1)
		fallthrough
	default:
		f.open(list{depth, marker.numeral})
	}
	if marker.numeral == Bullet {
		f.out.WriteString("<li>" + inside)
	} else {
		fmt.Fprintf(&f.out, `<li value="%d">%s`, marker.number, inside)
	}
}

// Continue adds blocks to the open item of a depth.
func (f *Flow) Continue(depth int, blocks string) {
	if blocks != "" {
		f.closeBelow(depth)
		f.out.WriteString(blocks)
	}
}

func (f *Flow) open(l list) {
	f.lists = append(f.lists, l)
	if l.numeral == Bullet {
		f.out.WriteString("<ul>")
	} else {
		fmt.Fprintf(&f.out, `<ol type="%s">`, l.numeral)
	}
}

// closeBelow ends a block of code, and the lists that are deeper than depth.
func (f *Flow) closeBelow(depth int) {
	if f.inCode {
		f.out.WriteString("</pre>\n")
		f.inCode = false
	}
	for last := len(f.lists) - 1; last >= 0 && f.lists[last].depth > depth; last-- {
		if f.lists[last].numeral == Bullet {
			f.out.WriteString("</li></ul>\n")
		} else {
			f.out.WriteString("</li></ol>\n")
		}
		f.lists = f.lists[:last]
	}
}

// Len is the number of bytes written so far.
func (f *Flow) Len() int { return f.out.Len() }

// HTML returns the blocks.
func (f *Flow) HTML() string {
	f.closeBelow(-1)
	return f.out.String()
}
