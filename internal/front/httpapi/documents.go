package httpapi

import (
	"net/http"

	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

func (s *server) ReadDocument(w http.ResponseWriter, r *http.Request, params route.ReadDocumentParams) {
	data, err := readBody(w, r, page.MaxBytes)
	if err != nil {
		fail(w, r, err)
		return
	}
	reply(w, r).json(s.Service.ReadDocument(r.Context(), service.DocumentRequest{
		Name: valueOf(params.Name), ContentType: r.Header.Get("Content-Type"), Data: data, Index: valueOf(params.Index),
		ReadOptions: service.ReadOptions{
			MaxChars: valueOf(params.MaxChars), Query: valueOf(params.Query), BlockIDs: valueOf(params.BlockIds),
			DropLinks: valueOf(params.DropLinks), DropImages: valueOf(params.DropImages), ListLinks: valueOf(params.ListLinks),
			Scope: string(valueOf(params.Scope)), Include: valueOf(params.Include), Exclude: valueOf(params.Exclude),
		},
	}))
}
