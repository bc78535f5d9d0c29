package chromium

import (
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzParseKey(f *testing.F) {
	for _, name := range []string{"Enter", "a", "+", "Control++", "Shift+Tab", "ctrl+shift+v", "Shift+Insert", "é", "Control+", ""} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		stroke, err := parseKey(name)
		if err != nil {
			return
		}
		require.NotEmpty(t, stroke.Key.Key)
		if stroke.modifiers&^shiftKey != 0 {
			require.Empty(t, stroke.Text, "a shortcut types nothing")
			require.False(t, stroke.Code == "KeyV" && stroke.modifiers&(controlKey|metaKey) != 0, "nothing pastes")
		}
	})
}

func FuzzTypedSecret(f *testing.F) {
	for _, secret := range []string{"hunter2", `p&ss "wörd"/7~*`, "4821", "<b>😀</b>", `a\b%41`} {
		f.Add(secret)
	}
	f.Fuzz(func(t *testing.T, secret string) {
		if !utf8.ValidString(secret) || strings.ContainsFunc(secret, func(char rune) bool { return !unicode.IsPrint(char) }) ||
			secret != strings.Join(strings.Fields(secret), " ") || utf8.RuneCountInString(secret) < shortestTyped {
			return
		}
		r := newRedactor(nil, []string{secret})
		inJSON, err := json.Marshal(secret)
		require.NoError(t, err)
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret), string(inJSON)} {
			require.Contains(t, r.text(form), redacted, form)
		}
		clean, found := r.markup(`<p title="` + html.EscapeString(secret) + `">` + html.EscapeString(secret) + `</p>`)
		require.True(t, found)
		require.Equal(t, `<p title="[redacted]">[redacted]</p>`, clean)
	})
}
