// Package figure reads the numbers of English text, with what the words around them say.
package figure

import (
	"math"
	"strconv"
	"strings"

	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

// Figure is a number with what the words around it say of it.
type Figure struct {
	Value float64
	// Step is the last place that was written: 100,000 for "1.2 million".
	Step float64
	// Unit is "%", a currency sign, or "".
	Unit   string
	IsYear bool
	// Names is set when the number picks a thing out, as in "Python 3", and measures nothing.
	Names bool
	// Bounds is set for "more than 5", and Rough for "about 5".
	Bounds, Rough bool
}

var (
	smallNumbers = map[string]float64{
		"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
		"eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
	}
	magnitudes = map[string]float64{"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
	// moneyMagnitudes follow a sum of money only: "5m" alone may be metres.
	moneyMagnitudes = map[string]float64{"k": 1e3, "m": 1e6, "b": 1e9}

	currencies = sentence.Set(`$ € £ ¥ ₹`)
	roughWords = sentence.Set(`about around approximately roughly nearly almost some estimated circa ~`)
	boundWords = sentence.Set(`than over under least most to above below within between from by and or < > - –`)
	labelWords = sentence.Set(`version step level phase stage room page chapter section part number no model type class grade line item
		option day week round season episode table figure port code rule case group age aged #`)
	yearLeads = sentence.Set(`in since until during of from to by before after for , ( and between - –`)
)

// At reads the number that starts at a token, and returns how many tokens it takes, or 0.
func At(tokens []sentence.Token, i int) (Figure, int) {
	word := func(at int) string {
		if at < 0 || at >= len(tokens) {
			return ""
		}
		return tokens[at].Lower
	}
	digits := strings.TrimRight(word(i), "bkmn")
	value, isSmall := smallNumbers[word(i)]
	f := Figure{Value: value, Step: 1}
	if !isSmall && !f.parse(digits) {
		return f, 0
	}
	lead, length := i-1, 1
	if currencies[word(lead)] {
		f.Unit, lead = word(lead), lead-1
	}
	if isMinus(tokens, lead) {
		f.Value, lead = -f.Value, lead-1
	}
	scale := magnitudes[word(i+1)]
	if suffix := word(i)[len(digits):]; suffix != "" && !isSmall {
		if scale = max(magnitudes[suffix], moneyMagnitudes[suffix]); scale == 0 || f.Unit == "" && suffix != "bn" {
			return f, 0
		}
	} else if scale > 0 {
		length++
	}
	f.Value, f.Step = f.Value*max(1, scale), f.Step*max(1, scale)
	switch {
	case word(i+length) == "%", word(i+length) == "percent":
		f.Unit, length = "%", length+1
	case word(i+length) == "per" && word(i+length+1) == "cent":
		f.Unit, length = "%", length+2
	}
	named := lead >= 0 && tokens[lead].IsCapitalized() && !text.StopWords("en")[word(lead)] && !roughWords[word(lead)]
	f.IsYear = f.Unit == "" && length == 1 && len(word(i)) == 4 && f.Step == 1 && f.Value >= 1000 && f.Value < 2100 &&
		(lead < 0 || named || yearLeads[word(lead)] || word(lead) == "the" || word(lead) == "its")
	f.Names = f.Unit == "" && !f.IsYear && (named || labelWords[word(lead)])
	f.Bounds, f.Rough = boundWords[word(lead)], roughWords[word(lead)]
	return f, length
}

func isMinus(tokens []sentence.Token, i int) bool {
	return i >= 0 && (tokens[i].Text == "-" || tokens[i].Text == "−") && tokens[i].End == tokens[i+1].Start &&
		(i == 0 || tokens[i-1].End < tokens[i].Start)
}

// parse reads "1,234.5". It refuses "1,5" and "1.2.3", which are no English numbers.
func (f *Figure) parse(digits string) bool {
	if digits == "" || strings.Trim(digits, "0123456789,.") != "" {
		return false
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	for _, group := range strings.Split(whole, ",")[1:] {
		if len(group) != 3 {
			return false
		}
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	f.Value, f.Step = value, math.Pow10(-len(fraction))
	return err == nil
}

// Equals reports whether one figure is the other, perhaps rounded.
func (f Figure) Equals(other Figure) bool {
	const roughMargin = 0.1
	gap := math.Abs(f.Value - other.Value)
	if (f.Rough || other.Rough) && gap <= roughMargin*math.Abs(f.Value) && !f.IsYear {
		return true
	}
	return gap <= max(f.Step, other.Step)/2
}

// IsDistinctive reports whether a figure has too many digits to recur by chance.
func (f Figure) IsDistinctive() bool {
	digits := strconv.FormatFloat(math.Round(math.Abs(f.Value)/f.Step), 'f', 0, 64)
	return !f.IsYear && len(strings.Trim(digits, "0")) >= 3
}

// Magnitude returns 1e6 for "million" or "millions", and 0 for a word that is no such.
func Magnitude(word string) float64 { return magnitudes[strings.TrimSuffix(word, "s")] }

func (f Figure) String() string { return strconv.FormatFloat(f.Value, 'f', -1, 64) }
