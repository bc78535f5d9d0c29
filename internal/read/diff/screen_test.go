package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/diff"
)

func TestScreens(t *testing.T) {
	screen := func(document string, blocks ...page.Block) diff.Screen {
		return diff.ScreenOf(page.View{Snapshot: &page.Snapshot{}, Document: document, Controls: []page.Control{{Ref: document + "1"}}}, blocks)
	}
	before := screen("a", page.Block{Text: "Tea\nJam\nSold out"}, page.Block{Text: "Answer", Collapsed: true})
	changes := diff.Screens(before, screen("a", page.Block{Text: "Jam\nTea\nJam"}, page.Block{Text: "Answer"}))
	assert.Equal(t, []string{"Jam", "Answer"}, changes.Added)
	assert.Equal(t, []string{"Sold out"}, changes.Removed)
	assert.False(t, changes.Navigated)

	var long strings.Builder
	for i := range 500 {
		fmt.Fprintf(&long, "Zeile %03dä\n", i)
	}
	changes = diff.Screens(before, screen("b", page.Block{Text: long.String()}))
	assert.True(t, changes.Navigated)
	assert.Empty(t, changes.Controls.Added)
	assert.Equal(t, "Zeile 090…", changes.Added[90], "the line that does not fit is cut between characters")
	assert.Equal(t, 410, changes.Omitted)
}
