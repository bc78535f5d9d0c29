// Command passage measures how often a read with a query keeps the answer.
//
// Usage: passage RETRIEVAL_FOLDER
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"semantic-browser/internal/model"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/passage"
)

var budgets = []int{500, 1000, 2000}

var sets = []struct {
	title  string
	trials func(folder string) ([]trial, error)
}{
	{"XQuAD, paragraphs only", labelled("xquad", xquad(false))},
	{"XQuAD, under article titles", labelled("xquad", xquad(true))},
	{"WiCE", labelled("wice", wice)},
	{"Manuals", manuals},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: passage RETRIEVAL_FOLDER")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, folder string) error {
	embedder, err := model.Open(model.Options{Dir: os.Getenv("SB_MODELS_DIR")}).CachedEmbedder(ctx)
	if err != nil {
		return err
	}
	ways := []struct {
		title    string
		embedder passage.Embedder
	}{{"words", nil}, {"words and meaning", embedder}}

	fmt.Print("| Set | Questions | By | 500 characters | 1,000 | 2,000 |\n| --- | --- | --- | --- | --- | --- |\n")
	for _, set := range sets {
		trials, err := set.trials(folder)
		if err != nil {
			return err
		}
		for _, way := range ways {
			shares, err := score(ctx, trials, way.embedder)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %d | %s |", set.title, len(trials), way.title)
			for _, share := range shares {
				fmt.Printf(" %.1f%% |", 100*share)
			}
			fmt.Println()
		}
	}
	return nil
}

// score returns the share of answers that each budget keeps.
func score(ctx context.Context, trials []trial, embedder passage.Embedder) ([]float64, error) {
	shares := make([]float64, len(budgets))
	for _, t := range trials {
		for i, budget := range budgets {
			options := markdown.Options{Query: t.query, MaxChars: budget, Embedder: embedder, DropLinks: true}
			part, err := markdown.Read(ctx, t.blocks, options)
			if err != nil {
				return nil, err
			}
			if t.keeps(plain(part.Markdown)) {
				shares[i] += 1 / float64(len(trials))
			}
		}
	}
	return shares, nil
}
