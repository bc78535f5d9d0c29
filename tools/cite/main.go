// Command cite measures quote checks on real pages: how many true quotes
// verify once they are retyped, and how many falsified ones do.
//
// Usage: cite [-n 5000] [-seed 1] [-v] PAGES.jsonl.gz...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"slices"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/read/cite"
	"semantic-browser/tools/corpus"
)

const (
	target = 0.995
	// perPage quotes of each sort are drawn from every page, and n kept of them all.
	perPage = 4
)

type record struct{ ID, URL, HTML string }

// trial is one quote and its verdict.
type trial struct {
	page, kind, quote string
	result            cite.Result
}

func main() {
	n := flag.Int("n", 5000, "quotes of each sort, true and false")
	seed := flag.Uint64("seed", 1, "seed of the sample")
	verbose := flag.Bool("v", false, "print each wrong verdict")
	flag.Parse()
	if err := run(flag.Args(), *n, rand.New(rand.NewPCG(*seed, 0)), *verbose); err != nil {
		log.Fatal(err)
	}
}

func run(paths []string, n int, random *rand.Rand, verbose bool) error {
	var truths, lies []trial
	for _, path := range paths {
		err := corpus.Each(path, func(r record) error {
			s, err := newSampler(r, random)
			if err != nil {
				return err
			}
			trials := s.draw(s.truth, perPage)
			count := len(trials)
			trials = append(trials, s.draw(s.lie, perPage)...)
			if err := judge(s.doc, trials); err != nil {
				return err
			}
			truths, lies = append(truths, trials[:count]...), append(lies, trials[count:]...)
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(truths) < n || len(lies) < n {
		return fmt.Errorf("the pages gave %d true and %d false quotes, fewer than %d", len(truths), len(lies), n)
	}
	verified := report("True quotes, retyped", keep(truths, n, random), true, verbose)
	fooled := report("Falsified quotes", keep(lies, n, random), false, verbose)
	if float64(verified) < target*float64(n) || fooled > 0 {
		return errors.New("missed the target: 99.5% of true quotes verify, and no falsified one")
	}
	return nil
}

func documentOf(r record) (cite.Document, error) {
	doc, err := segment.Parse(context.Background(), r.HTML, r.URL)
	if err != nil {
		return cite.Document{}, fmt.Errorf("%s: %w", r.ID, err)
	}
	_ = content.Classify(context.Background(), doc) // It fails only when its context ends.
	return cite.Document{URL: r.URL, Text: doc.Text, Blocks: doc.Blocks}, nil
}

func judge(doc cite.Document, trials []trial) error {
	if len(trials) == 0 {
		return nil
	}
	var quotes []string
	for _, t := range trials {
		quotes = append(quotes, t.quote)
	}
	results, err := cite.Check(context.Background(), doc, quotes)
	for i, result := range results {
		trials[i].result = result
	}
	return err
}

func keep(trials []trial, n int, random *rand.Rand) []trial {
	random.Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
	return trials[:n]
}

// report prints a table, and returns how many quotes verified.
func report(title string, trials []trial, want, verbose bool) int {
	const all = "**all**"
	counts := map[string]map[cite.Match]int{}
	for _, t := range trials {
		for _, kind := range []string{t.kind, all} {
			if counts[kind] == nil {
				counts[kind] = map[cite.Match]int{}
			}
			counts[kind][t.result.Match]++
		}
		if verbose && t.result.Verified != want {
			fmt.Fprintf(os.Stderr, "%s %s: %q %s %q\n", t.page, t.kind, t.quote, t.result.Match, t.result.Differences)
		}
	}
	fmt.Printf("\n| %s | Quotes | Exact | Normalized | Approximate | Absent | Verified |\n| --- | --- | --- | --- | --- | --- | --- |\n", title)
	for _, kind := range slices.Backward(slices.Sorted(maps.Keys(counts))) {
		c := counts[kind]
		verified := c[cite.MatchExact] + c[cite.MatchNormalized]
		total := verified + c[cite.MatchApproximate] + c[cite.MatchAbsent]
		fmt.Printf("| %s | %d | %d | %d | %d | %d | %.2f%% |\n", kind, total, c[cite.MatchExact], c[cite.MatchNormalized],
			c[cite.MatchApproximate], c[cite.MatchAbsent], 100*float64(verified)/float64(total))
	}
	return counts[all][cite.MatchExact] + counts[all][cite.MatchNormalized]
}
