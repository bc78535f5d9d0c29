package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/support"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
	"semantic-browser/tools/corpus"
)

const (
	sentences, sentencesAPage = 500, 10
	minWords, maxWords        = 8, 40
)

// change rewrites the first group of one match of its pattern.
type change struct {
	kind    string
	pattern *regexp.Regexp
	rewrite func(random *rand.Rand, old, whole string) string
}

var name = regexp.MustCompile(`\p{Ll} (\p{Lu}\p{Ll}{2,})`)

var changes = []change{
	{"A number changed", regexp.MustCompile(`(\d)`), func(random *rand.Rand, old, _ string) string {
		return strconv.Itoa((int(old[0]-'0') + 1 + random.IntN(9)) % 10)
	}},
	// Another name of the same page is the hard case: the page holds every word of the statement.
	{"A name changed", name, func(random *rand.Rand, _, whole string) string {
		names := name.FindAllStringSubmatch(whole, -1)
		return names[random.IntN(len(names))][1]
	}},
	{"A negation added", regexp.MustCompile(` (?:is|are|was|were|will|can)( )\pL{4}`), func(*rand.Rand, string, string) string { return " not " }},
	{"A negation dropped", regexp.MustCompile(`\pL( not| never) \pL`), func(*rand.Rand, string, string) string { return "" }},
}

type trial struct {
	kind, statement string
	source          *support.Source
	verdict         support.Verdict
}

const asTheyStand = "As they stand"

// scoreSentences checks sentences of real pages against those pages, as they stand and with one change.
func scoreSentences(ctx context.Context, data string, checker support.Checker) error {
	pages, err := corpus.Read[struct{ HTML string }](filepath.Join(data, "pages", "wcxb.jsonl.gz"))
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	var trials []*trial
	for _, i := range random.Perm(len(pages)) {
		if len(trials) >= 2*sentences {
			break
		}
		analysis, err := analyse(ctx, nil, pages[i].HTML, page.ModeQuick)
		if err == nil && text.BaseLanguage(analysis.Envelope.Language) == "en" {
			trials = append(trials, draw(random, analysis)...)
		}
	}
	trials = trials[:min(len(trials), 2*sentences)]
	err = each(trials, func(t *trial) error {
		measures, err := checker.Measure(ctx, t.statement, []*support.Source{t.source})
		t.verdict, _ = support.Trained().Decide(measures)
		return err
	})
	shares := map[string]share{}
	for _, t := range trials {
		s := shares[t.kind]
		s.add(t.verdict == support.Supported)
		shares[t.kind] = s
		if isWrong := (t.verdict == support.Supported) != (t.kind == asTheyStand); isWrong && *verbose {
			fmt.Printf("%s, %s: %s\n", t.kind, t.verdict, t.statement)
		}
	}
	fmt.Printf("\n| Sentences of real pages | Supported |\n| --- | ---: |\n| %s | %s |\n", asTheyStand, shares[asTheyStand])
	for _, c := range changes {
		fmt.Printf("| %s | %s |\n", c.kind, shares[c.kind])
	}
	return err
}

// draw returns some sentences, each followed by its changed form.
func draw(random *rand.Rand, analysis *page.Analysis) (trials []*trial) {
	var candidates []string
	for _, block := range analysis.Blocks {
		for _, r := range sentence.Split(block.Text) {
			said := r.In(block.Text)
			isProse := block.IsMain() && block.Kind == page.KindParagraph && strings.HasSuffix(said, ".")
			if words := len(strings.Fields(said)); isProse && minWords <= words && words <= maxWords {
				candidates = append(candidates, said)
			}
		}
	}
	source := support.NewSource(analysis.Envelope.Title, analysis.Blocks)
	for _, i := range random.Perm(len(candidates)) {
		said, c := candidates[i], changes[random.IntN(len(changes))]
		matches := c.pattern.FindAllStringSubmatchIndex(said, -1)
		if len(matches) == 0 || len(trials) == 2*sentencesAPage {
			continue
		}
		at := matches[random.IntN(len(matches))][2:]
		if changed := said[:at[0]] + c.rewrite(random, said[at[0]:at[1]], analysis.Text) + said[at[1]:]; !strings.Contains(analysis.Text, changed) {
			trials = append(trials, &trial{kind: asTheyStand, statement: said, source: source}, &trial{kind: c.kind, statement: changed, source: source})
		}
	}
	return trials
}
