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

// maxNameTokens is past any real name, and bounds the work for each word.
const maxNameTokens = 24

// How sure the tagger is, in log odds.
const (
	likely  = 2 * tagger.ScoreUnit
	certain = 4 * tagger.ScoreUnit
)

// mention is the words [First, End) of a passage. Its Scores are zero if the
// tagger did not see it, and it was found because the name is known.
type mention struct {
	tagger.Name
	passage *passage
	// stated is the JSON-LD's account of the entity, if any.
	stated *statement
}

func (m *mention) words() []word { return m.passage.words[m.First:m.End] }

func (m *mention) text() string {
	text := m.passage.text(m.First, m.End)
	return text[:len(text)-m.strayStop()]
}

func (m *mention) span() page.Span {
	words := m.words()
	return page.Span{words[0].span.Start(), words[len(words)-1].span.End() - m.strayStop()}
}

// strayStop is 1 if the last token took a sentence's full stop for an
// initial's, as in "after World War I.", and otherwise 0.
func (m *mention) strayStop() int {
	last := m.passage.wordAt(m.End - 1)
	if m.First < m.End && len(last) == 2 && last[1] == '.' && m.Type != page.EntityPerson {
		return 1
	}
	return 0
}

func (m *mention) isTagged() bool { return m.Scores != typeScores{} }

func (m *mention) confidence() int { return slices.Max(m.Scores[:]) }

// tag sets the passage's mentions to the tagger's names, cut to what the page shows.
func (p *passage) tag(ctx context.Context, h habits) {
	names, taken := tagger.Tag(ctx, p.block.Text, p.tokens), 0
	for i, name := range until.Done(ctx, names) {
		if name.End-name.First > maxNameTokens {
			continue
		}
		m, free := mention{Name: name, passage: p}, len(p.words)
		if i+1 < len(names) {
			free = names[i+1].First
		}
		m.fillLink(taken, free)
		for _, part := range m.split() {
			if part.trim(); part.isWellFormed() && !part.isIdentifier(h) {
				p.mentions = append(p.mentions, part)
			}
		}
		taken = m.End
	}
}

// fillLink widens the mention, within [from, to), to the whole of a link in
// running text whose other words have capitals too: authors link whole names.
func (m *mention) fillLink(from, to int) {
	const mostAdded = 2
	words := m.passage.words
	link := words[m.First].link
	if link == 0 || words[m.End-1].link != link || m.passage.titled || m.Type == page.EntityPerson {
		return
	}
	first, end := m.First, m.End
	for first > from && m.First-first < mostAdded && words[first-1].link == link && startsUpper(words[first-1].text) {
		first--
	}
	for end < to && end-m.End < mostAdded && words[end].link == link && startsUpper(words[end].text) {
		end++
	}
	whole := (first == 0 || words[first-1].link != link) && (end == len(words) || words[end].link != link)
	if whole && (first == m.First || !m.passage.capitalIsForced(first)) {
		m.First, m.End = first, end
	}
}

// split parts names that stand side by side: each in its own link, or a town
// and its state.
func (m *mention) split() []mention {
	parts, words := []mention{*m}, m.passage.words
	for i := m.First + 1; i < m.End; i++ {
		newLink := words[i].link != words[i-1].link && words[i].link > 0 && words[i-1].link > 0
		if newLink || m.Type == page.EntityLocation && words[i-1].text == "," {
			parts[len(parts)-1].End = i
			parts = append(parts, *m)
			parts[len(parts)-1].First = i
		}
	}
	return parts
}

// trim removes what cannot start or end a name, and an unclosed bracket with
// all that follows it.
func (m *mention) trim() {
	for i, w := range m.words() {
		if w.text == "|" || w.text == "(" && !slices.ContainsFunc(m.words()[i:], func(w word) bool { return w.text == ")" }) {
			m.End = m.First + i
			break
		}
	}
	loose := func(i int, kept string) bool {
		text := m.passage.words[i].text
		return isPunctuation(text) && !strings.Contains(kept, text) || danglingWords[text]
	}
	for m.First < m.End && loose(m.First, ".") {
		m.First++
	}
	for m.First < m.End && loose(m.End-1, ".!+)") {
		m.End--
	}
	if m.End-m.First > 2 && m.passage.wordAt(m.First) == "The" && m.passage.capitalIsForced(m.First) && m.Type != page.EntityOther {
		m.First++
	}
}

var danglingWords = setOf("the a an and or of for in on at to by with")

func (m *mention) isWellFormed() bool {
	text := m.text()
	return m.First < m.End && hasLetter(text) && len(text) <= maxNameBytes &&
		(len(text) > 1 || m.Type == page.EntityProduct) // C and R are languages
}

// isIdentifier reports whether the mention is code or an address, marked or not.
func (m *mention) isIdentifier(h habits) bool {
	p := m.passage
	if p.wordAt(m.End) == "(" && token.Glued(p.tokens, m.End) && !isUpper(p.wordAt(m.End+1)) {
		return true
	}
	return slices.ContainsFunc(m.words(), func(w word) bool {
		return w.code || strings.ContainsAny(w.text, "_@/") || strings.HasPrefix(w.text, "www.") ||
			h.code[w.text] && (isLower(w.text) || tagger.UsageOf(w.folded) == tagger.Unknown)
	})
}
