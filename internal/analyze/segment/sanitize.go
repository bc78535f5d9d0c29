package segment

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// secretWords appear in the names and autocomplete hints of fields that hold secrets.
var secretWords = []string{
	"password", "passwd", "passcode", "secret", "csrf", "xsrf", "token", "apikey", "api_key", "api-key",
	"one-time-code", "cc-number", "cc-csc", "cc-exp", "cardnumber", "card_number", "card-number", "cvv", "cvc",
}

func isSecretName(name string) bool { return hasAnySubstring(name, secretWords) }

// Sanitize removes the values of password, hidden, card and token fields from
// HTML that no browser composed. Every other byte stays as it is.
func Sanitize(source string) (string, error) {
	if err := checkLength(source); err != nil {
		return "", err
	}
	var out strings.Builder
	copied, offset := 0, 0
	replace := func(start int, replacement string) {
		out.WriteString(source[copied:start])
		out.WriteString(replacement)
		copied = offset
	}
	tokens := html.NewTokenizer(strings.NewReader(source))
	inSecretArea := false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		start := offset
		offset += len(tokens.Raw())
		if kind == html.TextToken && inSecretArea {
			replace(start, "")
		}
		inSecretArea = false
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		switch tag := tokens.Token(); tag.DataAtom {
		case atom.Noscript:
			tokens.NextIsNotRawText()
		case atom.Textarea:
			inSecretArea = isSecretField(&tag)
		case atom.Input, atom.Meta:
			if isSecretField(&tag) && slices.ContainsFunc(tag.Attr, isValue) {
				tag.Attr = slices.DeleteFunc(tag.Attr, isValue)
				replace(start, tag.String())
			}
		}
	}
	if copied == 0 {
		return source, nil
	}
	return out.String() + source[copied:], nil
}

func isValue(attr html.Attribute) bool { return attr.Key == "value" || attr.Key == "content" }

func isSecretField(tag *html.Token) bool {
	return slices.ContainsFunc(tag.Attr, func(attr html.Attribute) bool {
		switch value := strings.ToLower(strings.TrimSpace(attr.Val)); attr.Key {
		case "type":
			return value == "password" || value == "hidden"
		case "name", "id", "autocomplete":
			return isSecretName(value)
		}
		return false
	})
}
