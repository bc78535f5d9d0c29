// Package tagger marks the names in English text with a small trained network.
//
// Each token is looked up in a lexicon. A cheap gate then picks the tokens that
// may be in a name, and only those pass through the convolutional blocks that
// read their context. The model is embedded, and loaded on first use.
package tagger

import (
	"context"
	"sync"

	"semantic-browser/internal/analyze/entities/token"
	"semantic-browser/internal/page"
)

// ScoreUnit is the score that multiplies the odds by e.
const ScoreUnit = one

// Name is the tokens [First, End) of a text.
type Name struct {
	First, End int
	Type       page.EntityType
	// Scores are the log odds, for each of Types, that the name's average token
	// is of that type and not outside any name.
	Scores [len(Types)]int
	// state is the network's last state for the name's average token.
	state [stateWidth]int16
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Tag returns the names among a text's tokens, in order and without overlap.
// It stops early once ctx is done, and is safe for concurrent use.
func Tag(ctx context.Context, text string, tokens []token.Token) []Name {
	m := embedded()
	w := workspaces.Get().(*workspace) //nolint:forcetypeassert // the pool holds nothing else
	defer workspaces.Put(w)

	var names []Name
	for offset := 0; offset < len(tokens) && ctx.Err() == nil; {
		run, before := firstRun(text, tokens[offset:]), len(names)
		passed, scores := m.score(w, text, run)
		for start, end := 0, 1; start < len(passed); end++ {
			if end == len(passed) || passed[end] != passed[end-1]+1 {
				names = w.decode(names, scores[start*scoreWidth:end*scoreWidth], offset+passed[start])
				start = end
			}
		}
		for i := before; i < len(names); i++ {
			name := &names[i]
			for at := name.First; at < name.End; at++ {
				addShare(name.state[:], w.state(at-offset), name.End-name.First)
			}
		}
		offset += len(run)
	}
	return names
}

// firstRun returns as many tokens as a workspace takes, cut where no name is
// likely to be: among words in small letters.
func firstRun(text string, tokens []token.Token) []token.Token {
	if len(tokens) <= maxRun {
		return tokens
	}
	startsSmall := func(i int) bool { return 'a' <= text[tokens[i].Start] && text[tokens[i].Start] <= 'z' }
	for end := maxRun; end > maxRun/2; end-- {
		if startsSmall(end-2) && startsSmall(end-1) && startsSmall(end) {
			return tokens[:end]
		}
	}
	return tokens[:maxRun]
}

// Usage is how English text usually writes a word.
type Usage int

// The usages.
const (
	Unknown     Usage = iota
	Ordinary          // in small letters: "shipping"
	Capitalised       // "London"
)

// UsageOf returns the usage of a word that token.Fold has folded.
func UsageOf(folded string) Usage {
	m := embedded()
	switch row, ok := m.find(folded); {
	case !ok:
		return Unknown
	case m.ordinary[row/8]>>(row%8)&1 == 1:
		return Ordinary
	}
	return Capitalised
}
