// Package cite checks whether a page says what a quote claims, and links to
// the place where it does.
//
// Quote and page are compared word by word and symbol by symbol, never by
// similarity, so no change to a digit, a name or a negation can verify.
package cite

import (
	"context"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/page"
)

// The limits of one check.
const (
	// MaxQuotes bounds the passes over the page, of which each quote takes a few.
	MaxQuotes = 500
	// MaxQuoteChars is several paragraphs. Aligning a near miss takes its square.
	MaxQuoteChars = 5000
	// MaxTotalChars keeps the alignments of one check to seconds at the worst.
	MaxTotalChars = 200_000
	// MaxOccurrences bounds the reply for a quote as common as "the".
	MaxOccurrences = 200
	// MaxMatches is where the search for a quote, or for one of its pieces, stops counting.
	MaxMatches = 10_000
	// MaxEllipses is the most that a quote may skip words with; each takes a pass.
	MaxEllipses = 20
	// MaxSkippedChars is a long paragraph. Pieces further apart are two quotes.
	MaxSkippedChars = 1000
)

// Document is the page that quotes are checked against.
type Document struct {
	URL string
	// Text is the rendered text, which the blocks' spans index.
	Text   string
	Blocks []page.Block
}

// Check checks quotes against a page that is asked only once.
func Check(ctx context.Context, doc Document, quotes []string) ([]Result, error) {
	return NewPage(doc).Check(ctx, quotes)
}

// Check returns a result for each quote, in order.
func (p *Page) Check(ctx context.Context, quotes []string) ([]Result, error) {
	if err := checkLimits(quotes); err != nil {
		return nil, err
	}
	c := checker{ctx, p, p.readText(ctx)}
	results := make([]Result, len(quotes))
	for i, quote := range quotes {
		results[i] = c.check(strings.TrimSpace(quote))
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Locate describes a span of the page as it would an occurrence of a quote.
func (p *Page) Locate(ctx context.Context, span page.Span) Occurrence {
	c := checker{ctx, p, p.readText(ctx)}
	return c.occurrences([]hit{{span}})[0]
}

func checkLimits(quotes []string) error {
	if len(quotes) == 0 || len(quotes) > MaxQuotes {
		return page.Errorf(page.CodeInvalidRequest, "quotes has %d entries; give 1 to %d", len(quotes), MaxQuotes)
	}
	total := 0
	for i, quote := range quotes {
		size := utf8.RuneCountInString(quote)
		switch total += size; {
		case strings.TrimSpace(quote) == "":
			return page.Errorf(page.CodeInvalidRequest, "quotes[%d] is blank; give the words to look for", i)
		case size > MaxQuoteChars:
			return page.Errorf(page.CodeInvalidRequest, "quotes[%d] has %d characters; the limit is %d, so check it in parts", i, size, MaxQuoteChars)
		case total > MaxTotalChars:
			return page.Errorf(page.CodeInvalidRequest, "the quotes have over %d characters in all; send them in several requests", MaxTotalChars)
		}
	}
	return nil
}
