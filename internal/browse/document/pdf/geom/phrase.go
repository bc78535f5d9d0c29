package geom

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Gaps between words, in ems.
const (
	// TouchGap is no space at all.
	TouchGap = 0.1
	// wordGap is the widest ordinary space: that of a typewriter face, and a little.
	wordGap = 0.68
	// figureGap parts two numbers: tables set them closer than words.
	figureGap = 0.42
	// justifiedGap is the widest that justification stretches a space.
	justifiedGap = 2.0
	// markerGap is the widest tab after a list's marker.
	markerGap = 3.2
)

// Phrase is words that follow one another on a line, from left to right.
type Phrase struct {
	Box
	Style
	Words []Word
	// Text is for judging the phrase. What a reader gets is spelled from Words.
	Text string
}

// NewPhrase makes a phrase of one or more words.
func NewPhrase(words []Word) Phrase {
	phrase := Phrase{Box: Around(words), Style: StyleOf(words), Words: words}
	var text strings.Builder
	for i, word := range words {
		if i > 0 && Spaced(words[i-1], word) {
			text.WriteByte(' ')
		}
		text.WriteString(word.Text)
	}
	phrase.Text = text.String()
	// A bullet or a power from another font must not make the line taller.
	if usual := Filter(words, func(word Word) bool { return Near(word.Size, phrase.Size, 0.5) }); len(usual) > 0 {
		longest := slices.MaxFunc(usual, func(a, b Word) int { return len(a.Text) - len(b.Text) })
		phrase.Top, phrase.Bottom = longest.Top, longest.Bottom
	}
	return phrase
}

// Join makes one phrase of several on a line.
func Join(phrases ...Phrase) Phrase {
	if len(phrases) == 1 {
		return phrases[0]
	}
	return NewPhrase(WordsOf(phrases))
}

// WordsOf returns the words of all the phrases.
func WordsOf(phrases []Phrase) []Word {
	var words []Word
	for _, phrase := range phrases {
		words = append(words, phrase.Words...)
	}
	return words
}

// TextOf returns the text of all the phrases, for judging them.
func TextOf(phrases []Phrase) string {
	texts := make([]string, len(phrases))
	for i, phrase := range phrases {
		texts[i] = phrase.Text
	}
	return strings.Join(texts, " ")
}

// Spaced reports whether a space stands between a word and the next.
func Spaced(before, word Word) bool {
	// A drop cap stands clear of the rest of its word. A and I may be words of their own.
	isInitial := before.Size > 2*word.Size && utf8.RuneCountInString(before.Text) == 1 && unicode.IsUpper(FirstRune(before.Text))
	if isInitial && StartsLower(word.Text) && before.Text != "A" && before.Text != "I" {
		return false
	}
	return before.Turn != 0 || -before.OverlapX(word.Box) >= TouchGap*min(before.Size, word.Size)
}

// First returns the leftmost word.
func (p Phrase) First() Word { return p.Words[0] }

// Last returns the rightmost word.
func (p Phrase) Last() Word { return p.Words[len(p.Words)-1] }

// DrawnAfter returns how many words after the end of before the phrase was drawn: 1 if it came next.
func (p Phrase) DrawnAfter(before Phrase) int { return p.First().Order - before.Last().Order }

// Phrases groups words into phrases, from top to bottom. No phrase crosses a vertical rule.
func Phrases(words []Word, vertical []Box) []Phrase {
	ruled := func(before, word Word) bool {
		gap := Box{before.Right - 1, word.MidY(), word.Left + 1, word.MidY()}
		return Spaced(before, word) && slices.ContainsFunc(vertical, func(rule Box) bool { return rule.Touches(gap, 0) })
	}
	// Words that were drawn together come first, so that text which is printed over other text stays apart.
	var runs []Phrase
	for start, i := 0, 1; i <= len(words); i++ {
		if i < len(words) {
			if near := adjoins(words[i-1], words[i]) || justified(words, i); near && !ruled(words[i-1], words[i]) {
				continue
			}
		}
		runs, start = append(runs, NewPhrase(words[start:i:i])), i
	}
	var phrases []Phrase
	for _, chain := range Chains(runs, func(left, right Phrase) bool {
		near := adjoins(left.Last(), right.First()) || attaches(left, right)
		return near && !ruled(left.Last(), right.First())
	}) {
		phrases = append(phrases, Join(chain...))
	}
	return phrases
}

// attaches reports whether left is a list's marker or a currency's sign that is set apart from what it belongs to.
func attaches(left, right Phrase) bool {
	if isCurrency(left.Text) {
		return IsFigure(right.Text)
	}
	marks := IsBullet(left.Text) || IsOrdinal(left.Text)
	return marks && right.Left-left.Right < markerGap*right.Size && HasLetters(right.Text) && !IsFigure(right.Text)
}

