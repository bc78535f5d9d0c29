package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Check lists the ways in which a page breaks a contract in a state, in the
// contract's order. Every element that carries a hook's test id must keep it.
// The list is empty, not nil, when the page keeps the contract.
func Check(c Contract, state string, p Page) ([]Violation, error) {
	if err := c.Validate(state); err != nil {
		return nil, err
	}
	violations := checkVersion(c.Version, p.Version)
	elements := map[string][]Element{}
	for _, element := range p.Elements {
		elements[element.TestID] = append(elements[element.TestID], element)
	}
	for _, hook := range c.Hooks {
		if len(hook.States) == 0 || slices.Contains(hook.States, state) {
			violations = append(violations, hook.check(elements[hook.TestID])...)
		}
	}
	return violations, nil
}

func checkVersion(want, got string) []Violation {
	switch {
	case want == "" || want == got:
		return []Violation{}
	case got == "":
		return []Violation{violation("", CodeVersionMismatch, "<body> has no data-ui-contract; the contract is version %q", want)}
	}
	return []Violation{violation("", CodeVersionMismatch, "<body> has data-ui-contract=%q; the contract is version %q", got, want)}
}

func (h Hook) check(elements []Element) []Violation {
	if len(elements) == 0 {
		return []Violation{violation(h.TestID, CodeMissing, "no element has data-testid=%q", h.TestID)}
	}
	var violations []Violation
	// require reports a fault once, for the first element that has it.
	require := func(code Code, kept func(Element) bool, fault func(Element) string) {
		if i := slices.IndexFunc(elements, func(e Element) bool { return !kept(e) }); i >= 0 {
			violations = append(violations, violation(h.TestID, code, "%s %s", subject(i, len(elements)), fault(elements[i])))
		}
	}
	if h.Tag != "" {
		require(CodeWrongTag,
			func(e Element) bool { return strings.EqualFold(e.Tag, h.Tag) },
			func(e Element) string { return fmt.Sprintf("is <%s>; it must be <%s>", e.Tag, h.Tag) })
	}
	if h.Name != "" {
		pattern := h.namePattern()
		require(CodeWrongName,
			func(e Element) bool { return pattern.MatchString(collapse(e.Name)) },
			func(e Element) string { return h.nameFault(collapse(e.Name)) })
	}
	for _, attr := range h.Attrs {
		require(CodeMissingAttribute,
			func(e Element) bool {
				return slices.ContainsFunc(e.Attrs, func(has string) bool { return strings.EqualFold(has, attr) })
			},
			func(Element) string { return "lacks the attribute " + attr })
	}
	return violations
}

func subject(index, count int) string {
	if count == 1 {
		return "the element"
	}
	return fmt.Sprintf("element %d of %d", index+1, count)
}

var placeholder = regexp.MustCompile(`\{[\pL_][\pL\pN_.-]*\}`)

func (h Hook) namePattern() *regexp.Regexp {
	literals := placeholder.Split(collapse(h.Name), -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	end := "$"
	if h.NamePrefix {
		end = ""
	}
	return regexp.MustCompile("^" + strings.Join(literals, ".+") + end)
}

func (h Hook) nameFault(name string) string {
	verb := "be"
	if h.NamePrefix {
		verb = "start with"
	}
	if name == "" {
		return fmt.Sprintf("has no accessible name; it must %s %q", verb, h.Name)
	}
	return fmt.Sprintf("has the accessible name %q; it must %s %q", name, verb, h.Name)
}

// collapse spells white space as a listener hears it.
func collapse(name string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(name, "\uFFFD")), " ")
}
