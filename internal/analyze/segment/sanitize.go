package segment

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// Sanitize removes the values of secret fields from HTML that no browser
// composed. Every other byte stays as it is.
func Sanitize(ctx context.Context, source string) (string, error) {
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
	tokens := html.NewTokenizer(newReader(ctx, source))
	inSecretArea := false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		start := offset
		offset += len(tokens.Raw())
		if kind == html.TextToken && inSecretArea {
			replace(start, "")
		}
		inSecretArea = false
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken || !mayMatter(tokens.Raw()) {
			continue
		}
		switch tag := tokens.Token(); tag.DataAtom {
		case atom.Noscript:
			tokens.NextIsNotRawText()
		case atom.Textarea:
			inSecretArea = isSecretField(&tag)
		case atom.Input, atom.Meta:
			if slices.ContainsFunc(tag.Attr, isValue) && isSecretField(&tag) {
				tag.Attr = slices.DeleteFunc(tag.Attr, isValue)
				replace(start, tag.String())
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if copied == 0 {
		return source, nil
	}
	return out.String() + source[copied:], nil
}

// mayMatter goes by a tag's first letter, which spares most tags the reading of their attributes.
func mayMatter(tag []byte) bool { return strings.IndexByte("imntIMNT", tag[len("<")]) >= 0 }

func isValue(attr html.Attribute) bool { return attr.Key == "value" || attr.Key == "content" }

func isSecretField(tag *html.Token) bool {
	node := html.Node{Attr: tag.Attr}
	return page.IsSecretField(func(name string) string { return Attr(&node, name) })
}
