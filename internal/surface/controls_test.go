package surface_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/surface"
)

func TestDigest_OfALivePageHasItsControls(t *testing.T) {
	var controls []page.Control
	control := func(tag, role, name string) string {
		ref := fmt.Sprint("a", len(controls)+1)
		controls = append(controls, page.Control{Ref: ref, Role: role, Name: name})
		return fmt.Sprintf(`<%s %s=%q>Text</%[1]s>`, tag, page.AttrRef, ref)
	}
	body := "<nav><ul><li>" + control("a", "link", "Home") + "</ul></nav><main>"
	for i := range 300 {
		body += "<p>" + control("a", "link", fmt.Sprint("Story ", i))
	}
	body += "<form>" + control("textarea", "textbox", "a < b\n\"c\"") + "</form></main><div role=dialog>" + control("button", "button", "Agree") + "</div>"
	snapshot := &page.Snapshot{Page: page.Response{URI: "https://news.example/"}, Rendered: page.Rendered{HTML: body}}
	doc, err := segment.ParseSnapshot(t.Context(), snapshot)
	require.NoError(t, err)
	live := surface.DeriveLive(page.View{Snapshot: snapshot, Controls: controls}, doc)

	for budget := surface.MinDigestBytes; budget < 12_000; budget += 97 {
		digest, err := surface.Digest(live, surface.DigestOptions{MaxBytes: budget})
		require.NoError(t, err)
		require.LessOrEqual(t, digest.Bytes, budget)
		require.Equal(t, strings.Count(digest.Text, ` link "`) < 301, digest.Truncated, digest.Text)
	}
	digest, err := surface.Digest(live, surface.DigestOptions{MaxBytes: 700})
	require.NoError(t, err)
	for _, want := range []string{
		"[overlay] dialog\n", `a303 button "Agree"`, "[form] form\n      a302 textbox \"a &lt; b \\\"c\\\"\"\n",
		"[region] navigation\n    a1 link \"Home\"\n", `a2 link "Story 0"`, " controls\n</surface>",
	} {
		assert.Contains(t, digest.Text, want)
	}
}
