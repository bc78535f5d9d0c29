// Package wire holds what the HTTP front ends share: how a body is read, and how a reply is written.
package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// bodyTimeout lets the largest body arrive at 5 Mbit/s.
const bodyTimeout = 2 * time.Minute

// ReadBody reads a body once there is memory for it.
func ReadBody(w http.ResponseWriter, r *http.Request, maxBytes int) ([]byte, error) {
	tooLarge := page.Errorf(page.CodeTooLarge, "the body is over this route's limit of %d bytes; send less", maxBytes)
	if r.ContentLength > int64(maxBytes) {
		return nil, tooLarge
	}
	source := TimedBody(w, http.MaxBytesReader(w, r.Body, int64(maxBytes)), bodyTimeout)
	body, err := limit.ReadAll(r.Context(), source, r.ContentLength, maxBytes+1)
	if page.CodeOf(err) == page.CodeBusy {
		_, _ = io.Copy(io.Discard, source) // A client that is still sending would see a broken pipe, and not the reply.
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	}
	return body, err
}

// Text returns a body as UTF-8. Windows tools save JSON with a byte order mark, and some
// in UTF-16. Go would silently turn the letters of any other charset into U+FFFD.
func Text(body []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if err != nil || !utf8.Valid(text) {
		return nil, page.Errorf(page.CodeInvalidRequest, "the body is not UTF-8 text; save or send it as UTF-8")
	}
	return text, nil
}

// ReserveJSON reserves the memory of decoding a body twice, to be checked and to be used.
func ReserveJSON(ctx context.Context, body []byte) error {
	const copies, bytesPerValue = 3, 100
	values := bytes.Count(body, []byte(",")) + bytes.Count(body, []byte("[")) + bytes.Count(body, []byte("{"))
	return limit.ReserveWork(ctx, int64(copies*len(body)+bytesPerValue*values))
}

// TimedBody gives a caller so long to send the whole body.
func TimedBody(w http.ResponseWriter, body io.Reader, timeout time.Duration) io.Reader {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(timeout)) // fails only on a closed connection
	return readerFunc(func(buffer []byte) (int, error) {
		n, err := body.Read(buffer)
		switch {
		case err == nil:
		case errors.Is(err, io.EOF):
			// A deadline left in place would cancel the request.
			_ = control.SetReadDeadline(time.Time{})
		case errors.Is(err, os.ErrDeadlineExceeded):
			err = page.Errorf(page.CodeInvalidRequest, "the body did not arrive within %s", timeout)
		default:
			err = page.Errorf(page.CodeInvalidRequest, "the body broke off; send it again").Because(err)
		}
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }
