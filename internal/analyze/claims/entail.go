package claims

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
	"semantic-browser/internal/text/figure"
	"semantic-browser/internal/text/sentence"
)

// Judge is an entailment model.
type Judge interface {
	Infer(ctx context.Context, premise, hypothesis string) (entails, contradicts float64, err error)
}

const (
	// maxPairs of a page are judged, which takes a few seconds. It is a count, so that no result depends on the time.
	maxPairs = 16
	// maxHolders of a subject are compared with one another. More are the filled-in forms of a listing.
	maxHolders = 40
	// neighbourOverlap of its words in the next claim make that worth judging, although it may say only "it".
	neighbourOverlap = 0.3
	// closeOverlap shows two claims to be about one matter, and under looseOverlap they cannot conflict.
	closeOverlap, looseOverlap = 0.65, 0.35
	// maxSubjectWords is a long name.
	maxSubjectWords = 6
	// maxClaimBytes bounds the cost of one pair.
	maxClaimBytes = 400
	// The probabilities from which the model is believed. It is far quicker to see a contradiction than an entailment.
	likely, sure = 0.5, 0.9
)

// sentenceClaim is a claim in prose, with what says whether another is about the same thing.
type sentenceClaim struct {
	*Draft
	// words are what is claimed, without a speaker, and letters the same without case, spaces or punctuation.
	words, letters string
	terms          map[string]bool
	// subject is the run of telling words that the claim opens with, and isNamed says that it is a name.
	subject []string
	isNamed bool
	figures []figure.Figure
}

// pair has the longer claim as the premise, since a shorter one seldom entails it.
type pair struct {
	premise, hypothesis *sentenceClaim
	overlap             float64
}

// entail has the model judge the pairs of claims that are most alike.
func (f *finder) entail(ctx context.Context, out *relations) error {
	if f.Judge == nil {
		return nil
	}
	pairs := f.likelyPairs(ctx)
	if len(pairs) > maxPairs {
		f.diagnostics.Add("relations_partial", "%d pairs of claims share a subject, and the %d most alike were judged", len(pairs), maxPairs)
	}
	for _, p := range pairs[:min(len(pairs), maxPairs)] {
		entails, contradicts, err := f.Judge.Infer(ctx, p.premise.words, p.hypothesis.words)
		switch {
		case err != nil:
			return err
		case entails > likely:
			out.add(page.RelationSupports, p.premise.ID, p.hypothesis.ID)
		case contradicts < sure || !f.mayConflict(p):
		case p.overlap >= closeOverlap && !slices.ContainsFunc(p.premise.prose.Content(), sentence.Token.Negates):
			out.add(page.RelationContradicts, p.premise.ID, p.hypothesis.ID)
		default:
			// Models take a text about something else for a contradiction, but seldom in both directions.
			if _, back, err := f.Judge.Infer(ctx, p.hypothesis.words, p.premise.words); err != nil {
				return err
			} else if back > likely {
				out.add(page.RelationContradicts, p.premise.ID, p.hypothesis.ID)
			}
		}
	}
	return nil
}

// likelyPairs returns those in which one claim names the other's subject, and neighbours that are alike, by falling share of words.
func (f *finder) likelyPairs(ctx context.Context) (pairs []pair) {
	var all []*sentenceClaim
	holders := map[string][]*sentenceClaim{}
	for _, claim := range until.Done(ctx, f.claims) {
		if claim.prose != nil && claim.Hedge == page.HedgeLow && len(claim.Text) <= maxClaimBytes {
			c := f.readClaim(claim)
			all = append(all, c)
			for term := range c.terms {
				holders[term] = append(holders[term], c)
			}
		}
	}
	for i, short := range until.Done(ctx, all) {
		var others []*sentenceClaim
		for _, term := range short.subject {
			others = append(others, holders[term][:min(len(holders[term]), maxHolders)]...)
		}
		naming := len(others)
		others = append(others, all[max(i-1, 0):min(i+2, len(all))]...)
		for at, long := range others {
			p := pair{long, short, float64(sharedTerms(short, long)) / float64(max(len(short.terms), 1))}
			isLonger := cmp.Or(len(long.words)-len(short.words), long.Span.Start()-short.Span.Start()) > 0
			isLikely := at < naming || p.overlap >= neighbourOverlap
			if isLonger && isLikely && slices.Index(others, long) == at && !repeats(long, short) {
				pairs = append(pairs, p)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.overlap, a.overlap) })
	return pairs
}

