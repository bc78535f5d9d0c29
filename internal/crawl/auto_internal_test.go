package crawl

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl/autorender"
)

func TestASpotCheckThatFailsAfterCancelReadsNothingAgain(t *testing.T) {
	c := &change{record: &record{Crawl: Crawl{Status: StatusCanceled}}} // It has no transaction to read pages in.

	require.NoError(t, c.learn(autorender.Group{}, false))

	assert.Empty(t, c.Diagnostics)
}
