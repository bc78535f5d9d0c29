package crawl

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASpotCheckThatFailsAfterCancelReadsNothingAgain(t *testing.T) {
	traits := []string{"page"}
	c := &change{record: &record{Crawl: Crawl{Status: StatusCanceled}}}
	for !c.Model.Trusts(traits) {
		c.Model.Agree(traits)
	}

	require.NoError(t, c.differ(traits))

	assert.Zero(t, c.Epoch)
	assert.Empty(t, c.Diagnostics)
}
