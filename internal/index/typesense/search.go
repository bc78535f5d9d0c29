package typesense

import (
	"context"
	"math"
	"slices"

	"semantic-browser/internal/index/record"
	"semantic-browser/internal/index/words"
)

// Find implements record.Backend. It answers most keywords in one round trip.
// Only when they find nothing, or are a need, does it look at the words one by one.
func (x *Index) Find(ctx context.Context, request *record.Request) (record.Reply, error) {
	if request.Least > request.Most {
		return record.Reply{}, nil
	}
	required := slices.DeleteFunc(slices.Clone(request.Text.Words), func(word words.Word) bool { return word.Optional })
	keywords := !request.Text.Question && !request.Ranked
	if keywords {
		reply, err := x.findAll(ctx, request, required)
		if err != nil || reply.Total > 0 || request.Text.All {
			return reply, err
		}
	}

	known, err := x.lookUp(ctx, request.Slug, required)
	if err != nil {
		return record.Reply{}, err
	}
	var reply record.Reply
	if mended := wordsOf(known.words); keywords && !slices.Equal(mended, required) {
		if reply, err = x.findAll(ctx, request, mended); err != nil {
			return record.Reply{}, err
		}
	}
	if reply.Total == 0 {
		if request.Ranked || request.Text.Relaxes() {
			reply, err = x.findSome(ctx, request, known)
		}
		reply.Partial = keywords
	}
	reply.Corrections, reply.Unknown = known.corrections, !known.any
	return reply, err
}

// findAll finds the documents that hold all the words, in Typesense's own order.
func (x *Index) findAll(ctx context.Context, request *record.Request, required []words.Word) (record.Reply, error) {
	window := searchFor(request, required...)
	window.Include, window.PerPage = "id,version,source", request.Limit
	// Release 0.24.1 has pages but no offsets. Two pages cover any window.
	skipped := 0
	if request.Limit > 0 {
		window.Page, skipped = request.Offset/request.Limit+1, request.Offset%request.Limit
	}
	searches := []search{window.withFacets(request.Facets)}
	if skipped > 0 {
		window.Page++
		searches = append(searches, window)
	}
	results, err := x.run(ctx, searches...)
	if err != nil {
		return record.Reply{}, err
	}

	reply := record.Reply{Total: results[0].Found, Facets: results[0].facets()}
	for _, result := range results {
		for _, hit := range result.Hits {
			reply.Hits = append(reply.Hits, hit.Document.hit(scoreOf(request, hit.TextMatch)))
		}
	}
	reply.Hits = cut(reply.Hits, skipped, request.Limit)
	return reply, nil
}

// scoreOf scales Typesense's score, whose top bits count the words that matched, to about that count.
func scoreOf(request *record.Request, textMatch uint64) float64 {
	if request.Text.All {
		return 0
	}
	const wordCountBit = 59
	return math.Ldexp(float64(textMatch), -wordCountBit)
}

func cut[Item any](items []Item, offset, limit int) []Item {
	return items[min(offset, len(items)):min(offset+limit, len(items))]
}
