package cite

import (
	"regexp"
	"sort"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

// minSpliceWords is how much must stand on each side of an ellipsis that
// reaches into another sentence. "Ann … won" is no quote of "Ann lost. Bo won."
const minSpliceWords = 3

var ellipsis = regexp.MustCompile(`[\[(]\s*(?:…+|\.(?: ?\.){2,})\s*[\])]|…+|\.{3,}|\.(?:[ \x{a0}]\.){2,}`)

// negations lists the words that reverse a clause in the web's largest
// languages. "t" is what remains of "n't".
var negations = setOf(sentence.Negations + ` t
	nicht nichts nie niemals niemand kein keine keinen keinem keiner keines weder ohne kaum
	ne pas jamais aucun aucune rien sans ni non nunca jamás nadie nada ningún ninguno ninguna sin tampoco
	não nem nenhum nenhuma sem mai nessun nessuno senza niet geen nooit zonder bez nigdy inte ikke
	не нет ни никогда без 不 没 沒 未 非 无 無 勿 않 않다 않는다 못 안`)

var (
	sentenceEnds = setOf(". ! ? 。")
	clauseEnds   = setOf(". ! ? 。 , ; : ( ) 、")
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for text := range strings.FieldsSeq(words) {
		set[lex([]rune(text)).key(0)] = true
	}
	return set
}

// piecesOf splits a quote at its ellipses. It returns nil if that changes nothing, or there are too many.
func piecesOf(quote string) (pieces []*lexer) {
	parts := ellipsis.Split(quote, -1)
	if len(parts) == 1 || len(parts) > MaxEllipses+1 {
		return nil
	}
	for _, part := range parts {
		if strings.ContainsFunc(part, saysSomething) {
			pieces = append(pieces, lex([]rune(part)))
		}
	}
	return pieces
}

// saysSomething is false of what may stand beside an ellipsis without being the
// page's: a full stop, a quotation mark, or Markdown's syntax.
func saysSomething(r rune) bool {
	return !unicode.IsSpace(r) && !unicode.IsPunct(r) && r != '>' && r != '`'
}

// hit is one place where a quote was found: a span for each of its pieces.
type hit []page.Span

func (h hit) span() page.Span { return page.Span{h[0].Start(), h[len(h)-1].End()} }

// skipped is the gap before piece i.
func (h hit) skipped(i int) page.Span { return page.Span{h[i-1].End(), h[i].Start()} }

// match is a hit with the tokens of the view that it was found in.
type match struct {
	hit
	chain []extent
}

// hits finds the pieces in order and close together. Hits do not overlap, and
// each skips as little as it can.
func (v *view) hits(pieces []*lexer) (hits []match) {
	matches := make([][]extent, len(pieces))
	for i, piece := range pieces {
		if matches[i] = v.findWhole(piece); len(matches[i]) == 0 {
			return nil
		}
	}
	for from := 0; ; {
		chain := shortestChain(matches, from)
		if chain == nil {
			return hits
		}
		from = chain[0].from + 1
		if h := v.hitOf(chain); h != nil {
			hits, from = append(hits, match{h, chain}), chain[len(chain)-1].to
		}
	}
}

// shortestChain takes one match of each piece, the first at or after from.
func shortestChain(matches [][]extent, from int) []extent {
	chain := make([]extent, len(matches))
	for i, options := range matches {
		next := sort.Search(len(options), func(n int) bool { return options[n].from >= from })
		if next == len(options) {
			return nil
		}
		chain[i], from = options[next], options[next].to
	}
	for i := len(chain) - 2; i >= 0; i-- {
		options := matches[i]
		chain[i] = options[sort.Search(len(options), func(n int) bool { return options[n].to > chain[i+1].from })-1]
	}
	return chain
}

func (v *view) hitOf(chain []extent) hit {
	h := make(hit, len(chain))
	for i, e := range chain {
		if h[i] = v.spanOf(e); h[i].Len() == 0 || i > 0 && (h.skipped(i).Len() < 0 || h.skipped(i).Len() > MaxSkippedChars) {
			return nil
		}
	}
	return h
}

// misleads reports whether what a hit skips before piece i reverses or splices
// what is left. It is a method of the text view.
func (v *view) misleads(h hit, i int) bool {
	skipped := v.within(h.skipped(i))
	if v.wordsIn(skipped) == 0 {
		return false
	}
	if v.dropsNegation(skipped) {
		return true
	}
	for t := skipped.from; t < skipped.to; t++ {
		if sentenceEnds[v.key(t)] && v.tokens[t].closes {
			return min(v.wordsIn(v.within(h[i-1])), v.wordsIn(v.within(h[i]))) < minSpliceWords
		}
	}
	return false
}

// dropsNegation reports whether a negation is skipped without all of its clause.
func (v *view) dropsNegation(skipped extent) bool {
	whole := skipped.from > 0 && clauseEnds[v.key(skipped.from-1)]
	negated := false
	for t := skipped.from; t < skipped.to; t++ {
		switch key := v.key(t); {
		case clauseEnds[key] && v.tokens[t].closes:
			// A negation that ends its clause, as in "was, however, not, at first, sure", governs another.
			if negated && (!whole || v.isNegation(t-1)) {
				return true
			}
			whole, negated = true, false
		case v.isNegation(t):
			negated = true
		}
	}
	return negated
}

func (v *view) isNegation(t int) bool {
	return negations[v.key(t)] && (v.key(t) != "t" || !v.tokens[t].opens)
}

func (v *view) wordsIn(e extent) (count int) {
	for _, t := range v.tokens[e.from:e.to] {
		if t.kind.isWordLike() {
			count++
		}
	}
	return count
}
