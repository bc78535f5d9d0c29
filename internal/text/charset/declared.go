package charset

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// prescanBytes is the start of a document in which, by the HTML standard, any
// <meta> counts, even one in a script. Past it only those in the head do.
const prescanBytes = 1024

var (
	labelPattern   = regexp.MustCompile(`(?i)charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))?`)
	xmlDeclaration = regexp.MustCompile(`^<\?xml[^>]*encoding\s*=\s*["']([^"'>]+)["']`)

	headTags = []atom.Atom{
		atom.Html, atom.Head, atom.Title, atom.Base, atom.Link, atom.Meta,
		atom.Script, atom.Noscript, atom.Style, atom.Object,
	}
)

// declared returns the encoding that markup names for itself, or "".
func declared(data []byte) string {
	name := fromMetaTags(data)
	if match := xmlDeclaration.FindSubmatch(data); name == "" && match != nil {
		name = nameOf(string(match[1]))
	}
	switch name {
	case "utf-16le", "utf-16be": // A declaration that could be read as ASCII is not in UTF-16.
		return utf8Name
	case "x-user-defined":
		return fallbackName
	}
	return name
}

func fromMetaTags(data []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(data))
	for offset, inHead := 0, true; inHead || offset < prescanBytes; {
		kind := tokens.Next()
		offset += len(tokens.Raw())
		if kind == html.ErrorToken {
			break
		}
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		if offset < prescanBytes {
			tokens.NextIsNotRawText()
		}
		tag := tokens.Token()
		if tag.DataAtom == atom.Meta {
			if name := fromMeta(tag.Attr); name != "" {
				return name
			}
		}
		// Prescanning reads "i<n" in a script as a tag, so unknown names do not end the head.
		inHead = inHead && (tag.DataAtom == 0 || slices.Contains(headTags, tag.DataAtom))
	}
	return ""
}

func fromMeta(attributes []html.Attribute) string {
	values := map[string]string{}
	for _, attribute := range slices.Backward(attributes) { // The first of a name wins.
		values[attribute.Key] = attribute.Val
	}
	if label, ok := values["charset"]; ok {
		return nameOf(label)
	}
	if strings.EqualFold(values["http-equiv"], "content-type") {
		return nameOf(labelIn(values["content"]))
	}
	return ""
}

// labelIn returns the charset parameter of a content type, however sloppily written.
func labelIn(contentType string) string {
	if match := labelPattern.FindStringSubmatch(contentType); match != nil {
		return match[1] + match[2] + match[3]
	}
	return ""
}
