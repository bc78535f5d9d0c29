package extract

import (
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/browse/document/pdf/geom"
)

// parseWords reads the output of pdftotext -bbox, and reports whether it was within maxWords.
func (f *File) parseWords(r io.Reader) bool {
	var open html.Token
	count := 0
	for token := range tokens(r) {
		measure := func(name string) float64 { return number(attribute(open, name)) }
		if token.Type != html.TextToken {
			switch open = token; tagOf(token) {
			case "page":
				f.Pages = append(f.Pages, geom.Page{Number: len(f.Pages) + 1, Width: measure("width"), Height: measure("height")})
			case "meta":
				if attribute(token, "name") == "Author" {
					f.Author = printable(attribute(token, "content"))
				}
			}
			continue
		}
		switch tag, text := tagOf(open), printable(token.Data); {
		case tag == "title":
			f.Title = text
		case tag == "word" && text != "" && len(f.Pages) > 0:
			if count++; count > maxWords {
				return false
			}
			box := point(measure("xmin"), measure("ymin")).Union(point(measure("xmax"), measure("ymax")))
			last := &f.Pages[len(f.Pages)-1]
			last.Words = append(last.Words, geom.Word{Box: box, Text: text})
		}
	}
	return true
}

func point(x, y float64) geom.Box { return geom.Box{Left: x, Top: y, Right: x, Bottom: y} }

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st")

// tidy undoes the ways in which a page draws a word as several, and numbers the words.
func tidy(words []geom.Word) []geom.Word {
	for i := range words {
		fitSize(&words[i])
	}
	words = joinLetters(joinSlanted(joinAccents(dropLeaders(dropOverprint(words)))))
	for i := range words {
		words[i].Order, words[i].Text = i, ligatures.Replace(words[i].Text)
	}
	return words
}

// fitSize makes a word's size and height agree. Either can be absurd: a bitmap font has no true size,
// and a mathematical one declares the height of its tallest sign.
func fitSize(word *geom.Word) {
	box := word.Box
	if word.Turn%2 == 1 {
		box = box.Transpose()
	}
	perLetter := box.Width() / float64(utf8.RuneCountInString(word.Text))
	if word.Size == 0 {
		word.Size = box.Height()
	}
	if word.Size < perLetter/2 && word.Size < 4 {
		word.Size = 2 * perLetter
	}
	word.Size = max(word.Size, 1)
	if box.Height() < 0.6*word.Size || box.Height() > 1.25*word.Size {
		baseline := box.Bottom - 0.23*box.Height()
		box.Top, box.Bottom = baseline-0.85*word.Size, baseline+0.25*word.Size
	}
	if word.Turn == 0 {
		word.Box = box
	}
}

// dropOverprint drops the copies by which a page makes text bold, or gives it a shadow.
func dropOverprint(words []geom.Word) []geom.Word {
	type place struct {
		text string
		x, y int
	}
	const cell = 8 // points, above any shadow's offset
	seen, kept := make(map[place]geom.Box, len(words)), words[:0]
	for _, word := range words {
		copied := false
		for _, corner := range [][2]float64{{-2, -2}, {-2, 2}, {2, -2}, {2, 2}} {
			box, ok := seen[place{word.Text, int((word.Left + corner[0]) / cell), int((word.Top + corner[1]) / cell)}]
			if ok && geom.Near(box.Left, word.Left, 0.1*word.Size) && geom.Near(box.Top, word.Top, 0.15*word.Size) {
				copied = true
			}
		}
		if !copied {
			seen[place{word.Text, int(word.Left / cell), int(word.Top / cell)}] = word.Box
			kept = append(kept, word)
		}
	}
	return kept
}

// leaderDots are more than an ellipsis and a full stop.
const leaderDots = 5

var leader = regexp.MustCompile(`[.·]{5,}|…{2,}\.*`)

// dropLeaders drops the dots that lead the eye from a label to its figure.
func dropLeaders(words []geom.Word) []geom.Word {
	isDot := func(word geom.Word) bool { return word.Text == "." || word.Text == "·" }
	words = joinRuns(words, leaderDots, func(before, word geom.Word) bool {
		return isDot(before) && isDot(word) && before.Level(word.Box) && word.Left-before.Right < word.Size
	}, func([]geom.Word) []geom.Word { return nil })
	kept := make([]geom.Word, 0, len(words))
	for _, word := range words {
		if !strings.Contains(word.Text, "..") && !strings.ContainsAny(word.Text, "·…") {
			kept = append(kept, word)
			continue
		}
		parts := leader.Split(word.Text, 2)
		if len(parts) == 1 {
			kept = append(kept, word)
			continue
		}
		// The parts' widths are not known, and a letter takes about half an em.
		width := func(text string) float64 {
			return min(word.Width()/2, 0.5*word.Size*float64(utf8.RuneCountInString(text)))
		}
		label, figure := word, word
		label.Text, label.Right = parts[0], word.Left+width(parts[0])
		figure.Text, figure.Left = parts[1], word.Right-width(parts[1])
		kept = append(kept, label, figure)
	}
	return slices.DeleteFunc(kept, func(word geom.Word) bool { return word.Text == "" })
}

