package service

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

func TestCursorRefusesOtherOptions(t *testing.T) {
	held := cursor{SnapshotID: "snap_a", Offset: 3, cursorOptions: cursorOptions{MaxChars: 9, Query: "tides", Exclude: []string{"nav"}}}
	for _, same := range []ReadOptions{{}, {Query: "tides", MaxChars: 9, Scope: "main", Exclude: []string{"nav"}}} {
		at, err := cursorOf(ReadRequest{Cursor: held.String(), ReadOptions: same})
		require.NoError(t, err)
		assert.Equal(t, held, at)
	}
	for name, other := range map[string]ReadOptions{
		"query": {Query: "moons"}, "blockIds": {BlockIDs: true}, "dropLinks": {DropLinks: true}, "dropImages": {DropImages: true},
		"scope": {Scope: "page"}, "include": {Include: []string{"p"}}, "exclude": {Exclude: []string{"p"}},
	} {
		_, err := cursorOf(ReadRequest{Cursor: held.String(), ReadOptions: other})
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
		assert.ErrorContains(t, err, name)
	}
}
