package entities

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/page"
)

// sampledMentions of a name tell as much as all would, and bound the work.
const sampledMentions = 12

// typeScores has a score for each of tagger.Types.
type typeScores = [len(tagger.Types)]int

// meanScores is over the mentions that the tagger saw.
func meanScores(clusters ...*cluster) (mean typeScores) {
	seen := 0
	for _, c := range clusters {
		for _, r := range c.sample() {
			for i, score := range r.Scores {
				mean[i] += score
			}
			seen += count(r.isTagged())
		}
	}
	for i := range mean {
		mean[i] /= max(seen, 1)
	}
	return mean
}

func (c *cluster) sample() []*reference { return c.mentions[:min(len(c.mentions), sampledMentions)] }

// describe writes a name's profile. The scores of all the page's names tell a shop
// from a newspaper. A change here needs `make train-reviser`.
func (c *cluster) describe(profile *tagger.Profile, h habits, overall typeScores) {
	name, sample := c.fullest(), c.sample()
	words, last := name.words(), name.End-name.First-1
	var tagged []*tagger.Name
	var traits [6]int
	for _, r := range sample {
		if r.isTagged() {
			tagged = append(tagged, &r.Name)
		}
		for i, holds := range [len(traits)]bool{
			r.isTagged(), r.passage.titled, r.passage.capitalIsForced(r.First), r.passage.block.Kind != page.KindParagraph,
			r.words()[0].link > 0, r.own != c.key,
		} {
			traits[i] += count(holds)
		}
	}

	measures := profile.Describe(c.key, words[0].text, words[last].text, tagged)
	put := func(whole int, values ...int) {
		for _, value := range values {
			measures = append(measures, int16(value*tagger.ScoreUnit/whole)) //nolint:gosec // a few units
		}
	}
	own := meanScores(c)
	put(certain, slices.Concat(own[:], overall[:])...)
	put(len(sample), traits[:]...)
	for _, size := range []int{len(c.mentions), len(words), len(name.name), h.words / 100} {
		put(3, bits.Len(uint(size))) //nolint:gosec // not negative
	}
	for _, holds := range []bool{
		allOrdinary(words), h.alsoSmall(words), h.alsoSmall(words[:1]), h.alsoSmall(words[last:]),
		isUpper(name.name), !hasUpper(name.name), strings.ContainsFunc(name.name, unicode.IsDigit), c.inTitle,
	} {
		put(1, count(holds))
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
