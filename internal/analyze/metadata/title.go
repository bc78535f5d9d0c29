package metadata

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// maxTitleLength, in code points, is beyond the longest titles of papers.
const maxTitleLength = 300

// titleSeparator parts a page's name from its site's.
var titleSeparator = regexp.MustCompile(` (?:[-–—|·•»«/~]|::|>>?) |[|｜]`)

// titleHeading returns the index of the title, or else of the first main heading of the highest rank, or -1.
func titleHeading(doc *segment.Document) int {
	best := -1
	for i := range doc.Blocks {
		if doc.Blocks[i].Role == page.RoleTitle {
			return i
		}
		if block := &doc.Blocks[i]; block.Kind == page.KindHeading && block.IsMain() && (best < 0 || block.Level < doc.Blocks[best].Level) {
			best = i
		}
	}
	return best
}

// title takes the declared title, less the name of the site where the page shows which part that is.
func title(doc *segment.Document, linked linkedData, heading int, address string) string {
	shown := ""
	if heading >= 0 {
		shown = doc.Blocks[heading].Text
	}
	sites := siteNames(address, doc.Meta["og:site_name"], doc.Meta["application-name"], linked.site)
	declared := []string{doc.Meta["citation_title"], linked.headline, doc.Meta["og:title"], doc.Meta["twitter:title"], doc.Meta["title"], doc.Meta["dc.title"]}
	specific := firstOf(func(candidate string) string {
		return withoutSite(shorten(candidate), shown, sites)
	}, declared...)
	return shorten(cmp.Or(specific, shown, cmp.Or(declared...)))
}

func siteNames(address string, declared ...string) []string {
	if parsed, err := url.Parse(address); err == nil {
		host := strings.TrimPrefix(parsed.Hostname(), "www.")
		labels := strings.Split(host, ".")
		declared = append(declared, host, labels[max(0, len(labels)-2)])
	}
	var names []string
	for _, name := range declared {
		if name = fold(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// withoutSite returns "" for a title that is only the site's name.
func withoutSite(title, heading string, sites []string) string {
	isSite := func(part string) bool { return slices.Contains(sites, fold(part)) }
	if isSite(title) {
		return ""
	}
	heading = fold(heading)
	if fold(title) == heading {
		return title
	}
	cuts := titleSeparator.FindAllStringIndex(title, -1)
	for _, cut := range cuts {
		before, after := strings.TrimSpace(title[:cut[0]]), strings.TrimSpace(title[cut[1]:])
		switch {
		case before == "" || after == "":
		case isSite(after), fold(before) == heading && !isSite(before):
			return before
		case isSite(before) && len(cuts) == 1, fold(after) == heading && len(after) > len(before):
			return after
		}
	}
	return title
}

// fold keeps letters and digits, in lower case.
func fold(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsLetter(char) || unicode.IsDigit(char) {
			return unicode.ToLower(char)
		}
		return -1
	}, text)
}

func shorten(title string) string {
	if runes := []rune(title); len(runes) > maxTitleLength {
		return string(runes[:maxTitleLength-1]) + "…"
	}
	return title
}
