package agree

import (
	"context"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
)

const (
	// fewestTerms is a subject, a verb and one thing more.
	fewestTerms = 3
	// mostAlike is how many statements may share their words. More are the
	// filled-in forms of a listing, and the limit keeps the search linear.
	mostAlike = 3
	// mostCuts bounds the keys of one statement.
	mostCuts = 6
)

// Pair relates two statements by their places in a list.
type Pair struct {
	Type     page.RelationType
	From, To int
}

// Pairs returns the statements that support or contradict another. Nil statements are skipped.
func Pairs(ctx context.Context, statements []*Statement) []Pair {
	byWords := map[string][]int{}
	for i, s := range until.Done(ctx, statements) {
		if s != nil && len(s.terms)+len(s.figures) >= fewestTerms {
			key := strings.Join(s.terms, " ")
			byWords[key] = append(byWords[key], i)
		}
	}
	var pairs []Pair
	for from, s := range until.Done(ctx, statements) {
		if s == nil {
			continue
		}
		for _, reading := range append([]*Statement{s}, s.implied...) {
			for n, part := range reading.parts() {
				alike := byWords[strings.Join(reading.terms[:part.terms], " ")]
				if len(alike) > mostAlike {
					continue
				}
				for _, to := range alike {
					// Two whole statements find each other; the later one answers the earlier.
					isWhole := reading == s && n == 0
					if kind := reading.compare(part, statements[to]); kind != "" && to != from && (!isWhole || to < from) {
						pairs = append(pairs, Pair{kind, from, to})
					}
				}
			}
		}
	}
	return pairs
}

// parts returns the whole statement, and then the shorter ones that follow from it.
func (s *Statement) parts() []cut {
	parts := []cut{{len(s.terms), len(s.figures), s.negations, true}}
	for _, part := range s.cuts {
		// "X did not win in Paris" does not say that X did not win.
		if !s.conditional && part.terms < len(s.terms) && (part.negations == 0 || part.atClause) && len(parts) <= mostCuts {
			parts = append(parts, part)
		}
	}
	return parts
}

// compare relates a part of the statement to another with the same terms.
func (s *Statement) compare(part cut, other *Statement) page.RelationType {
	mine, theirs := inOrder(s.figures[:part.figures]), inOrder(other.figures)
	if len(mine) != len(theirs) || part.negations > 1 || other.negations > 1 {
		return ""
	}
	var differing []int
	for i := range mine {
		if !mine[i].equals(theirs[i]) {
			differing = append(differing, i)
		}
	}
	opposed, partial := part.negations != other.negations, s.partial || other.partial
	switch {
	case len(differing) == 0 && !opposed:
		return page.RelationSupports
	case partial, s.conditional && opposed:
		return ""
	case len(differing) == 0:
		return page.RelationContradicts
	case len(differing) == 1 && part.negations+other.negations == 0 && (part.atClause || mine[differing[0]].isYear) &&
		clash(mine, theirs, differing[0], other.once):
		return page.RelationContradicts
	}
	return ""
}

// inOrder puts years first, as "in 2020" may stand at either end of a sentence.
func inOrder(figures []figure) []figure {
	years := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return !f.isYear })
	return append(years, slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return f.isYear })...)
}

// clash reports whether two figures that differ cannot both be right. Sales
// can rise in 2019 and in 2020, but a firm is founded once.
func clash(mine, theirs []figure, i int, once bool) bool {
	a, b := mine[i], theirs[i]
	if a.isYear || b.isYear {
		return a.isYear && b.isYear && once && len(mine) == 1 && !a.bounds && !a.rough && !b.rough
	}
	return !a.names && !b.names && !a.bounds && !b.bounds
}
