package httpapi

import (
	"fmt"
	"net/http"
	"sync"
	"time"
)

const (
	// heartbeatEvery is well within the 60 seconds after which gateways drop a silent stream.
	heartbeatEvery = 15 * time.Second
	// eventTimeout frees a stream whose reader has stopped reading.
	eventTimeout = time.Minute
)

// eventStream writes server-sent events. A failed write cancels the request's context.
type eventStream struct {
	mu        sync.Mutex
	w         http.ResponseWriter
	heartbeat *time.Timer
	closed    bool
}

// openEvents sends the headers. Close the stream before the handler returns.
func openEvents(w http.ResponseWriter) *eventStream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	stream := &eventStream{w: w}
	stream.mu.Lock()
	stream.heartbeat = time.AfterFunc(heartbeatEvery, func() { stream.write(": waiting\n\n") })
	stream.mu.Unlock()
	stream.write("")
	return stream
}

// send writes one event. Field is its first line, such as "id: 7" or "event: file".
func (s *eventStream) send(field string, data any) {
	if text, err := encode(data); err == nil {
		s.write(fmt.Sprintf("%s\ndata: %s\n", field, text))
	}
}

func (s *eventStream) write(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(eventTimeout))
	_, _ = s.w.Write([]byte(text))
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
	s.heartbeat.Reset(heartbeatEvery)
}

func (s *eventStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.heartbeat.Stop()
}
