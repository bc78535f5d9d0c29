package judge

import (
	"slices"
	"strconv"
)

var (
	dutyWords   = setOf(`should shouldn't ought must need needs want wants`)
	futureWords = setOf(`will won't going gonna we'll i'll you'll they'll would wouldn't`)
	pastWords   = setOf(`was were had did wasn't weren't didn't`)
	// talkOpeners start a spoken sentence far more often than a written one.
	talkOpeners = setOf(`and but so now well that's it's because yes no oh look`)
)

// traits are what sets a fact apart from talk. A sentence has each 0, 1, 2 or more times.
var traits = []struct {
	name string
	has  func(word, class string) bool
}{
	{"number", func(_, class string) bool { return class == classNumber }},
	{"year", func(_, class string) bool { return class == classYear }},
	{"name", func(_, class string) bool { return class == className }},
	{"past", func(word, class string) bool { return class == classPast || pastWords[word] }},
	{"change", func(_, class string) bool { return class == classChange }},
	{"time", func(_, class string) bool { return class == classTime }},
	{"opinion", func(_, class string) bool { return class == classOpinion }},
	{"duty", func(word, _ string) bool { return dutyWords[word] }},
	{"future", func(word, _ string) bool { return futureWords[word] }},
	{"i", func(word, _ string) bool { return speakerWords[word] }},
	{"we", func(_, class string) bool { return groupWords[class] }},
	{"you", func(word, _ string) bool { return listenerWords[word] }},
	{"he", func(word, _ string) bool { return thirdPersons[word] }},
}

// CheckableFeatures describes the sentence to the model that finds claims.
func (s *Sentence) CheckableFeatures() []string {
	if s.checkable != nil {
		return s.checkable
	}
	features := s.traitFeatures()
	const openingWords = 5
	previous := ""
	for i, class := range s.classes {
		word := s.word(i)
		if class == classNumber && s.Tokens[i].IsNumber() || class == classYear {
			word = class
		}
		features = append(features, "w "+word, "ww "+previous+" "+word, "cc "+s.class(i-1)+" "+class,
			"ccc "+s.class(i-2)+" "+s.class(i-1)+" "+class)
		if word != class {
			features = append(features, "stem "+stem(word))
		}
		if i < openingWords {
			features = append(features, "first "+word)
		}
		previous = word
	}
	slices.Sort(features)
	s.checkable = slices.Clip(slices.Compact(features))
	return s.checkable
}

// traitFeatures counts the traits, and pairs them: a number means more beside a past tense than beside "will".
func (s *Sentence) traitFeatures() []string {
	const mostCounted, lengthStep, longest = 3, 5, 8
	features := []string{"t length " + strconv.Itoa(min(len(s.Tokens)/lengthStep, longest))}
	states := []string{"talk" + strconv.FormatBool(talkOpeners[s.word(0)])}
	for _, trait := range traits {
		count := 0
		for i, class := range s.classes {
			if trait.has(s.word(i), class) {
				count++
			}
		}
		for n := range min(count, mostCounted) {
			features = append(features, "t "+trait.name+" "+strconv.Itoa(n+1))
		}
		if count > 0 {
			states = append(states, trait.name)
		}
	}
	for i, state := range states {
		for _, other := range states[i+1:] {
			features = append(features, "tt "+state+" "+other)
		}
	}
	// A reference work has no I, we or you, no praise and no advice.
	if !talkOpeners[s.word(0)] && !slices.ContainsFunc(s.classes, func(class string) bool {
		return speakerWords[class] || groupWords[class] || listenerWords[class] || dutyWords[class] || class == classOpinion
	}) {
		features = append(features, "t impersonal")
	}
	if s.Speaker() != "" {
		features = append(features, "t speaker")
	}
	return features
}
