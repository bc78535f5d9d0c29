package cite_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/read/cite"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/markdown/markdowntest"
)

func TestPage_IsReadOnce(t *testing.T) {
	p := cite.NewPage(documentOf(t, address, strings.Repeat("<p>The <b>ferry</b> sails.", 2000)+"<p>It is <b>late</b>."))
	quotes := []string{"It is **late**."}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := p.Check(cancelled, quotes)
	require.ErrorIs(t, err, context.Canceled)

	first, err := p.Check(t.Context(), quotes)
	require.NoError(t, err)
	require.True(t, first[0].Verified)
	size := p.Size()

	again, err := p.Check(t.Context(), quotes)
	require.NoError(t, err)
	assert.Equal(t, first, again)
	assert.Positive(t, size)
	assert.Equal(t, size, p.Size())
}

func TestCheck_PicturesAreNeverInTheWay(t *testing.T) {
	doc := documentOf(t, address, `<img src=/top.png alt="The quay"><p>Traffic <b>rose</b> <img src=/in.png alt="by 9%"> in May.
		<p><img src=/chart.png alt="Chart 2."><ul><li>It <a href=/why>fell</a> in June.<img src=/end.png></ul>`)
	for _, options := range []markdown.Options{{}, {DropLinks: true}, {DropImages: true}, {DropLinks: true, DropImages: true}} {
		whole := markdowntest.Render(t, doc.Blocks, options).String()
		quotes := []string{whole, "Traffic rose in May. It fell in June."}
		for i := range whole {
			if strings.HasPrefix(whole[i:], "\n\n") && strings.Contains(whole[:i], "May") {
				quotes = append(quotes, whole[:i])
			}
		}
		results, err := cite.Check(t.Context(), doc, quotes)
		require.NoError(t, err)
		for i, result := range results {
			assert.True(t, result.Verified, quotes[i])
		}
	}

	results, err := cite.Check(t.Context(), doc, []string{"Traffic rose by 9%", "in May. ![by 8%](https://example.com/in.png)"})
	require.NoError(t, err)
	assert.False(t, results[0].Verified || results[1].Verified)
}

func TestCheck_NamesThePageAndOwnsUpToOCR(t *testing.T) {
	const html = `<html data-sb-document="application/pdf"><p data-sb-page=1>Typed words <span data-sb-page=2 data-sb-ocr>scanned on</span>
		<table data-sb-page=3><tr><td>Oban<td>12<tr data-sb-page=4><td>Mull<td>9</table><p data-sb-page=5 data-sb-ocr>All scanned`
	for quote, want := range map[string]cite.Occurrence{
		"Typed words":   {Page: 1},
		"words scanned": {Page: 1, OCR: true},
		"scanned on":    {Page: 2, OCR: true},
		"Oban 12":       {Page: 3},
		"| Mull | 9 |":  {Page: 4},
		"9 All":         {Page: 4, OCR: true},
	} {
		got := check(t, html, quote).Occurrences[0]
		assert.Equal(t, want, cite.Occurrence{Page: got.Page, OCR: got.OCR}, quote)
	}
}
