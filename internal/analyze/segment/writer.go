package segment

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// gap is white space that is owed before the next visible character. Where
// several meet, the widest wins.
type gap uint8

const (
	gapNone gap = iota
	gapSpace
	gapCell
	gapLine
)

var gapBytes = [...]byte{gapSpace: ' ', gapCell: '\t', gapLine: '\n'}

const blockSeparator = "\n\n"

// writer builds the text. It holds white space back until something visible
// follows, so that no block, link, mark or cell starts or ends with it.
type writer struct {
	text []byte
	// position is the length of text in code points.
	position int
	gap      gap
	// kept is white space that is owed exactly as it stood.
	kept []byte
	// blankCells each owe a tab, so that the next cell stays in its column.
	blankCells int
}

func (w *writer) owe(g gap) { w.gap = max(w.gap, g) }

func (w *writer) owesSpace() bool { return w.gap != gapNone || len(w.kept) > 0 }

func (w *writer) append(text string) {
	w.text = append(w.text, text...)
	w.position += utf8.RuneCountInString(text)
}

// settle writes the white space that is owed.
func (w *writer) settle() {
	if w.gap > gapSpace || w.gap == gapSpace && len(w.kept) == 0 {
		w.text = append(w.text, gapBytes[w.gap])
		w.position++
	}
	for ; w.blankCells > 0; w.blankCells-- {
		w.append("\t")
	}
	if len(w.kept) > 0 {
		w.append(string(w.kept))
	}
	w.forget()
}

func (w *writer) forget() { w.gap, w.kept, w.blankCells = gapNone, w.kept[:0], 0 }

// keepIndentation drops what is owed, except the start of the last kept line.
func (w *writer) keepIndentation() {
	w.gap, w.kept = gapNone, append(w.kept[:0], w.kept[bytes.LastIndexByte(w.kept, '\n')+1:]...)
}

// lastRune returns the last visible character.
func (w *writer) lastRune() rune {
	last, _ := utf8.DecodeLastRune(w.text)
	return last
}

// isBlank reports whether a character shows as white space.
func isBlank(char rune) bool { return unicode.IsSpace(char) }

// isInvisible reports whether a character shows as nothing and joins nothing:
// controls, the soft hyphen, and the zero-width spaces.
func isInvisible(char rune) bool {
	switch char {
	case '\u00ad', '\u200b', '\u2060', '\ufeff':
		return true
	}
	return unicode.IsControl(char) && !isBlank(char)
}

// visibleRun returns how many bytes and code points at the start of text can be
// copied as they are: visible characters, and single spaces between them.
func visibleRun(text string) (size, count int) {
	for size < len(text) {
		char := text[size]
		switch {
		case isPrintableASCII(char):
			size++
		case char == ' ' && size > 0 && size+1 < len(text) && isPrintableASCII(text[size+1]):
			size++
		case char < utf8.RuneSelf:
			return size, count
		default:
			wide, width := utf8.DecodeRuneInString(text[size:])
			if isBlank(wide) || isInvisible(wide) {
				return size, count
			}
			size += width
		}
		count++
	}
	return size, count
}

func isPrintableASCII(char byte) bool { return ' ' < char && char <= '~' }
