package markup

import (
	"regexp"
	"strconv"
	"strings"
)

// Numeral is a way of counting items, by its name in HTML.
type Numeral string

// The numerals.
const (
	Bullet     Numeral = ""
	Decimal    Numeral = "1"
	LowerAlpha Numeral = "a"
	UpperAlpha Numeral = "A"
	LowerRoman Numeral = "i"
	UpperRoman Numeral = "I"
)

const (
	// Depths is how many levels a list has: nine in Word, and ten in OpenDocument.
	Depths = 10
	// maxSpelled is the greatest Roman numeral. It also keeps letters, which repeat after z, from growing without end.
	maxSpelled = 3999
	// maxLabelBytes is beyond any label. Each item repeats it.
	maxLabelBytes = 100
)

// Level says how one depth of a list is numbered.
type Level struct {
	Numeral Numeral
	Start   int
	// Label stands before an item, with %1 for the number of the outermost level, %2 for the next, and so on.
	Label string
	// Legal writes every number of the label in digits.
	Legal bool
}

// Levels are those of one list.
type Levels [Depths]Level

// Marker is what stands before one item. The zero value is a bullet.
type Marker struct {
	numeral Numeral
	number  int
	label   string
	// plain is set if the label is one number and its punctuation.
	plain bool
}

// Before returns HTML with the marker's label before it, as a numbered heading has.
func (m Marker) Before(inside string) string {
	if m.label == "" || inside == "" {
		return inside
	}
	return Escape(m.label) + " " + inside
}

// Counter numbers the items of one list.
type Counter struct {
	numbers [Depths]int
	started [Depths]bool
}

var (
	placeholder = regexp.MustCompile(`%(?:10|[1-9])`)
	plainLabel  = regexp.MustCompile(`^\(?%\d+[.)]?$`)
)

// Restart makes number that of the next item at a depth.
func (c *Counter) Restart(depth, number int) {
	depth = ClampDepth(depth)
	c.numbers[depth], c.started[depth] = number-1, true
}

// Next counts an item, and returns its marker.
func (c *Counter) Next(levels *Levels, depth int) Marker {
	depth = ClampDepth(depth)
	for above := range depth + 1 {
		if !c.started[above] {
			c.numbers[above], c.started[above] = levels[above].Start, true
		} else if above == depth {
			c.numbers[depth]++
		}
	}
	clear(c.started[depth+1:])
	level := levels[depth]
	if level.Numeral == Bullet || len(level.Label) > maxLabelBytes {
		return Marker{}
	}
	label := placeholder.ReplaceAllStringFunc(level.Label, func(match string) string {
		named, _ := strconv.Atoi(match[1:])
		if level.Legal {
			return Decimal.spell(c.numbers[named-1])
		}
		return levels[named-1].Numeral.spell(c.numbers[named-1])
	})
	return Marker{level.Numeral, c.numbers[depth], strings.TrimSpace(label), plainLabel.MatchString(level.Label)}
}

// ClampDepth returns the nearest depth that a list has.
func ClampDepth(depth int) int { return min(max(depth, 0), Depths-1) }

func (n Numeral) spell(number int) string {
	if number < 1 || number > maxSpelled {
		return strconv.Itoa(number)
	}
	switch n {
	case LowerAlpha, UpperAlpha:
		return strings.Repeat(string(rune(n[0])+rune((number-1)%26)), (number-1)/26+1)
	case UpperRoman:
		return roman(number)
	case LowerRoman:
		return strings.ToLower(roman(number))
	}
	return strconv.Itoa(number)
}

func roman(number int) string {
	var out strings.Builder
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, letters := range strings.Fields("M CM D CD C XC L XL X IX V IV I") {
		out.WriteString(strings.Repeat(letters, number/values[i]))
		number %= values[i]
	}
	return out.String()
}
