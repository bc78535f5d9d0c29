package analyze_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze"
	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

var snapshot = &page.Snapshot{Rendered: page.Rendered{HTML: `<html lang=en><title>The harbour</title><h1>The harbour</h1>
	<p>The council of Bergen said on Monday that the harbour handled 4,200 ships in 2019.</p>`}}

func TestEachModeAddsToTheOneBefore(t *testing.T) {
	analyzer := analyze.New(limit.NewCPU(nil))
	structure, err := analyzer.Structure(t.Context(), snapshot, nil)
	require.NoError(t, err)
	for _, mode := range []page.Mode{page.ModeDeep, page.ModeStandard, page.ModeQuick} {
		analysis, err := analyzer.Finish(t.Context(), structure, mode)
		require.NoError(t, err)
		assert.NotEmpty(t, analysis.Summaries.TLDR, mode)
		assert.Equal(t, mode != page.ModeQuick, len(analysis.Semantics.Entities) > 0, mode)
		assert.Equal(t, mode == page.ModeDeep, len(analysis.Semantics.Claims) > 0, mode)

		inOneGo, err := analyzer.Analyze(t.Context(), snapshot, nil, mode)
		require.NoError(t, err)
		assert.Equal(t, analysis, inOneGo)
	}
}

func TestIsCurrent(t *testing.T) {
	analyzer := analyze.New(limit.NewCPU(nil))
	analysis, err := analyzer.Analyze(t.Context(), snapshot, nil, "")
	require.NoError(t, err)
	assert.Equal(t, page.ModeStandard, analysis.Provenance.Mode)
	isCurrent, _ := analyzer.IsCurrent(t.Context(), analysis.Provenance)
	assert.True(t, isCurrent)

	analysis.Provenance.Model += "-old"
	isCurrent, _ = analyzer.IsCurrent(t.Context(), analysis.Provenance)
	assert.False(t, isCurrent)
}

func TestAnalysisEndsWithItsCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := analyze.New(limit.NewCPU(nil)).Analyze(ctx, snapshot, nil, page.ModeDeep)
	assert.ErrorIs(t, err, context.Canceled)
}
