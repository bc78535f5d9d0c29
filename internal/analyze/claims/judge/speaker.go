package judge

import (
	"slices"
	"strings"

	"semantic-browser/internal/text/sentence"
)

// longestSpeaker, in tokens, fits "a spokeswoman for the U.S. Department of Health and Human Services".
const longestSpeaker = 14

var (
	// phraseLinks may stand inside a speaker: "the head of research at Acme".
	phraseLinks  = setOf(`of for at from in by and the a an some many most other both its his her their our my - & ' .`)
	leadingLinks = setOf(`of for at from in by and - & ' .`)
)

// Speaker returns, verbatim, whom the sentence attributes its content to, or "".
func (s *Sentence) Speaker() string { return s.speaker }

// SpeakerFeatures describes the supposed speaker to the model that tells a source from a thing that "shows" or "knows".
func (s *Sentence) SpeakerFeatures() []string {
	verb, phrase := s.speakerVerb, Sentence{Tokens: sentence.Tokens(s.speaker)}
	kind, subject, content := s.reportingKind(verb), s.subjectKind(verb), s.contentKind(verb)
	features := []string{
		"t kind " + kind, "t subject " + subject, "t content " + content, "frame " + kind + " " + subject + " " + content,
		"verb " + s.word(verb), "verb " + s.word(verb) + " " + content, "before " + s.class(verb-1), "after " + s.class(verb+1), "between " + s.class(verb-1) + s.class(verb+1),
		"first " + phrase.word(0), "t head " + classOf(phrase.Tokens[len(phrase.Tokens)-1], len(phrase.Tokens) == 1 && strings.HasPrefix(s.Text, s.speaker)),
	}
	for _, token := range phrase.Tokens {
		if !functionWords[token.Lower] {
			features = append(features, "w "+token.Lower)
		}
	}
	return features
}

// attribution returns the speaker, and the token that gives the word to them.
func (s *Sentence) attribution() (speaker string, verb int) {
	if len(s.Tokens) > mostTokens {
		return "", 0
	}
	if at := sourceLeads.Index(s.Tokens); at >= 0 && s.sourceKind(at) != "manner" {
		start := at + sourceLeads.Prefix(s.Tokens[at:])
		return s.phrase(start, s.phraseEnd(start)), at
	}
	for _, kind := range []string{"say", "speak", "think", "find"} {
		for i := range s.Tokens {
			if s.reportingKind(i) != kind {
				continue
			}
			if speaker := s.speakerOf(i); speaker != "" {
				return speaker, i
			}
		}
	}
	return "", 0
}

// Quotes reports whether the sentence exists to pass on what somebody said.
// Whatever that was, it can be checked that they said it.
func (s *Sentence) Quotes() bool {
	speaker, verb, kind := s.speaker, s.speakerVerb, s.reportingKind(s.speakerVerb)
	switch {
	case speaker == "", kind == "think" && thirdPersons[strings.ToLower(speaker)], futureWords[s.word(verb-1)]:
		return false
	case kind == "", s.followsItsContent(verb), s.contentKind(verb) == "quote":
		return true
	}
	// "But if he says …" and "I hope he says …" only talk about talk.
	return !slices.ContainsFunc(s.classes[:verb], func(class string) bool {
		return speakerWords[class] || groupWords[class] || listenerWords[class] || talkOpeners[class] || class == "if"
	})
}

func (s *Sentence) speakerOf(verb int) string {
	content, subject := s.contentKind(verb), s.subjectKind(verb)
	end := s.subjectEnd(verb)
	// Where the content is unmarked, "voting states" and "mounting points" look like speech too.
	unmarked := content == "later" || content == "bare"
	says := s.reportingKind(verb) == "say"
	switch {
	case !says && (content == "other" || content == "preposition" || s.isNoun(verb)),
		!says && unmarked && (subject != "person" && s.classes[verb] != classPast || s.class(end) == classYear),
		content == "question", strings.HasSuffix(s.word(verb), "ing"), s.isDenied(verb), s.isAside(verb):
		return ""
	case subject == "person", subject == "thing":
		end = s.beforeDate(end)
		return s.phrase(s.phraseStart(end), end)
	case content == "before" && strings.HasPrefix(subject, "after"):
		return s.phrase(verb+1, s.phraseEnd(verb+1))
	case subject == "after,":
		return s.speakerBeforeAside(end)
	}
	return ""
}

