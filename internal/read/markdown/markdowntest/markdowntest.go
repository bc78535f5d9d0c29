// Package markdowntest writes Markdown in tests.
package markdowntest

import (
	"context"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
)

// T is a test, or a case of a property test.
type T interface {
	require.TestingT
	Context() context.Context
}

// Render returns the whole Markdown of a page.
func Render(t T, blocks []page.Block, options markdown.Options) *markdown.Document {
	doc, err := markdown.Render(t.Context(), blocks, options)
	require.NoError(t, err)
	return doc
}
