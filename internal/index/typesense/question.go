package typesense

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/record"
	"semantic-browser/internal/text"
)

// Typesense finds only documents that hold every word, and drops words by their
// place, not their worth. So for a question we gather the hits of its rarest
// words, alone and in small groups, and rank those as the embedded index would.
const (
	// rareWords gives 28 pairs, which with the other groups fit one request.
	rareWords = 8
	// hitsPerGroup and maxCandidates bound the documents that the server reads
	// from its disk. A page is a hundred times the size of a segment.
	hitsPerGroup, maxCandidates         = 25, 250
	pageHitsPerGroup, maxPageCandidates = 10, 60
)

// candidate is a document that holds some of the words.
type candidate struct {
	rank.Candidate
	doc *document
	// words counts those that it holds.
	words int
	// matches is set if those are enough.
	matches bool
}

// findSome finds the best documents that hold enough of the words, and the request's Also.
func (x *Index) findSome(ctx context.Context, request *record.Request, known *vocabulary) (reply record.Reply, err error) {
	corpus := text.Corpus{Documents: known.documents}
	var gathered, also []string
	if present := known.present(); request.Text.Threshold(0) <= len(present) {
		if gathered, err = x.gather(ctx, request, present, corpus); err != nil {
			return reply, err
		}
	}
	wanted := map[record.Ref]bool{}
	for _, ref := range request.Also {
		also, wanted[ref] = append(also, idOf(ref)), true
	}
	candidates, err := x.fetch(ctx, request, slices.Concat(gathered, also))
	if err != nil {
		return reply, err
	}
	matches := rankCandidates(request, candidates, gathered, known.words, corpus)
	for _, match := range cut(matches, request.Offset, request.Limit) {
		reply.Hits = append(reply.Hits, match.doc.hit(match.Score))
	}
	var counted []string
	for _, c := range candidates {
		hit := c.doc.hit(c.Score)
		if wanted[hit.Ref] {
			reply.Also = append(reply.Also, hit)
		}
		if wanted[hit.Ref] || c.matches {
			counted = append(counted, c.doc.ID)
		}
	}
	reply.Total = len(counted)
	reply.Facets, err = x.facetsOf(ctx, request, counted)
	return reply, err
}

// fetch reads those of the documents that pass the request's filters.
func (x *Index) fetch(ctx context.Context, request *record.Request, ids []string) (candidates []*candidate, _ error) {
	fields := "id,version,priority,order"
	if len(request.Text.Words) > 0 {
		fields += ",title,headings,text,forms,context"
	}
	if !request.Brief {
		fields += ",source"
	}
	var searches []search
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), maxPerPage) {
		fetch := newSearch(request.Slug, "*")
		fetch.FilterBy = strings.TrimSuffix(anyOf("id", chunk)+" && "+filterOf(request), " && ")
		fetch.Include, fetch.PerPage = fields, len(chunk)
		searches = append(searches, fetch)
	}
	results, err := x.run(ctx, searches...)
	for _, result := range results {
		for i := range result.Hits {
			candidates = append(candidates, &candidate{doc: &result.Hits[i].Document})
		}
	}
	return candidates, err
}

// gather returns the ids of the documents that the most telling groups of words find.
func (x *Index) gather(ctx context.Context, request *record.Request, present []knownWord, corpus text.Corpus) ([]string, error) {
	perGroup, limit := hitsPerGroup, maxCandidates
	if request.Kind == index.Pages {
		perGroup, limit = pageHitsPerGroup, maxPageCandidates
	}
	groups := groupsOf(present)
	searches := make([]search, len(groups))
	for i, group := range groups {
		searches[i] = searchFor(request, wordsOf(group)...)
		searches[i].PerPage = perGroup
	}
	results, err := x.run(ctx, searches...)
	if err != nil {
		return nil, err
	}
	worth := map[string]float64{}
	for i, result := range results {
		for _, hit := range result.Hits {
			for _, word := range groups[i] {
				worth[hit.Document.ID] += corpus.Rarity(word.holders)
			}
		}
	}
	ids := slices.SortedFunc(maps.Keys(worth), func(a, b string) int {
		return cmp.Or(cmp.Compare(worth[b], worth[a]), strings.Compare(a, b))
	})
	return cut(ids, 0, limit), nil
}

