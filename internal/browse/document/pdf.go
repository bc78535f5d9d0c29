package document

import (
	"context"

	"semantic-browser/internal/browse/document/pdf"
	"semantic-browser/internal/page"
)

func fromPDF(ctx context.Context, data []byte, diagnostics *page.Diagnostics) (content, error) {
	read, err := pdf.Read(ctx, data, pdf.Options{})
	diagnostics.Merge(read.Diagnostics)
	return content{title: read.Title, author: read.Author, body: read.Body}, err
}
