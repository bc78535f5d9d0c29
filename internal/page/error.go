package page

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// Code classifies an Error for programs.
type Code string

// The error codes of the API.
const (
	CodeInvalidRequest     Code = "invalid_request"
	CodeUnauthorized       Code = "unauthorized"
	CodeForbidden          Code = "forbidden"
	CodeDestinationRefused Code = "destination_refused"
	CodeNotFound           Code = "not_found"
	CodeTooLarge           Code = "too_large"
	CodeUnsupportedContent Code = "unsupported_content"
	CodeSurfaceRejected    Code = "surface_rejected"
	CodeArtifactRejected   Code = "artifact_rejected"
	CodeActionFailed       Code = "action_failed"
	CodeTabLost            Code = "tab_lost"
	CodeBusy               Code = "busy"
	CodeRateLimited        Code = "rate_limited"
	CodeInternal           Code = "internal"
	CodeTargetUnreachable  Code = "target_unreachable"
	CodeBrowserCrashed     Code = "browser_crashed"
	CodeIndexUnavailable   Code = "index_unavailable"
	CodeTimeout            Code = "timeout"
)

// Error is a failure that is safe to show to a caller. Its message names the
// cause and the mend, and never holds a secret.
type Error struct {
	Code    Code           `json:"code"`
	Message string         `json:"message"`
	Details map[string]any `json:"details,omitempty"`

	// RetryAfter says when a busy or rate-limited caller may try again.
	RetryAfter time.Duration `json:"-"`
	// Cause is for the log alone.
	Cause error `json:"-"`
}

// Errorf returns an Error with a formatted message.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Because records the underlying failure, and returns e.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + ": " + e.Cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns the code of err: empty for nil, and CodeInternal for an error
// that has none.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return Public(err).Code
}

// Public returns the part of err that a caller may see.
func Public(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return Errorf(CodeInternal, "the server failed unexpectedly; its log has the cause").Because(err)
}

// Recovering turns a panic into an error. In a goroutine that net/http did not start, it would end the process.
func Recovering(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return call()
}
