package judge

import (
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

// cueKinds groups the words that can signal uncertainty, so that a rare one
// behaves like its common kin. The model decides from the context whether it does.
var cueKinds = kindsOf(map[string]string{
	"modal":     `may might could`,
	"weakModal": `can would will should must`,
	"condition": `if unless until whether assuming provided`,
	"adverb": `probably perhaps possibly maybe presumably allegedly supposedly reportedly reputedly purportedly apparently seemingly
		potentially arguably conceivably ostensibly plausibly likely unlikely`,
	"chance": `possible probable possibility potential apparent plausible putative speculative hypothetical likelihood chance`,
	"doubt":  `unclear uncertain unknown unconfirmed unproven unverified doubtful doubt doubts doubted questionable debatable disputed questioned`,
	"seem":   `seem seems seemed appear appears appeared`,
	"hint":   `suggest suggests suggested suggesting suggestion imply implies implied implying indicate indicates indicated indicating hint hints`,
	"believe": `believe believes believed believing think thinks thought thinking assume assumes assumed presume presumed suppose supposed
		feel feels felt expect expects expected predict predicts predicted fear fears feared`,
	"allege": `allege alleges alleged alleging accuse accused accuses accusing rumored rumoured reputed purported suspect suspects suspected
		speculate speculates speculated hypothesize hypothesized hypothesised theorized postulated conjectured`,
	"regard": `consider considers considered regard regards regarded view views viewed see sees seen deemed perceived`,
	"notion": `belief beliefs idea assumption expectation allegation allegations accusation accusations rumor rumors rumour rumours
		speculation hypothesis suspicion question`,
	"known": `known clear certain understood evidence sure`,
})

// strongCues alone make a claim highly uncertain.
var strongCues = setOf(`might perhaps possibly maybe conceivably allegedly supposedly purportedly rumored rumoured rumor rumour rumors
	rumours speculate speculated speculation speculative unclear uncertain unconfirmed unverified doubtful`)

var (
	conditionCues = setOf(`if unless until assuming provided would will should`)
	negations     = setOf(`not no never little isn't wasn't aren't`)
)

func kindsOf(lists map[string]string) map[string]string {
	kinds := map[string]string{}
	for kind, words := range lists {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = kind
		}
	}
	return kinds
}

// CueFeatures describes a token to the model that finds hedges. It returns nil for one that is never a cue.
func (s *Sentence) CueFeatures(i int) []string {
	word := s.word(i)
	kind, possible := cueKinds[word]
	if !possible || s.concedes(i) {
		return nil
	}
	const reach = 4
	before, after := s.classes[max(0, i-reach):i], s.classes[i+1:min(len(s.classes), i+1+reach)]
	contexts := []string{
		"", "-1 " + s.word(i-1), "+1 " + s.word(i+1), "c-1 " + s.class(i-1), "c+1 " + s.class(i+1),
		"c-2 " + s.class(i-2) + " " + s.class(i-1), "c+2 " + s.class(i+1) + " " + s.class(i+2),
	}
	for _, near := range []struct {
		name  string
		holds bool
	}{
		{"name", s.classes[i] == className},
		{"negated", slices.ContainsFunc(before, func(class string) bool { return negations[class] })},
		{"that", slices.Contains(after, "that")},
		{"to", slices.Contains(after, "to")},
		{"as", slices.Contains(after, "as")},
		{"if", word != "if" && slices.Contains(s.classes, "if")},
		{"would", word != "would" && slices.Contains(s.classes, "would")},
	} {
		if near.holds {
			contexts = append(contexts, near.name)
		}
	}
	features := make([]string, 0, 2*len(contexts))
	for _, context := range contexts {
		features = append(features, strings.TrimSpace("w "+word+" "+context), strings.TrimSpace("k "+kind+" "+context))
	}
	return features
}

// concedes recognises "Whether you walk or ride, …", which doubts nothing.
func (s *Sentence) concedes(i int) bool {
	if i > 0 || s.word(i) != "whether" {
		return false
	}
	or := slices.Index(s.classes, "or")
	return or > 0 && slices.Contains(s.classes[or:], ",")
}

// cues counts a sentence's signals of uncertainty.
type cues struct {
	doubts      int
	conditional bool // "if" and its "would" are one cue, and the author asserts the whole
	strong      bool
}

func cuesOf(s *Sentence) cues {
	var found cues
	for i := range min(len(s.Tokens), mostTokens) {
		if features := s.CueFeatures(i); features == nil || hedges().Score(features) <= 0 {
			continue
		}
		if conditionCues[s.word(i)] {
			found.conditional = true
		} else {
			found.doubts++
			found.strong = found.strong || strongCues[s.word(i)]
		}
	}
	return found
}

func (c cues) grade() page.Hedge {
	switch {
	case c.strong, c.doubts > 1, c.doubts == 1 && c.conditional:
		return page.HedgeHigh
	case c.doubts == 1, c.conditional:
		return page.HedgeMedium
	}
	return page.HedgeLow
}
