package tagger_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/analyze/entities/tagger"
	"semantic-browser/internal/analyze/entities/token"
)

const news = "Last week the minister told reporters in Nairobi that Maria Okafor would join the World Bank. "

var newsNames = []string{"Nairobi/LOC", "Maria Okafor/PERSON", "World Bank/ORG"}

func tag(text string) []string {
	var found []string
	tokens := token.Split(text)
	for _, name := range tagger.Tag(context.Background(), text, tokens) {
		found = append(found, text[tokens[name.First].Start:tokens[name.End-1].End]+"/"+string(name.Type))
	}
	return found
}

func TestTag(t *testing.T) {
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"Empty":                {"", nil},
		"CapitalsAreNotNames":  {"However, Monday was wet. Nobody came.", nil},
		"PeoplePlacesAndFirms": {news, newsNames},
		"ProductAndEvent":      {"She bought an iPhone before the Cannes Film Festival.", []string{"iPhone/PROD", "Cannes Film Festival/EVENT"}},
		"ContextGivesTheType":  {"Michael Jordan flew to Jordan.", []string{"Michael Jordan/PERSON", "Jordan/LOC"}},
		"UnknownWords":         {"Mr Vrelnik Dazhuro was born in Quorvath.", []string{"Vrelnik Dazhuro/PERSON", "Quorvath/LOC"}},
		"LongTextLosesNoName":  {strings.Repeat(news, 200), slices.Repeat(newsNames, 200)},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tc.want, tag(tc.text)) })
	}
}

func TestTagDoesNotDependOnOtherCalls(t *testing.T) {
	tokens := token.Split(news)
	want := tagger.Tag(context.Background(), news, tokens)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			tag(strings.Repeat("Paris and Rome ", 10*i))
			assert.Equal(t, want, tagger.Tag(context.Background(), news, tokens))
		})
	}
	group.Wait()
}

func TestUsageOf(t *testing.T) {
	assert.Equal(t, tagger.Ordinary, tagger.UsageOf("shipping"))
	assert.Equal(t, tagger.Capitalised, tagger.UsageOf("london"))
	assert.Equal(t, tagger.Unknown, tagger.UsageOf("quorvath"))
}

func BenchmarkTag(b *testing.B) {
	text := strings.Repeat(news, 5)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		tagger.Tag(context.Background(), text, token.Split(text))
	}
}
