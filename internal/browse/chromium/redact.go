package chromium

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

const (
	// shortestSecret keeps values such as "1" and "true" from blotting out ordinary text.
	shortestSecret = 6
	// maxSecrets bounds the work for a page that is all hidden fields.
	maxSecrets = 1000
	redacted   = "[redacted]"
)

var userInfo = regexp.MustCompile(`(?i)\b((?:https?|wss?)://)[^/?#\s]*@`)

// withoutUserInfo removes the user and password from each URL in a text.
func withoutUserInfo(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return userInfo.ReplaceAllString(text, "$1")
}

// fieldSecret is the value of a password field or a hidden one.
type fieldSecret struct {
	Value  string `json:"value"`
	Hidden bool   `json:"hidden"`
}

var (
	token = regexp.MustCompile(`^[\w+=.-][\w+=./:-]{11,}$`)
	word  = regexp.MustCompile(`^[A-Z]?[a-z]+$|://`)
)

// isSecret tells a hidden field's token from the words, paths and ids that such fields also hold.
func (f fieldSecret) isSecret() bool {
	return !f.Hidden || token.MatchString(f.Value) && !word.MatchString(f.Value)
}

// redactor blots secrets out of what a page's scripts sent and said. A site that
// prints one in its text has made it content, and there it stays, unless it was typed.
type redactor struct {
	whole *strings.Replacer
	// spellings are the secrets as they are and as a URL holds them, sorted.
	spellings []string
	typed     []typedSecret
}

func newRedactor(secrets, typed []string) redactor {
	secrets = slices.DeleteFunc(slices.Concat(secrets, typed), func(secret string) bool { return len(secret) < shortestSecret })
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var spellings, pairs []string
	for _, secret := range secrets[:min(len(secrets), maxSecrets)] {
		escaped := url.QueryEscape(secret)
		for _, spelling := range []string{secret, escaped, strings.ReplaceAll(escaped, "+", "%20")} {
			spellings, pairs = append(spellings, spelling), append(pairs, spelling, redacted)
		}
	}
	slices.Sort(spellings)
	return redactor{whole: strings.NewReplacer(pairs...), spellings: spellings}.withTyped(typed)
}

func (r redactor) snapshot(snapshot *page.Snapshot) {
	for i := range snapshot.Network.Requests {
		request := &snapshot.Network.Requests[i]
		request.URL, request.Body = r.line(request.URL), r.whole.Replace(r.text(request.Body))
	}
	snapshot.Page.Redirects = slices.Clone(snapshot.Page.Redirects)
	for i, hop := range snapshot.Page.Redirects {
		snapshot.Page.Redirects[i].URL = r.whole.Replace(r.address(hop.URL))
	}
	snapshot.Page.URI, snapshot.Page.FinalURL = r.address(snapshot.Page.URI), r.address(snapshot.Page.FinalURL)
	snapshot.Page.Headers = maps.Clone(snapshot.Page.Headers)
	for name, value := range snapshot.Page.Headers {
		snapshot.Page.Headers[name] = r.text(value)
	}
	r.diagnostics(snapshot.Diagnostics)
}

func (r redactor) diagnostics(diagnostics page.Diagnostics) {
	for i, line := range diagnostics {
		code, message, _ := strings.Cut(line, ":")
		diagnostics[i] = code + ":" + r.line(withoutUserInfo(message))
	}
}

// line redacts a text that may have been cut short, in the middle of a secret.
func (r redactor) line(text string) string {
	pieces := strings.Split(r.whole.Replace(r.text(text)), "…")
	for i, piece := range pieces[:len(pieces)-1] {
		pieces[i] = r.ending(piece)
	}
	return strings.Join(pieces, "…")
}

// ending redacts the start of a secret with which a text ends.
func (r redactor) ending(text string) string {
	for at := range len(text) - shortestSecret + 1 {
		if i, _ := slices.BinarySearch(r.spellings, text[at:]); i < len(r.spellings) && strings.HasPrefix(r.spellings[i], text[at:]) {
			return text[:at] + redacted
		}
	}
	return text
}