var accents = map[rune]string{
	'`': "\u0300", '´': "\u0301", 'ˆ': "\u0302", '˜': "\u0303", '¯': "\u0304", '˘': "\u0306", '˙': "\u0307",
	'¨': "\u0308", '˚': "\u030a", '˝': "\u030b", 'ˇ': "\u030c", '¸': "\u0327",
}

// joinAccents puts together a letter and the accent that was drawn over it just before, as TeX does.
func joinAccents(words []geom.Word) []geom.Word {
	for i := 1; i < len(words); i++ {
		before, word := &words[i-1], &words[i]
		last, first := geom.LastRune(before.Text), geom.FirstRune(word.Text)
		if accent, ok := accents[last]; ok && unicode.IsLetter(first) && word.Left < before.Right && before.Touches(word.Box, 0) {
			letter := strings.ReplaceAll(string(first), "ı", "i")
			word.Text = strings.TrimSuffix(before.Text, string(last)) + norm.NFC.String(letter+accent) + word.Text[len(string(first)):]
			word.Left, before.Text = min(word.Left, before.Left), ""
		}
	}
	return slices.DeleteFunc(words, func(word geom.Word) bool { return word.Text == "" })
}

// joinRuns replaces each run of at least so many single letters, in which each follows the last, by
// what join makes of it.
func joinRuns(words []geom.Word, least int, follows func(before, word geom.Word) bool, join func([]geom.Word) []geom.Word) []geom.Word {
	isLetter := func(i int) bool { return utf8.RuneCountInString(words[i].Text) == 1 }
	joined := make([]geom.Word, 0, len(words))
	for start, i := 0, 1; i <= len(words); i++ {
		if i < len(words) && isLetter(i-1) && isLetter(i) && follows(words[i-1], words[i]) {
			continue
		}
		if run := words[start:i]; len(run) >= least {
			joined = append(joined, join(run)...)
		} else {
			joined = append(joined, run...)
		}
		start = i
	}
	return joined
}

// joinSlanted makes one word of slanted text, of which poppler gives each letter by itself.
func joinSlanted(words []geom.Word) []geom.Word {
	// Along the nearer axis the letters abut; across it they overlap, and each stands a step further.
	gap := func(before, word geom.Word) float64 {
		return -min(before.OverlapX(word.Box), before.OverlapY(word.Box))
	}
	size := func(word geom.Word) float64 { return max(word.Width(), word.Height()) }
	return joinRuns(words, 3, func(before, word geom.Word) bool {
		step := min(math.Abs(word.MidX()-before.MidX()), math.Abs(word.MidY()-before.MidY()))
		return step > 0.04*size(word) && geom.Near(gap(before, word), 0.2*size(word), 0.3*size(word))
	}, func(letters []geom.Word) []geom.Word {
		whole := letters[0]
		for i, letter := range letters[1:] {
			before := letters[i]
			if (letter.MidY() > before.MidY()) != (letters[1].MidY() > whole.MidY()) {
				return letters // Powers and indices go up and down.
			}
			if gap(before, letter) > 0.12*size(letter) {
				whole.Text += " "
			}
			whole.Text += letter.Text
		}
		whole.Box, whole.Size, whole.Turn = geom.Around(letters), size(letters[0]), geom.Slanted
		return []geom.Word{whole}
	})
}

// joinLetters makes words of text whose letters are spaced out.
func joinLetters(words []geom.Word) []geom.Word {
	return joinRuns(words, 3, func(before, word geom.Word) bool {
		return word.Turn == 0 && before.Style == word.Style && before.Level(word.Box) &&
			geom.Near(word.Left-before.Right, 0.4*word.Size, 0.45*word.Size)
	}, func(letters []geom.Word) []geom.Word {
		var gaps []float64
		for i, letter := range letters[1:] {
			gaps = append(gaps, (letter.Left-letters[i].Right)/letter.Size)
		}
		tracking := geom.Median(gaps)
		if tracking > 0.45 || geom.Share(letters, func(w geom.Word) bool { return unicode.IsLetter(geom.FirstRune(w.Text)) }) < 0.6 {
			return letters
		}
		joined := []geom.Word{letters[0]}
		for i, letter := range letters[1:] {
			if last := &joined[len(joined)-1]; gaps[i] < tracking+0.13 {
				last.Text, last.Right = last.Text+letter.Text, letter.Right
			} else {
				joined = append(joined, letter)
			}
		}
		return joined
	})
}
