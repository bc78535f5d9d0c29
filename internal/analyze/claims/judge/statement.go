package judge

import (
	"slices"

	"semantic-browser/internal/text/sentence"
)

const (
	// fewestWords allows "Galois died young."
	fewestWords = 3
	// mostTokens is far beyond any sentence; such a run is a list or a dump.
	mostTokens = 200
)

var (
	commandOpenings = sentence.NewPhrases(`please, check out, let's, let us, let me, don't, do not, thank you, thanks for, thanks so, welcome to,
		we should, you should`)
	// reminders look like commands, but introduce a statement.
	reminders = sentence.NewPhrases(`note that, note:, please note, notice that, recall that, remember that, remember the, keep in mind,
		let me say, let me just say, let me tell you, let me remind you, let me just mention, let me point out`)
	commandLeads = setOf(`and but so or then now first next finally just simply also always never instead alternatively , " ( - • *`)
	phraseLeads  = setOf(`if when once while within otherwise however`)
	clauseBreaks = setOf(`that which who when where while if until so because before after you your it they we ; :`)

	quantities = setOf(`% percent thousand million billion trillion`)

	opinionFrames = sentence.NewPhrases(`in my opinion, in our opinion, in my view, in our view, in my humble opinion, imo, imho,
		if you ask me, i love, i hate, i prefer, i recommend, we recommend, highly recommend, my favorite, my favourite`)

	notices = sentence.NewPhrases(`all rights reserved, ©, we use cookies, uses cookies, affiliate link, affiliate links, earn a commission`)
)

// IsStatement reports whether the sentence has the form of a claim. A question,
// an instruction, a declared opinion, a lead-in and a label do not.
func (s *Sentence) IsStatement() bool {
	words := 0
	for _, token := range s.Tokens {
		if token.IsWord() {
			words++
		}
	}
	if words < fewestWords || len(s.Tokens) > mostTokens || s.word(len(s.Tokens)-1) == ":" {
		return false
	}
	return s.introducesSpeech() || !sentence.Asks(s.Text) && (s.hasVerb() || s.givesQuantity()) && !s.instructs() &&
		!opinionFrames.In(s.Tokens) && !notices.In(s.Tokens)
}

// introducesSpeech recognises `Lee asked, "Is it safe?"`, which is a statement whatever it quotes.
func (s *Sentence) introducesSpeech() bool {
	return s.speaker != "" && s.contentKind(s.speakerVerb) == "quote" && s.word(len(s.Tokens)-1) == `"` && !s.commandAt(0)
}

// givesQuantity recognises a fact that does without a verb: "Exports up 16 percent."
func (s *Sentence) givesQuantity() bool {
	for i, class := range s.classes {
		if class == classNumber && (s.word(i-1) == "$" || quantities[s.word(i+1)]) {
			return sentence.Ends(s.Text)
		}
	}
	return false
}

func (s *Sentence) instructs() bool {
	if s.commandAt(0) {
		return !s.endsInAttribution()
	}
	// An instruction may follow a label ("Tip: …") or an opening phrase ("To save time, …").
	const longestLabel = 5
	if colon := slices.Index(s.classes, ":"); colon > 0 && colon <= longestLabel && s.commandAt(colon+1) {
		return true
	}
	comma := slices.Index(s.classes, ",")
	return comma > 0 && (phraseLeads[s.word(0)] || prepositions[s.word(0)]) && s.commandAt(comma+1)
}

func (s *Sentence) commandAt(i int) bool {
	for commandLeads[s.word(i)] {
		i++
	}
	if i >= len(s.Tokens) || reminders.Starts(s.Tokens[i:]) {
		return false
	}
	if commandOpenings.Starts(s.Tokens[i:]) {
		return true
	}
	if !isVerb(s.word(i)) || s.class(i) == className {
		return false
	}
	// Many are nouns too: "Use of coal fell", "Test scores are up", "Search engines use links".
	switch next := s.class(i + 1); {
	case determiners[next], next == "it", next == "us", next == "them":
		return true
	case next == "of", next == "-", next == ",", next == "(", next == classPast, auxiliaries[next]:
		return false
	case next == "to" || prepositions[next]:
		return isMostlyVerb(s.word(i)) && !s.verbFollows(i+2)
	}
	return !s.verbFollows(i + 1)
}

// verbFollows reports whether a finite verb comes before the clause ends or another starts.
func (s *Sentence) verbFollows(i int) bool {
	for ; i < len(s.Tokens) && !clauseBreaks[s.word(i)]; i++ {
		if s.isFinite(i) && (s.classes[i] != classPast || s.class(i+1) != "by" && s.class(i+1) != classPlural) {
			return true
		}
	}
	return false
}
