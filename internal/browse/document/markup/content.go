// Package markup writes the HTML that every format is converted to.
package markup

import (
	"fmt"
	"html"

	"semantic-browser/internal/page"
)

// Content is what a converter found. Only Body is markup.
type Content struct {
	Title, Author, Language, Published string
	Body                               string
	Diagnostics                        page.Diagnostics
}

// Page returns the content as a page that was converted from a media type.
func (c Content) Page(mediaType string) string {
	optional := func(format, value string) string {
		if value == "" {
			return ""
		}
		return fmt.Sprintf(format, html.EscapeString(value))
	}
	return "<!DOCTYPE html>\n<html" + optional(" "+page.AttrDocument+`="%s"`, mediaType) + optional(` lang="%s"`, c.Language) +
		`><head><meta charset="utf-8">` + optional("<title>%s</title>", c.Title) +
		optional(`<meta name="author" content="%s">`, c.Author) +
		optional(`<meta property="article:published_time" content="%s">`, c.Published) +
		"</head><body>\n" + c.Body + "</body></html>"
}

// ErrTooLarge is the error of a document, or of its HTML, that no page can hold.
func ErrTooLarge() error {
	return page.Errorf(page.CodeTooLarge, "the document or its text is over the limit of %d MiB; split it", page.MaxBytes>>20)
}

// ErrDamaged is the error of a file that breaks the rules of its format.
func ErrDamaged(what string, cause error) error {
	return page.Errorf(page.CodeUnsupportedContent,
		"the file is damaged or cut off: %s; check that it opens, and save or download it again", what).Because(cause)
}

// ErrEncrypted is the error of a file that needs a password or a key.
func ErrEncrypted() error {
	return page.Errorf(page.CodeUnsupportedContent, "the file is encrypted; give a copy without the password or DRM")
}
