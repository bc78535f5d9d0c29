package httpapi

import (
	"context"
	"net/http"

	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/service"
	"semantic-browser/internal/service/tabs"
)

func (s *server) OpenTab(w http.ResponseWriter, r *http.Request) { call(s, w, r, s.Service.OpenTab) }

func (s *server) ActInTab(w http.ResponseWriter, r *http.Request, id route.ID) {
	call(s, w, r.WithContext(tabContext(r)), func(ctx context.Context, request service.ActRequest) (service.TabReply, error) {
		return s.Service.Act(ctx, id, request)
	})
}

func (s *server) SnapshotTab(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).json(s.Service.SnapshotTab(tabContext(r), id))
}

func (s *server) CloseTab(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).empty(s.Service.CloseTab(tabContext(r), id))
}

func tabContext(r *http.Request) context.Context {
	if r.Header.Get(tabs.ForwardedHeader) != "" {
		return tabs.WithForwarded(r.Context())
	}
	return r.Context()
}
