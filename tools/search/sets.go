package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/index"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/tools/corpus"
)

// set is pages, and queries about them.
type set struct {
	name    string
	pages   []*page.Analysis
	queries []judgedQuery
	// kind is what is searched for: pages, which are judged by nDCG, or segments, which are right or wrong.
	kind index.Kind
}

// scores runs each query with the mode, models and weights of another.
func (s *set) scores(ctx context.Context, in index.Index, like index.Query) (scores []float64, _ error) {
	for _, judged := range s.queries {
		query := judged.Query
		query.Mode, query.Models, query.Weights = like.Mode, like.Models, like.Weights
		score, err := judged.score(ctx, in, query)
		if err != nil {
			return nil, err
		}
		scores = append(scores, score)
	}
	return scores, nil
}

// figure is the number of right answers, or the mean nDCG.
func (s *set) figure(scores []float64) string {
	sum := 0.0
	for _, score := range scores {
		sum += score
	}
	if s.kind == index.Segments {
		return fmt.Sprint(sum)
	}
	return fmt.Sprintf("%.3f", sum/float64(len(scores)))
}

type judgedQuery struct {
	index.Query
	// score searches, and judges the hits.
	score func(ctx context.Context, in index.Index, query index.Query) (float64, error)
}

// depth is the 10 of nDCG@10.
const depth = 10

// readRanked reads a set in which documents have grades. Each becomes a page of one block.
func readRanked(folder, name string) (*set, error) {
	documents, err := corpus.Read[struct{ ID, Title, Text string }](filepath.Join(folder, name+"-corpus.jsonl.gz"))
	if err != nil {
		return nil, err
	}
	queries, err := corpus.Read[struct {
		Query    string
		Relevant map[string]int
	}](filepath.Join(folder, name+"-dev.jsonl.gz"))
	s := &set{name: name, kind: index.Pages}
	for _, doc := range documents {
		analysis := indextest.Page("https://example.com/"+doc.ID, doc.Title, doc.Text)
		analysis.Envelope.PageID = name + doc.ID // The sets share the collection of vectors.
		if language, translated := strings.CutPrefix(name, "xquad-"); translated {
			analysis.Envelope.Language = language
		}
		s.pages = append(s.pages, analysis)
	}
	for _, judged := range queries {
		s.queries = append(s.queries, judgedQuery{
			index.Query{Collection: name, Text: judged.Query, Limit: depth},
			func(ctx context.Context, in index.Index, query index.Query) (float64, error) {
				results, err := in.SearchPages(ctx, query)
				grades := make([]int, len(results.Items))
				for i, hit := range results.Items {
					grades[i] = judged.Relevant[strings.TrimPrefix(hit.ID, name)]
				}
				ideal := slices.SortedFunc(maps.Values(judged.Relevant), func(a, b int) int { return b - a })
				return discountedGain(grades) / discountedGain(ideal), err
			},
		})
	}
	return s, err
}

// discountedGain takes a grade for its gain, as trec_eval does.
func discountedGain(grades []int) float64 {
	gain := 0.0
	for i, grade := range grades[:min(len(grades), depth)] {
		gain += float64(grade) / math.Log2(float64(i+2))
	}
	return gain
}

// firstHits is how many hits may hold the answer to a question about a manual.
const firstHits = 5

type answer struct{ Page, Phrase string }

// readManuals reads the questions about manuals, and those manuals from their folders.
func readManuals(ctx context.Context, folder string, sites map[string]string) (*set, error) {
	listing, err := os.ReadFile(filepath.Join(folder, "docs-corpus.json"))
	if err != nil {
		return nil, err
	}
	var names map[string][]string
	if err := json.Unmarshal(listing, &names); err != nil {
		return nil, err
	}
	s := &set{name: "docs", kind: index.Segments}
	for _, site := range slices.Sorted(maps.Keys(names)) {
		for _, name := range names[site] {
			analysis, err := readPage(ctx, filepath.Join(sites[site], name), addressOf(site, name))
			if err != nil {
				return nil, fmt.Errorf("%w; install postgresql-doc-15 and git-doc", err)
			}
			s.pages = append(s.pages, analysis)
		}
	}
	questions, err := corpus.Read[struct {
		Site, Query string
		Answers     []answer
	}](filepath.Join(folder, "docs-dev.jsonl"))
	for _, question := range questions {
		s.queries = append(s.queries, judgedQuery{
			index.Query{Collection: s.name, Text: question.Query, URLPrefix: addressOf(question.Site, ""), Limit: firstHits},
			func(ctx context.Context, in index.Index, query index.Query) (float64, error) {
				results, err := in.SearchSegments(ctx, query)
				for _, hit := range results.Items {
					if slices.ContainsFunc(question.Answers, func(a answer) bool { return a.isIn(question.Site, &hit) }) {
						return 1, err
					}
				}
				return 0, err
			},
		})
	}
	return s, err
}

func addressOf(site, name string) string { return "https://" + site + ".example/" + name }

func (a answer) isIn(site string, hit *index.SegmentDoc) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return hit.URL == addressOf(site, a.Page) && hit.Passage != nil &&
		strings.Contains(squeeze(hit.Passage.Text), squeeze(a.Phrase))
}

func readPage(ctx context.Context, path, address string) (*page.Analysis, error) {
	html, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	snapshot := &page.Snapshot{PageID: page.IDOf(address)}
	snapshot.Page.URI, snapshot.Rendered.HTML, snapshot.Rendered.TextVersion = address, string(html), page.TextLatest
	structure, err := analyze.New(limit.NewCPU(nil)).Structure(ctx, snapshot, nil)
	return structure.Analysis, err
}
