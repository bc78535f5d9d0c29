package main

import (
	"regexp"
	"strconv"
	"strings"
)

// falsification rewrites one match of its pattern, in the pattern's first group.
type falsification struct {
	kind    string
	pattern *regexp.Regexp
	rewrite func(s *sampler, old string) string
}

const negations = `(not|no|never|nothing|nicht|keine?|nie)`

var (
	negation      = regexp.MustCompile(`(?i)\b` + negations + `\b|n['’]t\b`)
	innerNegation = regexp.MustCompile(`(?i)\pL ` + negations + ` \pL`)
)

var falsifications = []falsification{
	{"digit changed", regexp.MustCompile(`(\d)`), func(s *sampler, old string) string {
		return strconv.Itoa((int(old[0]-'0') + 1 + s.IntN(9)) % 10)
	}},
	{"digit added or dropped", regexp.MustCompile(`\d(\d)`), func(s *sampler, old string) string {
		return pick(s, []string{"", old + "0"})
	}},
	{"name replaced", regexp.MustCompile(`\pL (\p{Lu}\p{Ll}{2,})`), func(s *sampler, _ string) string {
		return pick(s, []string{"Smith", "Berlin", "Google", "Maria", "China"})
	}},
	{"name misspelt", regexp.MustCompile(`\pL \p{Lu}\p{Ll}+(\p{Ll})`), func(s *sampler, _ string) string {
		return pick(s, []string{"", "a", "n", "s"})
	}},
	{"negation added", regexp.MustCompile(` (?:is|are|was|were|will|can|has|have|ist|sind|wird|hat)( )`), func(s *sampler, _ string) string {
		return pick(s, []string{" not ", "n't ", " never ", " nicht "})
	}},
	{"negation dropped", innerNegation, func(*sampler, string) string { return "" }},
	{"negation elided", innerNegation, func(*sampler, string) string { return "…" }},
}

// lie returns a true quote with one change, unless the page says that too.
func (s *sampler) lie() (kind, quote string) {
	f := pick(s, falsifications)
	for range attempts / 10 {
		_, pieces := s.excerpt()
		if len(pieces) == 0 {
			continue
		}
		piece := &pieces[s.IntN(len(pieces))]
		matches := f.pattern.FindAllStringSubmatchIndex(*piece, -1)
		if len(matches) == 0 {
			continue
		}
		at := pick(s, matches)[2:]
		*piece = (*piece)[:at[0]] + f.rewrite(s, (*piece)[at[0]:at[1]]) + (*piece)[at[1]:]
		if !strings.Contains(s.skeleton, skeletonOf(*piece)) {
			return f.kind, s.retype(pieces)
		}
	}
	return f.kind, ""
}