// groupsOf combines words, which come rarest first: all of them, all but one of
// the rarest, each pair of those, and each alone.
func groupsOf(present []knownWord) [][]knownWord {
	rarest := cut(present, 0, rareWords)
	var groups [][]knownWord
	if len(present) > 2 {
		groups = append(groups, present)
	}
	for i, word := range rarest {
		groups = append(groups, []knownWord{word})
		for _, other := range rarest[:i] {
			groups = append(groups, []knownWord{other, word})
		}
		if len(rarest) > 3 {
			groups = append(groups, slices.Concat(rarest[:i], rarest[i+1:]))
		}
	}
	return groups
}

// rankCandidates scores the candidates, and returns in order those that were gathered and hold enough words.
func rankCandidates(
	request *record.Request, all []*candidate, gathered []string, typed []knownWord, corpus text.Corpus,
) (candidates []*candidate) {
	for _, c := range all {
		c.Text = rank.SequenceOf(strings.Fields(c.doc.Title + " " + c.doc.Text)...)
		c.Context = rank.SequenceOf(strings.Fields(c.doc.Context)...)
		corpus.MeanLength += float64(c.Text.Len()) / float64(len(all))
	}
	most := 0
	for _, c := range all {
		if c.score(typed, corpus); slices.Contains(gathered, c.doc.ID) {
			candidates, most = append(candidates, c), max(most, c.words)
		}
	}
	for _, c := range candidates {
		c.matches = c.words >= request.Text.Threshold(most)
	}
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return !c.matches })
	slices.SortFunc(candidates, compareCandidates)

	terms := make([]rank.Term, len(typed))
	for i, word := range typed {
		if word.holders > 0 {
			terms[i] = rank.Term{Variants: []string{word.Term}, Rarity: corpus.Rarity(word.holders)}
		}
	}
	best := make([]*rank.Candidate, min(len(candidates), rank.Depth))
	for i := range best {
		best[i] = &candidates[i].Candidate
	}
	rank.Refine(&request.Text, terms, best)
	slices.SortFunc(candidates, compareCandidates)
	return candidates
}

func (c *candidate) score(typed []knownWord, corpus text.Corpus) {
	counts := map[string]float64{}
	count := func(terms string, weight float64) {
		for term := range strings.FieldsSeq(terms) {
			counts[term] += weight
		}
	}
	count(c.doc.Title, record.TitleWeight)
	count(c.doc.Headings, record.HeadingsWeight)
	count(c.doc.Text, 1)
	for _, word := range typed {
		count, weight := counts[word.Term], 1.0
		if count == 0 && isUnfinished(word.Word) && c.doc.holdsPrefix(word.Term) {
			count, weight = 1, rank.GuessWeight
		}
		if count > 0 {
			c.words++
			c.Score += weight * corpus.Rarity(word.holders) * corpus.Strength(count, float64(c.Text.Len()))
		}
	}
}

func (d *document) holdsPrefix(prefix string) bool {
	return strings.Contains(strings.Join([]string{"", d.Title, d.Headings, d.Text, d.Forms}, " "), " "+prefix)
}

func compareCandidates(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.doc.Priority, a.doc.Priority), cmp.Compare(a.doc.Order, b.doc.Order))
}

func (x *Index) facetsOf(ctx context.Context, request *record.Request, ids []string) (map[record.Field][]index.FacetCount, error) {
	if len(request.Facets) == 0 || len(ids) == 0 {
		return map[record.Field][]index.FacetCount{}, nil
	}
	count := newSearch(request.Slug, "*").withFacets(request.Facets)
	count.FilterBy = anyOf("id", ids)
	results, err := x.run(ctx, count)
	if err != nil {
		return nil, err
	}
	return results[0].facets(), nil
}
