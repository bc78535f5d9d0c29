package claims

import (
	"context"
	"regexp"
	"strings"

	"semantic-browser/internal/analyze/claims/judge"
	"semantic-browser/internal/analyze/prose"
	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

var (
	pronouns   = sentence.Set(`he He she She`)
	speechEnds = sentence.Set(`, . ? !`)
)

// quotation follows a quotation that runs over several sentences of a block.
type quotation struct {
	// whole is set for a block quotation.
	whole   bool
	open    bool
	speaker string
}

// signature is the line that ends a block quotation: "— Ana Ruiz, engineer".
var signature = regexp.MustCompile(`^(?:[—–―]|--?) ?(\p{Lu}[^,(\n]{1,60}?) ?(?:$|[,(\n])`)

// mostQuotedBlocks bounds the search for a signature.
const mostQuotedBlocks = 8

// quotationAt returns the state at the start of a block.
func quotationAt(blocks []page.Block, at int) quotation {
	q := quotation{whole: blocks[at].Role == page.RoleQuote}
	for i := at + 1; i < min(len(blocks), at+mostQuotedBlocks) && blocks[i-1].Role == page.RoleQuote; i++ {
		if match := signature.FindStringSubmatch(blocks[i].Text); match != nil {
			q.speaker = match[1]
			break
		}
		if nesting := blocks[i].Nesting; len(nesting) == 0 || !nesting[len(nesting)-1].Continued {
			break // Another quotation starts.
		}
	}
	return q
}

// attribute gives a sentence that lies within a quotation to whoever speaks there.
func (q *quotation) attribute(s *judge.Sentence, verdict judge.Verdict) judge.Verdict {
	quoted := q.whole || q.open
	marks := 0
	for i, token := range s.Tokens {
		isInches := !q.open && marks == 0 && i > 0 && s.Tokens[i-1].IsNumber() && s.Tokens[i-1].End == token.Start
		if token.Lower == `"` && !isInches {
			marks++
		}
	}
	q.open = q.open != (marks%2 == 1)
	if len(s.Tokens) > 0 && s.Tokens[0].Lower == `"` {
		quoted = quoted || q.open || marks == 2 && s.Tokens[len(s.Tokens)-1].Lower == `"`
	}
	switch {
	case verdict.Stance == page.StanceReported:
		// "Lee said … . She added …" and an unattributed end of the quotation go on with Lee.
		if q.speaker != "" && (pronouns[verdict.Speaker] || verdict.Speaker == "" && quoted) {
			verdict.Speaker = q.speaker
		}
		q.speaker = verdict.Speaker
	case quoted:
		verdict.Stance, verdict.Speaker = page.StanceReported, q.speaker
	default:
		q.speaker = ""
	}
	return verdict
}

// longestSpeech, in bytes, is beyond any sentence, and bounds the copying for each mark.
const longestSpeech = 2000

// doubleMarks keeps each mark's length in bytes, as Plain must.
var doubleMarks = strings.NewReplacer("‘", "“", "’", "”", "'", `"`)

// doubleSpeechMarks makes ‘It fell,’ said Lee read as it would with double marks.
// Speech ends in punctuation, which tells it from a ‘term’ and from an apostrophe.
func doubleSpeechMarks(ctx context.Context, sentences []prose.Sentence) {
	double := func(s *prose.Sentence, mark sentence.Token) {
		s.Plain = s.Plain[:mark.Start] + doubleMarks.Replace(mark.Text) + s.Plain[mark.End:]
	}
	var opened *prose.Sentence
	var opening sentence.Token
	for n := range until.Done(ctx, sentences) {
		s := &sentences[n]
		if len(s.Plain) > longestSpeech || !strings.ContainsAny(s.Plain, "'‘’") || strings.ContainsAny(s.Plain, `"“”`) {
			continue
		}
		tokens := sentence.Tokens(s.Plain)
		for i, token := range tokens {
			switch {
			case token.Lower != "'":
			case i == 0 || tokens[i-1].End < token.Start:
				opened, opening = s, token
			case opened != nil && speechEnds[tokens[i-1].Text]:
				double(opened, opening)
				double(s, token)
				opened = nil
			case !strings.HasSuffix(tokens[i-1].Lower, "s"): // "the crews’ pay" closes nothing
				opened = nil
			}
		}
	}
}
