package judge

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"semantic-browser/internal/analyze/claims/linear"
	"semantic-browser/internal/text/sentence"
)

//go:embed models/verbs.tsv
var verbWeights string

// verbs lists the base forms of verbs. A weight is above zero for one that is a verb more often than a noun.
var verbs = sync.OnceValue(func() linear.Model { return mustParse(verbWeights) })

var (
	// householdVerbs are common in instructions, and missing from the news and encyclopedias that gave the list.
	householdVerbs = setOf(`preheat whisk sprinkle drizzle garnish knead sauté marinate refrigerate rinse grease season boil roast grate mash
		unplug unscrew tighten swipe uninstall reinstall reboot unsubscribe`)

	relatives      = setOf(`that which who`)
	pluralSubjects = setOf(`i we you they people children men women police these those both many most some all data staff`)
	subjectEnds    = setOf(`he she it this that each one also often never always still now then just only too there ' ) " % ® ™ * +`)
)

func isVerb(word string) bool {
	_, listed := verbs()[word]
	return listed || householdVerbs[word]
}

func isMostlyVerb(word string) bool { return verbs()[word] > 0 }

// baseOf returns the verb of which a word could be the third person, or "".
func baseOf(word string) string {
	for _, base := range []string{strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "es"), strings.TrimSuffix(word, "ies") + "y"} {
		if base != word && isVerb(base) {
			return base
		}
	}
	return ""
}

// hasVerb reports whether a main clause has a verb. A line without a full stop
// is mostly a label, so there a verb that could be a noun or a participle needs an object.
func (s *Sentence) hasVerb() bool {
	closed := sentence.Ends(s.Text)
	for i := range s.Tokens {
		inRelative := i > 1 && relatives[s.word(i-1)] && s.Tokens[i-2].IsWord() && !functionWords[s.classes[i-2]]
		if s.isFinite(i) && !inRelative && (closed || auxiliaries[s.classes[i]] || s.opensObject(i+1)) {
			return true
		}
	}
	return false
}

// isFinite guesses whether a token is a verb with a subject before it.
func (s *Sentence) isFinite(i int) bool {
	word, class, before := s.word(i), s.classes[i], s.class(i-1)
	if auxiliaries[class] {
		return before != "to" && (i > 0 || strings.Contains(word, "'"))
	}
	if strings.HasSuffix(word, "'s") {
		return s.opensObject(i+1) && s.class(i+1) != classNumber || prepositions[s.class(i+1)] || s.class(i+1) == "not"
	}
	if i == 0 || class == className || s.class(i+1) == "-" && s.Tokens[i].End == s.Tokens[i+1].Start {
		return false
	}
	afterPlural := pluralSubjects[s.word(i-1)] || pluralSubjects[s.word(i-2)] && subjectEnds[before] || before == classPlural || before == className || before == classAdverb && i > 1
	afterSubject := afterPlural || subjectEnds[before] || s.Tokens[i-1].IsWord() && !functionWords[before]
	switch {
	case class == classPast, unchangingPasts[word], class == classChange && !strings.HasSuffix(word, "s") && !isVerb(word):
		return afterSubject || before == ","
	case strings.HasSuffix(word, "s") && !isVerb(word):
		base := baseOf(word)
		return (afterSubject || before == ",") && (s.opensObject(i+1) && class == classPlural || isMostlyVerb(base) ||
			base != "" && before != "," && s.class(i+1) != "of" && s.class(i+1) != "and" && i+1 < len(s.Tokens) && s.Tokens[i+1].IsWord())
	}
	// "The works of the poet raise …" has its plural further back.
	return isVerb(word) && s.class(i+1) != "of" && (afterPlural || verbAdverbs[before] && i > 1 ||
		afterSubject && isMostlyVerb(word) && slices.Contains(s.classes[:i], classPlural))
}

var unchangingPasts = setOf(`put set cut hit let quit shut split spread cost hurt beat read cast got`)

// opensObject reports whether a token can follow a verb but hardly a noun.
func (s *Sentence) opensObject(i int) bool {
	class := s.class(i)
	return determiners[class] && class != "that" || class == classNumber || class == "$"
}
