package service

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
)

func TestCursorRefusesOtherOptions(t *testing.T) {
	source := readSource{reading: &reading{snapshot: &page.Snapshot{}, analysis: &page.Analysis{Envelope: page.Envelope{SnapshotID: "snap_a"}}}}
	next := source.reply(markdown.Part{Truncated: true, Next: 3}, cursor{Query: "tides"}).NextCursor

	for _, same := range []ReadRequest{{Cursor: next}, {Cursor: next, Query: "tides", MaxChars: 9}} {
		at, err := cursorOf(same)
		require.NoError(t, err)
		assert.Equal(t, cursor{SnapshotID: "snap_a", Offset: 3, Query: "tides"}, at)
	}
	for _, other := range []ReadRequest{{Cursor: next, Query: "moons"}, {Cursor: next, BlockIDs: true}, {Cursor: next, DropLinks: true}} {
		_, err := cursorOf(other)
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
	}
}
