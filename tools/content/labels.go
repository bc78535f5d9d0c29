package main

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/analyze/segment"
)

const (
	// shingle is how many words in a row show that text comes from the truth.
	shingle = 4
	// blockWords is added to each block's weight, since a stray button bothers readers more than its length says.
	blockWords = 2
	// snippetWeight makes a page with six snippets count a little less than one with its whole text.
	snippetWeight = 0.12
	// exactWorth raises the few pages whose main text people marked out exactly.
	exactWorth = 4
	// minFound is the share of the truth that must be in the HTML for its labels to mean anything.
	minFound = 0.4
)

// label says how much of each block is main, and how much that matters.
func (s *sample) label() {
	s.labels, s.weights = make([]float32, len(s.texts)), make([]float32, len(s.texts))
	if s.Truth == nil {
		s.labelSnippets(s.Without, 0)
		s.labelSnippets(s.With, 1)
		return
	}
	blocks, total := make([][]string, len(s.texts)), 0
	for i, text := range s.texts {
		blocks[i] = words(text)
		total += len(blocks[i])
	}
	truth := words(*s.Truth)
	s.labels = coverage(blocks, truth)
	found := float32(0)
	for i, block := range blocks {
		found += s.labels[i] * float32(len(block))
	}
	if found <= minFound*float32(len(truth)) {
		return
	}
	worth := float32(1)
	if s.Set == "zyte" {
		worth = exactWorth
	}
	// A word matters by its share of the main text, as in the page's F1.
	for i, block := range blocks {
		s.weights[i] = worth * float32(len(block)+blockWords) / (0.8*found + 0.2*float32(total) + 50)
	}
	s.ignoreCutTail()
}

// ignoreCutTail drops the labels of content that goes on, in the same markup,
// after the truth ends. Some truths were cut short, and would teach that
// long pages turn into boilerplate.
func (s *sample) ignoreCutTail() {
	last, mainSize := 0, float32(0)
	surplus := map[int32]float32{}
	for i, label := range s.labels {
		if label > 0.5 && s.page.Blocks[i].Size > 40 {
			last = i
		}
	}
	for i, block := range s.page.Blocks[:last+1] {
		mainSize += s.labels[i] * block.Size
		surplus[block.Template] += (s.labels[i] - 0.7) * block.Size
	}
	end, tailSize := last, float32(0)
	for i := last + 1; i < len(s.labels); i++ {
		if block := s.page.Blocks[i]; surplus[block.Template] > 0 {
			end, tailSize = i, tailSize+block.Size
		}
	}
	if tailSize > mainSize/4 {
		clear(s.weights[last+1 : end+1])
	}
}

// ignoreOmittedFacts drops the labels of the prices, bylines and parts of rows that a truth leaves out.
// Sets of articles leave out what surrounds an article on purpose.
func (s *sample) ignoreOmittedFacts(doc *segment.Document) {
	kind := kindOfType[s.Type]
	if kind == feature.KindArticle || slices.Max(s.labels) == 0 {
		return
	}
	for i, isFact := range content.Facts(doc, s.page, content.Estimates{Kind: kind, Main: s.labels}) {
		if isFact {
			s.weights[i] = 0
		}
	}
}

func (s *sample) labelSnippets(snippets []string, label float32) {
	for _, snippet := range snippets {
		var holders []int
		snippet = squeeze(snippet)
		for i, text := range s.texts {
			if strings.Contains(text, snippet) {
				holders = append(holders, i)
			}
		}
		if label == 1 && len(holders) > 1 {
			// The others may be teasers for it.
			holders = []int{slices.MaxFunc(holders, func(a, b int) int { return len(s.texts[a]) - len(s.texts[b]) })}
		}
		for _, i := range holders {
			s.labels[i], s.weights[i] = label, snippetWeight/float32(len(holders))
		}
	}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsNumber(char) })
}

// coverage returns the share of each block's words that the truth has. Each
// word of the truth is given out once: first to long blocks that are unique,
// and then to the others, from those nearest to what is already main.
func coverage(blocks [][]string, truth []string) []float32 {
	source := newTruth(truth)
	copies := map[string]int{}
	for _, block := range blocks {
		copies[strings.Join(block, " ")]++
	}
	shares := make([]float32, len(blocks))
	var sure, unsure []int
	for i, block := range blocks {
		if len(block) > shingle && copies[strings.Join(block, " ")] == 1 {
			sure = append(sure, i)
		} else if len(block) > 0 {
			unsure = append(unsure, i)
		}
	}
	slices.SortStableFunc(sure, func(a, b int) int { return source.matches(blocks[b]) - source.matches(blocks[a]) })
	for _, i := range sure {
		shares[i] = source.take(blocks[i])
	}
	distances := distancesToMain(shares)
	slices.SortStableFunc(unsure, func(a, b int) int {
		return cmp.Or(min(len(blocks[b]), shingle-1)-min(len(blocks[a]), shingle-1), distances[a]-distances[b])
	})
	for _, i := range unsure {
		if len(blocks[i]) >= shingle-1 || distances[i] <= maxStray {
			shares[i] = source.take(blocks[i])
		}
	}
	return shares
}

// maxStray is how far from main text a word or two may stand, and still be the truth's.
const maxStray = 12

func distancesToMain(shares []float32) []int {
	distances := make([]int, len(shares))
	distance := len(shares)
	step := func(i int) int {
		if distance++; shares[i] > 0.5 {
			distance = 0
		}
		return distance
	}
	for i := range shares {
		distances[i] = step(i)
	}
	distance = len(shares)
	for i := range slices.Backward(shares) {
		distances[i] = min(distances[i], step(i))
	}
	return distances
}

// truthText is the labelled main text, and which of its words are given out.
type truthText struct {
	// starts holds where each run of up to shingle words stands.
	starts map[[shingle]string][]int
	taken  []bool
}

func newTruth(words []string) *truthText {
	t := &truthText{starts: map[[shingle]string][]int{}, taken: make([]bool, len(words))}
	for i := range words {
		for end := i + 1; end <= min(i+shingle, len(words)); end++ {
			t.starts[key(words[i:end])] = append(t.starts[key(words[i:end])], i)
		}
	}
	return t
}

func key(words []string) (run [shingle]string) {
	copy(run[:], words)
	return run
}

func (t *truthText) matches(block []string) int {
	count := 0
	for i := 0; i+shingle <= len(block); i++ {
		count += min(1, len(t.starts[key(block[i:])]))
	}
	return count
}

// take gives a block the free words of the truth that match it, unless they are
// so few that they match by chance, and returns their share of the block.
func (t *truthText) take(block []string) float32 {
	size := min(shingle, len(block))
	twins := map[int]int{}
	for i := 0; i+size <= len(block); i++ {
		starts := t.starts[key(block[i:i+size])]
		choice := slices.IndexFunc(starts, func(start int) bool { return !slices.Contains(t.taken[start:start+size], true) })
		if twin, continues := twins[i]; continues && slices.Contains(starts, twin) && !t.taken[twin+size-1] {
			choice = slices.Index(starts, twin)
		}
		for n := 0; choice >= 0 && n < size; n++ {
			twins[i+n] = starts[choice] + n
		}
	}
	share := float32(len(twins)) / float32(len(block))
	if share < 0.3 {
		return 0
	}
	for _, twin := range twins {
		t.taken[twin] = true
	}
	return share
}
