package main

import (
	_ "embed"
	"iter"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/text/sentence"
	"semantic-browser/tools/fit"
)

// The web examples were written and labelled by a language model, for what no
// public set covers: manuals, shops, advertising and small talk.
var (
	//go:embed web.tsv
	webClaims string
	//go:embed web-reported.tsv
	webReports string
	//go:embed web-statements.tsv
	webStatements string
	//go:embed web-speakers.tsv
	webSpeakers string
)

// webWeight lets the few web examples count beside thousands of others.
const webWeight = 6

func claimItem(text, set string, positive bool, weight float64) item {
	s := judge.Parse(text)
	return item{s, []fit.Case{{Features: s.CheckableFeatures(), Positive: positive, Weight: weight}}, positive, set}
}

func (f folder) debateItems() ([]item, error) {
	records, err := f.read("claims/claimbuster-train")
	items := make([]item, len(records))
	for i, r := range records {
		items[i] = claimItem(r.Text, "claimbuster", r.isPositive(), 1)
	}
	return items, err
}

// writtenSources have no claim labels. Their kind of text stands in: nearly
// every sentence of an encyclopedia is a claim, and few of a customer's review are.
var writtenSources = []struct {
	file, set string
	positive  bool
	takes     func(i int, r record) bool
}{
	{"claims/szeged-wiki-train", "wikipedia", true, func(i int, r record) bool { return i%4 == 0 || r.isPositive() || isShort(r) }},
	{"ner/fewnerd-partial-train", "short", true, func(i int, r record) bool { return i%3 == 0 && isShort(r) }},
	{"claims/gum-attribution-train", "gum", true, func(_ int, r record) bool {
		return slices.Contains([]string{"academic", "bio", "news", "textbook"}, r.Genre)
	}},
	{"ner/uner-ewt-train", "reviews", false, func(_ int, r record) bool {
		return strings.Contains(r.ID, "reviews") && !strings.ContainsAny(r.Text, "0123456789")
	}},
}

// weightOf stresses hedged sentences, as "may" and "think" are otherwise learned as signs of talk.
func weightOf(r record) float64 {
	if r.Label == "UNCERTAIN" {
		return 3
	}
	return 1
}

// isShort picks the brief sentences that an encyclopedia has few of, and the web many.
func isShort(r record) bool { return len(r.Text) < 90 }

func (f folder) writtenItems() ([]item, error) {
	var items []item
	for _, source := range writtenSources {
		records, err := f.read(source.file)
		if err != nil {
			return nil, err
		}
		for i, r := range records {
			if text := strings.TrimRight(r.Text, "[]0123456789 "); source.takes(i, r) && sentence.Ends(text) && !sentence.Asks(text) {
				// Captions and scraps end in a full stop too.
				if it := claimItem(text, source.set, source.positive, weightOf(r)); it.sentence.Statement() > 0 {
					items = append(items, it)
				}
			}
		}
	}
	for text, label := range labelled(webClaims) {
		items = append(items, claimItem(text, "web", label == "CLAIM", webWeight))
	}
	return items, nil
}

// labelled yields the text and the label of each line.
func labelled(lines string) iter.Seq2[string, string] {
	return func(yield func(text, label string) bool) {
		for line := range strings.Lines(lines) {
			if label, text, _ := strings.Cut(strings.TrimSpace(line), "\t"); !yield(text, label) {
				return
			}
		}
	}
}

func (f folder) hedgeItems() ([]item, error) {
	records, err := f.read("claims/szeged-wiki-train")
	items := make([]item, len(records))
	for n, r := range records {
		s := judge.Parse(r.Text)
		items[n] = item{sentence: s, positive: r.isPositive(), set: "szeged-wiki"}
		for i, token := range s.Tokens {
			if features := s.CueFeatures(i); features != nil {
				items[n].examples = append(items[n].examples, fit.Case{Features: features, Positive: r.isCue(token), Weight: 1})
			}
		}
	}
	return items, err
}

func (f folder) reportedItems() ([]item, error) {
	records, err := f.read("claims/gum-attribution-train")
	var items []item
	for _, r := range records {
		items = append(items, reportedItem(r.Text, "gum-attribution", r.isPositive()))
	}
	for text, label := range labelled(webReports) {
		items = append(items, reportedItem(text, "web", label == "REPORTED"))
	}
	return items, err
}

func reportedItem(text, set string, positive bool) item {
	it := item{sentence: judge.Parse(text), positive: positive, set: set}
	// Only a statement can be a claim, so a question or a photo credit is a miss and teaches nothing.
	if it.sentence.Statement() > 0 {
		it.examples = []fit.Case{{Features: it.sentence.ReportedFeatures(), Positive: positive, Weight: 1}}
	}
	return it
}
