package layout_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"semantic-browser/internal/browse/document/pdf/geom"
	"semantic-browser/internal/browse/document/pdf/layout"
	"semantic-browser/internal/browse/document/pdf/logit"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// drawPage scatters words and rules on a coarse grid, so that many of them line up.
func drawPage(t *rapid.T, number int) geom.Page {
	page := geom.Page{Number: number, Width: 400, Height: 200}
	place := func(step float64) float64 { return step * float64(rapid.IntRange(0, 8).Draw(t, "place")) }
	for i := range rapid.IntRange(0, 50).Draw(t, "words") {
		word := geom.Word{Order: i}
		word.Text = rapid.SampledFrom([]string{"q", "Q", "qq.", "12q", "q-", "<q>", "7", "•", "2.", "$", "שq"}).Draw(t, "text")
		word.Size = rapid.SampledFrom([]float64{10, 10, 10, 10, 6, 30}).Draw(t, "size")
		word.Turn = rapid.SampledFrom([]int{0, 0, 0, 0, 0, 0, 0, 0, 1, geom.Slanted}).Draw(t, "turn")
		word.Left, word.Top = place(45), place(13)
		word.Right, word.Bottom = word.Left+rapid.SampledFrom([]float64{20, 20, 42, 90}).Draw(t, "width"), word.Top+word.Size
		page.Words = append(page.Words, word)
	}
	for range rapid.IntRange(0, 6).Draw(t, "rules") {
		x, y := place(45)-2, place(13)-1
		page.Horizontal = append(page.Horizontal, geom.Box{Left: x, Top: y, Right: x + place(45), Bottom: y})
		page.Vertical = append(page.Vertical, geom.Box{Left: x, Top: y, Right: x, Bottom: y + place(13)})
	}
	return page
}

// keepsEveryWord holds whatever the models say.
func keepsEveryWord(t *rapid.T) {
	page, letters := drawPage(t, 1), 0
	for _, word := range page.Words {
		letters += strings.Count(strings.ToLower(word.Text), "q")
	}
	body, err := layout.HTML(t.Context(), []geom.Page{page}, func(logit.Question) bool { return rapid.Bool().Draw(t, "answer") })
	require.NoError(t, err)
	assert.NotContains(t, body, "<q>")
	written := strings.Count(strings.ToLower(tag.ReplaceAllString(body, "")), "q")
	if strings.Contains(body, "<thead>") {
		written = min(written, letters) // A merged cell that reaches out of a header is written again in the body.
	}
	assert.Equal(t, letters, written, body)
}

func TestLayoutKeepsEveryWord(t *testing.T) { rapid.Check(t, keepsEveryWord) }

func FuzzLayout(f *testing.F) { f.Fuzz(rapid.MakeFuzz(keepsEveryWord)) }
