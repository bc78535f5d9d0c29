// Package document turns what a site serves or a user posts into HTML. formats.go lists what can be read.
package document

import (
	"cmp"
	"context"
	"errors"
	"path"

	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/page"
)

// Converted is a Source as HTML in UTF-8.
type Converted struct {
	HTML string
	// ContentType is the media type that the source was read as.
	ContentType string
	Diagnostics page.Diagnostics
}

// ToHTML decodes an HTML source, and converts one of the other readable types
// into HTML marked with page.AttrDocument. It fails with unsupported_content,
// too_large, busy or timeout.
func ToHTML(ctx context.Context, source Source) (Converted, error) {
	if len(source.Data) > page.MaxBytes {
		return Converted{}, markup.ErrTooLarge()
	}
	mediaType, err := identify(ctx, source)
	if err != nil {
		return Converted{}, explainTimeout(err)
	}
	converted, err := convert(ctx, source, mediaType)
	label, _ := ByMediaType(source.ContentType)
	format, _ := ByMediaType(mediaType)
	switch {
	case err == nil && label.binary && label.Name != format.Name:
		converted.Diagnostics.Add("mislabelled", "the file's name or type says %s, but it is %s, and was read as that",
			label.Name, format.Name)
	case page.CodeOf(err) == page.CodeUnsupportedContent && label.MediaType == typeText && !format.binary:
		// Only its name promised more than text.
		cause := page.Public(err).Message
		converted, err = convert(ctx, source, typeText)
		converted.Diagnostics.Add("read_as_text", "the file could not be read as %s: %s", format.Name, cause)
	}
	return converted, explainTimeout(err)
}

func convert(ctx context.Context, source Source, mediaType string) (Converted, error) {
	source.ContentType = withMediaType(source.ContentType, mediaType)
	format, readable := ByMediaType(mediaType)
	switch {
	case !readable:
		return Converted{}, errUnsupported(mediaType)
	case mediaType == typeHTML:
		return Converted{HTML: source.text(), ContentType: mediaType}, nil
	case mediaType == typeXHTML:
		return Converted{HTML: fromXHTML(source.text()), ContentType: mediaType}, nil
	}
	content, err := format.read(ctx, source)
	if err != nil {
		return Converted{}, err
	}
	if name := path.Base(cmp.Or(source.Name, source.fileName())); format.tabular && path.Ext(name) != "" && name != "." {
		content.Title = cmp.Or(content.Title, name)
	}
	converted := Converted{HTML: content.Page(mediaType), ContentType: mediaType, Diagnostics: content.Diagnostics}
	if len(converted.HTML) > page.MaxBytes {
		return Converted{}, markup.ErrTooLarge()
	}
	return converted, nil
}

func explainTimeout(err error) error {
	if errors.Is(err, context.DeadlineExceeded) && page.CodeOf(err) == page.CodeInternal {
		return page.Errorf(page.CodeTimeout, "reading the file took too long; split it, or allow more time").Because(err)
	}
	return err
}
