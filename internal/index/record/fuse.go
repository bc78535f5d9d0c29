package record

import (
	"context"
	"slices"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/words"
)

// fuse answers a need. Its hits are those that hold enough of the words, and a bounded
// number more for their passages. The best of both are ranked by all the evidence, and
// the other hits follow by their words. So every window is cut from the same order.
func (s *search) fuse(ctx context.Context) (answer, error) {
	near, err := s.nearest(ctx)
	if err != nil {
		return answer{}, err
	}
	request := *s.request
	request.Ranked = true
	request.Text.Unquote()
	if near != nil && s.query.Mode == index.ModeMeaning {
		request.Text = words.Query{}
	}
	best, reply, err := s.gather(ctx, request, near)
	if err != nil {
		return answer{}, err
	}
	if near != nil {
		s.rerank(ctx, best.list)
	}
	ranked := best.list
	for _, hit := range reply.Hits {
		if best.byRef[hit.Ref] == nil {
			hit.Score *= best.list[len(best.list)-1].Score / reply.Hits[rank.Depth-1].Score
			ranked = append(ranked, &candidate{Hit: hit})
		}
	}
	window, err := s.withSources(ctx, cut(ranked, s.request.Offset, s.request.Limit))
	return answer{reply, window}, err
}

// gather returns the best hits in order, and the reply that counts all of them.
func (s *search) gather(ctx context.Context, request Request, near *meaning) (*candidates, Reply, error) {
	request.Brief, request.Offset, request.Limit = true, 0, max(rank.Depth, s.request.Offset+s.request.Limit)
	if request.Kind != index.Segments {
		return s.findNeed(ctx, request, near)
	}
	added, err := s.bestSegments(ctx, request, near)
	if err != nil {
		return nil, Reply{}, err
	}
	return s.findWith(ctx, request, added, func(block float64, passage rank.Evidence) float64 {
		return s.weights.SegmentWords(block, passage.Words)
	})
}

// findNeed finds the pages, tables or passages that hold any of the words or are close in meaning.
func (s *search) findNeed(ctx context.Context, request Request, near *meaning) (*candidates, Reply, error) {
	own := func(share float64, _ rank.Evidence) float64 { return share }
	loose := request
	loose.Text.Question = true
	found, reply, err := s.findWith(ctx, loose, near.owners(request.Kind), own)
	if err != nil || !reply.Unknown {
		return found, reply, err
	}
	// Nonsense is within a typo of some word, and over the floor for some passage.
	if near != nil && !near.convincing {
		near = nil
	}
	return s.findWith(ctx, request, near.owners(request.Kind), own)
}

// findWith returns a request's best hits by words, and those of the added that the back
// end still holds, in order. Weigh gives a hit's Words from its share of the best score.
func (s *search) findWith(
	ctx context.Context, request Request, added *candidates, weigh func(share float64, added rank.Evidence) float64,
) (*candidates, Reply, error) {
	request.Also = refsOf(added.list)
	reply, err := s.backend.Find(ctx, &request)
	if err != nil {
		return nil, Reply{}, err
	}
	hits, confirmed := slices.Clone(cut(reply.Hits, 0, rank.Depth)), map[Ref]Hit{}
	for _, hit := range reply.Also {
		confirmed[hit.Ref] = hit
	}
	for _, ref := range request.Also {
		if hit, found := confirmed[ref]; found {
			hits = append(hits, hit)
		}
	}
	best := 0.0
	for _, hit := range hits {
		best = max(best, hit.Score)
	}
	found := &candidates{}
	for _, hit := range hits {
		if found.byRef[hit.Ref] != nil {
			continue
		}
		c := found.at(hit.Ref)
		if known := added.byRef[hit.Ref]; known != nil {
			*c = *known
		}
		c.Source, c.evidence.Words = hit.Source, weigh(shareOf(hit.Score, best), c.evidence)
		c.Score = s.weights.Score(c.evidence)
	}
	sortByScore(found.list)
	return found, reply, nil
}

func shareOf(score, best float64) float64 {
	if best == 0 {
		return 0
	}
	return score / best
}

// bestSegments ranks passages, and returns the block that stands for each.
func (s *search) bestSegments(ctx context.Context, request Request, near *meaning) (*candidates, error) {
	request.Slug, request.Facets, request.Brief, request.Limit = passagesOf(request.Slug), nil, false, rank.Depth
	passages, reply, err := s.findNeed(ctx, request, near)
	if err != nil {
		return nil, err
	}
	segments, highlighter := &candidates{}, words.NewHighlighter(&s.request.Text, reply.Corrections)
	for _, c := range passages.list {
		passage, err := decode[passageSource](c.Source)
		if err != nil {
			return nil, err
		}
		position, found := passage.bestSegment(highlighter, request.Tags)
		if !found {
			continue
		}
		if segment := segments.at(Ref{c.Digest, c.Version, position}); segment.passage == nil {
			segment.passage, segment.evidence = passage, c.evidence
			segment.evidence.Subject = request.Text.ShareNaming(passage.Subjects)
		}
	}
	return segments, nil
}

// bestSegment picks, of the blocks that pass the filters, the one with the most of the
// words or else the longest. It prefers what a passage says to its heading or term.
func (p *passageSource) bestSegment(highlighter *words.Highlighter, filters []Tag) (position int, found bool) {
	parts := slices.DeleteFunc(slices.Clone(p.Parts), func(part partSource) bool { return !part.passes(filters) })
	if body := slices.DeleteFunc(slices.Clone(parts), func(part partSource) bool { return part.Label }); len(body) > 0 {
		parts = body
	}
	switch len(parts) {
	case 0:
		return 0, false
	case 1:
		return parts[0].Segment, true
	}
	slices.SortStableFunc(parts, func(a, b partSource) int { return (b.End - b.Start) - (a.End - a.Start) })
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = p.Text[part.Start:part.End]
	}
	return parts[highest(highlighter.In(p.Language).Scores(texts))].Segment, true
}

// withSources fetches the window's records. One that was removed meanwhile is left out.
func (s *search) withSources(ctx context.Context, window []*candidate) ([]*candidate, error) {
	sources, err := s.fetch(ctx, s.request.Slug, refsOf(window))
	for _, c := range window {
		c.Source = sources[c.Ref]
	}
	return slices.DeleteFunc(window, func(c *candidate) bool { return c.Source == nil }), err
}
