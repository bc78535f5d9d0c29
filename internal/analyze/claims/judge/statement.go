package judge

import (
	"slices"

	"semantic-browser/internal/sentence"
)

const (
	// fewestWords allows "Galois died young."
	fewestWords = 3
	// mostTokens is far beyond any sentence; such a run is a list or a dump.
	mostTokens = 200
)

var (
	// commands are verbs that, at the start of a clause, give an instruction.
	commands = setOf(`add adjust allow apply ask avoid bake be beat blend boil book bring browse build buy call change check choose
		clean click close combine come compare configure connect consider consult contact continue cook copy cover create cut define
		delete disable discover download drag drain drop edit email enable enjoy ensure enter explore feel fill find fold follow get
		give go grab heat hold imagine include insert install join keep learn leave let listen log look make meet mix move navigate
		note notice open order pass paste pay pick place plan pour preheat prepare press print put reach read recall reduce refer
		register calculate determine describe explain identify remember remove repeat replace restart return review run save scroll search season see select send serve set share
		shop show sign simmer specify spread sprinkle start stay stir stop submit subscribe suppose take talk tap tell test think
		transfer try turn type update upgrade upload use verify view visit wait watch whisk write`)

	commandOpenings = sentence.NewPhrases(`please, let's, let us, let me, don't, do not, thank you, thanks for, thanks so, welcome to`)
	// reminders look like commands, but introduce a statement.
	reminders = sentence.NewPhrases(`note that, note:, please note, notice that, recall that, remember that, keep in mind,
		let me say, let me just say, let me tell you, let me remind you`)
	commandLeads    = setOf(`and but so or then now first next finally just simply also always never instead alternatively , " ( - • *`)
	// conditionLeads open a clause after whose comma an instruction may come.
	conditionLeads = setOf(`if when once to for before after while`)

	opinionFrames = sentence.NewPhrases(`in my opinion, in our opinion, in my view, in our view, in my humble opinion, imo, imho,
		if you ask me, i love, i hate, i prefer, i recommend, we recommend, highly recommend, my favorite, my favourite`)

	notices = sentence.NewPhrases(`all rights reserved, ©, we use cookies, uses cookies, affiliate link, affiliate links, earn a commission`)
)

// IsStatement reports whether the sentence has the form of a claim. A question,
// an instruction, a declared opinion, a lead-in and a label have not.
func (s *Sentence) IsStatement() bool {
	words := 0
	for _, token := range s.Tokens {
		if token.IsWord() {
			words++
		}
	}
	return words >= fewestWords && len(s.Tokens) <= mostTokens && !sentence.Asks(s.Text) &&
		s.word(len(s.Tokens)-1) != ":" && s.hasVerb() && !s.instructs() && !opinionFrames.In(s.Tokens) && !notices.In(s.Tokens)
}

// hasVerb asks more of a line without a full stop, as most are labels.
func (s *Sentence) hasVerb() bool {
	closed := sentence.Ends(s.Text)
	for i := 1; i < len(s.Tokens); i++ {
		switch class := s.classes[i]; {
		case auxiliaries[class], closed && auxiliaries[s.word(0)]:
			return true
		case class == classPast || class == classPlural || class == classChange:
			if closed || s.opensObject(i+1) && s.Tokens[i-1].IsWord() {
				return true
			}
		case closed && (class == classWord || class == classOpinion):
			return true
		}
	}
	return false
}

// opensObject reports whether a token can follow a verb but hardly a noun.
func (s *Sentence) opensObject(i int) bool {
	return determiners[s.class(i)] || s.class(i) == classNumber || s.word(i) == "$"
}

func (s *Sentence) instructs() bool {
	if s.commandAt(0) {
		return !s.endsInAttribution()
	}
	if !conditionLeads[s.word(0)] {
		return false
	}
	comma := slices.Index(s.classes, ",")
	return comma > 0 && s.commandAt(comma+1)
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
	if !commands[s.word(i)] || s.class(i) == className && s.class(i+1) == className {
		return false
	}
	// Many are nouns too: "Use of coal fell", "Test scores are up", "Search engines use links".
	switch next := s.class(i + 1); {
	case determiners[next], next == "to", next == "it", next == "us":
		return true
	case next == "of", next == "-", next == ",", next == classPast, auxiliaries[next]:
		return false
	}
	return !s.verbFollows(i + 2)
}

// verbFollows reports whether a finite verb ends the noun phrase that goes on at a token.
func (s *Sentence) verbFollows(i int) bool {
	for ; i < len(s.Tokens); i++ {
		class := s.classes[i]
		if auxiliaries[class] || class == classPast || class == classChange || class == classPlural && s.opensObject(i+1) {
			return true
		}
		if functionWords[class] && class != "of" || !s.Tokens[i].IsWord() {
			return false
		}
	}
	return false
}
