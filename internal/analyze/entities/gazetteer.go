package entities

import (
	"context"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/entities/token"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
)

// gazetteer holds the names that one page is known to use, as a trie of folded
// words, to find them where the tagger did not.
type gazetteer struct {
	next  map[edge]int
	names map[int]*knownName // by the node at which each ends
}

type edge struct {
	node int // 0 is the root
	word string
}

type knownName struct {
	text   string
	kind   page.EntityType
	stated *statement
}

// add keeps the first account that it is given of a name.
func (g *gazetteer) add(name knownName) {
	tokens := token.Split(name.text)
	if len(tokens) == 0 || len(tokens) > maxNameTokens || len(name.text) < 2 {
		return
	}
	node := 0
	for i, t := range tokens {
		if before := tokens[max(0, i-1)].In(name.text); t.In(name.text) == "." && token.InFull(before) != before {
			continue // A passage keeps this stop in its word.
		}
		step := edge{node, token.Fold(t.In(name.text))}
		if g.next[step] == 0 {
			g.next[step] = len(g.next) + 1
		}
		node = g.next[step]
	}
	if g.names[node] == nil {
		g.names[node] = &name
	}
}

func (g *gazetteer) addStatement(s *statement) {
	for _, text := range append([]string{s.name, withoutLegalForm(s.name)}, s.aliases...) {
		g.add(knownName{text, s.kind, s})
	}
}

// addMentions adds the names that the tagger is sure of, and their short forms.
func (g *gazetteer) addMentions(ctx context.Context, p *passage) {
	for i := range until.Done(ctx, p.mentions) {
		m := &p.mentions[i]
		if acronym := m.definedAcronym(); acronym != "" {
			g.add(knownName{text: acronym, kind: m.Type})
		}
		if m.confidence() < likely {
			continue
		}
		g.add(knownName{text: m.text(), kind: m.Type})
		if surname := p.wordAt(m.End - 1); m.Type == page.EntityPerson && startsUpper(surname) && !isUpper(surname) {
			g.add(knownName{text: surname, kind: m.Type})
		}
	}
}

// longestAt returns the longest known name that starts at a word, and its end.
func (g *gazetteer) longestAt(p *passage, first int, h habits) (longest *knownName, end int) {
	node := 0
	for i := first; i < len(p.words) && !p.words[i].code; i++ {
		if node = g.next[edge{node, p.words[i].folded}]; node == 0 {
			break
		}
		if name := g.names[node]; name != nil && name.isMeantBy(p, first, i+1, h) {
			longest, end = name, i+1
		}
	}
	return longest, end
}

// isMeantBy reports whether words that spell the name, in some case, are that name.
func (n *knownName) isMeantBy(p *passage, first, end int, h habits) bool {
	text, words := p.text(first, end), p.words[first:end]
	if text != n.text && !hasUpper(text) {
		return false
	}
	if len(words) > 1 {
		return text == n.text || p.titled || !allOrdinary(words)
	}
	if !allOrdinary(words) {
		return text == n.text || !isUpper(n.text) || len(text) > 3
	}
	if isUpper(text) && !isUpper(p.wordAt(first-1)) && !isUpper(p.wordAt(end)) {
		return text == n.text // "WHO", but not in "WHO WE ARE"
	}
	return text == n.text && !isUpper(text) && (!p.capitalIsForced(first) || !h.alsoSmall(words))
}

// complete returns the passage's mentions with the known names added.
func (g *gazetteer) complete(ctx context.Context, p *passage, h habits) []mention {
	var all []mention
	tagged := p.mentions
	for i := 0; i < len(p.words) && ctx.Err() == nil; {
		m, ok := g.mentionAt(p, i, tagged, h)
		if !ok && len(tagged) > 0 && tagged[0].First == i {
			m, ok = tagged[0], true
		}
		if !ok {
			i++
			continue
		}
		all, i = append(all, m), m.End
		for len(tagged) > 0 && tagged[0].First < i {
			tagged = tagged[1:]
		}
	}
	return all
}

// mentionAt returns the known name that starts at a word. It may hold some of
// the tagged names that follow, but never cuts through one.
func (g *gazetteer) mentionAt(p *passage, first int, tagged []mention, h habits) (mention, bool) {
	name, end := g.longestAt(p, first, h)
	if name == nil {
		return mention{}, false
	}
	for _, m := range tagged {
		if m.First >= end {
			break
		}
		if m.End > end {
			return mention{}, false
		}
		if m.First == first && m.End == end {
			m.stated = name.stated
			return m, true
		}
	}
	m := mention{tagger.Name{First: first, End: end, Type: name.kind}, p, name.stated}
	return m, !m.isFragment()
}

// isFragment reports whether one word is only part of a path or a longer name, or no surname at all.
func (m *mention) isFragment() bool {
	p := m.passage
	if m.End-m.First > 1 {
		return false
	}
	inPath := token.Glued(p.tokens, m.First) && slices.Contains([]string{"\\", ".", "@", "#"}, p.wordAt(m.First-1))
	return inPath || m.Type == page.EntityPerson && !p.titled && (startsUpper(p.wordAt(m.End)) || allOrdinary(m.words()) && !m.acts())
}

// personVerbs are what people do and months do not, besides verbs in -ed.
var personVerbs = setOf("said says told wrote spoke thinks won lost kept took made gave met left led became")

// acts tells "May said" and "Mrs May" from "in May" and "Brown rice".
func (m *mention) acts() bool {
	before, after := m.passage.wordAt(m.First-1), m.passage.wordAt(m.End)
	hasTitle := strings.HasPrefix(before, "Mr") || before == "." && strings.HasPrefix(m.passage.wordAt(m.First-2), "Mr")
	return hasTitle || (before == "and" || !minorWords[strings.ToLower(before)]) && (personVerbs[after] || strings.HasSuffix(after, "ed"))
}
