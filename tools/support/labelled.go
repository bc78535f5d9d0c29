package main

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/read/support"
	"semantic-browser/tools/corpus"
	"semantic-browser/tools/fit"
)

var sets = []string{"wice", "factcheck", "fm2"}

const (
	folds = 5
	ridge = 1.0
)

type record struct {
	ID, Statement, Source string
	Label                 support.Verdict

	set      string
	measures support.Measures
	// verdict and confidence are by weights that were fitted without the record's fold.
	verdict    support.Verdict
	confidence float64
}

// fold keeps the records of one statement together.
func (r *record) fold() uint32 { return crc32.ChecksumIEEE([]byte(r.Statement)) % folds }

func measureSets(ctx context.Context, data string, checker support.Checker) (all []*record, _ error) {
	for _, set := range sets {
		records, err := corpus.Read[*record](filepath.Join(data, "text", "support", set+"-dev.jsonl.gz"))
		if err != nil {
			return nil, err
		}
		slices.SortFunc(records, func(a, b *record) int {
			return int(crc32.ChecksumIEEE([]byte(a.ID))) - int(crc32.ChecksumIEEE([]byte(b.ID)))
		})
		for _, r := range records[:min(len(records), *most)] {
			r.set, all = set, append(all, r)
		}
	}
	return all, each(all, func(r *record) (err error) {
		source := support.NewSource("", segment.ParseText(strings.ReplaceAll(r.Source, "\n", "\n\n")).Blocks)
		r.measures, err = checker.Measure(ctx, r.Statement, []*support.Source{source})
		return err
	})
}

// fitWeights counts each set alike, and in each the supported statements as much as the others.
func fitWeights(records []*record) support.Weights {
	weightOf := balance(records)
	var supported, contradicted []fit.Example
	for _, r := range records {
		if r.measures.Features == nil {
			continue
		}
		supported = append(supported, fit.Example{Features: r.measures.Features, Yes: r.Label == support.Supported, Weight: weightOf(r)})
		if r.measures.SameSubject {
			contradicted = append(contradicted, fit.Example{Features: r.measures.Features, Yes: r.Label == support.Contradicted, Weight: weightOf(r)})
		}
	}
	return support.Weights{Supported: fit.Logistic(supported, ridge), Contradicted: fit.Logistic(contradicted, ridge)}
}

func balance(records []*record) func(*record) float64 {
	classOf := func(r *record) string { return fmt.Sprint(r.set, r.Label == support.Supported) }
	counts := map[string]float64{}
	for _, r := range records {
		counts[classOf(r)]++
	}
	return func(r *record) float64 { return float64(len(records)) / float64(len(counts)) / counts[classOf(r)] }
}

func writeWeights(records []*record, path string) error {
	encoded, err := json.MarshalIndent(fitWeights(records), "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(encoded, '\n'), 0o600)
}

func crossValidate(records []*record) {
	for fold := range uint32(folds) {
		weights := fitWeights(slices.DeleteFunc(slices.Clone(records), func(r *record) bool { return r.fold() == fold }))
		for _, r := range records {
			if r.fold() == fold {
				r.verdict, r.confidence = weights.Decide(r.measures)
			}
		}
	}
	fmt.Println("| Set | Statements | Balanced accuracy | True ones called supported | called contradicted | Others called supported | Contradictions found |")
	fmt.Println("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
	for _, set := range sets {
		var found, slandered, passed, refuted share
		for _, r := range records {
			switch {
			case r.set != set:
				continue
			case r.Label == support.Supported:
				found.add(r.verdict == support.Supported)
				slandered.add(r.verdict == support.Contradicted)
				continue
			case r.Label == support.Contradicted:
				refuted.add(r.verdict == support.Contradicted)
			}
			passed.add(r.verdict == support.Supported)
		}
		fmt.Printf("| %s | %.0f | %.3f | %s | %s | %s | %s |\n", set, found.all+passed.all, (found.value()+1-passed.value())/2, found, slandered, passed, refuted)
	}
	printCalibration(records)
}

// printCalibration takes `unsupported` as right for any statement that is not supported.
func printCalibration(records []*record) {
	fmt.Println("\n| Confidence | Mean | Right |\n| --- | ---: | ---: |")
	weightOf := balance(records)
	for _, band := range [][2]float64{{0, 0.7}, {0.7, 0.9}, {0.9, 1}} {
		var weight, confidence, right float64
		for _, r := range records {
			if r.confidence < band[0] || r.confidence >= band[1] {
				continue
			}
			weight, confidence = weight+weightOf(r), confidence+weightOf(r)*r.confidence
			if r.verdict == r.Label || r.verdict == support.Unsupported && r.Label == support.Contradicted {
				right += weightOf(r)
			}
		}
		fmt.Printf("| %.1f to %.1f | %.2f | %.2f |\n", band[0], band[1], confidence/weight, right/weight)
	}
}

// share counts how often something held.
type share struct{ held, all float64 }

func (s *share) add(held bool) {
	if s.all++; held {
		s.held++
	}
}

func (s share) value() float64 { return s.held / math.Max(s.all, 1) }

func (s share) String() string { return fmt.Sprintf("%.1f%% of %.0f", 100*s.value(), s.all) }