func isCurrency(text string) bool {
	return utf8.RuneCountInString(text) == 1 && unicode.Is(unicode.Sc, FirstRune(text))
}

func adjoins(before, word Word) bool {
	if before.Turn != 0 || word.Turn != 0 {
		return before.Turn == word.Turn && word.Order == before.Order+1 && before.Touches(word.Box, wordGap*word.Size) &&
			before.Transpose().Level(word.Transpose())
	}
	if isCurrency(word.Text) && IsFigure(before.Text) && word.Left-before.Right > figureGap*word.Size {
		return false // It belongs to the next column.
	}
	small, large := min(before.Size, word.Size), max(before.Size, word.Size)
	gap, limit := word.Left-before.Right, wordGap*min(large, 1.5*small)
	if IsFigure(before.Text) && IsFigure(word.Text) && !strings.HasSuffix(before.Text, ",") {
		limit = figureGap * large
	}
	return gap < limit && gap > -0.5*large && word.Right > before.Left && before.OverlapY(word.Box) > 0.3*small
}

// justified reports whether the gap before words[i] is a stretched space, which is as wide as the one beside it.
func justified(words []Word, i int) bool {
	gap := func(i int) float64 {
		if i < 1 || i >= len(words) || !words[i-1].Level(words[i].Box) {
			return -1
		}
		return words[i].Left - words[i-1].Right
	}
	own, size := gap(i), words[i].Size
	if own < 0 || own > justifiedGap*size || words[i].Turn != 0 {
		return false
	}
	prose := slices.ContainsFunc(words[max(0, i-2):min(len(words), i+2)], func(word Word) bool {
		return len(word.Text) > 1 && StartsLower(word.Text)
	})
	if figures := IsFigure(words[i-1].Text) && IsFigure(words[i].Text); figures || !prose {
		return false
	}
	return Near(own, gap(i-1), 0.03*size) || Near(own, gap(i+1), 0.03*size)
}

// Chains links each phrase to its neighbour on the right, where they are each other's nearest and linked
// agrees. The chains come from top to bottom.
func Chains(phrases []Phrase, linked func(left, right Phrase) bool) [][]Phrase {
	phrases = slices.Clone(phrases)
	slices.SortStableFunc(phrases, func(a, b Phrase) int { return cmp.Compare(a.Top, b.Top) })
	next, previous := slices.Repeat([]int{-1}, len(phrases)), slices.Repeat([]int{-1}, len(phrases))
	distance := func(left, right int) float64 {
		a, b := &phrases[left], &phrases[right]
		return b.Left - a.Right + max(a.MidY()-b.MidY(), b.MidY()-a.MidY())
	}
	for i := range phrases {
		for j := i + 1; j < len(phrases) && phrases[j].Top < phrases[i].Bottom; j++ {
			left, right := i, j
			if phrases[j].MidX() < phrases[i].MidX() {
				left, right = j, i
			}
			a, b := &phrases[left], &phrases[right]
			if !a.Level(b.Box) || a.Right-b.Left > 0.5*min(a.Size, b.Size) {
				continue
			}
			if next[left] < 0 || distance(left, right) < distance(left, next[left]) {
				next[left] = right
			}
			if previous[right] < 0 || distance(left, right) < distance(previous[right], right) {
				previous[right] = left
			}
		}
	}
	follows := make([]bool, len(phrases))
	for left, right := range next {
		if right >= 0 && previous[right] == left && linked(phrases[left], phrases[right]) {
			follows[right] = true
		} else {
			next[left] = -1
		}
	}
	var chains [][]Phrase
	for first := range phrases {
		if follows[first] {
			continue
		}
		var chain []Phrase
		for i := first; i >= 0; i = next[i] {
			chain = append(chain, phrases[i])
		}
		chains = append(chains, chain)
	}
	return chains
}

// Lines groups phrases that stand level, from top to bottom, and each line from left to right.
func Lines(phrases []Phrase) [][]Phrase {
	phrases = slices.Clone(phrases)
	slices.SortStableFunc(phrases, func(a, b Phrase) int { return cmp.Compare(a.MidY(), b.MidY()) })
	var lines [][]Phrase
	for start, i := 0, 1; i <= len(phrases); i++ {
		if i < len(phrases) && Near(phrases[start].MidY(), phrases[i].MidY(), 0.4*max(phrases[start].Size, phrases[i].Size)) {
			continue
		}
		line := phrases[start:i:i]
		slices.SortStableFunc(line, func(a, b Phrase) int { return cmp.Compare(a.Left, b.Left) })
		lines, start = append(lines, line), i
	}
	return lines
}
