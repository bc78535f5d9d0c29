package service

import (
	"context"
	"net/http"
	"strings"
	"time"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/page"
)

// posted makes a snapshot of a caller's document. Its page id is never that of
// the address, since the site did not say this.
func (s *Service) posted(ctx context.Context, address, contentType, html string) (browse.Page, error) {
	if len(html) > page.MaxBytes {
		return browse.Page{}, page.Errorf(page.CodeTooLarge, "html is %d bytes; the limit is %d", len(html), page.MaxBytes)
	}
	uri := "urn:digest:" + page.Digest(html)
	if address != "" {
		parsed, err := page.ParseURL(address)
		if err != nil {
			return browse.Page{}, err
		}
		parsed.User = nil
		uri = parsed.String()
	}
	snapshot := &page.Snapshot{
		PageID:   page.Digest("posted", page.NormalizeURL(uri)),
		Page:     page.Response{URI: uri, FetchedAt: time.Now(), Status: http.StatusOK, ContentType: contentType, FetchedBy: page.FetchedByCaller},
		Rendered: page.Rendered{HTML: strings.TrimPrefix(html, "\uFEFF")},
	}
	return s.loader.Complete(ctx, snapshot)
}