// isDenied recognises "Lee did not say that …", which makes Lee no speaker.
func (s *Sentence) isDenied(verb int) bool {
	return slices.ContainsFunc(s.Tokens[max(0, s.subjectEnd(verb)+1):verb], func(token sentence.Token) bool {
		return token.Lower == "not" || token.Lower == "never" || strings.HasSuffix(token.Lower, "n't")
	})
}

var (
	dateWords = setOf(`monday tuesday wednesday thursday friday saturday sunday today yesterday week month year night earlier`)
	dateLeads = setOf(`on last this in`)
)

// beforeDate steps back over the date in "The court on Monday ruled".
func (s *Sentence) beforeDate(end int) int {
	for end > 0 && (dateWords[s.word(end)] || dateLeads[s.word(end)] || s.class(end) == classYear && s.word(end-1) == "in") {
		end--
	}
	return end
}

// speakerBeforeAside finds Lee in "Lee, who chairs the board, said".
func (s *Sentence) speakerBeforeAside(comma int) string {
	for i := comma - 2; i > 0; i-- {
		if s.classes[i] == "," && s.Tokens[i-1].IsWord() {
			return s.phrase(s.phraseStart(i-1), i-1)
		}
	}
	return ""
}

// inPhrase reports whether a token can be part of a noun phrase.
func (s *Sentence) inPhrase(i int) bool {
	class := s.class(i)
	if class == "" || class == "." && i == len(s.Tokens)-1 {
		return false
	}
	return phraseLinks[class] || s.Tokens[i].IsWord() && !functionWords[class] && (class != classPast || i == 0) && class != classAdverb
}

// phraseStart returns the first token of the noun phrase that ends at a token.
func (s *Sentence) phraseStart(end int) int {
	start := end
	if !s.inPhrase(end) {
		return end
	}
	for end-start < longestSpeaker && s.inPhrase(start-1) {
		start--
	}
	for start < end && leadingLinks[s.class(start)] {
		start++
	}
	return start
}

// phraseEnd returns the last token of the noun phrase that starts at a token.
func (s *Sentence) phraseEnd(start int) int {
	end := start
	for end-start < longestSpeaker && s.inPhrase(end+1) && s.class(end+1) != "in" {
		end++
	}
	for end > start && (phraseLinks[s.class(end)] || dateWords[s.word(end)] || dateLeads[s.word(end)]) {
		end--
	}
	return end
}

func (s *Sentence) phrase(start, end int) string {
	if start < 0 || end >= len(s.Tokens) || !s.Tokens[start].IsWord() || !s.Tokens[end].IsWord() || !s.canHeadPhrase(end) {
		return ""
	}
	if s.class(end+1) == "." && end+2 < len(s.Tokens) && s.Tokens[end+2].Lower != `"` {
		end++ // The stop is an abbreviation's.
	}
	return strings.Join(strings.Fields(s.Text[s.Tokens[start].Start:s.Tokens[end].End]), " ")
}

func (s *Sentence) canHeadPhrase(i int) bool {
	if class := s.classes[i]; functionWords[class] {
		return thirdPersons[class] && !auxiliaries[class]
	}
	return s.word(i) != "recently" && s.word(i) != "previously"
}

// affirming verbs pass on their content as true, which "denied" and "feared" do not.
var affirming = setOf(`say says said stated states claims claimed argues argued reported reports announced confirmed confirms insists
	insisted maintains maintained found finds shows showed wrote writes noted notes concluded`)

// Content returns the tokens of what is said, without "Lee said that" or "according to Lee".
func (s *Sentence) Content() []sentence.Token {
	if at := sourceLeads.Index(s.Tokens); at > 0 {
		return slices.Concat(s.Tokens[:at], s.Tokens[min(len(s.Tokens), s.phraseEnd(at+sourceLeads.Prefix(s.Tokens[at:]))+1):])
	} else if comma := slices.Index(s.classes, ","); at == 0 && comma > 0 {
		return s.Tokens[comma+1:]
	}
	for i := range s.Tokens {
		if negations[s.word(i)] || strings.HasSuffix(s.word(i), "n't") {
			break // "Lee never said that …"
		}
		if !affirming[s.word(i)] || s.subjectKind(i) != "person" && s.subjectKind(i) != "thing" {
			continue
		}
		if content := s.contentKind(i); content == "that" || content == "quote" || s.reportingKind(i) == "say" && content != "before" {
			return s.Tokens[i+1:]
		}
	}
	for i := range s.Tokens {
		if affirming[s.word(i)] && s.followsItsContent(i) {
			return s.Tokens[:max(0, s.phraseStart(s.subjectEnd(i)))]
		}
	}
	return s.Tokens
}
