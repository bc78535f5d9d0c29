package judge

import (
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/text/sentence"
)

// reportingKinds groups the verbs that can pass on somebody's words, thoughts or findings.
var reportingKinds = kindsOf(map[string]string{
	"say": `say says said saying tell tells told telling`,
	"speak": `stated states stating claim claims claimed claiming argue argues argued arguing announce announces announced announcing
		explain explains explained explaining wrote writes writing reported reports reporting noted notes noting added adds adding
		declare declares declared insist insists insisted warn warns warned warning admit admits admitted acknowledge acknowledges
		acknowledged confirm confirms confirmed deny denies denied assert asserts asserted contend contends contended allege alleges
		alleged alleging commented comments remarked remarks replied responded recalled recalls testified tweeted emphasized emphasised
		stressed maintains maintained conceded complained ruled promised pledged vowed cautioned mentioned mentions pointed points
		proposed proposes proposing predicted predicts estimated estimates estimate concluded concludes conclude observed observes
		asked asks asking agreed agree agrees informed assured argue claim note explain announce assert asserting insist insisting warn
		admit admitting acknowledging deny concede concedes contending declaring recommend recommends recommended urged urges advised
		advises demanded disclosed reiterated affirmed emphasizes stresses remind reminds reminded shares shared joked quipped shouted posited
		exclaimed answered maintain conclude confirm declares allege predict predicts observe replies responds stipulates
		stipulated boasted lamented opined recounted recounts whispered`,
	"find": `show shows showed shown showing suggest suggests suggested suggesting indicate indicates indicated indicating find finds found
		reveal reveals revealed revealing demonstrate demonstrates demonstrated discovered determined proved proves prove implies imply hint hints establish
		establishes signals`,
	"think": `think thinks thought believe believes believed believing know knows knew feel feels felt hope hopes hoped fear fears feared
		realize realized realised assume assumes assumed decided learned understand understood recognize recognized notice noticed
		heard hear expects expected suspect suspected speculated wondered thinking knowing realizes realizing recognizes recognizing
		understands learn learns expect suspects worried worry worries doubt doubts remember remembers remembered forget imagine
		concerned convinced confident afraid supposes wonders hoping fearing reckon reckons`,
})

var (
	sourceLeads = sentence.NewPhrases(`according to, in the words of, as reported by, as stated by, as noted by, as explained by,
		as claimed by, as described by, as estimated by, as pointed out by, as shown by`)
	asides = sentence.NewPhrases(`needless to say, fair to say, safe to say, is to say`)
	// clauseOpeners can start what is reported.
	clauseOpeners = setOf(`he she they it we i you there this his her their its it's he's she's they're we're there's`)
	// sourceNouns name those whom reports quote, so the word after one is a verb.
	sourceNouns = setOf(`critics police officials experts researchers scientists analysts authorities prosecutors witnesses residents doctors
		historians scholars economists investigators supporters opponents advocates activists campaigners authors lawyers sources
		people others spokesman spokeswoman spokesperson`)
	// reminders open a statement of the author's own.
	reminders      = setOf(`note notice remember`)
	pluralSubjects = setOf(`i we you they people children men women police these those both many most some all data staff`)
	questionWords  = setOf(`what why how whether if where when who`)
)

