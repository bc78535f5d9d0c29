package main

import (
	"context"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/cite"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/text/sentence"
)

const (
	minWords, maxWords = 6, 40
	maxQuoteBytes      = 2000
	// attempts gives up on a page that has nothing to quote.
	attempts = 100
)

// sampler draws quotes from one page. It shares no code with the checker's folding.
type sampler struct {
	*rand.Rand
	id   string
	doc  cite.Document
	main []page.Block
	// markdown is the page's Markdown, as words.
	markdown []string
	// skeleton tells whether a falsified quote is, by chance, on the page after all.
	skeleton string
}

func newSampler(r record, random *rand.Rand) (*sampler, error) {
	doc, err := documentOf(r)
	whole, _ := markdown.Render(context.Background(), doc.Blocks, markdown.Options{}) // It fails only when its context ends.
	rendered := whole.String()
	s := &sampler{Rand: random, id: r.ID, doc: doc, markdown: strings.Fields(rendered)}
	s.main = slices.DeleteFunc(slices.Clone(doc.Blocks), func(b page.Block) bool { return !b.IsMain() })
	s.skeleton = skeletonOf(doc.Text) + "|" + skeletonOf(rendered)
	return s, err
}

func pick[T any](s *sampler, options []T) T { return options[s.IntN(len(options))] }

func (s *sampler) draw(one func() (kind, quote string), count int) (trials []trial) {
	for try := 0; len(s.main) > 0 && len(trials) < count && try < attempts; try++ {
		if kind, quote := one(); quote != "" && len(quote) <= maxQuoteBytes {
			trials = append(trials, trial{page: s.id, kind: kind, quote: quote})
		}
	}
	return trials
}

func (s *sampler) truth() (kind, quote string) {
	kind, pieces := s.excerpt()
	return kind, s.retype(pieces)
}

// excerpt returns words of the page: one piece, or two to be joined by an ellipsis.
func (s *sampler) excerpt() (kind string, pieces []string) {
	position := s.IntN(len(s.main))
	text := s.main[position].Text
	var words []string
	switch kind = pick(s, []string{"sentence", "sentence", "run of words", "across blocks", "from our Markdown", "with an ellipsis"}); kind {
	case "run of words":
		words = s.window(strings.Fields(text))
	case "across blocks":
		if position+1 < len(s.main) {
			before, after := strings.Fields(text), strings.Fields(s.main[position+1].Text)
			if strings.Contains(s.doc.Text, text+"\n\n"+s.main[position+1].Text) {
				words = slices.Concat(before[max(len(before)-minWords, 0):], after[:min(len(after), minWords)])
			}
		}
	case "from our Markdown":
		words = s.window(s.markdown)
	default:
		if sentences := sentence.Split(text); len(sentences) > 0 {
			words = strings.Fields(pick(s, sentences).In(text))
		}
	}
	const side = minWords / 2
	switch {
	case len(words) <= minWords || skeletonOf(strings.Join(words, "")) == "":
		return kind, nil
	case kind == "with an ellipsis":
		from := side + s.IntN(len(words)-2*side)
		to := from + 1 + s.IntN(len(words)-side-from)
		if negation.MatchString(strings.Join(words[from:to], " ")) {
			return kind, nil // no true quote; "negation elided" tries those
		}
		return kind, []string{strings.Join(words[:from], " "), strings.Join(words[to:], " ")}
	}
	return kind, []string{strings.Join(words, " ")}
}

func (s *sampler) window(words []string) []string {
	size := min(minWords+s.IntN(maxWords-minWords), len(words))
	start := s.IntN(len(words) - size + 1)
	return words[start : start+size]
}

var apostrophe = regexp.MustCompile(`(\pL)'(\pL)`)

// habits are the ways in which language models change what they copy.
var habits = []func(string) string{
	strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`).Replace,
	func(text string) string { return apostrophe.ReplaceAllString(text, "$1’$2") },
	strings.NewReplacer("–", "-", "—", "-", "‑", "-", "−", "-").Replace,
	strings.NewReplacer(" — ", " -- ", " – ", "—").Replace,
	strings.NewReplacer("…", "...", "\u00ad", "", "\u200b", "").Replace,
	strings.NewReplacer(". ", ".  ", ", ", ",\n").Replace,
	strings.ToLower,
	strings.ToUpper,
	norm.NFC.String,
	norm.NFD.String,
	norm.NFKC.String,
	func(text string) string { return `"` + text + `"` },
}

// retype joins the pieces, and applies each habit to one quote in four.
func (s *sampler) retype(pieces []string) string {
	quote := strings.Join(pieces, pick(s, []string{" … ", " ... ", " [...] ", "…"}))
	for _, habit := range habits {
		if quote != "" && s.IntN(4) == 0 {
			quote = habit(quote)
		}
	}
	return quote
}

// skeletonOf keeps only letters and digits.
func skeletonOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}
