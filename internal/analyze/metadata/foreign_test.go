package metadata_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
)

func TestForeignBlocksStopsWithItsContext(t *testing.T) {
	blocks := segment.ParseText("Der Umsatz ist im Jahr 2020 auf 57 Milliarden gestiegen.").Blocks
	ctx, cancel := context.WithCancel(t.Context())
	assert.Len(t, metadata.ForeignBlocks(ctx, "en", blocks), 1)
	cancel()
	assert.Empty(t, metadata.ForeignBlocks(ctx, "en", blocks))
}
