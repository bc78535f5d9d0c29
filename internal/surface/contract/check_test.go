package contract_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/surface/contract"
)

var chat = contract.Page{Version: "1", Elements: []contract.Element{
	{TestID: "send", Tag: "button", Name: " Send\u00a0 message\n", Attrs: []string{"data-testid", "aria-busy"}},
	{TestID: "rename", Tag: "button", Name: "Rename (Trip to Oslo)"},
	{TestID: "row", Tag: "li", Attrs: []string{"data-id"}},
	{TestID: "row", Tag: "li"},
}}

func codes(t testing.TB, c contract.Contract, state string, p contract.Page) (all []contract.Code) {
	t.Helper()
	violations, err := contract.Check(c, state, p)
	require.NoError(t, err)
	require.NotNil(t, violations)
	for _, violation := range violations {
		all = append(all, violation.Code)
	}
	return all
}

func TestCheck_Hook(t *testing.T) {
	for name, test := range map[string]struct {
		hook contract.Hook
		want []contract.Code
	}{
		"OK":                  {contract.Hook{TestID: "send", Tag: "BUTTON", Name: "Send message", Attrs: []string{"ARIA-busy"}}, nil},
		"Prefix":              {contract.Hook{TestID: "send", Name: "Send", NamePrefix: true}, nil},
		"Placeholder":         {contract.Hook{TestID: "rename", Name: "Rename ({title})"}, nil},
		"Missing":             {contract.Hook{TestID: "Send", Tag: "a"}, []contract.Code{contract.CodeMissing}},
		"PrefixIsNotExact":    {contract.Hook{TestID: "send", Name: "Send"}, []contract.Code{contract.CodeWrongName}},
		"NameIsNoPattern":     {contract.Hook{TestID: "send", Name: "Send.message"}, []contract.Code{contract.CodeWrongName}},
		"PlaceholderIsFilled": {contract.Hook{TestID: "row", Name: "{title}"}, []contract.Code{contract.CodeWrongName}},
		"EveryElementCounts":  {contract.Hook{TestID: "row", Attrs: []string{"data-id"}}, []contract.Code{contract.CodeMissingAttribute}},
		"EachFaultOnce": {
			contract.Hook{TestID: "row", Tag: "a", Name: "Row", Attrs: []string{"href"}},
			[]contract.Code{contract.CodeWrongTag, contract.CodeWrongName, contract.CodeMissingAttribute},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, test.want, codes(t, contract.Contract{Version: "1", Hooks: []contract.Hook{test.hook}}, "", chat))
		})
	}
}

func TestCheck_RequiresOnlyTheStatesHooks(t *testing.T) {
	table := contract.Contract{Hooks: []contract.Hook{
		{TestID: "send", States: []string{"empty"}}, {TestID: "email", States: []string{"login"}}, {TestID: "row"},
	}}
	assert.Empty(t, codes(t, table, "empty", chat))
	assert.Equal(t, []contract.Code{contract.CodeMissing}, codes(t, table, "login", chat))
}

func TestCheck_Version(t *testing.T) {
	for _, seen := range []contract.Page{chat, {}} {
		assert.Equal(t, []contract.Code{contract.CodeVersionMismatch}, codes(t, contract.Contract{Version: "2"}, "", seen))
	}
}

func TestCheck_SaysWhichElementIsWrong(t *testing.T) {
	violations, err := contract.Check(contract.Contract{Hooks: []contract.Hook{{TestID: "row", Attrs: []string{"data-id"}}}}, "", chat)
	require.NoError(t, err)
	assert.Equal(t, []contract.Violation{{TestID: "row", Code: "missing_attribute", Message: "element 2 of 2 lacks the attribute data-id"}}, violations)
}

func TestCheck_ErrInvalid(t *testing.T) {
	for name, hooks := range map[string][]contract.Hook{
		"Empty":        nil,
		"NoTestID":     {{Tag: "a"}},
		"UnknownState": {{TestID: "a", States: []string{"login"}}},
		"LongName":     {{TestID: "a", Name: strings.Repeat("x", contract.MaxNameLength+1)}},
		"TooMany":      make([]contract.Hook, contract.MaxHooks+1),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := contract.Check(contract.Contract{Hooks: hooks}, "logn", chat)
			assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
		})
	}
}

// FuzzCheck holds that any name matches itself, with its placeholders filled or not.
func FuzzCheck(f *testing.F) {
	f.Add(`Delete {title} (\d+) {`)
	f.Fuzz(func(t *testing.T, name string) {
		name = name[:min(len(name), contract.MaxNameLength)]
		table := contract.Contract{Hooks: []contract.Hook{{TestID: "a", Name: name}}}
		for _, seen := range []string{name, regexp.MustCompile(`\{[a-z]+\}`).ReplaceAllString(name, "some text")} {
			assert.Empty(t, codes(t, table, "", contract.Page{Elements: []contract.Element{{TestID: "a", Name: seen}}}))
		}
	})
}
