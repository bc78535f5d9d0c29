package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"semantic-browser/internal/analyze/content/feature"
)

const (
	// minSites keeps out whatever belongs to one site.
	minSites = 5
	// priorSites pulls a rare token towards the average.
	priorSites = 6
)

// vote is the share of main text at a token on one page.
type vote struct {
	token feature.Token
	share float32
}

// votes lists each token of the page's labelled blocks once.
func (s *sample) votes() []vote {
	weight, main := make([]float64, len(s.labels)+1), make([]float64, len(s.labels)+1)
	for i, label := range s.labels {
		weight[i+1], main[i+1] = weight[i]+float64(s.weights[i]), main[i]+float64(s.weights[i]*label)
	}
	sums := map[feature.Token][2]float64{}
	s.page.EachToken(func(token feature.Token, blocks feature.Range) {
		if w := weight[blocks.End] - weight[blocks.First]; w > 0 {
			sum := sums[token]
			sums[token] = [2]float64{sum[0] + main[blocks.End] - main[blocks.First], sum[1] + w}
		}
	})
	votes := make([]vote, 0, len(sums))
	for token, sum := range sums {
		votes = append(votes, vote{token, float32(sum[0] / sum[1])})
	}
	return votes
}

// learnLexicon gives each site one vote on each token: that of its first page that has it.
func learnLexicon(samples []*sample) feature.Lexicon {
	type poll struct {
		sum, sites float32
		lastSite   uint32
	}
	polls := map[feature.Token]poll{}
	for _, s := range slices.SortedStableFunc(slices.Values(samples), func(a, b *sample) int { return int(int64(a.site) - int64(b.site)) }) {
		for _, v := range s.tokenVotes {
			if p := polls[v.token]; p.sites == 0 || p.lastSite != s.site {
				polls[v.token] = poll{p.sum + v.share, p.sites + 1, s.site}
			}
		}
	}
	maps.DeleteFunc(polls, func(_ feature.Token, p poll) bool { return p.sites < minSites })
	var all [feature.Spaces]poll
	for _, token := range slices.Sorted(maps.Keys(polls)) {
		all[token.Space()].sum += polls[token].sum
		all[token.Space()].sites += polls[token].sites
	}
	lexicon := feature.Lexicon{}
	for token, p := range polls {
		average := all[token.Space()].sum / all[token.Space()].sites
		lexicon[token] = feature.Meaning{Main: (p.sum - average*p.sites) / (p.sites + priorSites)}
	}
	learnKinds(lexicon, samples)
	return lexicon
}

var kindOfType = map[string]feature.Kind{
	"article": feature.KindArticle, "docs": feature.KindArticle, "forum": feature.KindForum, "product": feature.KindProduct,
	"collection": feature.KindListing, "listing": feature.KindListing, "service": feature.KindService,
}

const (
	kindEpochs = 8
	kindRate   = 1
)

// learnKinds fits a softmax regression to the pages whose type is known.
func learnKinds(lexicon feature.Lexicon, samples []*sample) {
	random := rand.New(rand.NewPCG(1, 2))
	for range kindEpochs {
		for _, i := range random.Perm(len(samples)) {
			if kind, known := kindOfType[samples[i].Type]; known {
				nudgeKinds(lexicon, samples[i].vocabulary, kind)
			}
		}
	}
}

func nudgeKinds(lexicon feature.Lexicon, vocabulary []feature.Token, kind feature.Kind) {
	steps, total := lexicon.KindsOf(vocabulary), float32(0)
	for k, score := range steps {
		steps[k] = float32(math.Exp(float64(score)))
		total += steps[k]
	}
	steps[kind] -= total
	scale := -kindRate / total / float32(math.Sqrt(float64(len(vocabulary))))
	for _, token := range vocabulary {
		if meaning, known := lexicon[token]; known {
			for k, step := range steps {
				meaning.Kinds[k] += scale * step
			}
			lexicon[token] = meaning
		}
	}
}
