package entities

import (
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/page"
)

// In one sentence, "Swift is fast" and "Babbel helped me" may be about people.
// The whole page tells a brand or a tool from a person.

const (
	// leastThingSigns is more than chance gives a person.
	leastThingSigns = 2
	// By so many mentions a person has had a full name, a title or a pronoun.
	leastImpersonalMentions = 3
	// personLead, in log odds, is how far a bare first name or surname usually scores above a brand.
	personLead = 7 * tagger.ScoreUnit / 2
	// pronounReach, in words, takes in the next sentence.
	pronounReach = 25
)

var (
	// beforeThing and afterThing stand beside a tool or a ware, and hardly beside a person.
	beforeThing = setOf("use uses using via install installs installed installing learn learning run running buy")
	afterThing  = setOf(`api app apps code codebase compiler developer developers documentation ecosystem framework implementation
		library libraries package packages plugin plugins programmer programmers programs runtime server software user users version versions`)
	versionNumber = regexp.MustCompile(`^v?\d+\.\d`)
	modelNumber   = regexp.MustCompile(`\b[A-Z]{1,3}-?\d+[A-Z]*$`)

	personalPronouns = setOf("he she him his her")
)

// personOrBrand returns the type of a name whose mentions voted for a person.
func (c *cluster) personOrBrand() page.EntityType {
	if c.isUsedAsThing() || modelNumber.MatchString(c.name()) {
		return page.EntityProduct
	}
	if strings.Contains(c.key, " ") || len(c.mentions) < leastImpersonalMentions || slices.ContainsFunc(c.mentions, (*reference).isPersonal) {
		return page.EntityPerson
	}
	brand := page.EntityOrganization
	if c.meanScore(page.EntityProduct) > c.meanScore(brand) {
		brand = page.EntityProduct
	}
	if c.meanScore(page.EntityPerson)-c.meanScore(brand) < personLead {
		return brand
	}
	return page.EntityPerson
}

func (c *cluster) isUsedAsThing() bool {
	signs := 0
	for _, r := range c.mentions {
		switch next := r.passage.wordAt(r.End); {
		case r.hasTitleOrPersonVerb():
			signs--
		case isPossessive(next):
		case beforeThing[r.passage.neighbour(r.First, -1)], afterThing[next], versionNumber.MatchString(next):
			signs++
		}
	}
	return signs >= leastThingSigns
}

// meanScore is over the mentions that the tagger saw.
func (c *cluster) meanScore(kind page.EntityType) int {
	sum, seen := 0, 0
	for _, r := range c.mentions {
		if r.confidence() != 0 {
			sum, seen = sum+r.score(kind), seen+1
		}
	}
	return sum / max(seen, 1)
}

// hasTitleOrPersonVerb recognises "Dr Lee" and "Lee said".
func (m *mention) hasTitleOrPersonVerb() bool {
	return m.hasHonorific() || personVerbs[m.passage.wordAt(m.End)]
}

// isPersonal also takes a "he" or "she" soon after.
func (m *mention) isPersonal() bool {
	words := m.passage.words
	return m.hasTitleOrPersonVerb() ||
		slices.ContainsFunc(words[m.End:min(len(words), m.End+pronounReach)], func(w word) bool { return personalPronouns[w.folded] })
}
