package httpapi

import (
	"cmp"
	"context"
	"net/http"

	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/index"
	"semantic-browser/internal/service"
)

func (s *server) BrowseAndDissect(w http.ResponseWriter, r *http.Request) {
	call(s, w, r, s.Service.Browse)
}

func (s *server) SnapshotOnly(w http.ResponseWriter, r *http.Request) {
	call(s, w, r, func(ctx context.Context, request service.SnapshotRequest) (service.SnapshotReply, error) {
		snapshot, err := s.Service.Snapshot(ctx, request)
		return service.SnapshotReply{Snapshot: snapshot}, err
	})
}

func (s *server) AnalyzeSnapshot(w http.ResponseWriter, r *http.Request) {
	call(s, w, r, s.Service.Analyze)
}

func (s *server) Read(w http.ResponseWriter, r *http.Request) { call(s, w, r, s.Service.Read) }

func (s *server) CheckCitations(w http.ResponseWriter, r *http.Request) {
	call(s, w, r, s.Service.Citations)
}

func (s *server) CheckSupport(w http.ResponseWriter, r *http.Request) {
	call(s, w, r, s.Service.Support)
}

func (s *server) GetReceiptKeys(w http.ResponseWriter, r *http.Request) {
	reply(w, r).json(s.Service.Notary().Keys(r.Context()))
}

func (s *server) CheckContract(w http.ResponseWriter, r *http.Request) {
	call(s, w, r, s.Service.CheckContract)
}

func (s *server) GetSnapshot(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).json(s.Service.StoredSnapshot(r.Context(), id))
}

func (s *server) ListSnapshots(w http.ResponseWriter, r *http.Request, id route.ID, params route.ListSnapshotsParams) {
	reply(w, r).json(s.Service.History(r.Context(), id, cmp.Or(valueOf(params.Limit), index.DefaultLimit), valueOf(params.Offset)))
}

func (s *server) GetChanges(w http.ResponseWriter, r *http.Request, id route.ID, params route.GetChangesParams) {
	reply(w, r).json(s.Service.Changes(r.Context(), id, valueOf(params.From), valueOf(params.To)))
}

func (s *server) DeletePage(w http.ResponseWriter, r *http.Request, id route.ID) {
	reply(w, r).empty(s.Service.DeletePage(r.Context(), id))
}

func (s *server) ExportArtifacts(w http.ResponseWriter, r *http.Request, params route.ExportArtifactsParams) {
	file, err := s.Service.Export(r.Context(), params.PageID, service.Format(params.Format))
	if valueOf(params.Bom) {
		file = file.ForExcel()
	}
	reply(w, r).attachment(file, err)
}
