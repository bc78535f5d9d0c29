// Command passage measures how often a read with a query keeps the answer.
//
// Usage: passage RETRIEVAL_FOLDER
package main

import (
	"errors"
	"fmt"
	"html"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/tools/corpus"
)

const (
	targetBudget = 2000
	target       = 0.93
	// contextChars of text beside an answer show that it is the labelled one,
	// and not the same word elsewhere.
	contextChars = 15
)

var budgets = []int{500, 1000, targetBudget}

type document struct{ ID, Title, Text string }

type question struct {
	Query    string
	Relevant map[string]int
	Answers  []struct{ Start, End int }
	// Lines lists alternative sets of supporting lines.
	Lines [][]int
}

// trial is a question on a page, and a test of the Markdown that answers it.
type trial struct {
	blocks []page.Block
	query  string
	keeps  func(markdown string) bool
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: passage RETRIEVAL_FOLDER")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(folder string) error {
	sets := []struct {
		title, file string
		trials      func([]document, []question) ([]trial, error)
		least       float64
	}{
		{"XQuAD, paragraphs only", "xquad", xquad(false), target},
		{"XQuAD, under article titles", "xquad", xquad(true), target},
		{"WiCE", "wice", wice, 0},
	}
	fmt.Printf("| Set | Questions | 500 characters | 1,000 | 2,000 |\n| --- | --- | --- | --- | --- |\n")
	var missed error
	for _, set := range sets {
		documents, err1 := corpus.Read[document](filepath.Join(folder, set.file+"-corpus.jsonl.gz"))
		questions, err2 := corpus.Read[question](filepath.Join(folder, set.file+"-dev.jsonl.gz"))
		trials, err3 := set.trials(documents, questions)
		if err := errors.Join(err1, err2, err3); err != nil {
			return err
		}
		fmt.Printf("| %s | %d |", set.title, len(trials))
		for _, budget := range budgets {
			share, err := score(trials, budget)
			if err != nil {
				return err
			}
			fmt.Printf(" %.1f%% |", 100*share)
			if budget == targetBudget && share < set.least {
				missed = fmt.Errorf("%s missed the target of %.0f%%", set.title, 100*set.least)
			}
		}
		fmt.Println()
	}
	return missed
}

func score(trials []trial, budget int) (float64, error) {
	kept := 0
	for _, t := range trials {
		part, err := markdown.Read(t.blocks, markdown.Options{Query: t.query, MaxChars: budget})
		if err != nil {
			return 0, err
		}
		if t.keeps(plain(part.Markdown)) {
			kept++
		}
	}
	return float64(kept) / float64(len(trials)), nil
}

// plain lets text be compared with Markdown.
func plain(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, `\`, "")), " ")
}

func element(tag, text string) string {
	return "<" + tag + ">" + html.EscapeString(text) + "</" + tag + ">"
}

// xquad joins every paragraph into one page.
func xquad(withTitles bool) func([]document, []question) ([]trial, error) {
	return func(documents []document, questions []question) (trials []trial, err error) {
		var source strings.Builder
		for i, d := range documents {
			if withTitles && (i == 0 || d.Title != documents[i-1].Title) {
				source.WriteString(element("h2", d.Title))
			}
			source.WriteString(element("p", d.Text))
		}
		doc, err := segment.Parse(source.String(), "")
		if err != nil {
			return nil, err
		}
		for _, q := range questions {
			text, at := []rune(relevant(documents, q).Text), q.Answers[0]
			before := plain(string(text[max(at.Start-contextChars, 0):at.End]))
			after := plain(string(text[at.Start:min(at.End+contextChars, len(text))]))
			trials = append(trials, trial{doc.Blocks, q.Query, func(markdown string) bool {
				return at.Start > 0 && strings.Contains(markdown, before) || strings.Contains(markdown, after)
			}})
		}
		return trials, nil
	}
}

// wice asks each claim of the page that it cites. One whole set of supporting lines must be kept.
func wice(documents []document, questions []question) (trials []trial, err error) {
	for _, q := range questions {
		lines := strings.Split(relevant(documents, q).Text, "\n")
		var source strings.Builder
		for _, line := range lines {
			source.WriteString(element("p", line))
		}
		doc, err := segment.Parse(source.String(), "")
		if err != nil {
			return nil, err
		}
		if sets := slices.DeleteFunc(q.Lines, func(set []int) bool { return len(set) == 0 }); len(sets) > 0 {
			trials = append(trials, trial{doc.Blocks, q.Query, func(markdown string) bool {
				isLost := func(line int) bool { return !strings.Contains(markdown, plain(lines[line])) }
				return slices.ContainsFunc(sets, func(set []int) bool { return !slices.ContainsFunc(set, isLost) })
			}})
		}
	}
	return trials, nil
}

func relevant(documents []document, q question) document {
	return documents[slices.IndexFunc(documents, func(d document) bool { return q.Relevant[d.ID] > 0 })]
}
