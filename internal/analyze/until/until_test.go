package until_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/analyze/until"
)

func TestDoneEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []string
	for i, item := range until.Done(ctx, []string{"a", "b", "c"}) {
		if seen = append(seen, item); i == 1 {
			cancel()
		}
	}
	assert.Equal(t, []string{"a", "b"}, seen)
}
