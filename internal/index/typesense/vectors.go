package typesense

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/record"
)

// exactBelow is the number of vectors that a filter may leave for the server to compare
// one by one, in a few milliseconds. Its graph loses neighbours under a narrow filter.
const exactBelow = 20_000

// Nearest implements record.Backend.
func (x *Index) Nearest(ctx context.Context, request *record.Request, to index.Vector) (hits []record.Hit, _ error) {
	if request.Least > request.Most {
		return nil, nil
	}
	values := make([]string, len(to))
	for i, value := range to {
		values[i] = strconv.Itoa(int(int8(value)))
	}
	near := newSearch(request.Slug, "*")
	near.Vector = fmt.Sprintf("vector:([%s], k:%d, flat_search_cutoff:%d)", strings.Join(values, ","), request.Limit, exactBelow)
	near.FilterBy, near.Include, near.PerPage = filterOf(request), "id,source", request.Limit
	near.SortBy, near.Hidden = "", "" // The order is by distance, and vectors need no guard.
	results, err := x.run(ctx, near)
	if err != nil {
		return nil, err
	}
	for _, hit := range results[0].Hits {
		hits = append(hits, hit.Document.hit(1-hit.Distance))
	}
	return hits, nil
}
