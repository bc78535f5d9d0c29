package prose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/prose"
	"semantic-browser/internal/page"
)

func TestOf(t *testing.T) {
	block := page.Block{
		Text: "Zoë won.12 She[3] read a[0].[4]",
		Span: page.Span{100, 131},
		Marks: []page.Mark{
			{Kind: page.MarkFootnote, Span: page.Span{108, 110}},
			{Kind: page.MarkCode, Span: page.Span{123, 127}},
			{Kind: page.MarkFootnote, Span: page.Span{500, 510}},
		},
	}
	assert.Equal(t, []prose.Sentence{
		{Text: "Zoë won.", Plain: "Zoë won.", Span: page.Span{100, 108}, Reach: page.Span{100, 110}},
		{Text: "She[3] read a[0].", Plain: "She    read a[0].", Span: page.Span{111, 128}, Reach: page.Span{111, 131}},
	}, prose.Of(&block))
}

func FuzzOf(f *testing.F) {
	f.Add("It fell.[1][2] Zoë rose. [3] 雨だ。")
	f.Fuzz(func(t *testing.T, text string) {
		chars := []rune(text)
		for _, found := range prose.Of(&page.Block{Text: string(chars), Span: page.Span{0, len(chars)}}) {
			require.Equal(t, found.Text, found.Span.In(chars))
		}
	})
}
