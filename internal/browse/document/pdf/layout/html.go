package layout

import (
	"context"
	"fmt"
	"html"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/table"
	"semantic-browser/internal/page"
)

// writer writes blocks as HTML.
type writer struct {
	strings.Builder
	*vocabulary
	// number is that of the page being written.
	number int
	// lists are those that are open, outermost first.
	lists []list
}

type list struct {
	tag  string
	left float64
}

func pageAttribute(number int) string { return fmt.Sprintf(` %s="%d"`, page.AttrPage, number) }

func write(ctx context.Context, sheets []*sheet) (string, error) {
	w := &writer{vocabulary: vocabularyOf(sheets)}
	for _, s := range sheets {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		w.number = s.Number
		fmt.Fprintf(w, `<section id="page=%d"%s`, s.Number, pageAttribute(s.Number))
		if s.OCR {
			w.WriteString(" " + page.AttrOCR)
		}
		w.WriteString(">\n")
		head, foot := geom.Split(s.furniture, func(b *block) bool { return b.Bottom < s.Height/2 })
		for _, b := range slices.Concat(head, s.blocks, s.aside, foot) {
			w.block(b)
		}
		w.closeLists(0)
		w.WriteString("</section>\n")
	}
	return w.String(), nil
}

func (w *writer) block(b *block) {
	if b.kind == paragraph && w.item(b) {
		return
	}
	w.closeLists(0)
	switch b.kind {
	case paragraph:
		fmt.Fprintf(w, "<p>%s</p>\n", w.spell(b.lines, w.number))
	case heading:
		fmt.Fprintf(w, "<h%d>%s</h%[1]d>\n", b.level, w.spell(b.lines, w.number))
	case boilerplate:
		fmt.Fprintf(w, "<p %s>%s</p>\n", page.AttrBoilerplate, w.spell(b.lines, w.number))
	case code:
		fmt.Fprintf(w, "<pre>%s</pre>\n", html.EscapeString(typed(b)))
	case tabular:
		w.table(b.parts)
	}
}

// Other markers, such as "(a)" and "[3]", are cited as they stand, and so stay in the text.
var itemNumber = regexp.MustCompile(`^([1-9]\d{0,2})[.)]$`)

// item writes a paragraph as an item of a list, and reports whether it is one.
func (w *writer) item(b *block) bool {
	first := b.lines[0]
	marker := first.First().Text
	if len(first.Words) < 2 || !geom.IsMarker(marker) {
		return false
	}
	own, value := list{"ul", first.Left}, ""
	if number := itemNumber.FindStringSubmatch(marker); number != nil {
		own.tag, value = "ol", ` value="`+number[1]+`"`
	} else if geom.IsOrdinal(marker) || !geom.IsBullet(marker) && !geom.HasLetters(first.Words[1].Text) {
		return false // A dash before a number is its sign.
	}
	// Within a few ems a marker further right is nested; beyond them it is in the next column.
	const slack, deepest = 0.8, 6
	depth := len(w.lists)
	for depth > 0 && own.left < w.lists[depth-1].left+slack*first.Size {
		depth--
	}
	if depth > 0 && own.left > w.lists[depth-1].left+deepest*first.Size {
		depth = 0
	}
	if depth < len(w.lists) && w.lists[depth].tag == own.tag {
		w.closeLists(depth + 1)
		w.lists[depth] = own
		w.WriteString("</li>\n")
	} else {
		w.closeLists(depth)
		w.lists = append(w.lists, own)
		fmt.Fprintf(w, "<%s>\n", own.tag)
	}
	lines := slices.Clone(b.lines)
	lines[0].Phrase = geom.NewPhrase(first.Words[1:])
	fmt.Fprintf(w, "<li%s>%s", value, w.spell(lines, w.number))
	return true
}

func (w *writer) closeLists(depth int) {
	for _, open := range slices.Backward(w.lists[depth:]) {
		fmt.Fprintf(w, "</li>\n</%s>\n", open.tag)
	}
	w.lists = w.lists[:depth]
}

// typed returns the lines of a block in a typewriter face, with their indents and spaces.
func typed(b *block) string {
	const maxSpaces = 200 // A line that is any wider is off the page.
	var text strings.Builder
	for i, line := range b.lines {
		if i > 0 {
			text.WriteByte('\n')
			if line.Top-b.lines[i-1].Bottom > line.Size {
				text.WriteByte('\n')
			}
		}
		right := b.Left
		for _, word := range line.Words {
			advance := max(1, word.Width()/float64(utf8.RuneCountInString(word.Text)))
			spaces := int(min(maxSpaces, max(0, math.Round((word.Left-right)/advance))))
			if right > b.Left && word.Left-right >= geom.TouchGap*word.Size {
				spaces = max(1, spaces)
			}
			text.WriteString(strings.Repeat(" ", spaces) + word.Text)
			right = word.Right
		}
	}
	return text.String()
}

func (w *writer) table(parts []tablePart) {
	w.WriteString("<table>\n")
	first := parts[0]
	if first.HeaderRows > 0 {
		w.WriteString("<thead>\n")
		w.rows(first, 0, first.HeaderRows, "th")
		w.WriteString("</thead>\n")
	}
	parts[0].skip = first.HeaderRows
	for _, part := range parts {
		fmt.Fprintf(w, "<tbody%s>\n", pageAttribute(part.sheet.Number))
		w.rows(part, part.skip, len(part.Slots), "td")
		w.WriteString("</tbody>\n")
	}
	w.WriteString("</table>\n")
}

// rows writes a group of rows. In HTML no cell reaches from one group into the next.
func (w *writer) rows(part tablePart, from, to int, tag string) {
	group := table.Table{Slots: part.Slots[from:to]}
	for r, slots := range group.Slots {
		w.WriteString("<tr>")
		for c, cell := range slots {
			rows, columns := group.Span(r, c)
			if rows == 0 {
				continue
			}
			w.WriteString("<" + tag)
			if rows > 1 {
				fmt.Fprintf(w, ` rowspan="%d"`, rows)
			}
			if columns > 1 {
				fmt.Fprintf(w, ` colspan="%d"`, columns)
			}
			w.WriteString(">")
			if cell != nil {
				w.WriteString(w.spell(part.sheet.block(paragraph, cell.Lines...).lines, part.sheet.Number))
			}
			w.WriteString("</" + tag + ">")
		}
		w.WriteString("</tr>\n")
	}
}