// ReportedFeatures describes the sentence to the model that finds attributions.
func (s *Sentence) ReportedFeatures() []string {
	var features []string
	if at := sourceLeads.Index(s.Tokens); at >= 0 {
		features = append(features, "according "+s.sourceKind(at))
	}
	features = append(features, s.quotationFeatures()...)
	for i := range min(len(s.Tokens), mostTokens) {
		if s.isAside(i) {
			continue
		}
		kind := s.reportingKind(i)
		if kind == "" {
			if s.leadsIntoQuotation(i) {
				features = append(features, "unlisted", "unlisted "+s.classes[i])
			}
			if s.leadsIntoClause(i) {
				features = append(features, "clause "+s.classes[i]+" "+s.subjectKind(i), "clause "+stem(s.word(i)))
			}
			continue
		}
		subject, content := s.subjectKind(i), s.contentKind(i)
		if subject == "self" {
			continue // "We found that …" is the author's own word.
		}
		if kind != "say" && (content == "other" || content == "preposition") {
			continue // "The diet emphasizes plants" passes nothing on.
		}
		if s.isNoun(i) {
			if content != "that" {
				continue // Only as in "the claim that …" does a noun report.
			}
			kind, subject = "noun", "none"
		}
		features = append(features, "verb "+s.word(i), "subject "+subject, "content "+content, "frame "+subject+" "+content,
			kind+" subject "+subject, kind+" content "+content, kind+" frame "+subject+" "+content,
			kind+" +1 "+s.class(i+1), "stem "+stem(s.word(i))+" "+content)
	}
	if s.Speaker() != "" {
		features = append(features, "speaker")
	}
	if len(features) > 0 && slices.Contains(s.classes, `"`) {
		features = append(features, "quotes")
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// isAside recognises a reporting verb by which the author only addresses the reader.
func (s *Sentence) isAside(verb int) bool {
	switch before := s.word(verb - 1); {
	case asides.Starts(s.Tokens[max(0, verb-2):]), before == "worth", s.word(verb) == "say" && before == "," && s.word(verb+1) == ",":
		return true
	case s.word(verb) == "said" && (before == "having" || (before == "that" || before == "being") && s.class(verb+1) == ","):
		return true
	case s.reportingKind(verb) != "" && s.word(verb+1) == "you" && questionWords[s.word(verb+2)]:
		return s.subjectKind(verb) != "person" // "The sensor tells you when …"
	case s.class(verb-1) == "to" && s.class(verb-2) == classOpinion, before == "be" && dutyWords[s.word(verb-2)]:
		return true // "It is important to note that", "it should be noted that"
	default:
		return reminders[s.word(verb)] && (verb == 0 || !s.Tokens[verb-1].IsWord() || talkOpeners[before] || before == "please" || before == "also")
	}
}

// sourceKind tells "according to Lee" from "sorted according to size".
func (s *Sentence) sourceKind(lead int) string {
	switch source := lead + sourceLeads.Prefix(s.Tokens[lead:]); {
	case lead == 0 || !s.Tokens[lead-1].IsWord() || functionWords[s.class(lead-1)] && s.word(lead-1) != "it" && s.word(lead-1) != "them":
		return "aside"
	case s.class(source) == className:
		return "name"
	}
	return "manner"
}

// leadsIntoQuotation recognises a word that is no known reporting verb, but is used like one.
func (s *Sentence) leadsIntoQuotation(i int) bool {
	return s.Tokens[i].IsWord() && !functionWords[s.classes[i]] && (s.class(i+1) == "," || s.class(i+1) == ":") &&
		s.class(i+2) == `"` && !slices.Contains(s.classes[:i], `"`)
}

// leadsIntoClause recognises "are concerned that the …", but not "a law that bans …".
func (s *Sentence) leadsIntoClause(i int) bool {
	opener := s.class(i + 2)
	return s.Tokens[i].IsWord() && !functionWords[s.classes[i]] && s.class(i+1) == "that" &&
		(clauseOpeners[opener] || determiners[opener] || opener == className || opener == `"`)
}

// quotationFeatures tell quoted speech, which is long and has a verb, from a title or a term.
func (s *Sentence) quotationFeatures() []string {
	const lengthStep, longest = 4, 3
	opening := slices.Index(s.classes, `"`)
	if opening < 0 {
		return nil
	}
	quoted := s.classes[opening+1:]
	if closing := slices.Index(quoted, `"`); closing >= 0 {
		quoted = quoted[:closing]
	}
	features := []string{"quotation length " + strconv.Itoa(min(len(quoted)/lengthStep, longest)), "quotation after " + s.class(opening-1)}
	if slices.ContainsFunc(quoted, func(class string) bool { return auxiliaries[class] }) {
		features = append(features, "quotation verb")
	}
	return features
}

func (s *Sentence) reportingKind(i int) string {
	if s.class(i) == className {
		return "" // "United States", "Consumer Reports"
	}
	return reportingKinds[s.word(i)]
}

// isNoun recognises "a light show" and "the latest reports".
func (s *Sentence) isNoun(i int) bool {
	before := s.class(i - 1)
	switch {
	case s.classes[i] == classPast:
		return false
	case determiners[before] && before != "this" && before != "that", before == "most", before == classGerund, auxiliaries[s.class(i+1)]:
		return true
	}
	// A verb without an ending needs a plural before it.
	return s.classes[i] == classWord && before == classWord && !pluralSubjects[s.word(i-1)]
}

// subjectEnd returns the token before a verb and its auxiliaries and adverbs.
func (s *Sentence) subjectEnd(verb int) int {
	i := verb - 1
	for auxiliaries[s.word(i)] && !strings.Contains(s.word(i), "'") || s.class(i) == classAdverb || verbAdverbs[s.word(i)] {
		i--
	}
	if s.class(i) == ")" && s.class(i-2) == "(" {
		i -= 3 // "The World Health Organization (WHO) warned"
	}
	if s.class(i) == "." {
		i-- // "Acme Inc. said"
	}
	return i
}

var (
	verbAdverbs = setOf(`also later then once further often now still even already first always nevertheless too just not never don't didn't doesn't been`)
	passives    = setOf(`is are was were be been`)
)

func (s *Sentence) subjectKind(verb int) string {
	i := s.subjectEnd(verb)
	switch class := s.class(i); {
	case passives[s.word(verb-1)] || i < verb-2 && passives[s.word(verb-2)]:
		return "passive"
	case speakerWords[class], groupWords[class], listenerWords[class]:
		return "self"
	case thirdPersons[class], class == className, sourceNouns[s.word(i)]:
		return "person"
	case determiners[class], prepositions[class] && class != "to":
		return "none" // "the claims", "of writing"
	case class == "", class == "to", class == ",", class == `"`, class == "and":
		return "after" + class
	}
	return "thing"
}

// contentKind says what follows a reporting verb: a clause, a quotation, or something else.
func (s *Sentence) contentKind(verb int) string {
	next := s.class(verb + 1)
	switch {
	case next == `"`, next == ":", next == "," && s.class(verb+2) == `"`:
		return "quote"
	case next == "that" && (s.class(verb+2) == "" || !s.Tokens[verb+2].IsWord() && s.class(verb+3) == "" ||
		auxiliaries[s.class(verb+2)] && !clauseOpeners[s.class(verb+2)]):
		return "other" // "He said that.", "a claim that is false"
	case next == "that", next == "out" && s.class(verb+2) == "that":
		return "that"
	case s.followsItsContent(verb):
		return "before"
	case clauseOpeners[next] && s.clauseFollows(verb+1):
		return "clause"
	case questionWords[next]:
		return "question"
	}
	const reach = 8 // "told reporters in Oslo on Monday that"
	for i := verb + 2; i < verb+reach && i < len(s.Tokens) && s.classes[i-1] != ","; i++ {
		switch class := s.classes[i]; {
		case (class == "," || class == ":") && s.class(i+1) == `"`:
			return "quote"
		case class == "that", class == `"`:
			return "later"
		}
	}
	switch {
	case prepositions[next]:
		return "preposition"
	case s.clauseFollows(verb + 2):
		return "bare"
	}
	return "other"
}

// followsItsContent recognises "…, she said." and `"…," said the mayor`.
func (s *Sentence) followsItsContent(verb int) bool {
	if s.closesSpeech(verb - 1) {
		return true
	}
	if s.class(verb-1) == "," && !strings.HasSuffix(s.word(verb), "ing") {
		// But in "Lee, who chairs it, said Acme was sound" the speaker came first.
		inverts := s.class(verb+1) == className || s.word(verb) == "said" || s.word(verb) == "says"
		return inverts && !prepositions[s.class(verb+1)] && !dateWords[s.word(verb+1)] && !s.clauseFollows(verb+1)
	}
	start := s.phraseStart(s.subjectEnd(verb))
	opened := start > 0 && (s.classes[start-1] == "," || s.classes[start-1] == `"`)
	next := s.class(verb + 1)
	// "Sales fell, Acme said in a statement."
	speaks := s.reportingKind(verb) == "say" || s.reportingKind(verb) == "speak" && sourceNouns[s.word(verb-1)]
	isPlaced := speaks && (prepositions[next] || dateWords[s.word(verb+1)]) && s.clauseFollows(0) && !s.clauseFollows(verb+1)
	// "Hover effects, button states, and …" is a list.
	isSource := speaks || s.subjectKind(verb) == "person" || determiners[s.class(start)]
	return opened && (s.closesSpeech(start-1) || isSource && (next == "." || next == "," || next == "") || isPlaced)
}

// closesSpeech tells the end of `"It fell," Lee added` from that of a "term".
func (s *Sentence) closesSpeech(i int) bool {
	const longestTerm = 3
	return s.class(i) == `"` && (i > 0 && !s.Tokens[i-1].IsWord() || !slices.Contains(s.classes[max(0, i-1-longestTerm):i], `"`))
}

func (s *Sentence) clauseFollows(i int) bool {
	const reach = 8
	for end := min(len(s.Tokens), i+reach); i < end; i++ {
		switch class := s.classes[i]; {
		case auxiliaries[class], class == classPast, strings.HasPrefix(s.tag(i), "VERB") && !determiners[s.class(i-1)]:
			return true
		case class == ",", class == "and", class == "which", class == "who", class == "while", class == "to":
			return false
		}
	}
	return false
}
