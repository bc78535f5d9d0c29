package support

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"semantic-browser/internal/read/passage"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
)

const (
	// maxPremiseBytes is about 300 tokens, which leaves room for headings and the statement in the 512 that the model reads.
	maxPremiseBytes = 1400
	// maxUnits is more sentences than one statement rests on.
	maxUnits = 12
	// rankWeight is what the best passage by words and meaning gets, beside 1 for holding all the missing words.
	rankWeight = 0.4
	// neighbourWeight favours the sentence that an "it" points back to, and the price under a name.
	neighbourWeight = 0.08
	// leastGain keeps out what adds only length: a passage past the twentieth by rank, with no new word.
	leastGain = 0.02
)

// gather picks evidence from all the sources, best first. Each pick is the passage that ranks
// best and adds most of the words that are still missing, since a statement often rests on several.
// If none bears on the statement, nearest is the passage to show for that, or nil.
func gather(ctx context.Context, s *statement, sources []*Source, embedder passage.Embedder) (picked []*unit, nearest *unit, _ error) {
	priors := map[*unit]float64{}
	var units []*unit
	for _, source := range sources {
		ranking, err := passage.Rank(ctx, source.blocks, s.text, embedder)
		if err != nil {
			return nil, nil, err
		}
		for rank, p := range ranking.Passages {
			priors[source.byPassage[p]] = rankWeight / float64(1+rank)
		}
		if len(ranking.Passages) > 0 {
			nearest = cmp.Or(nearest, source.byPassage[ranking.Passages[0]])
		} else if ranking.Nearest != nil {
			nearest = cmp.Or(nearest, source.byPassage[*ranking.Nearest])
		}
		units = append(units, source.about(s)...)
	}
	missing, size := rarities(s.terms, units), 0
	for len(picked) < maxUnits && ctx.Err() == nil {
		var best *unit
		bestGain := leastGain
		for _, u := range units {
			gain := priors[u]
			for _, m := range missing {
				if u.terms[m.term] {
					gain += m.rarity
				}
			}
			fits := len(picked) == 0 || size+len(u.text) <= maxPremiseBytes
			if gain > bestGain && fits && !slices.ContainsFunc(picked, func(p *unit) bool { return p.text == u.text && p.heading == u.heading }) {
				best, bestGain = u, gain
			}
		}
		if best == nil {
			break
		}
		picked, size = append(picked, best), size+len(best.text)
		missing = slices.DeleteFunc(missing, func(m weightedTerm) bool { return best.terms[m.term] })
		if len(picked) == 1 {
			all := best.source.units
			for _, neighbour := range all[max(best.position-1, 0):min(best.position+2, len(all))] {
				priors[neighbour] += neighbourWeight
			}
		}
	}
	return picked, nearest, ctx.Err()
}

type weightedTerm struct {
	term   string
	rarity float64
}

// rarities shares 1 out among the terms that the units hold, by how few hold each.
func rarities(terms termSet, units []*unit) (weighted []weightedTerm) {
	corpus, sum := text.Corpus{Documents: len(units)}, 0.0
	for _, term := range slices.Sorted(maps.Keys(terms)) {
		holders := 0
		for _, u := range units {
			if u.terms[term] {
				holders++
			}
		}
		if holders > 0 {
			weighted = append(weighted, weightedTerm{term, corpus.Rarity(holders)})
			sum += corpus.Rarity(holders)
		}
	}
	for i := range weighted {
		weighted[i].rarity /= sum
	}
	return weighted
}

// inPageOrder keeps the units of a source together, and the sources in the order of their first.
func inPageOrder(units []*unit) []*unit {
	first := func(u *unit) int {
		return slices.IndexFunc(units, func(other *unit) bool { return other.source == u.source })
	}
	return slices.SortedFunc(slices.Values(units), func(a, b *unit) int { return cmp.Or(first(a)-first(b), a.position-b.position) })
}

// premiseOf writes units for the model, under their page's title and their headings.
func premiseOf(units []*unit) string {
	var lines []string
	var previous *unit
	for _, u := range inPageOrder(units) {
		if previous == nil || previous.source != u.source {
			lines, previous = append(lines, u.source.title), &unit{heading: u.source.title}
		}
		if u.heading != previous.heading {
			lines = append(lines, u.heading)
		}
		lines, previous = append(lines, u.text), u
	}
	lines = slices.Compact(slices.DeleteFunc(lines, func(line string) bool { return line == "" }))
	for i, line := range lines {
		if !sentence.Ends(line) {
			lines[i] += "."
		}
	}
	return strings.Join(lines, " ")
}
