package main

import (
	"context"
	"fmt"
	"html"
	"path/filepath"
	"slices"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/tools/corpus"
)

func analyse(ctx context.Context, judge analyze.Judge, source string, mode page.Mode) (*page.Analysis, error) {
	snapshot := &page.Snapshot{Rendered: page.Rendered{HTML: source, TextVersion: page.TextLatest}}
	analyzer := analyze.New(limit.NewCPU(nil)).WithJudge(func(context.Context) (analyze.Judge, error) { return judge, nil })
	return analyzer.Analyze(ctx, snapshot, nil, mode)
}

// scoreRelations analyses each pair as a page of two paragraphs.
func scoreRelations(ctx context.Context, data string, judge analyze.Judge) error {
	type pair struct {
		Evidence string `json:"text_a"`
		Claim    string `json:"text_b"`
		Label    page.RelationType
		found    []page.Relation
	}
	pairs, err := corpus.Read[*pair](filepath.Join(data, "text", "claims", "fever-symmetric-dev.jsonl.gz"))
	if err != nil {
		return err
	}
	err = each(pairs, func(p *pair) error {
		analysis, err := analyse(ctx, judge, `<html lang="en"><p>`+html.EscapeString(p.Evidence)+"<p>"+html.EscapeString(p.Claim), page.ModeDeep)
		if err == nil {
			p.found = analysis.Semantics.Relations
		}
		return err
	})
	fmt.Println("\n| Relation | Precision | Recall |\n| --- | ---: | ---: |")
	for _, kind := range []page.RelationType{page.RelationSupports, page.RelationContradicts} {
		var precision, recall share
		for _, p := range pairs {
			isFound := slices.ContainsFunc(p.found, func(r page.Relation) bool { return r.Type == kind })
			if isFound {
				precision.add(p.Label == kind)
			}
			if p.Label == kind {
				recall.add(isFound)
			}
		}
		fmt.Printf("| %s | %s | %s |\n", kind, precision, recall)
	}
	return err
}
