package metadata

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

// A byline stands within so many blocks before and after the title, or after the text.
const blocksBefore, blocksAfter = 4, 10

// byline is what the page shows of its author and date.
type byline struct {
	author string
	// isCredited says that words, such as "By", introduce the author.
	isCredited bool
	date       page.Value
}

func (e *Evidence) readByline() byline {
	if e.IsThread {
		return byline{author: e.Posts[0].Author.Value, date: e.Posts[0].Date}
	}
	first := slices.IndexFunc(e.Blocks, func(block page.Block) bool { return block.IsMain() })
	if first < 0 {
		return byline{}
	}
	last := len(e.Blocks) - 1
	for !e.Blocks[last].IsMain() {
		last--
	}
	if e.Heading != view.None && (e.Heading < first+blocksAfter || e.Blocks[e.Heading].Role == page.RoleTitle) {
		first = e.Heading
	}
	below, above := e.Around(first, e.endOfHead(first)), e.Around(first-blocksBefore, first-1)
	foot := e.Around(max(last-1, first+blocksAfter+1), last+blocksBefore)

	if e.isForSale() || e.isListing(below) {
		return byline{}
	}
	b := byline{author: cmp.Or(e.creditedName(below), e.creditedName(above))}
	b.isCredited = b.author != ""
	if b.author == "" {
		b.author = cmp.Or(e.markedName(below), e.markedName(above), e.markedName(foot), e.onlyAuthorLink())
	}
	b.date = cmp.Or(e.dateIn(below, false), e.dateIn(above, false), e.dateIn(foot, true))
	return b
}

// endOfHead returns the last block that may be a byline's. A standfirst and a caption may come before it.
func (e *Evidence) endOfHead(title int) int {
	paragraphs := 0
	for i, block := range e.BlocksIn(e.Around(title, title+blocksAfter)) {
		if block.Span.Len() > view.MaxLine {
			if paragraphs++; paragraphs > 2 {
				return i
			}
		}
	}
	return title + blocksAfter
}

// isListing reports whether the title is followed by the headline of another page, whose byline comes next.
func (e *Evidence) isListing(below page.Span) bool {
	if e.declares(articleTypes...) {
		return false
	}
	for i, block := range e.BlocksIn(below) {
		if len(e.Dates(block, e.language)) > 0 || cuedName.MatchString(block.Text[:min(len(block.Text), view.MaxLine)]) {
			return false
		}
		href, isLink := e.LinkAt(block.Span)
		if i != e.Heading && block.Kind == page.KindHeading && isLink && !strings.HasPrefix(href, "#") && !authorAddress.MatchString(href) {
			return strings.Count(block.Text, " ") > 2
		}
	}
	return false
}

// isBeside reports whether an element belongs to the site or to another text than the page's own.
func (e *Evidence) isBeside(element int) bool {
	return e.IsIn(element, view.Chrome|view.Aside) || e.IsNear(element, view.Comment, 2*view.MaxLine)
}

// lines yields the blocks of a span that may be part of a byline.
func (e *Evidence) lines(span page.Span) (indexes []int) {
	for i, block := range e.BlocksIn(span) {
		isQuoted := block.Role == page.RoleQuote || block.Role == page.RoleFigure || block.Kind == page.KindCode
		if !isQuoted && i != e.Heading && block.Span.Len() <= view.MaxLine && !e.isBeside(e.ElementAt(block.Span)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// creditedName returns the names that follow a word such as "By", in its block or in the next.
func (e *Evidence) creditedName(within page.Span) string {
	for _, i := range e.lines(within) {
		block := &e.Blocks[i]
		if onlyCue.MatchString(block.Text) && i+1 < len(e.Blocks) {
			if name := cleanName(e.Blocks[i+1].Text); looksLikeName(name) {
				return name
			}
		}
		match := cuedName.FindStringSubmatchIndex(block.Text)
		if match == nil || block.Kind == page.KindHeading && block.Level <= 2 {
			continue
		}
		names := e.Part(block.Span, match[2], match[3])
		// Where a name has an element of its own, what follows is a role or a date, unless it is another name.
		for _, element := range e.ElementsIn(names) {
			rest := e.Slice(page.Span{element.Span.End(), names.End()})
			if element.Span.Start() == names.Start() && strings.Contains(e.Slice(element.Span), " ") && !listGoesOn.MatchString(rest) {
				return cleanName(e.Slice(element.Span))
			}
		}
		name := e.Slice(names)
		if whole := cleanName(block.Text[match[2]:]); len(whole) < len(name) {
			name = whole
		}
		if name != "" {
			return name
		}
	}
	return ""
}

var authorAddress = regexp.MustCompile(`(?i)/(?:authors?|autor(?:en|es)?|auteurs?|contributors?|writers?|staff|people)/[^/]`)

func (e *Evidence) isAuthorLink(element int) bool {
	if e.Elements[element].Node.DataAtom != atom.A {
		return false
	}
	return e.Attr(element, "rel") == "author" || authorAddress.MatchString(e.Attr(element, "href"))
}

// markedName returns the name in the first element that is marked as an author's.
func (e *Evidence) markedName(within page.Span) string {
	loose := ""
	for i, element := range e.ElementsIn(within) {
		isMarked := e.IsNear(i, view.Author, 4*view.MaxLine)
		if element.Span.Len() > view.MaxLine || e.Is(i, view.About) && !e.Is(i, view.Name) || e.isBeside(i) {
			continue
		}
		if !isMarked && !e.isAuthorLink(i) {
			continue
		}
		name := cleanName(e.Slice(element.Span))
		first, _, _ := strings.Cut(name, ",") // Degrees may follow.
		isExact := e.isAuthorLink(i) || e.Is(i, view.Name) || e.Is(i, view.Author) && element.Node.DataAtom == atom.A
		switch {
		case isExact && name != "" && (looksLikeName(first) || !strings.Contains(first, " ")):
			return name
		case loose == "" && looksLikeName(name):
			loose = name
		}
	}
	return loose
}

// onlyAuthorLink returns the name of the one person whom an article links to as an author.
func (e *Evidence) onlyAuthorLink() string {
	if e.Meta["og:type"] != "article" && !e.declares(articleTypes...) {
		return ""
	}
	only := ""
	for i, element := range e.ElementsIn(e.Whole()) {
		if element.Span.Len() > maxAuthorLength || !e.isAuthorLink(i) || e.isBeside(i) {
			continue
		}
		if name := cleanName(e.Slice(element.Span)); looksLikeName(name) {
			if only != "" && only != name {
				return ""
			}
			only = name
		}
	}
	return only
}
