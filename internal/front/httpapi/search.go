package httpapi

import (
	"context"
	"net/http"
	"strings"

	"semantic-browser/internal/front/httpapi/route"
	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

func (s *server) IndexAnalysis(w http.ResponseWriter, r *http.Request) {
	call(s, w, r, s.Service.Index)
}

func (s *server) GetPage(w http.ResponseWriter, r *http.Request, id route.ID, params route.GetPageParams) {
	reply(w, r).json(s.Service.IndexedPage(r.Context(), valueOf(params.Collection), id))
}

func (s *server) QueryPages(w http.ResponseWriter, r *http.Request, params route.QueryPagesParams) {
	search(s, w, r, s.Service.SearchPages, queryOf(params))
}

func (s *server) QueryTables(w http.ResponseWriter, r *http.Request, params route.QueryTablesParams) {
	search(s, w, r, s.Service.SearchTables, queryOf(route.QueryPagesParams(params)))
}

func (s *server) QuerySegments(w http.ResponseWriter, r *http.Request, p route.QuerySegmentsParams) {
	query := queryOf(route.QueryPagesParams{
		Q: p.Q, Collection: p.Collection, Facets: p.Facets, Limit: p.Limit, Offset: p.Offset,
		PageID: p.PageID, Host: p.Host, Label: p.Label, Lang: p.Lang, After: p.After, Before: p.Before,
		URLPrefix: p.URLPrefix, Match: p.Match,
	})
	query.Kind, query.Entity = page.Kind(valueOf(p.Kind)), valueOf(p.Entity)
	search(s, w, r, s.Service.SearchSegments, query)
}

func (s *server) QueryEntities(w http.ResponseWriter, r *http.Request, p route.QueryEntitiesParams) {
	query := queryOf(route.QueryPagesParams{Q: p.Q, Collection: p.Collection, Facets: p.Facets, Limit: p.Limit, Offset: p.Offset})
	query.EntityType = page.EntityType(valueOf(p.Type))
	search(s, w, r, s.Service.SearchEntities, query)
}

// search names the parameters that it ignored, since the hits of a misspelt filter would pass for filtered ones.
func search[Doc any](
	s *server, w http.ResponseWriter, r *http.Request, find func(context.Context, index.Query) (index.Results[Doc], error), query index.Query,
) {
	results, err := find(r.Context(), query)
	results.Diagnostics.Merge(ignoredParameters(r.URL.Query(), s.operation(r)))
	reply(w, r).json(results, err)
}

func queryOf(p route.QueryPagesParams) index.Query {
	return index.Query{
		Text:       valueOf(p.Q),
		Collection: valueOf(p.Collection),
		Facets:     strings.Fields(strings.ReplaceAll(strings.Join(valueOf(p.Facets), " "), ",", " ")),
		Limit:      valueOf(p.Limit),
		Offset:     valueOf(p.Offset),
		PageID:     valueOf(p.PageID),
		Host:       valueOf(p.Host),
		Labels:     valueOf(p.Label),
		Lang:       valueOf(p.Lang),
		After:      valueOf(p.After),
		Before:     valueOf(p.Before),
		URLPrefix:  valueOf(p.URLPrefix),
		Mode:       index.Mode(valueOf(p.Match)),
	}
}
