package extract

import (
	"io"
	"iter"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// maxCoordinate, in points, is far beyond any page. It keeps sums and squares finite.
const maxCoordinate = 1e6

// tokens reads a child's markup. That is meant to be XML, but may hold control characters
// which an XML parser refuses.
func tokens(r io.Reader) iter.Seq[html.Token] {
	return func(yield func(html.Token) bool) {
		tokenizer := html.NewTokenizer(r)
		for tokenizer.Next() != html.ErrorToken {
			if !yield(tokenizer.Token()) {
				return
			}
		}
	}
}

// tagOf returns "p" for a start tag, "/p" for an end tag, and "" for anything else.
func tagOf(token html.Token) string {
	switch token.Type {
	case html.StartTagToken, html.SelfClosingTagToken:
		return token.Data
	case html.EndTagToken:
		return "/" + token.Data
	default:
		return ""
	}
}

func attribute(token html.Token, name string) string {
	for _, attribute := range token.Attr {
		if attribute.Key == name {
			return strings.ToValidUTF8(attribute.Val, "\ufffd")
		}
	}
	return ""
}

// number returns 0 for anything but a number within maxCoordinate.
func number(text string) float64 {
	if value, _ := strconv.ParseFloat(text, 64); -maxCoordinate <= value && value <= maxCoordinate {
		return value
	}
	return 0
}

// printable drops control characters, and trims spaces.
func printable(text string) string {
	return strings.TrimSpace(strings.Map(func(char rune) rune {
		if char < ' ' || char == '\x7f' || char == '\ufeff' || char == '\u200b' {
			return -1
		}
		return char
	}, text))
}
