package httpapi

import (
	"mime"
	"net/http"

	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/front/wire"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

func (s *server) ReadDocument(w http.ResponseWriter, r *http.Request, params route.ReadDocumentParams) {
	data, err := wire.ReadBody(w, r, page.MaxBytes)
	if err == nil {
		err = checkUpload(r, data)
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	read, err := s.Service.ReadDocument(r.Context(), service.DocumentRequest{
		Name: valueOf(params.Name), ContentType: r.Header.Get("Content-Type"), Data: data, Index: valueOf(params.Index),
		ReadOptions: service.ReadOptions{
			MaxChars: valueOf(params.MaxChars), Query: valueOf(params.Query), BlockIDs: valueOf(params.BlockIds),
			DropLinks: valueOf(params.DropLinks), DropImages: valueOf(params.DropImages), ListLinks: valueOf(params.ListLinks),
			Scope: string(valueOf(params.Scope)), Include: valueOf(params.Include), Exclude: valueOf(params.Exclude),
		},
	})
	read.Diagnostics.Merge(ignoredParameters(r.URL.Query(), s.operation(r)))
	reply(w, r).json(read, err)
}

// checkUpload refuses a body that is not the file itself.
func checkUpload(r *http.Request, data []byte) error {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // A malformed header names nothing.
	const mend = "send the file itself as the body, as curl does with --data-binary @FILE"
	switch encoding := r.Header.Get("Content-Encoding"); {
	case len(data) == 0:
		return page.Errorf(page.CodeInvalidRequest, "the body is empty; %s", mend)
	case mediaType == "multipart/form-data":
		return page.Errorf(page.CodeInvalidRequest, "the body is a form; %s", mend)
	case encoding != "" && encoding != "identity":
		return page.Errorf(page.CodeInvalidRequest, "the body has a Content-Encoding; %s", mend)
	}
	return nil
}
