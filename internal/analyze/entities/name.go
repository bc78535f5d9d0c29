package entities

import (
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/entities/token"
	"semantic-browser/internal/page"
)

// keyOf returns what all spellings of a name share: "the Coca-Cola Co." and
// "COCA COLA" give "coca cola".
func keyOf(name string) string {
	name = withoutLegalForm(name)
	if key, ok := wellKnown[strings.ReplaceAll(name, ".", "")]; ok {
		return key
	}
	var parts []string
	for _, t := range token.Split(name) {
		part := token.Fold(token.InFull(t.In(name)))
		if usual, ok := usualWords[part]; ok {
			part = usual
		}
		if strings.HasSuffix(part, ".") {
			part = strings.ReplaceAll(part, ".", "")
		}
		if !isPunctuation(part) || part == "+" {
			parts = append(parts, part)
		}
	}
	if len(parts) > 1 && parts[0] == "the" {
		parts = parts[1:]
	}
	return strings.Join(parts, " ")
}

var usualWords = map[string]string{"&": "and", "organisation": "organization", "centre": "center", "saint": "st"}

// wellKnown gives the keys of names that pages shorten without saying so.
var wellKnown = map[string]string{
	"US": "united states", "USA": "united states", "United States of America": "united states",
	"UK": "united kingdom", "UAE": "united arab emirates", "USSR": "soviet union", "NYC": "new york city",
	"EU": "european union", "UN": "united nations", "WHO": "world health organization",
	"WTO": "world trade organization", "IMF": "international monetary fund",
	"NATO": "north atlantic treaty organization", "NASA": "national aeronautics and space administration",
	"FBI": "federal bureau of investigation", "CIA": "central intelligence agency",
	"BBC": "british broadcasting", "IBM": "international business machines",
	"WWI": "world war i", "First World War": "world war i", "WWII": "world war ii", "Second World War": "world war ii",
}

var legalForms = setOf("inc incorporated corp corporation co ltd limited llc llp plc gmbh ag s.a n.v pty pvt")

func withoutLegalForm(name string) string {
	for {
		space := strings.LastIndexByte(name, ' ')
		if space < 0 || !legalForms[strings.ToLower(strings.TrimSuffix(name[space+1:], "."))] {
			return name
		}
		name = strings.TrimRight(name[:space], ", &")
	}
}

// idOf leaves the type out of a longer name's id, so that the id survives a
// page on which the tagger errs. One word, such as "Jordan" or "Java", often
// names both a person or a place and something else.
func idOf(key string, kind page.EntityType) string {
	if !strings.Contains(key, " ") && (kind == page.EntityPerson || kind == page.EntityLocation) {
		return page.Digest("entity", key, string(kind))
	}
	return page.Digest("entity", key)
}

// definedAcronym returns "WHO" for the full name in "World Health Organization
// (WHO)" or "WHO (World Health Organization)".
func (m *mention) definedAcronym() string {
	p, i := m.passage, m.End+1
	if before := p.wordAt(m.First - 2); p.wordAt(m.First-1) == "(" && abbreviates(before, m.text()) {
		return before
	}
	if p.wordAt(m.End) != "(" {
		return ""
	}
	for i < m.End+3 && beforeAcronym[p.wordAt(i)] {
		i++
	}
	if acronym := p.wordAt(i); isPunctuation(p.wordAt(i+1)) && abbreviates(acronym, m.text()) {
		return acronym
	}
	return ""
}

// beforeAcronym may follow the bracket, as in contracts: (the "WHO").
var beforeAcronym = setOf(`the " “`)

// abbreviates reports whether short has several capitals, starts as long does,
// and takes its letters from long in order.
func abbreviates(short, long string) bool {
	if len(short) < 2 || !hasUpper(short[1:]) || 2*len(short) > len(long) {
		return false
	}
	rest := token.Fold(long)
	if short[0] != 'T' {
		rest = strings.TrimPrefix(rest, "the ")
	}
	for i, r := range token.Fold(short) {
		if !unicode.IsLetter(r) {
			continue
		}
		at := strings.IndexRune(rest, r)
		if at < 0 || i == 0 && at > 0 {
			return false
		}
		rest = rest[at+len(string(r)):]
	}
	return true
}

// initialsOf returns the key that a name's acronym would have.
func initialsOf(key string) string {
	var initials []rune
	for part := range strings.SplitSeq(key, " ") {
		if part != "" && !minorWords[part] {
			initials = append(initials, []rune(part)[0])
		}
	}
	return string(initials)
}
