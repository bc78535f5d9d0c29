package httpapi

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"go.uber.org/zap"

	"semantic-browser/internal/page"
)

// notes are what handlers add to a request's log line.
type notes struct {
	tenant  string
	failure error
}

type notesKey struct{}

func noteError(ctx context.Context, err error) {
	if noted, ok := ctx.Value(notesKey{}).(*notes); ok {
		noted.failure = err
	}
}

func noteTenant(ctx context.Context, name string) {
	if noted, ok := ctx.Value(notesKey{}).(*notes); ok {
		noted.tenant = name
	}
}

func statusOf(w middleware.WrapResponseWriter) int { return cmp.Or(w.Status(), http.StatusOK) }

// logRequests writes one line a request, and turns a panic into a 500. The line
// leaves out the query and the body, which may hold secrets.
func logRequests(log *zap.Logger) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(plain http.ResponseWriter, r *http.Request) {
			var noted notes
			began := time.Now()
			w := middleware.NewWrapResponseWriter(plain, r.ProtoMajor)
			w.Header().Set("X-Content-Type-Options", "nosniff")
			r = r.WithContext(context.WithValue(r.Context(), notesKey{}, &noted))
			defer func() {
				if cause := recover(); cause != nil {
					fail(w, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
				}
				status, level := statusOf(w), zap.InfoLevel
				fields := []zap.Field{
					zap.String("method", r.Method), zap.String("path", r.URL.EscapedPath()), zap.Int("status", status),
					zap.Int("bytes", w.BytesWritten()), zap.Int64("ms", time.Since(began).Milliseconds()),
				}
				if noted.tenant != "" {
					fields = append(fields, zap.String("tenant", noted.tenant))
				}
				if failure := noted.failure; failure != nil {
					fields = append(fields, zap.String("code", string(page.CodeOf(failure))), zap.String("error", failure.Error()))
				}
				if status == http.StatusInternalServerError && page.CodeOf(noted.failure) == page.CodeInternal {
					level = zap.ErrorLevel
				}
				log.Log(level, "request", fields...)
			}()
			next.ServeHTTP(w, r)
		})
	}
}
