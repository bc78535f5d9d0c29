package answer_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/read/answer"
)

var answers = map[string][2]string{
	"Sentences":        {"# Ferry\r\n\r\nIt sails at **nine**. Is it late?\r\nDogs go `free` \\& dry.\n\nNote:\n\n```\nx = 1.\n```", "It sails at nine. | Dogs go free & dry."},
	"Links":            {"[The ferry](http://a) sails. It is red ([timetable](http://b)). It is old. [Archive](http://c)", "The ferry sails. [http://a] | It is red. [http://b] | It is old. [http://c]"},
	"Footnotes":        {"It sails.[^x] It is red.\n\n[^x]: Timetable, http://a.example/t", "It sails. [http://a.example/t] | It is red."},
	"References":       {"It sails [1]. It is red.\n\n[1]: http://a", "It sails. [http://a] | It is red."},
	"ListedSources":    {"It sails [2]. It is red.[1]\n\nSources:\n\n1. [Paint](http://a)\n2. <http://b>", "It sails. [http://b] | It is red. [http://a]"},
	"BracketedLines":   {"It sails [2].\n\n[1] Paint, http://a.example\n[2] Times, http://b.example.", "It sails. [http://b.example]"},
	"BareMarks":        {"It sails [1, 3][2].", "It sails. [1 3 2]"},
	"SourceLabel":      {"- Café hours are short. Source: http://a.example", "Café hours are short. [http://a.example]"},
	"LinkedFacts":      {"It costs [$199](http://a). Return it in [14](http://a) days. It is red [2](http://b), and old.", "It costs $199. [http://a] | Return it in 14 days. [http://a] | It is red, and old. [http://b]"},
	"OtherMarks":       {"It sails [1-3]. It is red (Source 2). It is old【4†source】. It has no toll<sup>5</sup>.", "It sails. [1 2 3] | It is red. [2] | It is old. [4] | It has no toll. [5]"},
	"DescribedSources": {"It sails [2].\n\n## Sources\n1. [Paint](http://a) - read today\n2. Times - http://b.example", "It sails. [http://b.example]"},
	"Labels":           {"- **Construction Date**: The bridge was built in 1962.\n- **Ridge Tent**: It costs $5 a day.", "The bridge was built in 1962. | Ridge Tent: It costs $5 a day."},
	"OpensWithCode":    {"`pop` drops it. `apply` keeps it, e.g. `apply -q`.", "pop drops it. | apply keeps it, e.g. apply -q."},
	"Signature":        {"> We open in May.\n>\n> — Ana Ruiz", "We open in May."},
	"LongEntity":       {"Toll &nGt;", "Toll ≫⃒"},
	"Table":            {"| Plan | Price | Source |\n|-|-|-|\n| Basic | $5 | [1](http://a) |", "Plan: Basic; Price: $5 [http://a]"},
}

func TestSplit(t *testing.T) {
	for name, c := range answers {
		var got []string
		for _, s := range answer.Split(c[0]) {
			got = append(got, strings.ReplaceAll(fmt.Sprint(s.Text, " ", s.Links, " ", s.Notes), " []", ""))
		}
		assert.Equal(t, c[1], strings.Join(got, " | "), name)
	}
}

func TestASpanCountsCodePoints(t *testing.T) {
	const text = "Café opens. It *never* closes.\n"
	assert.Equal(t, "It *never* closes.", answer.Split(text)[1].Span.In([]rune(text)))
}

func TestWhatAPronounOrAFragmentIsAbout(t *testing.T) {
	var got [][]string
	for _, s := range answer.Split("# Tents\nThe Alpine Tent is red. It is light.\n\n## Summit Tent\n- Price: $399\n- **Poles**\n  - Carbon") {
		got = append(got, s.Subjects)
	}
	summit := []string{"Summit Tent", "Tents"}
	assert.Equal(t, [][]string{nil, {"Alpine Tent", "Tents"}, summit, summit, append([]string{"Poles"}, summit...)}, got)
}

func TestQuotes(t *testing.T) {
	assert.Equal(t, []string{"never late", "on time"}, answer.Quotes(`The 12" sign says "never late," and “on time”.`))
}

func FuzzSplit(f *testing.F) {
	for _, c := range answers {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range answer.Split(strings.ToValidUTF8(text, "")) {
			require.LessOrEqual(t, s.Span.Start(), s.Span.End())
			require.LessOrEqual(t, s.Span.End(), utf8.RuneCountInString(text))
		}
	})
}
