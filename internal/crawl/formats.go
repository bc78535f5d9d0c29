package crawl

import (
	"net/http"

	"semantic-browser/internal/browse/document"
	"semantic-browser/internal/page"
)

var errAuxiliary = page.Errorf(page.CodeUnsupportedContent,
	"pictures and feeds are read only where an include pattern names them, as *.png or /feed does")

// checkFormat refuses a picture or a feed that nobody asked for, and whose address did not give it away.
func (v *visit) checkFormat(status int, contentType string) error {
	format, _ := document.ByMediaType(contentType)
	if status != http.StatusOK || !format.Auxiliary || v.item.Depth == 0 {
		return nil
	}
	within, err := v.within(v.root)
	if err == nil && !within.Names(v.address) {
		return errAuxiliary
	}
	return err
}

// formatGuard applies checkFormat to a reply's header, which spares the download, and the OCR of a picture.
type formatGuard struct {
	visit *visit
	next  http.RoundTripper
}

func (g formatGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := g.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if err := g.visit.checkFormat(response.StatusCode, response.Header.Get("Content-Type")); err != nil {
		response.Body.Close()
		return nil, err
	}
	return response, nil
}
