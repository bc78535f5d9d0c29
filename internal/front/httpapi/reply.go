package httpapi

import (
	"bytes"
	"context"
	"encoding/json"
	"math"
	"mime"
	"net/http"
	"strconv"

	"semantic-browser/internal/front/firecrawl"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
	"semantic-browser/internal/tenant"
)

var statuses = map[page.Code]int{
	page.CodeInvalidRequest:     http.StatusBadRequest,
	page.CodeUnauthorized:       http.StatusUnauthorized,
	page.CodeForbidden:          http.StatusForbidden,
	page.CodeDestinationRefused: http.StatusForbidden,
	page.CodeNotFound:           http.StatusNotFound,
	page.CodeTooLarge:           http.StatusRequestEntityTooLarge,
	page.CodeUnsupportedContent: http.StatusUnprocessableEntity,
	page.CodeSurfaceRejected:    http.StatusUnprocessableEntity,
	page.CodeArtifactRejected:   http.StatusUnprocessableEntity,
	page.CodeActionFailed:       http.StatusUnprocessableEntity,
	page.CodeTabLost:            http.StatusGone,
	page.CodeBusy:               http.StatusTooManyRequests,
	page.CodeRateLimited:        http.StatusTooManyRequests,
	page.CodeInternal:           http.StatusInternalServerError,
	page.CodeTargetUnreachable:  http.StatusBadGateway,
	page.CodeBrowserCrashed:     http.StatusBadGateway,
	page.CodeIndexUnavailable:   http.StatusBadGateway,
	page.CodeTimeout:            http.StatusGatewayTimeout,
}

// statusClientGone is nginx's status for a caller that hung up. Only the log sees it.
const statusClientGone = 499

// errorBody gives every error its details, so that callers need no check for their absence.
type errorBody struct {
	*page.Error
	Details map[string]any `json:"details"`
}

func bodyOf(err error) errorBody {
	body := errorBody{Error: page.Public(err), Details: map[string]any{}}
	if body.Error.Details != nil {
		body.Details = body.Error.Details
	}
	return body
}

func invalid(format string, args ...any) *page.Error {
	return page.Errorf(page.CodeInvalidRequest, format, args...)
}

func fail(w http.ResponseWriter, r *http.Request, err error) {
	if tenant.Erased(r.Context()) {
		err = tenant.ErrErased // Its work was cut short, whatever that made of it.
	}
	noteError(r.Context(), err)
	body := bodyOf(err)
	status := statuses[body.Code]
	switch {
	case status == http.StatusTooManyRequests:
		w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(body.RetryAfter.Seconds())))))
	case status == http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case status == http.StatusInternalServerError && r.Context().Err() != nil:
		status = statusClientGone
	}
	if firecrawl.Serves(r) {
		firecrawl.WriteError(w, status, err)
		return
	}
	writeJSON(w, status, body)
}

// exchange is a request and its reply's writer. Its methods take a use case's results as they come.
type exchange struct {
	w http.ResponseWriter
	r *http.Request
	// status is that of a JSON reply that succeeds.
	status int
}

func reply(w http.ResponseWriter, r *http.Request) exchange { return exchange{w, r, http.StatusOK} }

func (e exchange) json(value any, err error) {
	if err != nil {
		fail(e.w, e.r, err)
		return
	}
	writeJSON(e.w, e.status, value)
}

func (e exchange) empty(err error) {
	if err != nil {
		fail(e.w, e.r, err)
		return
	}
	e.w.WriteHeader(http.StatusNoContent)
}

// attachment sends a file so that no browser runs it in our origin.
func (e exchange) attachment(file service.File, err error) {
	if err != nil {
		fail(e.w, e.r, err)
		return
	}
	e.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	e.w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	writeBytes(e.w, file.ContentType, file.Data)
}

// call serves a use case that takes the request's body.
func call[Request, Reply any](s *server, w http.ResponseWriter, r *http.Request, useCase func(context.Context, Request) (Reply, error)) {
	callWithStatus(s, w, r, http.StatusOK, useCase)
}

func callWithStatus[Request, Reply any](
	s *server, w http.ResponseWriter, r *http.Request, status int, useCase func(context.Context, Request) (Reply, error),
) {
	var request Request
	ignored, err := s.decode(w, r, &request)
	if err != nil {
		fail(w, r, err)
		return
	}
	result, err := useCase(r.Context(), request)
	if err != nil {
		fail(w, r, err)
		return
	}
	exchange{w, r, status}.json(withDiagnostics(result, ignored))
}

func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	text, err := encode(value)
	if err != nil {
		panic(err) // our own types always encode, and the request's log line will say if one does not
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	w.WriteHeader(status)
	_, _ = w.Write(text) // a caller that has gone cannot be told
}

func writeBytes(w http.ResponseWriter, contentType string, data []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(data) // a caller that has gone cannot be told
}
