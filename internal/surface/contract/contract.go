// Package contract holds a page to the hooks that an agent needs to drive it.
package contract

import (
	"fmt"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

// Limits far above any real contract, which bound the time of a check.
const (
	MaxHooks      = 1000
	MaxNameLength = 1000
)

// Contract is a versioned table of hooks.
type Contract struct {
	// Version must equal the page's <body data-ui-contract>. Empty accepts any.
	Version string `json:"version,omitempty"`
	Hooks   []Hook `json:"hooks"`
}

// Hook is one element that an agent depends on. Only TestID is required.
type Hook struct {
	// TestID is the element's data-testid.
	TestID string `json:"testId"`
	// States are those in which the hook must be there. Empty means all.
	States []string `json:"states,omitempty"`
	Tag    string   `json:"tag,omitempty"`
	// Name is the accessible name. A placeholder such as {title} stands for any text.
	Name string `json:"name,omitempty"`
	// NamePrefix says that the accessible name only starts with Name.
	NamePrefix bool `json:"namePrefix,omitempty"`
	// Attrs are attributes that the element must carry, with any value.
	Attrs []string `json:"attrs,omitempty"`
}

// Page is what a browser saw of a page's hooks.
type Page struct {
	URL    string
	Status int
	// Version is the body's data-ui-contract.
	Version string
	// Elements are those with a data-testid, seen or not.
	Elements    []Element
	Diagnostics page.Diagnostics
}

// Element is an element with a data-testid.
type Element struct {
	TestID string
	Tag    string
	// Name is the accessible name, as the browser computes it.
	Name string
	// Attrs are the names of its attributes. Their values may be secret, and are not read.
	Attrs []string
}

// Code classifies a Violation.
type Code string

// The ways in which a page can break a contract.
const (
	CodeMissing          Code = "missing"
	CodeWrongTag         Code = "wrong_tag"
	CodeWrongName        Code = "wrong_name"
	CodeMissingAttribute Code = "missing_attribute"
	CodeVersionMismatch  Code = "version_mismatch"
)

// Violation is one way in which a page breaks a contract. TestID is empty for the version.
type Violation struct {
	TestID  string `json:"testId"`
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// Validate refuses, as invalid_request, a contract that cannot be checked in a
// state. A mistyped state would otherwise require nothing, and so pass.
func (c Contract) Validate(state string) error {
	if len(c.Hooks) > MaxHooks {
		return invalid("contract.hooks has %d entries; the limit is %d", len(c.Hooks), MaxHooks)
	}
	if len(c.Hooks) == 0 && c.Version == "" {
		return invalid("the contract requires nothing; give it hooks or a version")
	}
	var states []string
	for i, hook := range c.Hooks {
		if strings.TrimSpace(hook.TestID) == "" {
			return invalid("contract.hooks[%d] has no testId; give the element's data-testid", i)
		}
		if len(hook.Name) > MaxNameLength {
			return invalid("contract.hooks[%d].name is %d bytes long; the limit is %d", i, len(hook.Name), MaxNameLength)
		}
		states = append(states, hook.States...)
	}
	slices.Sort(states)
	if states = slices.Compact(states); len(states) > 0 && !slices.Contains(states, state) {
		return invalid("no hook names the state %q; give one of: %s", state, strings.Join(states, ", "))
	}
	return nil
}

func invalid(format string, args ...any) error {
	return page.Errorf(page.CodeInvalidRequest, format, args...)
}

func violation(testID string, code Code, format string, args ...any) Violation {
	return Violation{TestID: testID, Code: code, Message: fmt.Sprintf(format, args...)}
}
