// Package document turns what a site serves into HTML: pages, PDFs, plain text,
// Markdown and JSON.
package document

import (
	"context"
	"fmt"
	"html"
	"regexp"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/charset"
)

// Source is a response body. ContentType is the header as it was sent, and may be empty.
type Source struct {
	Data        []byte
	ContentType string
	URL         string
	// Name is the name of a saved or attached file. Its extension counts before the URL's.
	Name string
}

// Converted is a Source as HTML in UTF-8.
type Converted struct {
	HTML string
	// ContentType is the media type that the source was read as.
	ContentType string
	Diagnostics page.Diagnostics
}

// ToHTML decodes an HTML source, and converts one of the other readable types
// into HTML marked with page.AttrDocument. It fails with unsupported_content,
// too_large or timeout.
func ToHTML(ctx context.Context, source Source) (Converted, error) {
	if len(source.Data) > page.MaxBytes {
		return Converted{}, errTooLarge()
	}
	converted := Converted{ContentType: typeOf(source)}
	text := func() string {
		_, parameters, _ := strings.Cut(source.ContentType, ";")
		text, _ := charset.Decode(source.Data, converted.ContentType+";"+parameters)
		return text
	}
	var content content
	var err error
	switch formatOf(converted.ContentType) {
	case typeHTML:
		converted.HTML = text()
		return converted, nil
	case typeXHTML:
		converted.HTML = fromXHTML(text())
		return converted, nil
	case typePDF:
		content, err = fromPDF(ctx, source.Data, &converted.Diagnostics)
	case typeMarkdown:
		content, err = fromMarkdown(newlines.Replace(text()), &converted.Diagnostics)
	case typeJSON:
		content = fromJSON(newlines.Replace(text()), &converted.Diagnostics)
	case typeText:
		content = fromText(newlines.Replace(text()))
	default:
		err = errUnsupported(converted.ContentType)
	}
	if err != nil {
		return Converted{}, err
	}
	if converted.HTML = content.html(converted.ContentType); len(converted.HTML) > page.MaxBytes {
		return Converted{}, errTooLarge()
	}
	return converted, nil
}

func errTooLarge() error {
	return page.Errorf(page.CodeTooLarge, "the document is over the limit of %d MiB; split it", page.MaxBytes>>20)
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// content is what a converter found. Only body is markup.
type content struct{ title, author, body string }

func (c content) html(mediaType string) string {
	var head string
	if c.title != "" {
		head = "<title>" + html.EscapeString(c.title) + "</title>"
	}
	if c.author != "" {
		head += `<meta name="author" content="` + html.EscapeString(c.author) + `">`
	}
	return fmt.Sprintf("<!DOCTYPE html>\n<html %s=\"%s\"><head><meta charset=\"utf-8\">%s</head><body>\n%s</body></html>",
		page.AttrDocument, html.EscapeString(mediaType), head, c.body)
}

// xmlSyntax matches an empty element, a CDATA section, or a run in which neither counts.
// An unclosed run matches to the end, or each one would be a scan of the whole.
var xmlSyntax = regexp.MustCompile(`(?s)<([A-Za-z][\w:-]*)((?:\s(?:[^<>"']|"[^<"]*"|'[^<']*')*)?)/>` +
	`|<!\[CDATA\[(.*?)(?:\]\]>|$)|<!--.*?(?:-->|$)|<script[\s>].*?(?:</script|$)|<style[\s>].*?(?:</style|$)`)

// fromXHTML spells out what an HTML parser misreads: <script/>, which it leaves
// open to swallow the page, and CDATA, which it takes for a comment.
func fromXHTML(xhtml string) string {
	spelled := xmlSyntax.ReplaceAllStringFunc(xhtml, func(markup string) string {
		switch match := xmlSyntax.FindStringSubmatch(markup); {
		case match[1] != "":
			return "<" + match[1] + match[2] + "></" + match[1] + ">"
		case match[3] != "":
			return textEscaper.Replace(match[3])
		}
		return markup
	})
	// The parser ignores the end tags of void elements, but for this one.
	return strings.ReplaceAll(spelled, "</br>", "")
}
