package main

import (
	"strings"

	porterstemmer "github.com/blevesearch/go-porterstemmer"
)

// rouge1 is the F1 of the words shared with the nearest reference.
func rouge1(summary string, references []string) float64 {
	words, length := stems(summary)
	var best float64
	for _, reference := range references {
		wanted, wantedLength := stems(reference)
		shared := 0
		for word, count := range wanted {
			shared += min(count, words[word])
		}
		best = max(best, 2*float64(shared)/float64(max(1, length+wantedLength)))
	}
	return best
}

// stems counts words as the usual ROUGE script does: ASCII only, and stemmed from four letters.
func stems(text string) (counts map[string]int, total int) {
	counts = map[string]int{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(char rune) bool {
		return (char < 'a' || char > 'z') && (char < '0' || char > '9')
	}) {
		if len(word) > 3 {
			word = porterstemmer.StemString(word)
		}
		counts[word]++
		total++
	}
	return counts, total
}
