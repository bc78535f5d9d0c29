package record

import (
	"cmp"
	"context"
	"slices"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/rank"
)

// nearPassage is a passage whose meaning is close to the query's.
type nearPassage struct {
	vectorSource
	digest string
	// closeness is on the scale of rank.Evidence.
	closeness float64
}

// meaning is what the vectors say of a query.
type meaning struct {
	// passages lie above the floor of similarity, closest first.
	passages []nearPassage
	// convincing is set if the first is closer than nonsense comes to anything.
	convincing bool
}

// nearest returns nil if the search is to go by words alone.
func (s *search) nearest(ctx context.Context) (*meaning, error) {
	if s.query.Models == nil || s.query.Mode == index.ModeWords {
		return nil, nil
	}
	probe := s.query.Models.Embed(ctx, s.query.Text)
	if probe == nil {
		return nil, ctx.Err()
	}
	if probe.Multilingual {
		weights := *s.weights
		weights.Meaning, s.weights = weights.Multilingual, &weights
	}
	request := *s.request
	request.Slug, request.Limit = index.Collection{Kind: index.Vectors}.Slug(), rank.Depth
	request.Tags = append(slices.Clip(request.Tags), spaceTag(probe.Model, s.request.Slug))
	if !probe.Multilingual && s.query.Mode != index.ModeMeaning {
		request.Tags = append(request.Tags, englishTag)
	}
	hits, err := s.backend.Nearest(ctx, &request, probe.Vector)
	if err != nil || len(hits) == 0 {
		return &meaning{}, err
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Digest, b.Digest), a.Position-b.Position)
	})
	cosines := make([]float64, len(hits))
	for i, hit := range hits {
		cosines[i] = hit.Score
	}
	found := &meaning{convincing: cosines[0] > s.weights.StrictFloor(probe.Floor, len(hits))}
	for i, closeness := range s.weights.Closeness(cosines, probe.Floor) {
		source, err := decode[vectorSource](hits[i].Source)
		if err != nil {
			return nil, err
		}
		found.passages = append(found.passages, nearPassage{*source, hits[i].Digest, closeness})
	}
	return found, nil
}

// owners returns the pages, tables or, for segments, passages that the vectors stand for.
func (m *meaning) owners(kind index.Kind) *candidates {
	owners := &candidates{}
	if m == nil {
		return owners
	}
	for _, passage := range m.passages {
		ref := Ref{Digest: passage.digest, Version: passage.Version}
		switch kind {
		case index.Segments:
			ref.Position = passage.Passage
		case index.Tables:
			ref.Position = passage.Table
		}
		owner := owners.at(ref)
		owner.near = append(owner.near, passage)
		owner.evidence.Meaning = owner.near[0].closeness
	}
	return owners
}

// rerank lets a model that reads the query beside each passage reorder the first segments.
func (s *search) rerank(ctx context.Context, ranked []*candidate) {
	top := cut(ranked, 0, rank.RerankDepth)
	if len(top) < 2 || s.weights.Rerank == 0 || s.request.Offset >= len(top) {
		return
	}
	var judged []*candidate
	var passages []string
	for _, c := range top {
		if c.passage == nil {
			continue
		}
		if !c.passage.English {
			return // The reranker reads nothing else.
		}
		passage := index.PassageDoc{Passage: c.passage.Passage, Context: c.passage.Context}
		judged, passages = append(judged, c), append(passages, passage.Content())
	}
	if len(judged) < 2 {
		return
	}
	for i, gain := range s.weights.RerankGains(s.query.Models.Rerank(ctx, s.query.Text, passages)) {
		judged[i].Score += gain
	}
	sortByScore(top)
}
