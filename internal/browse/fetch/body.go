package fetch

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// readBody returns at most so many bytes, counted after decompression. With an
// error it returns what had arrived.
func readBody(response *http.Response, most int) ([]byte, error) {
	body, err := decompressed(response)
	if errors.Is(err, io.EOF) { // Some servers label an empty body as compressed.
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	size := response.ContentLength
	if body != response.Body {
		size = -1
	}
	return limit.ReadAll(response.Request.Context(), body, size, most)
}

func decompressed(response *http.Response) (io.Reader, error) {
	switch coding := strings.ToLower(strings.TrimSpace(response.Header.Get("Content-Encoding"))); coding {
	case "gzip", "x-gzip":
		return gzip.NewReader(response.Body)
	case "deflate":
		return zlib.NewReader(response.Body)
	case "br", "zstd":
		return nil, page.Errorf(page.CodeUnsupportedContent, "the site sent %s compression unasked; set render to always", coding)
	}
	return response.Body, nil // Browsers ignore a coding that they do not know.
}
