package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/index"
	"semantic-browser/internal/page"
)

// runLength is how many words of a paragraph each query is made from.
const runLength = 10

// sorts of query, each made from a run of words that some paragraph holds.
var sorts = []struct {
	name  string
	kind  index.Kind
	query func(run []string) index.Query
}{
	{"one word", index.Segments, func(run []string) index.Query { return index.Query{Text: longest(run)} }},
	{"three words", index.Segments, func(run []string) index.Query { return index.Query{Text: strings.Join(run[:3], " ")} }},
	{"as you type", index.Segments, func(run []string) index.Query {
		return index.Query{Text: longest(run[:5]) + " " + string([]rune(longest(run[5:]) + "  ")[:3])}
	}},
	{"typo", index.Segments, func(run []string) index.Query {
		word := []rune(longest(run) + "  ")
		word[1], word[2] = word[2], word[1]
		return index.Query{Text: string(word)}
	}},
	{"phrase", index.Segments, func(run []string) index.Query { return index.Query{Text: `"` + strings.Join(run[:3], " ") + `"`} }},
	{"filter and facets", index.Segments, func(run []string) index.Query {
		return index.Query{Text: longest(run), Host: hostOf(0), Facets: []string{"kind", "entity"}}
	}},
	{"pages", index.Pages, func(run []string) index.Query { return index.Query{Text: longest(run[:5]) + " " + longest(run[5:])} }},
	{"question", index.Segments, func(run []string) index.Query { return index.Query{Text: question(run)} }},
}

func question(run []string) string { return "why might " + strings.Join(run, " ") + "?" }

func longest(words []string) string {
	return slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
}

// runs samples the first pages, so every size gets the same queries.
func (s *site) runs(count int) [][]string {
	const firstPages = 100
	var runs [][]string
	for _, analysis := range s.originals[:min(firstPages, len(s.originals))] {
		for _, block := range analysis.Blocks {
			if words := strings.Fields(block.Text); block.Kind == page.KindParagraph && len(words) > 2*runLength {
				runs = append(runs, words[runLength:2*runLength])
			}
		}
	}
	rand.New(rand.NewPCG(2, 2)).Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
	return runs[:min(count, len(runs))]
}

// compareSearches gives each query to the back ends in turn, so that both meet the same noise.
func compareSearches(ctx context.Context, backends []*backend, site *site, count int) error {
	header, rule := "\n| Query |", "| --- |"
	for _, backend := range backends {
		header += fmt.Sprintf(" %[1]s p50, ms | %[1]s p95, ms |", backend.name)
		rule += " ---: | ---: |"
	}
	fmt.Println(header + " p95 ratio |\n" + rule + " ---: |")
	all := make([][]time.Duration, len(backends))
	runs := site.runs(count)
	for _, sort := range sorts {
		times := make([][]time.Duration, len(backends))
		for _, run := range runs {
			for i, backend := range backends {
				elapsed, err := timeSearch(ctx, backend, sort.kind, sort.query(run))
				if err != nil {
					return err
				}
				times[i], all[i] = append(times[i], elapsed), append(all[i], elapsed)
			}
		}
		printRow(sort.name, times)
	}
	printRow("all", all)
	return nil
}

func timeSearch(ctx context.Context, backend index.Index, kind index.Kind, query index.Query) (_ time.Duration, err error) {
	query.Collection = collection
	start := time.Now()
	if kind == index.Pages {
		_, err = backend.SearchPages(ctx, query)
	} else {
		_, err = backend.SearchSegments(ctx, query)
	}
	return time.Since(start), err
}

func printRow(name string, times [][]time.Duration) {
	fmt.Printf("| %s |", name)
	for _, sample := range times {
		fmt.Printf(" %.1f | %.1f |", percentile(sample, 50), percentile(sample, 95))
	}
	fmt.Printf(" %.2f |\n", percentile(times[0], 95)/percentile(times[len(times)-1], 95))
}

func percentile(sample []time.Duration, rank int) float64 {
	if len(sample) == 0 {
		return 0
	}
	return milliseconds(slices.Sorted(slices.Values(sample))[(len(sample)*rank+99)/100-1])
}
