package rank

import (
	"cmp"
	"math"
	"slices"
)

// These were chosen on Cranfield's development queries. Going further costs
// searches for one known passage, as WiCE's show.
const (
	// exemplars is how many of the best hits define the topic.
	exemplars = 5
	// topicWeight is the bonus of a perfect likeness, in units of the best score.
	topicWeight = 2
	// selfLikeness is how much of its likeness to itself an exemplar keeps.
	selfLikeness = 0.5
	// opening is how many terms of a long text stand for it.
	opening = 300
)

// favourTheTopic raises the candidates that resemble the best few. A question
// and its answer often differ in their words, but answers resemble one another.
func favourTheTopic(candidates []*Candidate) {
	if len(candidates) <= exemplars {
		return
	}
	candidates = slices.Clone(candidates)
	slices.SortStableFunc(candidates, func(a, b *Candidate) int { return cmp.Compare(b.Score, a.Score) })
	profiles, vocabulary := profilesOf(candidates)
	best := candidates[0].Score

	topic, trusts, totalTrust := make([]float64, vocabulary), make([]float64, len(candidates)), 0.0
	for i, exemplar := range candidates[:exemplars] {
		trusts[i] = exemplar.Score * exemplar.Score
		totalTrust += trusts[i]
		for _, entry := range profiles[i] {
			topic[entry.term] += trusts[i] * entry.weight
		}
	}
	for i, profile := range profiles {
		likeness := (selfLikeness - 1) * trusts[i]
		for _, entry := range profile {
			likeness += topic[entry.term] * entry.weight
		}
		candidates[i].Score += topicWeight * best * max(likeness, 0) / totalTrust
	}
}

type weightedTerm struct {
	term   int
	weight float64
}

// profilesOf returns each candidate's opening as a TF-IDF vector of length 1,
// and the number of distinct terms. Rarity is judged among the candidates.
func profilesOf(candidates []*Candidate) ([][]weightedTerm, int) {
	numbers := map[uint32]int{}
	var holders []int
	profiles := make([][]weightedTerm, len(candidates))
	hashes := make([]uint32, 0, opening)
	for i, candidate := range candidates {
		hashes = hashes[:0]
		for position := range min(candidate.Text.Len(), opening) {
			hashes = append(hashes, candidate.Text.at(position))
		}
		slices.Sort(hashes)
		for position, hash := range hashes {
			if position > 0 && hash == hashes[position-1] {
				profiles[i][len(profiles[i])-1].weight++
				continue
			}
			number, known := numbers[hash]
			if !known {
				number = len(holders)
				numbers[hash], holders = number, append(holders, 0)
			}
			holders[number]++
			profiles[i] = append(profiles[i], weightedTerm{number, 1})
		}
	}
	for _, profile := range profiles {
		squares := 0.0
		for i := range profile {
			entry := &profile[i]
			entry.weight = math.Sqrt(entry.weight) * math.Log(float64(len(candidates)+1)/float64(holders[entry.term]))
			squares += entry.weight * entry.weight
		}
		for i := range profile {
			profile[i].weight /= math.Sqrt(squares)
		}
	}
	return profiles, len(holders)
}
