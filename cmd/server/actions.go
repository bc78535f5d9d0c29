package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface"
)

func readActions(name string, actions *[]page.Action) error {
	text, err := readText(name)
	if err != nil {
		return page.Errorf(page.CodeInvalidRequest, "--actions takes a file of JSON, or -, and that one cannot be read")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(actions); err != nil {
		return page.Errorf(page.CodeInvalidRequest, "--actions is no JSON list of actions: %v", err)
	}
	return nil
}

// withCandidates adds to the message of a failed action what its details suggest.
func withCandidates(err error) error {
	failure, _ := page.ActionFailureOf(err)
	if failure.CoveredBy != nil {
		err = fmt.Errorf("%w\n  covered by %s", err, surface.ControlLine(*failure.CoveredBy))
	}
	for _, control := range failure.Candidates {
		err = fmt.Errorf("%w\n  %s", err, surface.ControlLine(control))
	}
	for _, option := range failure.Options {
		err = fmt.Errorf("%w\n  option %q", err, option)
	}
	for _, line := range failure.Diagnostics {
		err = fmt.Errorf("%w\n  %q", err, line)
	}
	return err
}