// repeats reports whether a claim is another's very words, or a quotation of them, which is no second witness.
func repeats(long, short *sentenceClaim) bool {
	return long.letters == short.letters || strings.Contains(long.letters, short.letters) && strings.ContainsAny(long.Text, `"“”`)
}

// pointers stand for something that another sentence names.
var pointers = sentence.Set(`it its he his she her they their this these those i my we our you your it's here there`)

func (f *finder) readClaim(claim *Draft) *sentenceClaim {
	c := &sentenceClaim{Draft: claim, terms: map[string]bool{}}
	tokens := claim.prose.Content()
	for len(tokens) > 0 && !tokens[len(tokens)-1].IsWord() {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return c
	}
	opens := !pointers[tokens[0].Lower]
	for i, token := range tokens {
		if i > 0 && token.Start > tokens[i-1].End {
			c.words += " "
		}
		if c.words += token.Text; token.IsWord() {
			c.letters += token.Lower
		}
		if number, length := figure.At(tokens, i); length > 0 {
			c.figures = append(c.figures, number)
		}
		isLabel := i > 0 && token.IsCapitalized() || token.IsNumber()
		if isTelling := token.IsWord() && (isLabel || !text.IsStopWord(token.Lower)); !isTelling {
			opens = opens && len(c.subject) == 0
			continue
		}
		term := text.Stem(token.Lower)
		c.terms[term] = true
		if isDate := len(c.subject) == 0 && token.IsNumber(); isDate {
			continue
		}
		if opens = opens && (len(c.subject) == 0 || isLabel) && len(c.subject) < maxSubjectWords; opens {
			c.subject, c.isNamed = append(c.subject, term), c.isNamed || isLabel
		}
	}
	c.words += "."
	opening := page.Span{claim.Span.Start(), claim.Span.Start() + 1}
	c.isNamed = c.isNamed || len(mentionsIn(f.mentions, opening)) > 0
	return c
}

func sharedTerms(a, b *sentenceClaim) (count int) {
	for term := range a.terms {
		if b.terms[term] {
			count++
		}
	}
	return count
}

// mayConflict reports whether two claims are about one thing at one time. Two products with different prices are not.
func (f *finder) mayConflict(p pair) bool {
	long, short := p.premise, p.hypothesis
	if p.overlap < looseOverlap || isVariantOf(long.subject, short.subject) || isVariantOf(short.subject, long.subject) {
		return false
	}
	names := func(c *sentenceClaim, subject []string) bool {
		return len(subject) > 0 && !slices.ContainsFunc(subject, func(term string) bool { return !c.terms[term] })
	}
	// "It" may be the other's subject, but not if it has another price.
	mayPointAt := len(long.subject) == 0 && len(short.subject) > 0 && min(len(long.figures), len(short.figures)) == 0
	if isOneThing := names(long, short.subject) || names(short, long.subject) || mayPointAt; !isOneThing || differInYearAndMore(long.figures, short.figures) {
		return false
	}
	// "The default is 5" means another thing under another heading, and in another item of a list.
	a, b := &f.Blocks[long.block], &f.Blocks[short.block]
	isSamePlace := a == b || slices.Equal(a.Path, b.Path) && len(a.Nesting)+len(b.Nesting) == 0
	if isSamePlace || !names(long, short.subject) {
		return isSamePlace
	}
	return p.overlap >= 0.5 && (short.isNamed || slices.Contains(f.titleTerms(), short.subject[0]))
}

// isVariantOf is true of "Pixel 8 Pro" and "Pixel 8", but not of "Ana Ruiz" and "Ruiz".
func isVariantOf(name, base []string) bool {
	return len(base) > 0 && len(name) > len(base) && slices.Equal(name[:len(base)], base)
}

// titleTerms name what the whole page is about. The headline need not be a main block.
func (f *finder) titleTerms() (terms []string) {
	if at := slices.IndexFunc(f.Blocks, func(b page.Block) bool { return b.Kind == page.KindHeading && b.Level == 1 }); at >= 0 {
		for token := range text.Tokens(text.Clip(f.Blocks[at].Text, maxClaimBytes)) {
			terms = append(terms, token.Term)
		}
	}
	return terms
}

// differInYearAndMore is true of "2 million in 2020" and "3 million in 2021".
func differInYearAndMore(a, b []figure.Figure) bool {
	differ := map[bool]bool{}
	for _, f := range a {
		hasKind := slices.ContainsFunc(b, func(other figure.Figure) bool { return other.IsYear == f.IsYear })
		differ[f.IsYear] = differ[f.IsYear] || hasKind && !slices.ContainsFunc(b, f.Equals)
	}
	return differ[true] && differ[false]
}
