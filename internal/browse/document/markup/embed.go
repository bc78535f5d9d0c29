package markup

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	voidTags = strings.Fields("area br col hr img input source track wbr")
	// wrapperTags belong to a whole page, or load something. What is inside them stays.
	wrapperTags = strings.Fields("html head body base link meta object embed frameset frame plaintext noscript")
	// unreadTags go with all that is inside them.
	unreadTags = strings.Fields("title script style iframe noembed noframes textarea xmp")
)

// Embed returns the content of an HTML or XHTML page or fragment as a part of a larger page: nothing in it runs or
// stays open. edit may change each start tag.
func Embed(source string, edit func(tag *html.Token)) string {
	var (
		out    strings.Builder
		open   []string
		counts = map[string]int{}
		// renamed holds what edit called each open tag.
		renamed []string
	)
	closeLast := func() (name string) {
		last := len(open) - 1
		out.WriteString("</" + renamed[last] + ">")
		name, open, renamed = open[last], open[:last], renamed[:last]
		counts[name]--
		return name
	}
	tokens := html.NewTokenizer(strings.NewReader(source))
	tokens.AllowCDATA(true)
	for tokens.Next() != html.ErrorToken {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			out.WriteString(html.EscapeString(token.Data))
		case html.EndTagToken:
			for closed := counts[token.Data] == 0; !closed; {
				closed = closeLast() == token.Data
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			name, isEmpty := token.Data, token.Type == html.SelfClosingTagToken
			if slices.Contains(unreadTags, name) && !isEmpty {
				tokens.Next() // The tokenizer gives their inside as one token.
				continue
			}
			tokens.NextIsNotRawText()
			if slices.Contains(wrapperTags, name) || slices.Contains(unreadTags, name) {
				continue
			}
			token.Type, token.Attr = html.StartTagToken, slices.DeleteFunc(token.Attr, isActive)
			edit(&token)
			out.WriteString(token.String())
			if slices.Contains(voidTags, name) {
				continue
			}
			open, renamed = append(open, name), append(renamed, token.Data)
			if counts[name]++; isEmpty {
				closeLast()
			}
		}
	}
	for len(open) > 0 {
		closeLast()
	}
	return out.String()
}

// isActive is true of an attribute that runs code, or passes for one of our own marks.
func isActive(attribute html.Attribute) bool {
	if attribute.Key == "href" {
		return !isFollowable(strings.TrimSpace(attribute.Val))
	}
	return strings.HasPrefix(attribute.Key, "on") || strings.HasPrefix(attribute.Key, "data-sb-")
}
