package service

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/page"
)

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
