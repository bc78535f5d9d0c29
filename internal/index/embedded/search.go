package embedded

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/index/words"
)

// Find implements record.Backend.
func (x *Index) Find(ctx context.Context, request *record.Request) (reply record.Reply, err error) {
	err = x.look(ctx, request.Slug, func(v *view) { reply = v.search(request) })
	return reply, err
}

// Heads implements record.Backend.
func (x *Index) Heads(ctx context.Context, slug string) (heads []record.Head, err error) {
	err = x.look(ctx, slug, func(v *view) {
		for doc := range each(v.holders(fieldTag, headTerm)) {
			head := record.Head{Records: v.postings(fieldTag, keyTerm(refOf(v.id(doc)).Digest)).count}
			v.read(doc, func(held stored) { v.ok(json.Unmarshal(held.head, &head)) })
			if heads = append(heads, head); !v.ok(ctx.Err()) {
				return
			}
		}
	})
	return heads, err
}

func (v *view) search(request *record.Request) (reply record.Reply) {
	clauses, allowed := v.expand(&request.Text), v.filter(request)
	reply.Unknown = !slices.ContainsFunc(clauses, func(c clause) bool { return c.known })
	for _, clause := range clauses {
		if clause.corrected {
			reply.Corrections = append(reply.Corrections, clause.rankTerm().Variants...)
		}
	}
	matches := roaring.New()
	var scores *scoreboard
	switch {
	case request.Text.All:
		matches = v.withinBounds(request, allowed)
	case len(clauses) > 0:
		scores = v.score(clauses)
		defer scores.release()
		matches, reply.Partial = v.match(request, scores, allowed)
	}

	if end := min(request.Offset+request.Limit, int(matches.GetCardinality())); request.Offset < end {
		best := v.best(matches, scores, max(end, rank.Depth))
		if !request.Text.All && request.Offset < rank.Depth {
			v.refine(&request.Text, clauses, best[:min(len(best), rank.Depth)])
		}
		for _, hit := range best[request.Offset:end] {
			reply.Hits = append(reply.Hits, v.hitOf(hit.doc, hit.score, request.Brief))
		}
	}
	for doc := range each(v.also(request, allowed)) {
		matches.Add(doc)
		reply.Also = append(reply.Also, v.hitOf(doc, scores.of(doc), request.Brief))
	}
	reply.Total, reply.Facets = int(matches.GetCardinality()), v.facets(request.Facets, matches)
	return reply
}

func (v *view) hitOf(doc uint32, score float64, brief bool) record.Hit {
	hit := record.Hit{Ref: refOf(v.id(doc)), Score: score}
	if !brief {
		v.read(doc, func(held stored) { hit.Source = bytes.Clone(held.source) })
	}
	return hit
}

// also returns the documents of those of the request's Also that pass its filters.
func (v *view) also(request *record.Request, allowed *roaring.Bitmap) *roaring.Bitmap {
	docs, groups := roaring.New(), map[string]postings{}
	for _, ref := range request.Also {
		if doc, found := v.find(ref, groups); found && allowed.Contains(doc) {
			docs.Add(doc)
		}
	}
	return v.withinBounds(request, docs)
}

// filter returns the documents that the request allows, whatever their words and priorities.
func (v *view) filter(request *record.Request) *roaring.Bitmap {
	allowed := v.everything()
	if request.Digest != "" {
		allowed.And(v.holders(fieldTag, keyTerm(request.Digest)))
	}
	for _, tag := range request.Tags {
		allowed.And(v.holders(fieldTag, tagTerm(tag)))
	}
	if request.URLPrefix != "" {
		allowed.And(v.under(request.URLPrefix))
	}
	return allowed
}

// under returns the documents whose addresses start with a prefix, deleted ones included.
func (v *view) under(prefix string) *roaring.Bitmap {
	all := roaring.New()
	for part, dictionary := range v.dictionaries(fieldTag) {
		local := roaring.New()
		v.eachStarting(dictionary, addressTerm(prefix), func(_ string, docs *roaring.Bitmap) { local.AddMany(docs.ToArray()) })
		all.Or(roaring.AddOffset(local, part.first))
	}
	return all
}

// match returns those of the allowed documents that hold the phrases and enough of the words.
func (v *view) match(request *record.Request, scores *scoreboard, allowed *roaring.Bitmap) (_ *roaring.Bitmap, partial bool) {
	allowed = roaring.And(allowed, scores.scored())
	allowed = v.withPhrases(request.Text.Phrases, v.withinBounds(request, allowed))
	most := 0
	for doc := range each(allowed) {
		most = max(most, int(scores.entries[doc].words))
	}
	threshold := request.Text.Threshold(most)
	return keep(allowed, func(doc uint32) bool { return int(scores.entries[doc].words) >= threshold }), most < request.Text.Required()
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
