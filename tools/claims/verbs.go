package main

import (
	"math"
	"strings"

	"semantic-browser/internal/analyze/linear"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/sentence"
	"semantic-browser/tools/fit"
)

// verbSources give running text of many kinds. Their labels are not used.
var verbSources = []string{
	"ner/gmb-silver-train", "ner/fewnerd-partial-train", "ner/uner-ewt-train", "ner/stackoverflow-train", "ner/docred-train",
	"ner/gum-derived-train", "claims/szeged-wiki-train", "claims/claimbuster-train",
}

var (
	modals   = sentence.Set(`will would can could may might should must cannot don't didn't doesn't won't can't please`)
	articles = sentence.Set(`a an the its their his`)
)

// usage counts the places where a word stood.
type usage struct{ all, afterModal, afterTo, afterArticle float64 }

// listVerbs finds the verbs by their company: they follow "will" and "to", and take "-ing".
func listVerbs(data folder, models string) error {
	words := map[string]usage{}
	for _, source := range verbSources {
		records, err := data.read(source)
		if err != nil {
			return err
		}
		for _, r := range records {
			countUsage(words, sentence.Tokens(r.Text))
		}
	}
	verbs := linear.Model{}
	for word, used := range words {
		takes := func(ending string) bool {
			return words[strings.TrimSuffix(word, "e")+ending].all+words[word+ending].all+words[word+word[len(word)-1:]+ending].all > 0
		}
		const byChance = 50 // "to" also leads to nouns, about once in so many uses
		asVerb := used.afterModal + used.afterTo
		isVerb := takes("ing") && takes("ed") && words[word+"s"].all > 0 || (takes("ing") || takes("ed")) && asVerb > used.all/byChance
		if isVerb && (!text.StopWords("en")[word] || word == "be") {
			verbs[word] = float32(math.Log((asVerb + 0.5) / (used.afterArticle + 0.5)))
		}
	}
	return fit.Save(models, "verbs", verbs, 0)
}

func countUsage(words map[string]usage, tokens []sentence.Token) {
	for i := 1; i < len(tokens); i++ {
		word, before := tokens[i].Text, tokens[i-1].Lower
		if strings.ContainsFunc(word, func(char rune) bool { return char < 'a' || char > 'z' }) || len(word) < 2 {
			continue
		}
		used := words[word]
		used.all++
		switch {
		case modals[before]:
			used.afterModal++
		case before == "to":
			used.afterTo++
		case articles[before]:
			used.afterArticle++
		}
		words[word] = used
	}
}
