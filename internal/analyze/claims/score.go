package claims

import (
	"context"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/analyze/linear"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// useful knows which of a real page's statements are checkable, and clear with their context.
var useful = judge.Model("useful")

const (
	// sureOdds caps what a sentence's own words can add, as those models know nothing of context.
	sureOdds = 2
	// With evenDrafts on a page, the page model and those that read a sentence alone count alike.
	evenDrafts = 12
)

// rate scores a draft, and reports whether it is a claim. A table's row always is.
func (f *finder) rate(claim *Draft, features []string) bool {
	odds := float64(useful().Score(features))
	if claim.prose != nil {
		// The page model learnt from long pages. On a short one, a plain sentence among facts is a fact too.
		alone, others := float64(claim.verdict.Checkable), math.Pow(float64(f.drafted-1)/evenDrafts, 2)
		alone = max(-sureOdds, min(max(alone, (alone+f.meanOdds)/2), sureOdds))
		odds = (others*odds + alone) / (others + 1)
	}
	claim.Score = max(0.01, math.Round(100/(1+math.Exp(-odds)))/100)
	return claim.prose == nil || odds > 0 && claim.verdict.Statement > 0
}

// Drafts returns what the page's models are trained on.
func Drafts(ctx context.Context, in Input) iter.Seq2[*Draft, []string] {
	return newFinder(in).drafts(ctx)
}

// drafts yields each statement and row with its context, and its features for the page model.
func (f *finder) drafts(ctx context.Context) iter.Seq2[*Draft, []string] {
	const neighbours = 3
	drafts := f.read(ctx)
	f.drafted, f.meanOdds = len(drafts), meanOdds(drafts)
	return func(yield func(*Draft, []string) bool) {
		for i, draft := range until.Done(ctx, drafts) {
			features := linear.Steps(f.describe(draft), "t page", f.meanOdds, oddsSteps...)
			around := meanOdds(drafts[max(0, i-neighbours):min(len(drafts), i+neighbours+1)])
			if !yield(draft, linear.Steps(features, "t around", around, oddsSteps...)) {
				return
			}
		}
	}
}

var oddsSteps = []float64{-3, -2, -1, 0, 1, 2, 3, 5}

func meanOdds(drafts []*Draft) (mean float64) {
	for _, draft := range drafts {
		mean += float64(draft.verdict.Checkable) / float64(len(drafts))
	}
	return mean
}

func (f *finder) describe(draft *Draft) []string {
	block, named := &f.Blocks[draft.block], mentionsIn(f.mentions, draft.Span)
	topic := f.topicOf(block)
	features := []string{"t block " + string(block.Kind) + " " + string(block.Role), "t topic " + topic}
	features = linear.Steps(features, "t headings", float64(len(block.Path)), 0, 1, 2)
	features = linear.Steps(features, "t links", float64(len(linksIn(block, draft.Span))), 0, 1)
	features = linear.Steps(features, "t names", float64(len(named)), 0, 1, 2)
	for _, m := range named[:min(len(named), 1)] {
		features = linear.Steps(append(features, "t name "+string(m.entity.Type)), "t subject", float64(draft.Span.Start()-m.span.Start()), -30, -5)
	}
	if draft.prose == nil {
		features = linear.Steps(features, "t cells", float64(len(draft.Evidence)), 2, 4)
		features = linear.Steps(features, "t columns", float64(len(block.Table.Columns)), 0)
		return append(features, judge.Parse(text.Clip(draft.Text, maxClaimBytes)).CheckableFeatures()...)
	}
	anaphor, isResolved := f.place(draft)
	features = linear.Steps(features, "t checkable", float64(draft.verdict.Checkable), oddsSteps...)
	features = linear.Steps(features, "t into", float64(draft.Span.Start()-block.Span.Start()), 0, 150)
	features = append(features, "t stance "+string(draft.Stance), "t anaphor "+anaphor+" "+strconv.FormatBool(isResolved),
		"t about "+topic+" "+anaphor+" "+strconv.FormatBool(strings.ContainsFunc(draft.Text, unicode.IsDigit)))
	return slices.Concat(features, draft.prose.CheckableFeatures(), draft.prose.StatementFeatures())
}

// topicOf returns the type of a name that the nearest heading or the title mostly consists of, or "".
func (f *finder) topicOf(block *page.Block) string {
	earlier := mentionsIn(f.mentions, page.Span{0, block.Span.End()})
	for _, m := range slices.Concat(earlier[max(0, len(earlier)-recentMentions):], earlier[:min(len(earlier), openingMentions)]) {
		for _, heading := range append([]string{f.Title}, block.Path[max(0, len(block.Path)-nearestHeadings):]...) {
			if name := m.entity.Name; 3*len(name) > len(heading) && strings.Contains(heading, name) {
				return string(m.entity.Type)
			}
		}
	}
	return ""
}
