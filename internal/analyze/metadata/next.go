package metadata

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

const (
	nextWords = `next|weiter|nächste|suivante?|siguiente|successiva|próxima|volgende|następna|далее|следующая|次へ|다음`
	pageWords = `page|seite|página|pagina|strona|страница`
)

var (
	nextLabel     = regexp.MustCompile(`(?i)^(?:(?:` + nextWords + `)[\s\pP\pS]*|[›>→»])$`)
	nextPageLabel = regexp.MustCompile(`(?i)^(?:(?:` + nextWords + `) (?:` + pageWords + `)|(?:` + pageWords + `) (?:` + nextWords +
		`)|continued? (?:reading )?on (?:the )?(?:next page|page \d+)|下一页|下一頁|次のページへ?)[\s\pP\pS]*$`)
	// pageNumber matches what a site adds to an address for a further page.
	pageNumber = regexp.MustCompile(`(?i)[/?&,_.-]*(?:pagenumber|paged|page|seite|part|pg|start|offset|p)?[/=_-]?\d{1,4}(?:\.html?)?/?$`)
)

// maxLinkLabel, in code points, holds "Continued on the next page »".
const maxLinkLabel = 40

// next returns the address at which the text goes on. The next article of a blog, or
// chapter of a manual, is another text: such links have a title, and lead to no numbered page.
func (e *Evidence) next() string {
	declared, hasTitle := e.declaredNext()
	if declared != "" && (!hasTitle || e.isFurtherPage(declared)) {
		return declared
	}
	second := ""
	for i, element := range e.ElementsIn(e.Whole()) {
		if element.Node.DataAtom != atom.A || element.Span.Len() > maxLinkLabel {
			continue
		}
		label := e.Slice(element.Span)
		isNext := hasRel(element.Node, "next") || len(label) <= len("следующая »") && nextLabel.MatchString(label)
		isSecond := label == "2" && second == "" && e.IsIn(i, view.Pager)
		saysPage := strings.ContainsAny(label, " 下次") && nextPageLabel.MatchString(label)
		if !isNext && !isSecond && !saysPage {
			continue
		}
		switch target := e.otherPage(e.targetOf(i)); {
		case target == "" || e.IsNear(i, view.Comment, view.MaxLine) && !e.IsThread:
		case saysPage, isNext && e.isFurtherPage(target):
			return target
		case isSecond && e.isFurtherPage(target) && !pageNumber.MatchString(e.address.RequestURI()):
			second = target
		}
	}
	return second
}

func (e *Evidence) declaredNext() (address string, hasTitle bool) {
	if len(e.Elements) == 0 {
		return "", false
	}
	base := ""
	for section := range e.Elements[0].Node.ChildNodes() {
		for node := range section.ChildNodes() {
			href := segment.Attr(node, "href")
			switch {
			case node.DataAtom == atom.Base:
				base = cmp.Or(base, e.resolve(href))
			case node.DataAtom == atom.Link && hasRel(node, "next") && href != "":
				if from, err := url.Parse(base); err == nil && base != "" {
					if resolved, err := from.Parse(href); err == nil {
						href = resolved.String()
					}
				}
				return e.otherPage(e.resolve(href)), segment.Attr(node, "title") != ""
			}
		}
	}
	return "", false
}

// targetOf returns the address of a link as the segmenter resolved it.
func (e *Evidence) targetOf(link int) string {
	span := e.Elements[link].Span
	for _, block := range e.BlocksIn(span) {
		at, _ := slices.BinarySearchFunc(block.Links, span.Start(), func(link page.Link, start int) int { return link.Span.Start() - start })
		if at < len(block.Links) && block.Links[at].Span.Overlaps(span) {
			return block.Links[at].URL
		}
	}
	return ""
}

func hasRel(node *html.Node, relation string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(segment.Attr(node, "rel"))), relation)
}

// otherPage returns an address if it is that of another page of this site.
func (e *Evidence) otherPage(address string) string {
	target, err := page.ParseURL(address)
	if err != nil || page.IDOf(address) == page.IDOf(e.address.String()) {
		return ""
	}
	if strings.TrimPrefix(target.Hostname(), "www.") != strings.TrimPrefix(e.address.Hostname(), "www.") {
		return ""
	}
	return address
}

// isFurtherPage reports whether an address is this page's own with a page number.
func (e *Evidence) isFurtherPage(address string) bool {
	target, err := url.Parse(address)
	if err != nil || !pageNumber.MatchString(target.RequestURI()) {
		return false
	}
	trim := func(reference string) string {
		return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(reference, ".html"), "index"), "/")
	}
	own, stem := e.address.RequestURI(), trim(pageNumber.ReplaceAllString(target.RequestURI(), ""))
	return stem == trim(own) || stem != "" && stem == trim(pageNumber.ReplaceAllString(own, ""))
}
