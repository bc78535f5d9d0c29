package entities

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze/entities/token"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// wrappedLineBytes is the least length of a line that was broken only to fit,
// as in plain text. Shorter ones, as in an address, stand alone.
const wrappedLineBytes = 55

// passage is text that is read as one: a paragraph, a heading, a cell, a short line.
type passage struct {
	block  *page.Block
	tokens []token.Token // in block.Text
	words  []word        // one for each token
	// titled is set when capitals say nothing, since no word is without one.
	titled   bool
	mentions []mention
}

// word is what the page tells of a token.
type word struct {
	text, folded string
	span         page.Span
	code         bool
	link         int // which of the block's links holds it, from 1
}

func passagesOf(ctx context.Context, blocks []page.Block) []*passage {
	var passages []*passage
	for i := range until.Done(ctx, blocks) {
		if block := &blocks[i]; block.Kind != page.KindCode && block.Role != page.RoleFormula {
			passages = appendPassages(passages, wholeBlock(ctx, block))
		}
	}
	return passages
}

// wholeBlock returns a block as one passage, without its footnote marks.
func wholeBlock(ctx context.Context, block *page.Block) *passage {
	tokens := token.Split(block.Text)
	p := &passage{block: block, tokens: tokens[:0], words: make([]word, 0, len(tokens))}
	code := markSweep(block, page.MarkCode, page.MarkFormula)
	footnotes, links := markSweep(block, page.MarkFootnote), linkSweep(block)
	bytes, points := 0, block.Span.Start()
	for _, t := range until.Done(ctx, tokens) {
		text, start := t.In(block.Text), points+utf8.RuneCountInString(block.Text[bytes:t.Start])
		bytes, points = t.End, start+utf8.RuneCountInString(text)
		if span := (page.Span{start, points}); footnotes.at(span) == 0 {
			p.tokens = append(p.tokens, t)
			p.words = append(p.words, word{text, token.Fold(text), span, code.at(span) > 0, links.at(span)})
			if stop := len(p.words) - 2; p.isInnerStop(stop) {
				p.words[stop-1].text, p.words[stop-1].span[1], p.tokens[stop-1].End = p.words[stop-1].text+".", p.words[stop].span.End(), p.tokens[stop].End
				p.words, p.tokens = slices.Delete(p.words, stop, stop+1), append(p.tokens[:stop], t)
			}
		}
	}
	return p
}

// isInnerStop reports whether a token is an abbreviation's stop, and the sentence goes on.
func (p *passage) isInnerStop(i int) bool {
	short, next := p.wordAt(i-1), p.wordAt(i+1)
	if p.wordAt(i) != "." || token.InFull(short) == short {
		return false
	}
	// A state ends a name, and so does "Police Dept. Officers came".
	isPlural := strings.HasSuffix(next, "s") && !strings.HasSuffix(next, "ss") && allOrdinary(p.words[i+1:i+2])
	return !startsUpper(next) || token.InFull(next) != next ||
		token.ShortStates[short] == "" && !text.StopWords("en")[p.words[i+1].folded] && (!isPlural || !startsUpper(p.wordAt(i-2)))
}

// appendPassages cuts a block at its cells and short lines.
func appendPassages(passages []*passage, whole *passage) []*passage {
	block, first, lineStart := whole.block, 0, 0
	for i, t := range whole.tokens {
		if i+1 < len(whole.tokens) {
			gap := block.Text[t.End:whole.tokens[i+1].Start]
			if gap == " " || !strings.ContainsAny(gap, "\t\n") {
				continue
			}
			wrapped := block.Kind != page.KindTable && t.End-lineStart >= wrappedLineBytes
			if lineStart = whole.tokens[i+1].Start; wrapped {
				continue
			}
		}
		words := whole.words[first : i+1]
		passages = append(passages, &passage{block: block, tokens: whole.tokens[first : i+1], words: words, titled: isTitled(words)})
		first = i + 1
	}
	return passages
}

func isTitled(words []word) bool {
	const longestMinorWord = 4 // "with" and "from" stay small in a title
	capitals, small := 0, 0
	for _, w := range words {
		switch {
		case startsUpper(w.text):
			capitals++
		case isLower(w.text) && len(w.text) > 1 && (len(w.text) > longestMinorWord || !minorWords[w.text]):
			small++
		}
	}
	return capitals > 5*small
}

// minorWords stay in small letters within a title or a name.
var minorWords = setOf(`a an and as at but by for from in into nor of on or per the to via vs with 's ’s
	al bin da de del der di du el la le van von y`)

// text returns the words [first, end) as the page writes them, on one line.
func (p *passage) text(first, end int) string {
	if end == first+1 {
		return p.words[first].text
	}
	var text strings.Builder
	for i := first; i < end; i++ {
		if i > first && !token.Glued(p.tokens, i) {
			text.WriteByte(' ')
		}
		text.WriteString(p.words[i].text)
	}
	return text.String()
}

// wordAt returns the text of a word, or "" beyond the passage.
func (p *passage) wordAt(i int) string {
	if i < 0 || i >= len(p.words) {
		return ""
	}
	return p.words[i].text
}

// capitalIsForced reports whether any word at i would have a capital.
func (p *passage) capitalIsForced(i int) bool {
	before, _ := utf8.DecodeLastRuneInString(p.wordAt(i - 1))
	return p.titled || i == 0 || !unicode.IsLetter(before) && !unicode.IsDigit(before) && !strings.ContainsRune(",;&", before)
}

// sweep finds which of a set of spans a token lies in, for tokens in order.
type sweep struct {
	spans []page.Span
	next  int
}

func newSweep(spans []page.Span) sweep {
	slices.SortFunc(spans, func(a, b page.Span) int { return a.Start() - b.Start() })
	return sweep{spans: spans}
}

func markSweep(block *page.Block, kinds ...page.MarkKind) sweep {
	var spans []page.Span
	for _, mark := range block.Marks {
		if slices.Contains(kinds, mark.Kind) {
			spans = append(spans, mark.Span)
		}
	}
	return newSweep(spans)
}

func linkSweep(block *page.Block) sweep {
	spans := make([]page.Span, len(block.Links))
	for i, link := range block.Links {
		spans[i] = link.Span
	}
	return newSweep(spans)
}

// at returns the number, from 1, of a span that overlaps this one, or 0.
func (s *sweep) at(span page.Span) int {
	for s.next < len(s.spans) && s.spans[s.next].End() <= span.Start() {
		s.next++
	}
	if s.next < len(s.spans) && s.spans[s.next].Overlaps(span) {
		return s.next + 1
	}
	return 0
}
