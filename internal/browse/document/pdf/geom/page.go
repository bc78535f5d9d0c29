// Package geom describes what stands where on a page, and groups words into phrases and rows.
package geom

import "math"

// Page is what was found on one page.
type Page struct {
	// Number counts from 1.
	Number        int
	Width, Height float64
	// Words are in the order in which they were drawn, which is often the order of reading.
	Words []Word
	Drawing
	// OCR says that the words were recognised in a picture of the page.
	OCR bool
}

// Drawing is what a page shows besides text.
type Drawing struct {
	// Horizontal and Vertical are ruling lines and the edges of shaded areas, with no thickness.
	Horizontal, Vertical []Box
	// Figures are pictures, curves and slanted lines.
	Figures []Box
}

// Word is text without a space, in one style.
type Word struct {
	Box
	Style
	Text string
	// Link is the address that the word leads to.
	Link string
	// Order is the word's index in Page.Words.
	Order int
	// Turn is how many quarter turns clockwise its text is from upright, or Slanted.
	Turn int
}

// Slanted is the Turn of text that runs along neither axis.
const Slanted = -1

// Style is how a word is set.
type Style struct {
	// Size is the type's size in points: the em by which gaps are judged.
	Size float64
	// Family is the typeface, without its weight and slant.
	Family, Color string
	Bold, Italic  bool
}

// Upright returns the page as it looks when text with the given Turn is upright.
func (p Page) Upright(turn int) Page {
	for range turn {
		width := p.Width
		left := func(b Box) Box { return Box{b.Top, width - b.Right, b.Bottom, width - b.Left} }
		all := func(boxes []Box) []Box {
			turned := make([]Box, len(boxes))
			for i, box := range boxes {
				turned[i] = left(box)
			}
			return turned
		}
		words := make([]Word, len(p.Words))
		for i, word := range p.Words {
			if word.Box = left(word.Box); word.Turn != Slanted {
				word.Turn = (word.Turn + 3) % 4
			}
			words[i] = word
		}
		p.Width, p.Height, p.Words = p.Height, p.Width, words
		p.Drawing = Drawing{Horizontal: all(p.Vertical), Vertical: all(p.Horizontal), Figures: all(p.Figures)}
	}
	return p
}

// Tally finds the style that most text is in.
type Tally struct {
	letters   map[Style]int
	Commonest Style
}

// Add counts the letters of words.
func (t *Tally) Add(words []Word) {
	if t.letters == nil {
		t.letters = map[Style]int{}
	}
	for _, word := range words {
		style := word.Style
		style.Size = math.Round(style.Size*3) / 3
		if t.letters[style] += len(word.Text); t.letters[style] > t.letters[t.Commonest] {
			t.Commonest = style
		}
	}
}

// Letters is how much text is in the commonest style.
func (t *Tally) Letters() int { return t.letters[t.Commonest] }

// StyleOf returns the style that most of the words' text is in.
func StyleOf(words []Word) Style {
	if Count(words, func(word Word) bool { return word.Style != words[0].Style }) == 0 && len(words) > 0 {
		return words[0].Style
	}
	var tally Tally
	tally.Add(words)
	return tally.Commonest
}
