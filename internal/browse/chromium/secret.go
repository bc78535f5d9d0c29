package chromium

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/net/html"

	"semantic-browser/internal/page"
)

// shortestTyped is a card's security code. Anything shorter is withheld in its field, and would blot out too much elsewhere.
const shortestTyped = 3

// typedSecret finds a text that was typed in secret wherever a page repeats it: as it is, or escaped for a URL, JSON or HTML.
type typedSecret struct {
	pattern *regexp.Regexp
	// anchor is a part that no escaping changes, and spares most texts the pattern.
	anchor string
	// isShort is set for one that counts only as a word of its own.
	isShort bool
}

var plainRun = regexp.MustCompile(`[A-Za-z0-9]+`)

func newTypedSecret(secret string) typedSecret {
	var pattern strings.Builder
	for _, char := range strings.Join(strings.Fields(secret), " ") {
		pattern.WriteString(spellingsOf(char))
	}
	anchor := slices.MaxFunc(append(plainRun.FindAllString(secret, -1), ""), func(a, b string) int { return len(a) - len(b) })
	return typedSecret{regexp.MustCompile(pattern.String()), anchor, len(secret) < shortestSecret}
}

func spellingsOf(char rune) string {
	switch {
	case char == ' ':
		return `(?:\s|\x{A0}|\+|\\[nrt]|%(?:25)?(?i:20|0a|0d|09))+`
	case isInWord(char):
		return string(char)
	}
	var inURL, inJSON strings.Builder
	for _, b := range []byte(string(char)) {
		fmt.Fprintf(&inURL, "%%(?:25)?%02x", b)
	}
	for _, unit := range utf16.AppendRune(nil, char) {
		fmt.Fprintf(&inJSON, `\\u%04x`, unit)
	}
	named := map[rune]string{'&': "|&amp;", '<': "|&lt;", '>': "|&gt;", '"': "|&quot;", '\'': "|&apos;"}[char]
	return fmt.Sprintf(`(?:(?i:%s|%s|&#0*%d;|&#x0*%[3]x;%s)|\\?%s)`, &inURL, &inJSON, char, named, regexp.QuoteMeta(string(char)))
}

func (t typedSecret) redact(text string) string {
	if !strings.Contains(text, t.anchor) {
		return text
	}
	var kept strings.Builder
	from := 0
	for _, match := range t.pattern.FindAllStringIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:match[0]])
		after, _ := utf8.DecodeRuneInString(text[match[1]:])
		if !t.isShort || !isInWord(before) && !isInWord(after) {
			kept.WriteString(text[from:match[0]] + redacted)
			from = match[1]
		}
	}
	return kept.String() + text[from:]
}

func isInWord(char rune) bool {
	return char < utf8.RuneSelf && (unicode.IsLetter(char) || unicode.IsDigit(char))
}

// withTyped returns a redactor that also takes what was typed in secret out of the page itself.
func (r redactor) withTyped(secrets []string) redactor {
	for _, secret := range slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return len(b) - len(a) }) {
		if utf8.RuneCountInString(strings.Join(strings.Fields(secret), " ")) >= shortestTyped {
			r.typed = append(r.typed, newTypedSecret(secret))
		}
	}
	return r
}

func (s *session) redactor() redactor { return newRedactor(s.plan.credentials.secrets, s.past.secrets) }

func (s *session) typedRedactor() redactor { return newRedactor(nil, s.past.secrets) }

func (r redactor) text(text string) string {
	for _, secret := range r.typed {
		text = secret.redact(text)
	}
	return text
}

// address leaves the origin whole: a password that is also the site's name must not cost a snapshot its source.
func (r redactor) address(address string) string {
	site := origin.FindString(address)
	return site + r.text(address[len(site):])
}

// markup redacts the text and the values in HTML, and leaves its structure whole. It reports whether there were any.
func (r redactor) markup(source string) (_ string, found bool) {
	source, found = r.withinTokens(source)
	clean := r.acrossTags(source)
	return clean, found || clean != source
}

func (r redactor) withinTokens(source string) (_ string, found bool) {
	if !slices.ContainsFunc(r.typed, func(secret typedSecret) bool { return strings.Contains(source, secret.anchor) }) {
		return source, false
	}
	var kept strings.Builder
	tokens, inScript := html.NewTokenizer(strings.NewReader(source)), false
	for tokens.Next() != html.ErrorToken {
		raw := string(tokens.Raw())
		token, changed := tokens.Token(), false
		replace := func(text *string) {
			clean := r.text(*text)
			*text, changed = clean, changed || clean != *text
		}
		if token.Type == html.TextToken {
			replace(&token.Data)
		}
		for i, attribute := range token.Attr {
			if key := attribute.Key; key == page.AttrFrame || key != "type" && key != "role" && !strings.HasPrefix(key, "data-sb-") {
				replace(&token.Attr[i].Val)
			}
		}
		switch {
		case !changed:
			kept.WriteString(raw)
		case inScript && token.Type == html.TextToken:
			kept.WriteString(token.Data)
		default:
			kept.WriteString(token.String())
		}
		found, inScript = found || changed, token.Type == html.StartTagToken && token.Data == "script"
	}
	return kept.String(), found
}

// acrossTags redacts a secret that tags cut into pieces, as a search's highlights or a box for each digit do.
func (r redactor) acrossTags(source string) string {
	if !slices.ContainsFunc(r.typed, func(secret typedSecret) bool { return !secret.isShort }) {
		return source
	}
	var joined strings.Builder
	for _, text := range textsOf(source) {
		joined.WriteString(text)
	}
	var hidden []bool
	for _, secret := range r.typed {
		if secret.isShort || !strings.Contains(joined.String(), secret.anchor) {
			continue
		}
		for _, match := range secret.pattern.FindAllStringIndex(joined.String(), -1) {
			if hidden == nil {
				hidden = make([]bool, joined.Len())
			}
			for i := match[0]; i < match[1]; i++ {
				hidden[i] = true
			}
		}
	}
	if hidden == nil {
		return source
	}
	var kept strings.Builder
	at := 0
	for raw, text := range textsOf(source) {
		if slices.Contains(hidden[at:at+len(text)], true) {
			var rest []byte
			for i := range len(text) {
				if !hidden[at+i] {
					rest = append(rest, text[i])
				} else if at+i == 0 || !hidden[at+i-1] {
					rest = append(rest, redacted...)
				}
			}
			raw = html.EscapeString(string(rest))
		}
		kept.WriteString(raw)
		at += len(text)
	}
	return kept.String()
}

// textsOf yields each token of HTML as it is written, with its text if it has any.
func textsOf(source string) iter.Seq2[string, string] {
	return func(yield func(raw, text string) bool) {
		for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
			raw, text := string(tokens.Raw()), ""
			if token := tokens.Token(); token.Type == html.TextToken {
				text = token.Data
			}
			if !yield(raw, text) {
				return
			}
		}
	}
}

// controls returns a redacted copy, which is never nil.
func (r redactor) controls(controls []page.Control) []page.Control {
	controls = append([]page.Control{}, controls...)
	for i := range controls {
		control := &controls[i]
		for _, text := range []*string{&control.Name, &control.Value, &control.TestID, &control.Context} {
			*text = r.line(*text)
		}
		for j, option := range control.Options {
			control.Options[j] = r.line(option)
		}
	}
	return controls
}
