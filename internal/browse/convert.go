package browse

import (
	"context"

	"semantic-browser/internal/browse/document"
)

// Convert turns a file that was posted into HTML, as one that was loaded would be.
func (l *Loader) Convert(ctx context.Context, source document.Source) (document.Converted, error) {
	source.OCRLanguages = l.config.OCRLanguages
	return document.ToHTML(ctx, source)
}
