package httpapi

import (
	"net/http"
	"strings"
	"time"

	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/front/wire"
	"semantic-browser/internal/surface/artifact"
)

// streamTimeout lets a slow model write a large app.
const streamTimeout = 30 * time.Minute

func (s *server) CreateArtifact(w http.ResponseWriter, r *http.Request) {
	stream := wire.TimedBody(w, r.Body, streamTimeout)
	if !strings.Contains(strings.ToLower(r.Header.Get("Accept")), "text/event-stream") {
		reply(w, r).json(s.Service.CreateArtifact(r.Context(), stream, nil))
		return
	}
	// HTTP/1 would otherwise discard the rest of the body at the first event.
	_ = http.NewResponseController(w).EnableFullDuplex()
	// A caller that sent "Expect: 100-continue" is told to go on by a read, which must precede our headers.
	_, _ = r.Body.Read(nil)
	events := openEvents(w)
	defer events.close()
	created, err := s.Service.CreateArtifact(r.Context(), stream, func(event artifact.Event) {
		events.send("event: "+string(event.Type), event)
	})
	if err != nil {
		noteError(r.Context(), err)
		events.send("event: error", bodyOf(err))
		return
	}
	events.send("event: artifact", created)
}

func (s *server) GetArtifactPrompt(w http.ResponseWriter, _ *http.Request) {
	writeBytes(w, "text/plain; charset=utf-8", []byte(artifact.Prompt))
}

func (s *server) GetArtifact(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).json(s.Service.Artifact(r.Context(), id))
}

func (s *server) ZipArtifact(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).attachment(s.Service.ZipArtifact(r.Context(), id))
}

func (s *server) DeleteArtifact(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).empty(s.Service.DeleteArtifact(r.Context(), id))
}
