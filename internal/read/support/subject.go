package support

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/passage"
)

// WithSubject gives a statement that does not say what it is about the first of the subjects
// that a source knows: "It is red" becomes "Alpine Tent is red". Headings such as "In short" are passed over.
func WithSubject(text string, subjects []string, sources []*Source) string {
	for _, subject := range subjects {
		isKnown := slices.ContainsFunc(sources, func(s *Source) bool {
			return slices.ContainsFunc(s.units, func(u *unit) bool { return strings.Contains(u.text, subject) })
		})
		first, rest, _ := strings.Cut(text, " ")
		switch {
		case strings.Contains(text, subject):
			return text
		case !isKnown:
		case slices.Contains([]string{"It", "They", "He", "She"}, first):
			return subject + " " + rest
		case slices.Contains([]string{"Its", "Their", "His", "Her"}, first):
			return subject + "'s " + rest
		default:
			return subject + ": " + text
		}
	}
	return text
}

// about returns the units that may speak of a statement's subject. If it names one of several like
// sections, such as a shop's products, the others' sentences count only where they name it too.
func (s *Source) about(st *statement) []*unit {
	if len(st.names) == 0 {
		return s.units
	}
	isNamed := func(heading *page.Block) bool {
		return heading.Kind == page.KindHeading && holdsPhrase(st.text, heading.Text)
	}
	at := -1
	for i := range s.blocks {
		if b := &s.blocks[i]; isNamed(b) && !strings.Contains(s.title, b.Text) && (at < 0 || len(b.Text) > len(s.blocks[at].Text)) {
			at = i
		}
	}
	if at < 0 {
		return s.units
	}
	named := &s.blocks[at]
	rest := strings.ReplaceAll(st.text, named.Text, "")
	return slices.DeleteFunc(slices.Clone(s.units), func(u *unit) bool {
		for i := u.block; i != passage.NoHeading; i = s.headings[i] {
			if b := &s.blocks[i]; strings.Contains(b.Text, named.Text) && (b.Kind != page.KindHeading || b.Text == named.Text) {
				return false
			} else if b.Kind == page.KindHeading && b.Level == named.Level && s.headings[i] == s.headings[at] {
				return !holdsPhrase(rest, b.Text)
			}
		}
		return false
	})
}

// holdsPhrase reports whether a text has a phrase as whole words, with its capitals.
func holdsPhrase(text, phrase string) bool {
	before, after, found := strings.Cut(text, phrase)
	return found && phrase != "" && !wordEnd.MatchString(before) && !wordStart.MatchString(after)
}

var (
	wordEnd   = regexp.MustCompile(`[\pL\pN]$`)
	wordStart = regexp.MustCompile(`^[\pL\pN]`)
	isoDate   = regexp.MustCompile(`\b\d{4}-\d\d-\d\d\b`)
	ticks     = strings.NewReplacer("✓", "yes", "✔", "yes", "✅", "yes", "[x]", "yes", "✗", "no", "✘", "no", "✕", "no", "❌", "no", "[ ]", "no")
)

// spelledOut writes in words what the model cannot read: ticks, crosses and dates in digits.
func spelledOut(text string) string {
	return isoDate.ReplaceAllStringFunc(ticks.Replace(text), func(digits string) string {
		if day, err := time.Parse(time.DateOnly, digits); err == nil {
			return day.Format("January 2, 2006")
		}
		return digits
	})
}
