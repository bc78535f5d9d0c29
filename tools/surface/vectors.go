package main

import (
	"errors"
	"fmt"
	"slices"

	"semantic-browser/internal/surface"
	"semantic-browser/tools/corpus"
)

// vector is a snapshot with the verdict of a JavaScript validator.
type vector struct {
	Name, JSON, PreviousJSON string
	SchemaValid              bool
	SchemaErrors             []struct{ Keyword, Path string }
	// Documented is the semantic outcome that the specification's authors state.
	Documented struct {
		Code     surface.Code
		Accepted *bool
		NoIssues bool
	}
}

func checkVectors(path string) error {
	vectors, err := corpus.Read[vector](path)
	if err != nil {
		return err
	}
	var faults []error
	for _, v := range vectors {
		if err := v.check(); err != nil {
			faults = append(faults, fmt.Errorf("vector %s: %w", v.Name, err))
		}
	}
	fmt.Printf("vectors: %d of %d match in verdict, error paths and documented outcome\n", len(vectors)-len(faults), len(vectors))
	return errors.Join(faults...)
}

func (v vector) check() error {
	verdict, err := surface.Accept([]byte(v.JSON), "")
	if err != nil {
		return err
	}
	verdict.RequireAdvance([]byte(v.PreviousJSON))
	hasIssue := func(matches func(surface.Issue) bool) bool { return slices.ContainsFunc(verdict.Issues, matches) }
	for _, want := range v.SchemaErrors {
		// An "if" entry only repeats that its "then" failed.
		if want.Keyword != "if" && !hasIssue(func(issue surface.Issue) bool { return issue.Path == want.Path }) {
			return fmt.Errorf("no issue at %q among %v", want.Path, verdict.Issues)
		}
	}
	switch want := v.Documented; {
	case v.SchemaValid == (verdict.Reason == surface.ReasonSchema):
		return fmt.Errorf("schemaValid is %t, but the issues are %v", v.SchemaValid, verdict.Issues)
	case want.Accepted != nil && *want.Accepted != verdict.Accepted,
		want.NoIssues && len(verdict.Issues) > 0,
		want.Code != "" && !hasIssue(func(issue surface.Issue) bool { return issue.Code == want.Code }):
		return fmt.Errorf("the issues %v are not the documented outcome", verdict.Issues)
	}
	return nil
}
