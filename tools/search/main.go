// Command search scores the rankings on judged queries, and cross-validates the
// weights of fusion. It includes Typesense when run through scripts/with-typesense.sh.
//
//	search [flags] FOLDER
//
// FOLDER holds SET-corpus.jsonl.gz and SET-dev.jsonl.gz for each public set, and
// docs-corpus.json and docs-dev.jsonl for the questions about manuals.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"semantic-browser/internal/index"
	"semantic-browser/internal/index/embedded"
	"semantic-browser/internal/index/indextest"
	"semantic-browser/internal/index/rank"
	"semantic-browser/internal/index/typesense"
	"semantic-browser/internal/model"
)

var (
	setNames = flag.String("sets", "docs,scifact,cranfield", "the sets to score")
	embed    = flag.String("model", model.DefaultEmbedder, "the embedding model")
	validate = flag.Bool("validate", false, "cross-validate the weights on the sets")
	cacheDir = flag.String("cache", filepath.Join(os.TempDir(), "search-eval"), "where the models' results are kept")
	postgres = flag.String("postgresql", "/usr/share/doc/postgresql-doc-15/html", "the PostgreSQL manual")
	git      = flag.String("git", "/usr/share/doc/git-doc", "the Git manual")
)

type backend struct {
	name string
	index.Index
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: search [flags] FOLDER")
	}
	if err := run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder string) (err error) {
	models, err := openModels(ctx, *embed)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, models.close()) }()
	sets, err := readSets(ctx, folder)
	if err != nil {
		return err
	}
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
		key := os.Getenv("SB_TEST_TYPESENSE_API_KEY")
		server, err := typesense.New(typesense.Config{URLs: []string{address}, APIKey: key, Timeout: time.Minute})
		if err != nil {
			return err
		}
		backends = append(backends, backend{"Typesense", server})
	}

	fmt.Printf("With %s:\n\n| Set | Back end | Queries | Words | Meaning | Fused |\n", *embed)
	fmt.Println("| --- | --- | ---: | ---: | ---: | ---: |")
	for _, backend := range backends {
		for _, s := range sets {
			if err := errors.Join(fill(ctx, backend, s, models), report(ctx, backend, s, models)); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	if !*validate {
		return nil
	}
	return validateWeights(ctx, local, sets, models)
}

func readSets(ctx context.Context, folder string) (sets []*set, err error) {
	for name := range strings.SplitSeq(*setNames, ",") {
		var s *set
		if name == "docs" {
			s, err = readManuals(ctx, folder, map[string]string{"postgresql": *postgres, "git": *git})
		} else {
			s, err = readRanked(folder, name)
		}
		if err != nil {
			return nil, err
		}
		sets = append(sets, s)
	}
	return sets, nil
}

// fill writes a set to the one kind of collection in which it is searched, and its vectors.
func fill(ctx context.Context, to index.Index, s *set, models *models) error {
	changes := slices.DeleteFunc(indextest.Changes(s.name, s.pages...), func(change index.Change) bool {
		return change.Collection.Kind != s.kind
	})
	changes = append(changes, models.vectorsOf(ctx, s)...)
	return errors.Join(models.err, to.Apply(ctx, changes))
}

func report(ctx context.Context, in backend, s *set, models *models) error {
	row := fmt.Sprintf("| %s | %s | %d |", s.name, in.name, len(s.queries))
	weights := rank.Fitted
	weights.Rerank = 0
	for _, mode := range []index.Mode{index.ModeWords, index.ModeMeaning, index.ModeAuto} {
		scores, err := s.scores(ctx, in, index.Query{Mode: mode, Models: models, Weights: &weights})
		if err != nil {
			return err
		}
		row += " " + s.figure(scores) + " |"
	}
	fmt.Println(row)
	return nil
}
