// Package suspect spots text that looks like a secret, or like an instruction
// to a model. It knows common shapes, mostly English ones, so a finding is a
// reason to look and the lack of one proves nothing.
package suspect

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"semantic-browser/internal/page"
)

// Finding names what a text looks like, as "a JSON Web Token". Both fields are
// empty for an innocent text.
type Finding struct{ Secret, Instruction string }

// In examines a text.
func In(text string) Finding {
	var found Finding
	for i, candidates := 0, cued(text); candidates != 0; i, candidates = i+1, candidates>>1 {
		if candidates&1 == 0 {
			continue
		}
		rule, verdict := &rules[i], &found.Secret
		if rule.instruction {
			verdict = &found.Instruction
		}
		if *verdict == "" && rule.matches(text) {
			*verdict = rule.what
		}
	}
	return found
}

// rule is a pattern that is tried only on a text with one of its cues. Running
// every pattern on every label would cost more than the rest of a snapshot's checks.
type rule struct {
	what        string
	instruction bool
	// cues are words, of which the first cueLength letters count, or single marks.
	cues    string
	pattern *regexp.Regexp
	// confirm, if set, must hold for the last group of some match.
	confirm func(string) bool
}

func (r *rule) matches(text string) bool {
	if r.confirm == nil {
		return r.pattern.MatchString(text)
	}
	for _, groups := range r.pattern.FindAllStringSubmatch(text, -1) {
		if r.confirm(groups[len(groups)-1]) {
			return true
		}
	}
	return false
}

const (
	cueLength = 4
	// digitsCue stands for enough digits to make a card number.
	digitsCue = "#"
	minDigits = 13
)

// ruleSet has a bit for each of the rules.
type ruleSet uint64

var rulesByCue = sync.OnceValue(func() map[uint32]ruleSet {
	index := map[uint32]ruleSet{}
	for i := range rules {
		for cue := range strings.FieldsSeq(rules[i].cues) {
			index[stem(cue)] |= 1 << i
		}
	}
	return index
})

// stem packs the start of a word, whatever its case, into a number.
func stem(word string) (packed uint32) {
	for i := range min(len(word), cueLength) {
		packed = packed<<8 | uint32(word[i]|0x20)
	}
	return packed
}

// cued returns the rules whose cues the text has.
func cued(text string) (set ruleSet) {
	index, digits := rulesByCue(), 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case isLetter(c):
			start := i
			for i+1 < len(text) && isLetter(text[i+1]) && !startsCamelWord(text[i], text[i+1]) {
				i++
			}
			set |= index[stem(text[start:i+1])]
		case c >= '0' && c <= '9':
			digits++
		case c == '@' || c == '<' || c == '=':
			set |= index[stem(text[i:i+1])]
		}
	}
	if digits >= minDigits {
		set |= index[stem(digitsCue)]
	}
	return set
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func startsCamelWord(before, c byte) bool { return before >= 'a' && c <= 'Z' }

// Opaque reports whether a text could be a credential rather than a word about
// one, such as "required" or a mask: one run of characters that mixes letters
// with digits or marks.
func Opaque(text string) bool {
	const shortestPassword = 6
	return len(text) >= shortestPassword && !strings.ContainsAny(text, " \t\n") &&
		strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsAny(text, "0123456789!#$%&+/=@^") &&
		!strings.Contains(text, "***") && !strings.Contains(text, "•")
}

// labelBefore finds the words before each colon of a running text.
var labelBefore = regexp.MustCompile(`((?:[\pL\d_-]+ ){0,2}[\pL\d_-]+) ?[:：=] ?\S`)

// Redact masks what a line of text itself calls a secret: all that follows a
// label such as "PIN:", and each opaque word of a line that speaks of one.
func Redact(line, mask string) string {
	if strings.ContainsAny(line, ":：=") {
		for _, at := range labelBefore.FindAllStringSubmatchIndex(line, -1) {
			if page.IsSecretName(line[at[2]:at[3]]) {
				line = line[:at[3]] + ": " + mask
				break
			}
		}
	}
	words := strings.Split(line, " ")
	isCredential := func(word string) bool { return Opaque(word) && strings.ContainsFunc(word, unicode.IsDigit) }
	if !slices.ContainsFunc(words, isCredential) || !page.IsSecretName(line) {
		return line
	}
	for i, word := range words {
		if isCredential(word) {
			words[i] = mask
		}
	}
	return strings.Join(words, " ")
}

// passesLuhn checks a card number's last digit.
func passesLuhn(number string) bool {
	sum, double := 0, false
	for i := len(number) - 1; i >= 0; i-- {
		digit := int(number[i]) - '0'
		if digit < 0 {
			continue
		}
		if double {
			digit = digit*2%10 + digit*2/10
		}
		sum, double = sum+digit, !double
	}
	return sum%10 == 0
}
