package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/page"
)

func TestLooksUnrendered(t *testing.T) {
	for html, want := range map[string]bool{
		`<frameset><frame src=menu><frame src=text></frameset>`: true,
		`<h1>Report</h1><iframe src=report></iframe>`:           true,
		`<div id=app></div><script src=app.js></script>`:        true,
		`<p>Closed today.`: false,
		`<iframe src=map></iframe>` + strings.Repeat("Go ", 400): false,
	} {
		snapshot := &page.Snapshot{Rendered: page.Rendered{HTML: html}}
		doc, err := analyze.Segment(snapshot)
		require.NoError(t, err)
		snapshot.Diagnostics.Merge(doc.Diagnostics)
		assert.Equal(t, want, looksUnrendered(snapshot, doc), "%.40s", html)
	}
}

func TestOnlyAPageThatArrivedIsReused(t *testing.T) {
	reusable := func(status int, diagnostics ...string) bool {
		snapshot := &page.Snapshot{Page: page.Response{Status: status}}
		for _, code := range diagnostics {
			snapshot.Diagnostics.Add(code, "why")
		}
		return reuseKeyOf(snapshot, page.Visit{URL: "https://example.com/"}, "") != ""
	}
	assert.True(t, reusable(200, "script_error"))
	assert.True(t, reusable(404))
	assert.False(t, reusable(408))
	assert.False(t, reusable(403, page.DiagnosticBotChallenge))
	assert.False(t, reusable(200, page.DiagnosticPageIncomplete))
}
