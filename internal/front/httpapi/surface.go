package httpapi

import (
	"net/http"

	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/front/wire"
	"semantic-browser/internal/service"
	"semantic-browser/internal/surface"
)

func (s *server) AcceptSurface(w http.ResponseWriter, r *http.Request, params route.AcceptSurfaceParams) {
	body, err := wire.ReadBody(w, r, s.Service.SurfaceBytes())
	if err != nil {
		fail(w, r, err)
		return
	}
	verdict, err := s.Service.AcceptSurface(r.Context(), service.AcceptRequest{
		JSON:      body,
		SessionID: valueOf(params.SessionID),
		Revision:  valueOf(params.SurfaceRevision),
		Digest: surface.DigestOptions{
			MaxBytes:            valueOf(params.MaxBytes),
			MaxTextLength:       valueOf(params.MaxTextLength),
			IncludeResourceRefs: valueOf(params.IncludeResourceRefs),
			FullSnapshotTool:    valueOf(params.FullSnapshotTool),
		},
	})
	if err != nil || verdict.Accepted {
		reply(w, r).json(verdict, err)
		return
	}
	noteError(r.Context(), verdict.Err())
	writeJSON(w, http.StatusUnprocessableEntity, struct {
		errorBody
		surface.Verdict
	}{bodyOf(verdict.Err()), verdict.Verdict})
}

func (s *server) GetSurface(w http.ResponseWriter, r *http.Request, params route.GetSurfaceParams) {
	held, err := s.Service.Surface(r.Context(), params.SessionID)
	if err != nil {
		fail(w, r, err)
		return
	}
	writeBytes(w, "application/json", held)
}

func (s *server) DeriveSurface(w http.ResponseWriter, r *http.Request) {
	call(s, w, r, s.Service.DeriveSurface)
}
