package httpapi

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

// bodyTimeout lets the largest body arrive at 5 Mbit/s.
const bodyTimeout = 2 * time.Minute

// readBody reads a body once there is memory for it.
func readBody(w http.ResponseWriter, r *http.Request, maxBytes int) ([]byte, error) {
	tooLarge := page.Errorf(page.CodeTooLarge, "the body is over this route's limit of %d bytes; send less", maxBytes)
	if r.ContentLength > int64(maxBytes) {
		return nil, tooLarge
	}
	source := timedBody(w, http.MaxBytesReader(w, r.Body, int64(maxBytes)), bodyTimeout)
	body, err := limit.ReadAll(r.Context(), source, r.ContentLength, maxBytes+1)
	if page.CodeOf(err) == page.CodeBusy {
		_, _ = io.Copy(io.Discard, source) // A client that is still sending would see a broken pipe, and not the reply.
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	}
	return body, err
}

// timedBody gives a caller so long to send the whole body.
func timedBody(w http.ResponseWriter, body io.Reader, timeout time.Duration) io.Reader {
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
			err = invalid("the body did not arrive within %s", timeout)
		default:
			err = invalid("the body broke off; send it again").Because(err)
		}
		return n, err
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }
