package support

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze/entities"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/date"
	"semantic-browser/internal/text/figure"
	"semantic-browser/internal/text/sentence"
)

// details are what a model overlooks, and so what is compared exactly: a text's numbers, dates and names.
type details struct {
	figures []quantity
	// codes are words with a digit that are no number, such as "A380".
	codes []string
	// names are runs of capitalised words, without case or accents. A month is one too.
	names [][]string
	words map[string]bool
	// negations counts the words that reverse a clause.
	negations int
}

type quantity struct {
	figure.Figure
	written string
	// side is 1 for "more than 5", and -1 for "less than 5".
	side int
}

var sides = map[string]int{
	"over": 1, "above": 1, "more than": 1, "at least": 1, "under": -1, "below": -1, "less than": -1, "fewer than": -1, "at most": -1,
}

// detailsOf takes a sentence's first word for a name only if opensWithName, since it has a capital anyway.
func detailsOf(words string, opensWithName bool) details {
	d := details{words: map[string]bool{}}
	tokens := sentence.Tokens(words)
	inName := false
	for i := 0; i < len(tokens); i++ {
		token, form := tokens[i], formOf(tokens[i])
		d.words[form] = true
		if token.Negates() {
			d.negations++
		}
		if ordinal := slices.Index(ordinals, form); ordinal >= 0 {
			d.words[strconv.Itoa(ordinal+1)+"th"] = true
		}
		f, length := figure.At(tokens, i)
		isName := token.IsCapitalized() && (i > 0 || opensWithName) && !isFunctionWord(token, i)
		switch {
		case length > 0 && token.Lower != "one": // which is as often a pronoun
			d.figures = append(d.figures, quantity{f, words[token.Start:tokens[i+length-1].End], sideOf(tokens[:i])})
			i, isName = i+length-1, false
		case strings.ContainsFunc(form, unicode.IsDigit):
			d.codes, isName = append(d.codes, form), false
		case isName && inName:
			d.names[len(d.names)-1] = append(d.names[len(d.names)-1], form)
		case isName:
			d.names = append(d.names, []string{form})
		}
		inName = isName && !strings.HasSuffix(token.Lower, "'s")
	}
	d.addDates(words)
	return d
}

var ordinals = strings.Fields(`first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
	fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`)

// formOf drops case, accents, a possessive and the points of an abbreviation.
func formOf(token sentence.Token) (form string) {
	for part := range text.Tokens(strings.TrimSuffix(token.Lower, "'s")) {
		if part.InSequence() {
			form += part.Form
		}
	}
	return form
}

// isFunctionWord spares "US", "May" and the "A" of "Plan A".
func isFunctionWord(token sentence.Token, position int) bool {
	isLabel := position > 0 && token.Text != "I" && token.Text == strings.ToUpper(token.Text)
	return text.IsStopWord(token.Lower) && !isLabel && token.Text != "May"
}

func sideOf(before []sentence.Token) int {
	phrase := ""
	for _, token := range slices.Backward(before[max(len(before)-3, 0):]) {
		if token.IsWord() {
			if phrase = strings.TrimSpace(token.Lower + " " + phrase); sides[phrase] != 0 {
				break
			}
		}
	}
	return sides[phrase]
}

// addDates lets "2020-03-05" and "Mar. 5th, 2020" bear out "5 March 2020".
func (d *details) addDates(words string) {
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		if d.words[name] || d.words[name[:3]] || d.words[name[:min(4, len(name))]] {
			d.words[name], d.words[name[:3]] = true, true
		}
	}
	for _, match := range date.Find(words, "en") {
		if day, err := time.Parse(time.DateOnly, match.Date); err == nil {
			d.words[strings.ToLower(day.Month().String())] = true
			for _, number := range []int{day.Day(), int(day.Month()), day.Year()} {
				d.words[figure.Figure{Value: float64(number)}.String()] = true
			}
		}
	}
}

// opensWithName asks the tagger of entities.
func opensWithName(words string) bool {
	block := page.Block{Kind: page.KindParagraph, Text: words, Span: page.Span{0, utf8.RuneCountInString(words)}}
	found, _, _ := entities.Extract(context.Background(), entities.Input{Blocks: []page.Block{block}, Language: "en"})
	return slices.ContainsFunc(found, func(e page.Entity) bool { return e.Mentions[0].Span.Start() == 0 })
}

// missingFrom lists the details that the evidence does not bear out.
func (d *details) missingFrom(evidence *details) (missing []string) {
	for _, q := range d.figures {
		if !evidence.hasQuantity(q) {
			missing = append(missing, q.written)
		}
	}
	for _, code := range d.codes {
		if !evidence.hasCode(code) {
			missing = append(missing, code)
		}
	}
	for _, name := range d.names {
		if !evidence.hasName(name) {
			missing = append(missing, strings.Join(name, " "))
		}
	}
	return missing
}

// numberIn returns the number of "3rd", "5kg" or "05".
func numberIn(code string) string {
	return strings.TrimLeft(strings.TrimRightFunc(code, unicode.IsLetter), "0")
}

// hasCode lets "third" and "3" bear out "3rd", and 1932 "1930s" and "20th" (century).
func (d *details) hasCode(code string) bool {
	number := numberIn(code)
	return d.words[code] || d.words[number+"th"] || slices.ContainsFunc(d.figures, func(q quantity) bool {
		year := int(q.Value)
		periods := []string{fmt.Sprint(year/10*10, "s"), fmt.Sprint(year%100/10*10, "s"), fmt.Sprint(year/100*100, "s"), fmt.Sprint(year/100+1, "th")}
		return q.String() == number || len(q.written) == len("2000") && slices.Contains(periods, code)
	})
}

func (d *details) hasQuantity(q quantity) bool {
	if slices.ContainsFunc(d.figures, q.followsFrom) || slices.ContainsFunc(d.codes, func(code string) bool { return numberIn(code) == q.String() }) {
		return true
	}
	// The parts of a date are among the words, and not among the figures.
	return q.Unit == "" && d.words[q.String()] && !slices.ContainsFunc(d.figures, func(f quantity) bool { return strings.HasPrefix(f.written, q.String()+" ") })
}

// followsFrom reports whether a quantity is another, or says that it rounds or bounds it.
func (q quantity) followsFrom(shown quantity) bool {
	switch {
	case q.Unit != shown.Unit && q.Unit != "" && shown.Unit != "":
		return false
	case math.Abs(q.Value) == math.Abs(shown.Value) && (q.Value >= 0 || shown.Value < 0): // A fall of 5% may be shown as -5%.
		return true
	case shown.Rough || shown.side != 0 || q.IsYear || shown.IsYear:
		return false
	case q.side != 0:
		const loosestBound = 2
		return float64(q.side)*(shown.Value-q.Value) > 0 && max(q.Value, shown.Value) < loosestBound*min(q.Value, shown.Value)
	default:
		return (q.Rough || q.Step != 1 && q.Step > shown.Step) && q.Equals(shown.Figure)
	}
}

// hasName accepts a name in full, by its initials, or by a part that the evidence does not give to another:
// "Obama" bears out "Barack Obama", and "Michelle Obama" does not.
func (d *details) hasName(name []string) bool {
	isInitials := func(word string) bool {
		return slices.ContainsFunc(d.names, func(shown []string) bool { return len(word) > 1 && strings.HasPrefix(initialsOf(shown), word) })
	}
	if !slices.ContainsFunc(name, func(word string) bool { return !d.hasWord(word) && !isInitials(word) }) && !d.mixes(name) {
		return true
	}
	return slices.ContainsFunc(d.names, func(shown []string) bool {
		isPart := !slices.ContainsFunc(shown, func(word string) bool { return !slices.Contains(name, word) })
		return isPart || len(name) > 1 && slices.Contains(shown, initialsOf(name))
	})
}

// mixes reports whether a name begins as one of the evidence's does, and ends as another.
func (d *details) mixes(name []string) bool {
	inName := func(words ...string) bool {
		return slices.ContainsFunc(d.names, func(shown []string) bool {
			return len(shown) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(shown, word) })
		})
	}
	first, last := name[0], name[len(name)-1]
	return inName(first) && inName(last) && !inName(first, last)
}

// adjectiveEndings turn "Canada" into "Canadian".
var adjectiveEndings = []string{"ian", "an", "ese", "ish"}

func (d *details) hasWord(word string) bool {
	if d.words[word] {
		return true
	}
	const shortestRoot = 4
	for _, ending := range adjectiveEndings {
		if root, has := strings.CutSuffix(word, ending); has && len(root) >= shortestRoot {
			if d.words[root] || d.words[root+"a"] || d.words[root+"ia"] || d.words[root+"e"] || d.words[root+"y"] {
				return true
			}
		}
	}
	return false
}

func initialsOf(name []string) (initials string) {
	for _, word := range name {
		first, _ := utf8.DecodeRuneInString(word)
		initials += string(first)
	}
	return initials
}
