package browse

import (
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

// redact blots secrets out of what a page's scripts sent and said. A site that
// prints one in its text has made it content, and there it stays.
func redact(secrets []string, requests []page.Request, diagnostics page.Diagnostics) {
	secrets = slices.DeleteFunc(slices.Clone(secrets), func(secret string) bool { return len(secret) < shortestSecret })
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets[:min(len(secrets), maxSecrets)] {
		escaped := url.QueryEscape(secret)
		pairs = append(pairs, secret, redacted, escaped, redacted, strings.ReplaceAll(escaped, "+", "%20"), redacted)
	}
	blot := strings.NewReplacer(pairs...).Replace
	for i := range requests {
		requests[i].URL, requests[i].Body = blot(requests[i].URL), blot(requests[i].Body)
	}
	for i, line := range diagnostics {
		code, message, _ := strings.Cut(line, ":")
		diagnostics[i] = code + ":" + blot(withoutUserInfo(message))
	}
}
