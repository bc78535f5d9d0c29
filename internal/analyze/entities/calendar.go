package entities

import (
	"strings"

	"semantic-browser/internal/page"
)

var (
	// calendarWords name a time far more often than a person or a place.
	calendarWords = setOf(`january february march april may june july august september october november december jan
		monday tuesday wednesday thursday friday saturday sunday`)
	beforeTime = setOf("in since until till during through throughout last next this every each early late mid")

	honorifics = setOf("mr mrs ms miss mx dr prof professor sir dame lord lady minister president secretary senator judge")
	// personVerbs are what people do and months do not, besides most verbs in -ed.
	personVerbs = setOf(`said says told tells wrote writes spoke speaks thinks thought knows knew wants believes insists won lost kept took
		made gave met left led held sent sang went became who herself himself`)
	// monthVerbs end in -ed, and are said of months too.
	monthVerbs = setOf("started ended marked passed arrived recorded")
)

// isDate tells the month from Theresa May. A calendar word that stands alone is a
// date, unless it is used as a name.
func (m *mention) isDate() bool {
	p := m.passage
	if m.End-m.First != 1 || !calendarWords[m.words()[0].folded] || m.hasHonorific() {
		return false
	}
	before, after := p.neighbour(m.First, -1), p.neighbour(m.First, 1)
	switch {
	case beforeTime[before]:
		return true
	case m.acts() && (before == "" || before == "and" || before == "but" || !minorWords[before]) && !isDayOfMonth(before):
		return false
	case strings.ContainsAny(before+after, "0123456789"),
		calendarWords[p.neighbour(m.First, -2)], calendarWords[p.neighbour(m.First, 2)]:
		return true
	}
	return m.confidence() < likely && (m.stated == nil || m.stated.kind == page.EntityPerson)
}

// neighbour returns the folded word so many steps from a word, past a hyphen.
func (p *passage) neighbour(i, steps int) string {
	if i += steps; p.wordAt(i) == "-" {
		i += steps
	}
	if p.wordAt(i) == "" {
		return ""
	}
	return p.words[i].folded
}

func isDayOfMonth(word string) bool {
	digits := strings.TrimRight(word, "stndrh")
	return digits != "" && len(digits) <= 2 && strings.Trim(digits, "0123456789") == ""
}

func (m *mention) hasHonorific() bool {
	before := m.First - 1
	if m.passage.wordAt(before) == "." && len(m.passage.wordAt(before-1)) <= len("Prof") {
		before--
	}
	return startsUpper(m.passage.wordAt(before)) && honorifics[m.passage.words[before].folded]
}

// acts reports whether what follows is said of a person: "May resigned", "May, 62, …".
func (m *mention) acts() bool {
	p, next := m.passage, m.passage.wordAt(m.End)
	if next == "," {
		return p.wordAt(m.End+1) == "who" || isDayOfMonth(p.wordAt(m.End+1)) && p.wordAt(m.End+2) == ","
	}
	return personVerbs[next] || isLower(next) && strings.HasSuffix(next, "ed") && !monthVerbs[next]
}

// isCommonWord tells "Brown rice" from Gordon Brown where a sentence starts, and the tagger saw no name.
func (m *mention) isCommonWord() bool {
	p := m.passage
	return m.Type == page.EntityPerson && m.End-m.First == 1 && allOrdinary(m.words()) &&
		!p.titled && p.capitalIsForced(m.First) && !m.hasHonorific() && !m.acts() && !isPossessive(p.wordAt(m.End))
}

func isPossessive(word string) bool { return word == "'s" || word == "’s" }
