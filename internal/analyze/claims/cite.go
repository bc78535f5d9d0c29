package claims

import (
	"context"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"semantic-browser/internal/analyze/until"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/sentence"
)

var (
	bareURL = regexp.MustCompile(`https?://[^\s<>"\]]*[^\s<>"\].,;:!?)'”]`)
	// noteMark is "[3]" in a sentence, and noteLabel "[3]" or "3." before a footnote.
	noteMark  = regexp.MustCompile(`\[\^?(\d{1,3}(?:, ?\d{1,3})*)\]`)
	noteLabel = regexp.MustCompile(`^(?:\[\^?(\d{1,3})\]|(\d{1,3})[.)]? )`)

	noteHeadings = sentence.NewPhrases(`references, notes, footnotes, endnotes, sources, citations, bibliography, works cited`)
	sourceWords  = sentence.NewPhrases(`report, reported, study, survey, source, paper, research, census, poll, analysis, statement,
		data, figures, statistics, records, results, minutes, announcement, announced, filing, press release, according to, said, wrote, found`)
	// topicFolders hold pages about a word, not sources for a statement.
	topicFolders = sentence.Set(`wiki tag tags topic topics category categories author authors glossary search user users people`)
)

// cite relates each claim to the addresses of its sources.
func (f *finder) cite(ctx context.Context, out *relations, s *site) {
	for _, claim := range until.Done(ctx, f.claims) {
		for _, place := range until.Done(ctx, claim.reaches) {
			links := linksIn(place.block, place.span)
			for _, link := range links {
				out.add(page.RelationCites, claim.ID, f.citedBy(s, place.block, link, claim.Speaker))
			}
			text := f.texts.slice(place.block, place.span)
			for _, number := range bareMarks(place, text) {
				out.add(page.RelationCites, claim.ID, s.numberedSource(number))
			}
			if len(links) == 0 && len(marksIn(place.block, place.span)) == 0 && claim.prose != nil {
				out.add(page.RelationCites, claim.ID, writtenAddress(text))
			}
		}
	}
}

// writtenAddress returns the first address that a text spells out, or "" for none, or one like "http://#top".
func writtenAddress(text string) string {
	address := bareURL.FindString(text)
	if _, err := page.ParseURL(address); err != nil {
		return ""
	}
	return address
}

// bareMarks returns the numbers of the marks like "[3]" that are neither linked nor code.
func bareMarks(place reach, text string) []string {
	var numbers []string
	bracket, offset := place.span.Start(), 0
	for _, match := range noteMark.FindAllStringSubmatchIndex(text, -1) {
		bracket, offset = bracket+utf8.RuneCountInString(text[offset:match[0]]), match[0]
		if isBare(place, bracket) {
			numbers = append(numbers, strings.Fields(strings.ReplaceAll(text[match[2]:match[3]], ",", " "))...)
		}
	}
	return numbers
}

func isBare(place reach, bracket int) bool {
	before := page.Span{place.span.Start(), bracket + len("[1")}
	links, marks := linksIn(place.block, before), marksIn(place.block, before)
	isLinked := len(links) > 0 && links[len(links)-1].Span.End() > bracket
	isCode := len(marks) > 0 && marks[len(marks)-1].Kind == page.MarkCode && marks[len(marks)-1].Span.End() > bracket
	return !isLinked && !isCode
}

// citedBy returns the address that a link cites, or "" if it only leads somewhere.
func (f *finder) citedBy(s *site, block *page.Block, link page.Link, speaker string) string {
	label := f.texts.slice(block, link.Span)
	address, err := page.ParseURL(link.URL)
	if fragment, staysHere := s.fragmentOf(link.URL); staysHere {
		note, known := s.byAnchor[fragment]
		if !known || s.blocks[note].Role != page.RoleFootnote && !isNoteMark(label) {
			return ""
		}
		if source := s.sourceOf(note); source != "" || err != nil {
			return source
		}
		return link.URL
	}
	if err != nil || isRemark(label) || hostOf(address) == s.host && isCrossReference(address, label, speaker) {
		return ""
	}
	return link.URL
}

func isNoteMark(label string) bool {
	const longestMark = 3 // A year is no mark.
	return strings.HasPrefix(label, "[") ||
		label != "" && utf8.RuneCountInString(label) <= longestMark && strings.Trim(label, "0123456789⁰¹²³⁴⁵⁶⁷⁸⁹*†") == ""
}

// isRemark recognises an editor's "[citation needed]".
func isRemark(label string) bool { return strings.HasSuffix(strings.TrimSuffix(label, "]"), " needed") }

// isCrossReference reports whether a link within the site explains its words rather than backs the sentence.
func isCrossReference(address *url.URL, label, speaker string) bool {
	if isTopic(address) {
		return true
	}
	tokens := sentence.Tokens(label)
	if label != "" && strings.Contains(speaker, label) || sourceWords.In(tokens) || path.Ext(address.Path) == ".pdf" || isNoteMark(label) {
		return false
	}
	// A link on a name or a term has few words; one on a statement has more.
	const longestTerm = 4
	return len(tokens) <= longestTerm || address.Fragment != ""
}
