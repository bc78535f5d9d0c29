package service

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/browse"
	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
)

// posted makes a snapshot of a caller's HTML, which may name the address that its links resolve against.
func (s *Service) posted(ctx context.Context, address, html string) (browse.Page, error) {
	if len(html) > page.MaxBytes {
		return browse.Page{}, page.Errorf(page.CodeTooLarge, "html is %d bytes; the limit is %d", len(html), page.MaxBytes)
	}
	if address != "" {
		parsed, err := page.ParseURL(address)
		if err != nil {
			return browse.Page{}, err
		}
		parsed.User = nil
		address = parsed.String()
	}
	return s.completePosted(ctx, address, document.Converted{HTML: html, ContentType: "text/html"})
}

// uploaded makes a snapshot of a caller's file. Its address is no URL, even if its name is one.
func (s *Service) uploaded(ctx context.Context, source document.Source) (browse.Page, error) {
	converted, err := s.loader.Convert(ctx, source)
	if err != nil {
		return browse.Page{}, err
	}
	var address string
	if source.Name != "" {
		address = "urn:upload:" + url.PathEscape(norm.NFC.String(source.Name)) // macOS spells accents apart.
	}
	return s.completePosted(ctx, address, converted)
}

// completePosted gives a page an id that is never that of its address, since the site did not say this.
func (s *Service) completePosted(ctx context.Context, address string, content document.Converted) (browse.Page, error) {
	if address == "" {
		address = "urn:digest:" + page.Digest(content.HTML)
	}
	return s.loader.Complete(ctx, &page.Snapshot{
		PageID: postedID(address),
		Page: page.Response{
			URI: address, FetchedAt: time.Now(), Status: http.StatusOK, ContentType: content.ContentType,
			FetchedBy: page.FetchedByCaller, Credentials: new(false),
		},
		Rendered:    page.Rendered{HTML: strings.TrimPrefix(content.HTML, "\uFEFF")},
		Diagnostics: content.Diagnostics,
	})
}

func postedID(address string) string { return page.Digest("posted", page.NormalizeURL(address)) }

// PageIDOf returns the id of the page at a site's address, or at the one that an upload was given.
func PageIDOf(address string) string {
	if strings.HasPrefix(address, "urn:") {
		return postedID(address)
	}
	return page.IDOf(address)
}
