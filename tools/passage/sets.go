package main

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/tools/corpus"
)

// contextChars of text beside an answer show that it is the labelled one,
// and not the same word elsewhere.
const contextChars = 15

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

// labelled reads a set's corpus and questions, and makes trials of them.
func labelled(name string, trials func([]document, []question) ([]trial, error)) func(string) ([]trial, error) {
	return func(folder string) ([]trial, error) {
		documents, err1 := corpus.Read[document](filepath.Join(folder, name+"-corpus.jsonl.gz"))
		questions, err2 := corpus.Read[question](filepath.Join(folder, name+"-dev.jsonl.gz"))
		if err := errors.Join(err1, err2); err != nil {
			return nil, err
		}
		return trials(documents, questions)
	}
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
		doc, err := segment.Parse(context.Background(), source.String(), "")
		if err != nil {
			return nil, err
		}
		for _, q := range questions {
			text, at := []rune(relevant(documents, q).Text), q.Answers[0]
			before := plain(string(text[max(at.Start-contextChars, 0):at.End]))
			after := plain(string(text[at.Start:min(at.End+contextChars, len(text))]))
			trials = append(trials, trial{doc.Blocks, q.Query, func(markdown string) bool {
				keptBefore := at.Start > 0 && strings.Contains(markdown, before)
				return keptBefore || strings.Contains(markdown, after)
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
		doc, err := segment.Parse(context.Background(), source.String(), "")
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

// manualFolders are where Debian installs the manuals.
var manualFolders = map[string]string{
	"postgresql": "/usr/share/doc/postgresql-doc-15/html",
	"git":        "/usr/share/doc/git-doc",
}

// manuals asks each question of the page that holds its first answer.
func manuals(folder string) (trials []trial, err error) {
	type answer struct{ Page, Phrase string }
	questions, err := corpus.Read[struct {
		Site, Query string
		Answers     []answer
	}](filepath.Join(folder, "docs-dev.jsonl"))
	if err != nil {
		return nil, err
	}
	unmarked := strings.NewReplacer("*", "", "`", "")
	for _, q := range questions {
		source, err := os.ReadFile(filepath.Join(manualFolders[q.Site], q.Answers[0].Page))
		if err != nil {
			return nil, fmt.Errorf("%w; install postgresql-doc-15 and git-doc", err)
		}
		doc, err := segment.Parse(context.Background(), string(source), "")
		if err != nil {
			return nil, err
		}
		_ = content.Classify(context.Background(), doc) // It fails only when its context ends.
		trials = append(trials, trial{doc.Blocks, q.Query, func(markdown string) bool {
			return slices.ContainsFunc(q.Answers, func(a answer) bool {
				return strings.Contains(unmarked.Replace(markdown), unmarked.Replace(plain(a.Phrase)))
			})
		}})
	}
	return trials, nil
}
