package summary

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strconv"
	"strings"

	"semantic-browser/internal/analyze/linear"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

//go:embed models
var models embed.FS

var gists, notices = linear.Embedded(models, "gist"), linear.Embedded(models, "notice")

// The model weighs so many of a page's first sentences, and of the later ones that are most like the title and description.
const openingChoices, laterChoices = 16, 4

// Choice is a sentence that may be the tl;dr, as the model sees it.
type Choice struct {
	*candidate
	Features []string
}

// Choices returns what the model is trained on.
func Choices(ctx context.Context, in Input) []Choice { return choicesOf(candidatesOf(ctx, in), in) }

func gistOf(all []*candidate, in Input) *candidate {
	var gist *candidate
	var highest float32
	for _, choice := range choicesOf(all, in) {
		score := gists().Score(choice.Features)
		if (gist == nil || score > highest) && (score > 0 || choice.grade == gradeWhole) && !choice.isNotice() {
			gist, highest = choice.candidate, score
		}
	}
	// Failing a sentence, a listing's headline says more than any of its entries.
	if at := slices.IndexFunc(in.Blocks, func(b page.Block) bool { return b.Level == 1 && strings.Contains(b.Text, " ") }); gist == nil && at >= 0 {
		gist = excerpt(in.Blocks, in.Blocks[at].Span)
	}
	return cmp.Or(gist, slices.MaxFunc(all, func(a, b *candidate) int { return cmp.Compare(a.gistScore(), b.gistScore()) }))
}

func choicesOf(all []*candidate, in Input) (choices []Choice) {
	shortlist := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return c.block.Kind != page.KindParagraph || c.Interrupted })
	if later := shortlist[min(len(shortlist), openingChoices):]; len(later) > laterChoices {
		slices.SortStableFunc(later, func(a, b *candidate) int { return cmp.Compare(b.titled+2*b.declared, a.titled+2*a.declared) })
		shortlist = shortlist[:openingChoices+laterChoices]
	}
	var topDeclared, topGuess float64
	for _, c := range shortlist {
		topDeclared, topGuess = max(topDeclared, c.declared), max(topGuess, c.gistScore())
	}
	tenths := []float64{0.05, 0.15, 0.25, 0.35, 0.5, 0.65, 0.8, 0.95}
	asked := openingPost(in.Items)["text"].Span
	for i, c := range shortlist {
		features := Wording(c.Plain)
		features = linear.Steps(features, "t place", float64(i), 0, 1, 2, 3, 5, 8, 12, openingChoices-1)
		features = linear.Steps(features, "t early", c.early, 0.2, 0.35, 0.5, 0.6, 0.9)
		features = linear.Steps(features, "t section", float64(c.section-shortlist[0].section), 0, 1, 3)
		features = linear.Steps(features, "t central", c.central, tenths...)
		features = linear.Steps(features, "t titled", c.titled, tenths...)
		features = linear.Steps(features, "t declared", c.declared, tenths...)
		features = linear.Steps(features, "t most declared", c.declared/max(topDeclared, 0.2), tenths...)
		features = linear.Steps(features, "t guess", c.gistScore()-topGuess, -1.6, -1.3, -1, -0.8, -0.6, -0.4, -0.2, -0.01)
		features = linear.Steps(features, "t words", float64(c.words), 6, 9, 12, 16, 22, 30, 45)
		features = linear.Steps(features, "t linked", c.linked, 0, 0.3, mostlyLinks)
		features = linear.Steps(features, "t covers", c.covers, tenths...)
		features = append(features, "t grade "+strconv.Itoa(int(c.grade)), "t role "+string(c.block.Role))
		for n, holds := range []bool{
			c.opensBlock, c.Span == c.block.Span, c.block.Collapsed, c.cues.announces, c.cues.defines, c.cues.leansBack, c.cues.chats,
			c.cues.points, c.cues.quotes, sentence.Asks(c.Plain), c.Text == in.Title, asked.Contains(c.Span), asked.Len() > 0 && !asked.Contains(c.Span),
			asked.Contains(c.Span) && sentence.Asks(c.Plain),
		} {
			if holds {
				features = append(features, "t cue "+strconv.Itoa(n))
			}
		}
		choices = append(choices, Choice{c, features})
	}
	return choices
}

// Wording describes a sentence by its words, and those that open it.
func Wording(text string) (features []string) {
	const opening = 3
	previous := ""
	for i, token := range sentence.Tokens(text) {
		if features = append(features, "w "+token.Lower, "ww "+previous+" "+token.Lower); i < opening {
			features = append(features, "first "+token.Lower)
		}
		previous = token.Lower
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// isNotice reports whether a sentence is about the site and not its subject, as a disclaimer is.
func (c *candidate) isNotice() bool { return c.cues.furniture || notices().Score(Wording(c.Plain)) > 0 }
