package page

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// SecretRule is the one rule for which form fields hold a secret. It is data so
// that the script that captures a page in the browser can apply it too.
type SecretRule struct {
	// Types are the input types that are always secret.
	Types []string `json:"types"`
	// PublicTypes are those whose value is a caption or a choice, whatever their name.
	PublicTypes []string `json:"publicTypes"`
	// Attributes are those that name a field.
	Attributes []string `json:"attributes"`
	// Terms are looked for in a name's lower-case words. A space stands for the edge of a word.
	Terms []string `json:"terms"`
	// CardNumber matches a value that is secret under any name. It has no
	// checksum, since a mistyped number gives as much away.
	CardNumber string `json:"cardNumber"`
}

// Secrets is the rule in force.
var Secrets = SecretRule{
	Types:       []string{"password", "hidden"},
	PublicTypes: []string{"submit", "button", "reset", "image", "checkbox", "radio"},
	Attributes:  []string{"name", "id", "autocomplete", "aria-label", "placeholder"},
	Terms: slices.Concat(
		[]string{
			"password", "passwort", "passwd", "passphrase", "passcode", "kennwort", "mot de passe", "contraseña",
			"пароль", "密码", "パスワード", "csrf", "xsrf", "cvv", "cvc", "secret ", "secrets ", "token ",
			" pwd ", " pin ", " credential ", " credentials ", " authorization ", " cookie ", " senha ",
			" otp ", " totp ", " 2fa ", " mfa ", " csc ", " ssn ", " iban ",
			" social security ", " seed phrase ", " recovery phrase ", " connection string ",
		},
		compounds("api access secret private license licence signing encryption", "key"),
		compounds("secret token", "id code value answer"),
		compounds("security verification recovery backup time auth authentication authenticator", "code codes"),
		compounds("card cc", "number num no exp expiry expiration"),
		compounds("credit debit", "card"),
		compounds("session", "id"),
	),
	CardNumber: `^\s*[2-6](?:[ -]?\d){13,18}\s*$`,
}

var cardNumber = regexp.MustCompile(Secrets.CardNumber)

// compounds joins each first word to each second, as one word and as two.
func compounds(firsts, seconds string) (terms []string) {
	for first := range strings.FieldsSeq(firsts) {
		for second := range strings.FieldsSeq(seconds) {
			terms = append(terms, first+second+" ", " "+first+" "+second+" ")
		}
	}
	return terms
}

// IsSecretField reports whether the value of an input, textarea or meta tag
// must be withheld. attribute returns "" for one that the element lacks.
func IsSecretField(attribute func(name string) string) bool {
	switch kind := strings.ToLower(strings.TrimSpace(attribute("type"))); {
	case slices.Contains(Secrets.Types, kind):
		return true
	case slices.Contains(Secrets.PublicTypes, kind):
		return false
	case strings.Contains(attribute("style"), "text-security"), IsCardNumber(attribute("value")):
		return true
	}
	return slices.ContainsFunc(Secrets.Attributes, func(name string) bool { return IsSecretName(attribute(name)) })
}

// IsCardNumber reports whether a field's value has the form of a payment card's number.
func IsCardNumber(value string) bool { return cardNumber.MatchString(value) }

// maxSecretName bounds the work on a label, which names its subject early.
const maxSecretName = 400

// IsSecretName reports whether a field's name or label says that its value is
// a secret, be it written "apiKey", "api_key" or "API key".
func IsSecretName(name string) bool {
	if name == "" {
		return false
	}
	words := spacedWords(name[:min(len(name), maxSecretName)])
	return slices.ContainsFunc(Secrets.Terms, func(term string) bool { return strings.Contains(words, term) })
}

// spacedWords turns "userPIN_2" into " user pin 2 ".
func spacedWords(name string) string {
	words := make([]rune, 1, len(name)+2)
	words[0] = ' '
	previous := ' '
	for _, char := range name + " " {
		isWordPart := unicode.IsLetter(char) || unicode.IsDigit(char)
		startsHump := unicode.IsLower(previous) && unicode.IsUpper(char)
		startsNumber := unicode.IsLetter(previous) && unicode.IsDigit(char)
		if parts := !isWordPart || startsHump || startsNumber; parts && words[len(words)-1] != ' ' {
			words = append(words, ' ')
		}
		if isWordPart {
			words = append(words, unicode.ToLower(char))
		}
		previous = char
	}
	return string(words)
}
