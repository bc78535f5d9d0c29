// Command search scores the ranking of the search back ends on judged queries.
// It includes Typesense when run through scripts/with-typesense.sh.
//
//	search FOLDER SET...
//
// FOLDER holds SET-corpus.jsonl.gz and SET-dev.jsonl.gz for each set.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/embedded"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/index/typesense"
	"semantic-browser/tools/corpus"
)

// depth is the 10 of nDCG@10.
const depth = 10

type document struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

type judgedQuery struct {
	Query    string         `json:"query"`
	Relevant map[string]int `json:"relevant"`
}

type backend struct {
	name string
	index.Index
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: search FOLDER SET...")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder string, sets []string) (err error) {
	dir, err := os.MkdirTemp("", "search-eval-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	local, err := embedded.Open(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, local.Close()) }()
	backends := []backend{{"embedded", local}}
	if address := os.Getenv("SB_TEST_TYPESENSE_URL"); address != "" {
		server, err := typesense.New(typesense.Config{URLs: []string{address}, APIKey: os.Getenv("SB_TEST_TYPESENSE_API_KEY"), Timeout: time.Minute})
		if err != nil {
			return err
		}
		backends = append(backends, backend{"Typesense", server})
	}

	fmt.Println("| Set | Back end | Searched as | Queries | nDCG@10 | MRR@10 | Recall@10 |\n| --- | --- | --- | ---: | ---: | ---: | ---: |")
	for _, set := range sets {
		if err := evaluate(ctx, folder, set, backends); err != nil {
			return fmt.Errorf("%s: %w", set, err)
		}
	}
	return nil
}

func evaluate(ctx context.Context, folder, set string, backends []backend) error {
	documents, err := corpus.Read[document](filepath.Join(folder, set+"-corpus.jsonl.gz"))
	if err != nil {
		return err
	}
	queries, err := corpus.Read[judgedQuery](filepath.Join(folder, set+"-dev.jsonl.gz"))
	if err != nil {
		return err
	}
	// Each document is a page of one block, so that it is a segment too.
	var changes []index.Change
	for _, doc := range documents {
		analysis := indextest.Page("https://example.com/"+doc.ID, doc.Title, doc.Text)
		analysis.Envelope.PageID = doc.ID
		changes = append(changes, indextest.Changes(set, analysis)...)
	}
	for _, backend := range backends {
		if err := backend.Apply(ctx, changes); err != nil {
			return err
		}
		for _, kind := range []index.Kind{index.Pages, index.Segments} {
			var sum scores
			for _, query := range queries {
				ranking, err := rankingOf(ctx, backend, kind, index.Query{Collection: set, Text: query.Query, Limit: depth})
				if err != nil {
					return err
				}
				sum.add(ranking, query.Relevant)
			}
			count := float64(len(queries))
			fmt.Printf("| %s | %s | %s | %d | %.3f | %.3f | %.3f |\n",
				set, backend.name, kind, len(queries), sum.ndcg/count, sum.reciprocalRank/count, sum.recall/count)
		}
	}
	return nil
}

// rankingOf returns the page id of each hit.
func rankingOf(ctx context.Context, backend index.Index, kind index.Kind, query index.Query) ([]string, error) {
	var ids []string
	if kind == index.Pages {
		results, err := backend.SearchPages(ctx, query)
		for _, hit := range results.Items {
			ids = append(ids, hit.ID)
		}
		return ids, err
	}
	results, err := backend.SearchSegments(ctx, query)
	for _, hit := range results.Items {
		ids = append(ids, hit.PageID)
	}
	return ids, err
}

// scores are sums over queries.
type scores struct{ ndcg, reciprocalRank, recall float64 }

func (s *scores) add(ranking []string, relevant map[string]int) {
	grades := make([]int, len(ranking))
	for i, id := range ranking {
		if grades[i] = relevant[id]; grades[i] > 0 {
			s.recall += 1 / float64(len(relevant))
		}
	}
	if first := slices.IndexFunc(grades, func(grade int) bool { return grade > 0 }); first >= 0 {
		s.reciprocalRank += 1 / float64(first+1)
		s.ndcg += discountedGain(grades) / discountedGain(slices.SortedFunc(maps.Values(relevant), func(a, b int) int { return b - a }))
	}
}

// discountedGain takes a grade for its gain, as trec_eval does.
func discountedGain(grades []int) float64 {
	gain := 0.0
	for i, grade := range grades[:min(len(grades), depth)] {
		gain += float64(grade) / math.Log2(float64(i+2))
	}
	return gain
}
