package summary

import (
	"math"
	"slices"

	"semantic-browser/internal/page"
)

// overlapCost is what a sentence loses for being wholly like one already chosen.
const overlapCost = 1.0

// signals each lie between 0 and 1.
type signals struct {
	early    float64 // 1 for the first sentence
	central  float64 // likeness to the rest of the page
	titled   float64 // likeness to the title
	covers   float64 // the share of the title's terms
	declared float64 // likeness to the declared description
}

// rate weighs every sentence's terms and sets its signals.
func rate(pool []*candidate, title, description vector, terms int) {
	counts := make([]float64, terms)
	for _, c := range pool {
		for _, t := range c.terms {
			counts[t.id]++
		}
	}
	rarity, topic := make([]float64, terms), make([]float64, terms)
	for id, count := range counts {
		rarity[id] = math.Log(2 + float64(len(pool))/(1+count))
		// A term marks the topic by recurring, so its first use counts for nothing.
		topic[id] = math.Log(max(1, count)) * rarity[id]
	}
	title.weigh(rarity)
	description.weigh(rarity)

	var mostCentral, mostTitled float64
	wholes := 0
	for _, c := range pool {
		c.terms.weigh(rarity)
		for _, t := range c.terms {
			c.central += t.weight * topic[t.id]
			c.covers += when(slices.ContainsFunc(title, func(other term) bool { return other.id == t.id }), 1/float64(len(title)))
		}
		c.early, c.titled, c.declared = 1/math.Sqrt(float64(1+wholes)), c.terms.dot(title), c.terms.dot(description)
		if c.grade == gradeWhole {
			wholes++
		}
		mostCentral, mostTitled = max(mostCentral, c.central), max(mostTitled, c.titled)
	}
	const faint = 0.3 // keeps a chance match from counting in full
	for _, c := range pool {
		c.central /= max(mostCentral, faint)
		c.titled /= max(mostTitled, faint)
	}
}

// gistScore is a first guess at the page's one-line summary, in any language.
func (c *candidate) gistScore() float64 {
	return 1.2*c.early + 0.6*c.central + 0.8*c.titled - c.awkwardness() - when(c.cues.leansBack, 0.5) +
		math.Sqrt(c.early)*(when(c.cues.announces, 1.2)+when(c.cues.defines, 0.3))
}

// abstractScore ranks a sentence as the next of an abstract. One that leans
// on the sentence before reads well only right after it.
func (c *candidate) abstractScore(chosen []*candidate) float64 {
	follows := slices.ContainsFunc(chosen, func(other *candidate) bool { return other.order == c.order-1 })
	return 1.5*c.early + c.central + 0.5*c.titled - c.awkwardness() - when(c.cues.leansBack && !follows, 0.6) +
		math.Sqrt(c.early)*when(c.cues.announces, 0.6) + when(follows, 0.1)
}

// pointScore ranks a sentence as a key point, which must stand alone and bring a new part of the page.
func (c *candidate) pointScore(chosen []*candidate) float64 {
	score := 0.5*c.early + c.central + 0.3*c.titled - c.awkwardness() - when(c.cues.leansBack, 0.8) +
		when(c.opensBlock, 0.25) + when(c.cues.counts, 0.1)
	for _, other := range chosen {
		score -= when(other.block == c.block, 0.2) + when(other.section == c.section, 0.08)
	}
	return score
}

// awkwardness is how badly a sentence reads away from its page.
func (c *candidate) awkwardness() float64 {
	const short, long = 12, 45 // words
	return 0.06*float64(max(0, short-c.words)) + 0.015*float64(max(0, c.words-long)) +
		when(c.cues.quotes || c.block.Role == page.RoleQuote, 0.4) + when(c.cues.chats, 0.25) + when(c.cues.points, 0.25) +
		when(c.cues.furniture, 1) + when(c.block.Collapsed, 0.3) + when(len(c.block.Nesting) > 0, 0.15) +
		when(c.block.Role == page.RoleDefinition, 0.2)
}

// overlap is the likeness to the nearest of the chosen.
func (c *candidate) overlap(chosen []*candidate) float64 {
	var nearest float64
	for _, other := range chosen {
		if other.Text == c.Text {
			return 1
		}
		nearest = max(nearest, c.terms.dot(other.terms))
	}
	return nearest
}

func when(holds bool, weight float64) float64 {
	if holds {
		return weight
	}
	return 0
}
