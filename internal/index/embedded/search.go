package embedded

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/index/words"
)

func (x *Index) find(ctx context.Context, request *record.Request) (record.Reply, error) {
	if err := ctx.Err(); err != nil {
		return record.Reply{}, err
	}
	view, err := x.view(request.Slug)
	if view == nil {
		return record.Reply{}, err
	}
	defer view.close()
	reply := view.search(request)
	if view.err != nil {
		return record.Reply{}, fmt.Errorf("search %s: %w", request.Slug, view.err)
	}
	return reply, nil
}

func (v *view) search(request *record.Request) record.Reply {
	clauses := v.expand(&request.Text)
	matches := v.filter(request)
	var scores *scoreboard
	if !request.Text.All {
		scores = v.score(clauses)
		defer scores.release()
		matches = v.match(request, scores, matches)
	}

	reply := record.Reply{Total: int(matches.GetCardinality()), Facets: v.facets(request.Facets, matches)}
	for _, clause := range clauses {
		if clause.corrected {
			reply.Corrections = append(reply.Corrections, clause.rankTerm().Variants...)
		}
	}
	if request.Limit == 0 || request.Offset >= reply.Total {
		return reply
	}
	end := min(request.Offset+request.Limit, reply.Total)
	best := v.best(matches, scores, max(end, rank.Depth))
	if !request.Text.All && request.Offset < rank.Depth {
		v.refine(&request.Text, clauses, best[:min(len(best), rank.Depth)])
	}
	for _, hit := range best[request.Offset:end] {
		v.read(hit.doc, func(held stored) {
			reply.Hits = append(reply.Hits, record.Hit{Source: bytes.Clone(held.source), Score: hit.score})
		})
	}
	return reply
}

// filter returns the documents that the request allows, whatever their words.
func (v *view) filter(request *record.Request) *roaring.Bitmap {
	allowed := v.everything()
	if request.Digest != "" {
		allowed.And(v.holders(fieldTag, keyTerm(request.Digest)))
	}
	for _, tag := range request.Tags {
		allowed.And(v.holders(fieldTag, tagTerm(tag)))
	}
	if request.Text.All {
		return v.withinBounds(request, allowed)
	}
	return allowed
}

// match returns those of the allowed documents that hold the phrases and enough of the words.
func (v *view) match(request *record.Request, scores *scoreboard, allowed *roaring.Bitmap) *roaring.Bitmap {
	allowed.And(scores.scored())
	allowed = v.withPhrases(request.Text.Phrases, v.withinBounds(request, allowed))
	most := 0
	for doc := range each(allowed) {
		most = max(most, int(scores.entries[doc].words))
	}
	threshold := request.Text.Threshold(most)
	return keep(allowed, func(doc uint32) bool { return int(scores.entries[doc].words) >= threshold })
}

func (v *view) withinBounds(request *record.Request, docs *roaring.Bitmap) *roaring.Bitmap {
	if !request.Bounded() {
		return docs
	}
	return keep(docs, func(doc uint32) bool {
		priority := priorityOf(v.id(doc))
		return request.Least <= priority && priority <= request.Most
	})
}

func (v *view) withPhrases(phrases [][]string, docs *roaring.Bitmap) *roaring.Bitmap {
	for _, term := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(phrases...)))) {
		if !docs.IsEmpty() {
			docs.And(v.holders(fieldText, term))
		}
	}
	var ordered []rank.Sequence
	for _, phrase := range phrases {
		if len(phrase) > 1 {
			ordered = append(ordered, rank.SequenceOf(phrase...))
		}
	}
	if len(ordered) == 0 {
		return docs
	}
	return keep(docs, func(doc uint32) (holdsAll bool) {
		v.read(doc, func(held stored) {
			holdsAll = !slices.ContainsFunc(ordered, func(phrase rank.Sequence) bool { return !held.text.Contains(phrase) })
		})
		return holdsAll
	})
}

func keep(docs *roaring.Bitmap, wanted func(doc uint32) bool) *roaring.Bitmap {
	return roaring.BitmapOf(slices.DeleteFunc(docs.ToArray(), func(doc uint32) bool { return !wanted(doc) })...)
}

type hit struct {
	doc   uint32
	score float64
	id    []byte
}

func compareHits(a, b hit) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return bytes.Compare(a.id, b.id)
}

// best returns the first count of docs in order. It gathers twice that many,
// keeps the better half, and from then on passes over whatever is worse.
func (v *view) best(docs *roaring.Bitmap, scores *scoreboard, count int) []hit {
	var best []hit
	var worst *hit
	trim := func() {
		slices.SortFunc(best, compareHits)
		best = best[:min(count, len(best))]
	}
	// The newest documents win ties, and mostly have the highest numbers.
	for remaining := docs.ReverseIterator(); remaining.HasNext(); {
		doc := remaining.Next()
		next := hit{doc: doc, score: scores.of(doc)}
		if worst != nil && next.score < worst.score {
			continue
		}
		if next.id = v.id(doc); worst != nil && compareHits(next, *worst) > 0 {
			continue
		}
		if best = append(best, next); len(best) == 2*count {
			trim()
			worst = new(best[count-1])
		}
	}
	trim()
	return best
}

// refine scores the best hits anew, and sorts them again.
func (v *view) refine(query *words.Query, clauses []clause, best []hit) {
	terms := make([]rank.Term, len(clauses))
	for i := range clauses {
		terms[i] = clauses[i].rankTerm()
	}
	candidates := make([]*rank.Candidate, len(best))
	for i, hit := range best {
		v.read(hit.doc, func(held stored) {
			candidates[i] = &rank.Candidate{Score: hit.score, Text: slices.Clone(held.text), Context: slices.Clone(held.context)}
		})
	}
	rank.Refine(query, terms, candidates)
	for i := range best {
		best[i].score = candidates[i].Score
	}
	slices.SortFunc(best, compareHits)
}
