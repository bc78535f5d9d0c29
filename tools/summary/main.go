// Command summary scores the summaries by ROUGE-1, beside the lead sentences, and trains their models.
//
//	summary eval SUMMARIES
//	summary train PAGES VECTORS MODELS
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/analyze/summary"
	"semantic-browser/internal/page"
	"semantic-browser/tools/corpus"
)

type document struct {
	Title      string   `json:"title"`
	Text       string   `json:"text"`
	Sentences  []string `json:"sentences"`
	Headings   []int    `json:"headings"`
	References []string `json:"references"`
}

var systems = []struct {
	name      string
	summarise func(document) string
}{
	{"first sentence", func(d document) string { return d.lead(1) }},
	{"first 3 sentences", func(d document) string { return d.lead(3) }},
	{"tl;dr", func(d document) string { return d.summaries(d.Title).TLDR }},
	{"tl;dr, no title", func(d document) string { return d.summaries("").TLDR }},
	{"abstract", func(d document) string { return d.summaries(d.Title).Abstract }},
	{"abstract, no title", func(d document) string { return d.summaries("").Abstract }},
}

func main() {
	err := errors.New("usage: summary eval SUMMARIES | summary train PAGES VECTORS MODELS")
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "eval":
		err = evaluate(args[1])
	case len(args) == 4 && args[0] == "train":
		err = train(args[1], args[2], args[3])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "summary:", err)
		os.Exit(1)
	}
}

func evaluate(dir string) error {
	for _, set := range []string{"gum", "scitldr"} {
		documents, err := corpus.Read[document](filepath.Join(dir, set+"-dev.jsonl.gz"))
		if err != nil {
			return err
		}
		for _, system := range systems {
			var sum float64
			for _, d := range documents {
				sum += rouge1(system.summarise(d), d.References)
			}
			fmt.Printf("%-8s %-20s ROUGE-1 %.1f\n", set, system.name, 100*sum/float64(len(documents)))
		}
	}
	return nil
}

// summaries reads the document as the service reads plain text. Unlike lead, it is not told the headings.
func (d document) summaries(title string) page.Summaries {
	doc := segment.ParseText(d.Text)
	_ = content.Classify(context.Background(), doc) // It fails only when its context ends.
	language := metadata.Read(doc, "").Language
	blocks := slices.DeleteFunc(doc.Blocks, func(block page.Block) bool { return !block.IsMain() })
	summaries, _ := summary.Extract(context.Background(), summary.Input{Blocks: blocks, Title: title, Language: language})
	return summaries
}

func (d document) lead(count int) string {
	var lead []string
	for i, sentence := range d.Sentences {
		if len(lead) < count && !slices.Contains(d.Headings, i) {
			lead = append(lead, sentence)
		}
	}
	return strings.Join(lead, " ")
}
