package main

import (
	"fmt"
	"slices"

	"semantic-browser/internal/page"
	"semantic-browser/tools/web/labels"
)

// share counts the cases in which something holds.
type share struct{ part, whole int }

func (s share) String() string {
	return fmt.Sprintf("%d of %d, %4.1f%%", s.part, s.whole, 100*float64(s.part)/float64(max(1, s.whole)))
}

// scores holds one program's shares, by measure.
type scores map[string]share

func (s scores) count(measure string, holds bool) {
	counts := s[measure]
	if counts.whole++; holds {
		counts.part++
	}
	s[measure] = counts
}

func (s scores) add(p *labels.Page, analysis *page.Analysis) {
	s.addEntities(p, analysis.Semantics.Entities)
	s.addClaims(p, analysis.Semantics.Claims)
	if slices.ContainsFunc(p.Summaries, func(l labels.Label) bool { return l.Is("BY") }) {
		label, isLabelled := p.Find(p.Summaries, analysis.Summaries.TLDR)
		s.count("tl;dr: says what the page is about", label.Is("BY"))
		s.count("tl;dr: that, by kind: "+p.Type, label.Is("BY"))
		s.count("tl;dr: without a label, and counted wrong", !isLabelled)
	}
}

func (s scores) addEntities(p *labels.Page, entities []page.Entity) {
	var lastRank uint32
	for _, label := range p.Entities {
		lastRank = max(lastRank, p.NameRank(p.At(label.Span)))
	}
	found := map[labels.Label]bool{}
	for _, entity := range entities {
		name := p.NameOf(entity)
		if label, isLabelled := p.Find(p.Entities, name); isLabelled || p.NameRank(name) < lastRank {
			isRight := label.Is(labels.Letters[entity.Type])
			found[label] = found[label] || isRight
			s.count("Entities: right name and type", isRight)
			s.count("Entities: without a label, and counted wrong", !isLabelled)
		}
	}
	for _, label := range p.Entities {
		if !label.Is("XB") {
			s.count("Entities: recall, of the names that any program found", found[label])
		}
	}
}

// addIDs compares the entities that both programs get right.
func (s scores) addIDs(p *labels.Page, then, now []page.Entity) {
	for _, old := range then {
		label, _ := p.Find(p.Entities, old.Name)
		at := slices.IndexFunc(now, func(e page.Entity) bool { return e.Name == old.Name && label.Is(labels.Letters[e.Type]) })
		if at >= 0 && label.Is(labels.Letters[old.Type]) {
			s.count("Entities: the release's id, where both are right", now[at].ID == old.ID)
		}
	}
}

func (s scores) addClaims(p *labels.Page, claims []page.Claim) {
	good := map[labels.Label]bool{}
	for _, claim := range claims {
		if label, isLabelled := p.Find(p.Claims, claim.Text); isLabelled {
			good[label] = p.IsGood(label, claim)
			s.count("Claims: checkable and understood alone", good[label])
			s.count("Claims: that, by kind: "+p.Type, good[label])
			s.count("Claims: checkable", label.Is("AHRU"))
			s.count("Claims: checkable and understood without any context", label.Is("A"))
			if claim.Score >= 0.8 {
				s.count("Claims: good, of those that score 0.8 or more", good[label])
			}
			if p.HasName(claim) {
				s.count("Claims: a name given as context is the labelled one", p.IsAntecedent(label, claim.Context))
			}
		}
		if label, isLabelled := p.Find(p.Speakers, claim.Text); isLabelled && claim.Speaker != "" {
			s.count("Speakers: right", label.Is("Y"))
		}
	}
	for _, label := range p.Claims {
		s.count("Claims: good ones found, among all sentences", good[label])
	}
}
