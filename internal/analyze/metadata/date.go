package metadata

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/date"
)

// publishedTags are the meta tags that hold a date of publication, most trusted first.
var publishedTags = []string{
	"article:published_time", "citation_publication_date", "citation_date", "og:published_time", "article:published",
	"dc.date.issued", "dcterms.issued", "dcterms.created", "pubdate", "publishdate", "publish-date", "publish_date",
	"parsely-pub-date", "sailthru.date", "dc.date", "dcterms.date", "date",
}

var dateInPath = regexp.MustCompile(`/\d{4}/\d\d/\d\d/`)

// published takes the declared date, unless the byline shows one that is neither that nor the day of an update.
func (e *Evidence) published(shown byline, diagnostics *page.Diagnostics) string {
	declared := e.declaredDate()
	if declared == "" || shown.date.Value == "" {
		return cmp.Or(declared, shown.date.Value, e.parseDate(dateInPath.FindString(e.address.Path)))
	}
	known := append(e.declared("dateModified"), declared, e.Meta["article:modified_time"], e.Meta["og:updated_time"])
	for _, text := range known {
		if view.AreClose(e.parseDate(text), shown.date.Value) {
			return declared
		}
	}
	for _, block := range e.BlocksIn(e.Around(e.Heading-blocksBefore, e.Heading+blocksAfter)) {
		if slices.ContainsFunc(e.Dates(block, e.language), func(found page.Value) bool { return view.AreClose(found.Value, declared) }) {
			return declared
		}
	}
	Overrule(diagnostics, "datePublished", declared, shown.date.Value)
	return shown.date.Value
}

func (e *Evidence) parseDate(text string) string {
	return date.Parse(text[:min(len(text), view.MaxLine)], e.language)
}

func (e *Evidence) declaredDate() string {
	var candidates []string
	for _, work := range e.works {
		// Of a page that is no article, this is only the day on which a CMS made its record.
		if !work.Is("Page") || e.IsArticle || e.IsThread || e.Meta["article:published_time"] != "" {
			candidates = append(candidates, work.Text("datePublished", "dateCreated"))
		}
	}
	for _, tag := range publishedTags {
		candidates = append(candidates, e.Meta[tag])
	}
	if !e.isForSale() && len(e.Markup.Of(articleTypes...)) == 0 {
		candidates = append(candidates, e.Meta["datepublished"])
	}
	return firstOf(e.parseDate, candidates...)
}

var (
	publishedCue = regexp.MustCompile(`(?i)publi|pubbli|publ[ií]|posted|written|released on|\bdat[eua]|veröffentl|erstellt|geplaatst|` +
		`yayın|julkaistu|опубл|дата|发布|發布|公開|投稿|입력`)
	// otherCue labels the date of something else than the publication.
	otherCue = regexp.MustCompile(`(?i)updat|modifi|edited|review|revised|checked|aktualis|à jour|actualiz|aggiorn|обновл|更新|` +
		`\b(?:ends?|until|till|through|thru|expir\w*|valid|deadline|due|deliver\w*|arriv\w*|ships?|starts?|offer|sale|` +
		`when|bis|gültig|jusqu\w*|hasta|accessed|retrieved|release date|as of|effective)\b`)
	partSeparator = regexp.MustCompile(`[\n|·•●]| [-–—/] |\d{4}`)
)

// dateIn returns the first date that is given as the page's own. Below
// the text, where the site's footer starts, it has to say so.
func (e *Evidence) dateIn(within page.Span, needsCue bool) page.Value {
	for _, i := range e.lines(within) {
		block := &e.Blocks[i]
		for _, found := range e.Dates(block, e.language) {
			element := e.ElementAt(found.Span)
			parts := partSeparator.Split(e.Slice(page.Span{block.Span.Start(), found.Span.Start()}), -1)
			label := parts[len(parts)-1]
			if found.Span.Start() == block.Span.Start() && i > 0 && i-1 != e.Heading && isLabel(&e.Blocks[i-1]) {
				label = e.Blocks[i-1].Text
			}
			isCued := publishedCue.MatchString(label) || e.IsNear(element, view.Published, view.MaxLine)
			switch {
			case otherCue.MatchString(label), e.Is(element, view.Updated) && !e.Is(element, view.Published):
			case isCued && !isSentence(block, found):
				return found
			case needsCue:
			case e.IsNear(element, view.Date|view.Author, view.MaxLine), cuedName.MatchString(block.Text):
				return found
			case !isSentence(block, found) && block.Span.Len()-found.Span.Len() <= maxLabelLength:
				return found
			}
		}
	}
	return page.Value{}
}

// maxLabelLength, in code points, holds the words that a byline sets beside a date.
const maxLabelLength = 36

func isLabel(block *page.Block) bool {
	return block.Span.Len() <= maxLabelLength/2 && !strings.ContainsFunc(block.Text, unicode.IsDigit)
}

// isSentence reports whether a date is part of a statement, and so that of something else.
func isSentence(block *page.Block, found page.Value) bool {
	const shortestStatement = 10 // code points beside the date; fewer are an abbreviation, as "г." is
	isLong := block.Span.Len()-found.Span.Len() >= shortestStatement
	return isLong && strings.HasSuffix(block.Text, ".") && !strings.HasSuffix(block.Text, ".m.") &&
		!publishedCue.MatchString(strings.Fields(block.Text)[0])
}
