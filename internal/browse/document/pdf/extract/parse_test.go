package extract

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/browse/document/pdf/geom"
)

const (
	wordsSample = `<title>T</title><page width="100" height="100">` +
		`<word xMin="10" yMin="10" xMax="30" yMax="20">ﬁsh</word><word xMin="10.3" yMin="10" xMax="30.3" yMax="20">ﬁsh</word>` +
		`<word xMin="33" yMin="10" xMax="50" yMax="20">caf´</word><word xMin="46" yMin="10" xMax="51" yMax="20">e</word>` +
		`<word xMin="54" yMin="10" xMax="99" yMax="20">tea.......12</word></page>`
	stylesSample = `<page number="1" width="300" height="300"><fontspec id="0" size="30" family="AB+Sans-Bold" color="#000"/>` +
		`<text top="30" left="30" width="270" height="30" font="0"><a href="https://a.example/">ﬁsh</a> café</text></page>`
	drawingSample = "pdfStartPage\nq\n[2 0 0 2 0 0] cm\n5 40 m\n25 40 l\nS\nQ\n50 80 30 0.5 re\nf\n10 10 m\n10 60 l\nS\npdfEndPage\n"
	hocrSample    = `<span class='ocr_line' title="bbox 10 10 90 30; baseline 0 -4; x_size 20">` +
		`<span class='ocrx_word' title='bbox 10 10 40 30'>a&amp;b</span></span>`
)

func sampleFile(words, styles string) *File {
	var file File
	file.parseWords(strings.NewReader(words))
	parseStyles(strings.NewReader(styles), file.Pages)
	for i := range file.Pages {
		file.Pages[i].Words = tidy(file.Pages[i].Words)
	}
	return &file
}

func TestWordsAreTidied(t *testing.T) {
	words := sampleFile(wordsSample, stylesSample).Pages[0].Words
	var texts []string
	for _, word := range words {
		texts = append(texts, word.Text)
	}
	require.Equal(t, []string{"fish", "café", "tea", "12"}, texts)
	assert.Equal(t, geom.Style{Size: 10, Family: "Sans", Color: "#000", Bold: true}, words[0].Style)
	assert.Equal(t, "https://a.example/", words[0].Link)
	assert.Empty(t, words[1].Link)
}

func TestPiecesOfARuleAreJoined(t *testing.T) {
	pages := []geom.Page{{Width: 100, Height: 100}}
	parseDrawings(strings.NewReader(drawingSample), pages)
	require.Len(t, pages[0].Horizontal, 1)
	assert.Equal(t, 70.0, pages[0].Horizontal[0].Width())
	assert.Equal(t, []geom.Box{{Left: 10, Top: 40, Right: 10, Bottom: 90}}, pages[0].Vertical)
}

func requireSound(t *testing.T, words []geom.Word) {
	t.Helper()
	for i, word := range words {
		require.Equal(t, i, word.Order)
		require.NotEmpty(t, word.Text)
		require.True(t, utf8.ValidString(word.Text+word.Link))
		require.GreaterOrEqual(t, word.Size, 1.0)
		require.Contains(t, []int{geom.Slanted, 0, 1, 2, 3}, word.Turn)
	}
}

func FuzzWords(f *testing.F) {
	f.Add(wordsSample, stylesSample)
	f.Fuzz(func(t *testing.T, words, styles string) {
		for _, page := range sampleFile(words, styles).Pages {
			requireSound(t, page.Words)
		}
	})
}

func FuzzDrawings(f *testing.F) {
	f.Add(drawingSample)
	f.Fuzz(func(t *testing.T, postScript string) {
		pages := []geom.Page{{Width: 100, Height: 100}}
		parseDrawings(strings.NewReader(postScript), pages)
		for _, rule := range pages[0].Horizontal {
			require.Zero(t, rule.Height())
			require.LessOrEqual(t, rule.Width(), 101.0)
		}
	})
}

func FuzzHOCR(f *testing.F) {
	f.Add(hocrSample)
	f.Fuzz(func(t *testing.T, hocr string) { requireSound(t, parseHOCR(strings.NewReader(hocr), 0.5)) })
}
