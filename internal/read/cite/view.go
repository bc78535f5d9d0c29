package cite

import (
	"context"
	"iter"
	"slices"
	"sort"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
)

// id stands for a lexeme's key within one view.
type id int32

// unknown is the id of every key that a view lacks.
const unknown id = -1

// token is a lexeme of a view.
type token struct {
	// start and end locate it in the page's text. They are equal for Markdown's own syntax.
	start, end int32
	kind       kind
	// opens and closes say that a quote may begin or end with it.
	opens, closes bool
}

func (t token) isSyntax() bool { return t.start == t.end }

// view is a form of the page that a quote may have been copied from.
type view struct {
	tokens []token
	ids    []id
	idOf   map[string]id
	keys   []string
}

// extent is a run of a view's tokens, [from, to).
type extent struct{ from, to int }

func newView(ctx context.Context, l *lexer) *view {
	v := &view{tokens: make([]token, len(l.lexemes)), ids: make([]id, len(l.lexemes)), idOf: map[string]id{}}
	var key []byte
	for i := range l.lexemes {
		if cancelled(ctx, i) {
			return &view{}
		}
		key = l.appendKey(key[:0], i)
		number, known := v.idOf[string(key)]
		if !known {
			number, v.keys = id(len(v.keys)), append(v.keys, string(key))
			v.idOf[v.keys[number]] = number
		}
		v.ids[i], v.tokens[i].kind = number, l.lexemes[i].kind
	}
	return v
}

func (v *view) place(i int, span page.Span) {
	v.tokens[i].start, v.tokens[i].end = int32(span.Start()), int32(span.End())
}

func textView(ctx context.Context, text []rune) *view {
	l := lexPage(ctx, text)
	v := newView(ctx, l)
	opens := true
	for i := range v.tokens {
		if cancelled(ctx, i) {
			return &view{}
		}
		v.place(i, l.span(i))
		closes := !l.joins(i + 1)
		v.tokens[i].opens, v.tokens[i].closes = opens, closes
		opens = closes
	}
	return v
}

// without returns the text view less the tokens within spans, which are in order.
func (v *view) without(spans []page.Span) *view {
	rest, from := &view{idOf: v.idOf, keys: v.keys}, 0
	keep := func(to int) {
		rest.tokens, rest.ids = append(rest.tokens, v.tokens[from:to]...), append(rest.ids, v.ids[from:to]...)
	}
	for _, span := range spans {
		if dropped := v.within(span); dropped.from >= from {
			keep(dropped.from)
			from = dropped.to
		}
	}
	keep(len(v.tokens))
	return rest
}

// markdownView holds the very Markdown that readers get. Stripping the syntax
// from a quote instead would let a changed list number or address verify.
func markdownView(ctx context.Context, doc *markdown.Document, text *view) *view {
	l := lexPage(ctx, []rune(doc.String()))
	v := newView(ctx, l)
	for i := range v.tokens {
		if cancelled(ctx, i) {
			return &view{}
		}
		v.place(i, doc.Origin(l.span(i).Start(), l.span(i).End()))
	}
	// Syntax such as a link's address is quoted whole, and has the bounds of the text beside it.
	joins := func(i int) bool {
		return l.touches(i) && (l.splitsCharacter(i) || v.tokens[i-1].isSyntax() && v.tokens[i].isSyntax())
	}
	opens, closes := false, false
	for i := len(v.tokens) - 1; i >= 0; i-- {
		if cancelled(ctx, i) {
			return &view{}
		}
		if t := v.tokens[i]; !t.isSyntax() {
			opens = text.opensAt(t.start)
		}
		v.tokens[i].opens = opens && !joins(i)
	}
	for i, t := range v.tokens {
		if cancelled(ctx, i) {
			return &view{}
		}
		if !t.isSyntax() {
			closes = text.closesAt(t.end)
		}
		// "It costs 2." must not take its last word from the next list item.
		isOurs := t.isSyntax() && !doc.InImage(l.span(i).Start()) && (t.kind.isWordLike() || v.key(i) == ".")
		v.tokens[i].closes = closes && !joins(i+1) && !isOurs
	}
	return v
}

func (v *view) key(i int) string { return v.keys[v.ids[i]] }

// firstFrom returns the first token of the text view that starts at or after an offset.
func (v *view) firstFrom(offset int) int {
	return sort.Search(len(v.tokens), func(i int) bool { return int(v.tokens[i].start) >= offset })
}

// within returns the tokens of the text view that start inside a span.
func (v *view) within(span page.Span) extent {
	return extent{v.firstFrom(span.Start()), v.firstFrom(span.End())}
}

func (v *view) opensAt(offset int32) bool {
	i := v.firstFrom(int(offset))
	return i < len(v.tokens) && v.tokens[i].start == offset && v.tokens[i].opens
}

func (v *view) closesAt(offset int32) bool {
	i := v.firstFrom(int(offset)) - 1
	return i >= 0 && v.tokens[i].end == offset && v.tokens[i].closes
}

// spanOf returns the part of the page's text that tokens stand for. It is
// empty if they are all syntax.
func (v *view) spanOf(e extent) (span page.Span) {
	for _, t := range v.tokens[e.from:e.to] {
		switch {
		case t.isSyntax():
		case span.Len() == 0:
			span = page.Span{int(t.start), int(t.end)}
		default:
			span = page.Span{min(span.Start(), int(t.start)), max(span.End(), int(t.end))}
		}
	}
	return span
}

// idsOf spells a quote in the view's ids.
func (v *view) idsOf(quote *lexer) []id {
	ids := make([]id, len(quote.lexemes))
	for i := range ids {
		number, known := v.idOf[quote.key(i)]
		if ids[i] = number; !known {
			ids[i] = unknown
		}
	}
	return ids
}

// find yields every run of tokens that equals want, overlapping ones too. It
// is the Knuth-Morris-Pratt search, which a repetitive page cannot slow down.
func (v *view) find(want []id) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		if len(want) == 0 || slices.Contains(want, unknown) {
			return
		}
		// border[n] is the longest proper prefix of want[:n] that also ends it.
		border := make([]int, len(want)+1)
		extend := func(matched int, next id) int {
			for matched == len(want) || matched > 0 && want[matched] != next {
				matched = border[matched]
			}
			if want[matched] == next {
				matched++
			}
			return matched
		}
		for n := 1; n < len(want); n++ {
			border[n+1] = extend(border[n], want[n])
		}
		matched := 0
		for i, next := range v.ids {
			if matched = extend(matched, next); matched == len(want) && !yield(extent{i + 1 - matched, i + 1}) {
				return
			}
		}
	}
}

// findWhole returns the matches of a quote that neither start nor end inside a word or number.
func (v *view) findWhole(quote *lexer) (matches []extent) {
	for e := range v.find(v.idsOf(quote)) {
		if v.tokens[e.from].opens && v.tokens[e.to-1].closes {
			matches = append(matches, e)
		}
		if len(matches) == MaxMatches {
			break
		}
	}
	return matches
}
