package surface

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/surface/outline"
	"semantic-browser/internal/surface/suspect"
)

// Derived texts are shorter than the schema allows, so that a digest of the default size holds several.
const (
	maxLabel = 100
	maxText  = 240
	maxSlug  = 40
)

// withheld stands for a secret, and for text that reads like an instruction to a model.
const withheld = "(withheld)"

func (b *builder) observations(facts []outline.Fact) []Observation {
	var kept []Observation
	for _, fact := range facts {
		o := observe(fact)
		if len(kept) == maxObservations || !b.afford(o) {
			b.truncated = true
			break
		}
		kept = append(kept, o)
	}
	return kept
}

// observe keys a fact by its label. Keys are ASCII, so a label that its key
// cannot spell goes into the text as well.
func observe(fact outline.Fact) Observation {
	label := presentable(fact.Label, maxLabel)
	name, faithful := slug(label)
	o := Observation{Key: string(fact.Group) + "." + name, Source: "ui", PresentedAs: Presented{Unit: fact.Unit}}
	var text string
	switch value := fact.Value.(type) {
	case nil:
		text, o.Source = withheld, "derived"
	case string:
		text = presentable(value, maxText)
	case float64:
		o.PresentedAs.Value = json.Number(strconv.FormatFloat(value, 'f', -1, 64))
	default:
		o.PresentedAs.Value = value
	}
	switch {
	case o.PresentedAs.Value == nil && faithful:
		o.PresentedAs.Text = new(text)
	case o.PresentedAs.Value == nil:
		o.PresentedAs.Text = new(presentable(label+": "+text, maxLabel+maxText))
	case !faithful:
		o.PresentedAs.Text = new(label)
	}
	return o
}

// slug writes a label in the letters of a key, and reports whether that lost none of its own.
func slug(label string) (name string, faithful bool) {
	faithful = true
	words := strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9':
			return r
		case unicode.Is(unicode.Mn, r):
			return -1
		case unicode.IsLetter(r) || unicode.IsNumber(r):
			faithful = false
		}
		return ' '
	}, strings.ToLower(norm.NFKD.String(label))))
	if name = strings.Join(words, "_"); len(name) > maxSlug {
		return strings.TrimRight(name[:maxSlug], "_"), false
	}
	return cmp.Or(name, "item"), faithful && name != ""
}

// presentable makes a page's text fit for a Surface. The text is judged past
// its cut as well, since a secret that is cut in half may no longer look like one.
func presentable(text string, limit int) string {
	const pastTheCut = 200
	text = clean(clip(text, limit+pastTheCut))
	short := clip(text, limit)
	for _, form := range slices.Compact([]string{text, short}) {
		if suspect.In(form) != (suspect.Finding{}) {
			return withheld
		}
	}
	return clip(suspect.Redact(short, withheld), limit)
}
