package metadata

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

const (
	// maxTitleLength, in code points, is beyond the longest titles of papers.
	maxTitleLength = 300
	// maxHeadings are compared with the declared title. A page's own is among its first.
	maxHeadings = 200
)

// titleSeparator parts a page's name from its site's or its section's.
var titleSeparator = regexp.MustCompile(` (?:[-–—|·•»«/~]|::|>>?) |[|｜]`)

// isRewording reports whether two titles have at least half their words in common.
func isRewording(a, b string) bool { return view.Overlap(a, b) >= 0.5 }

func (e *Evidence) headingText() string {
	if e.Heading == view.None {
		return ""
	}
	return shorten(view.Squeeze(e.Blocks[e.Heading].Text))
}

// titleHeading takes the classifier's title, unless that is the site's name. Otherwise it takes
// the heading that repeats the page's title tag, or the first main heading of the highest rank.
func (e *Evidence) titleHeading() int {
	named := view.Fold(e.withoutSite(shorten(e.Meta["title"]), ""))
	repeated, highest, seen := view.None, view.None, 0
	for i := range e.Blocks {
		block := &e.Blocks[i]
		if block.Kind != page.KindHeading && block.Role != page.RoleTitle {
			continue
		}
		if seen++; seen > maxHeadings && block.Role != page.RoleTitle || e.isSite(block.Text) {
			continue
		}
		if block.Role == page.RoleTitle {
			return i
		}
		if repeated == view.None && named != "" && view.Fold(block.Text) == named {
			repeated = i
		}
		if block.IsMain() && (highest == view.None || block.Level < e.Blocks[highest].Level) {
			highest = i
		}
	}
	if repeated != view.None {
		return repeated
	}
	return highest
}

// title prefers the heading that readers see to the wording that is meant for search engines,
// unless the heading is about something else, as a slogan or a section's is.
func (e *Evidence) title() string {
	heading := e.headingText()
	declared := slices.Concat([]string{e.Meta["citation_title"]}, e.declared("headline"),
		[]string{e.Meta["og:title"], e.Meta["twitter:title"], e.Meta["title"], e.Meta["dc.title"]})
	var named []string
	for _, candidate := range declared {
		if name := e.withoutSite(shorten(candidate), heading); name != "" {
			named = append(named, name)
		}
	}
	switch {
	case len(named) == 0:
		return cmp.Or(heading, shorten(cmp.Or(declared...)))
	case heading == "" || e.Meta["citation_title"] != "" || e.SourceType != "":
		return named[0]
	}
	if same := slices.IndexFunc(named, func(name string) bool { return view.Fold(name) == view.Fold(heading) }); same >= 0 {
		return named[same] // Without the capitals or the numbering that a theme may add.
	}
	isHeadline := e.Blocks[e.Heading].Level == 1 || e.Blocks[e.Heading].Role == page.RoleTitle
	if isHeadline && !e.IsThread && slices.ContainsFunc(named, func(name string) bool { return isRewording(name, heading) }) {
		return heading
	}
	return named[0]
}

func (e *Evidence) siteNames() []string {
	host := strings.TrimPrefix(e.address.Hostname(), "www.")
	// Of docs.quay.example, "quay" is the site's name and "docs" is not.
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	label, _, _ := strings.Cut(domain, ".")
	names := []string{host, domain, label, e.Meta["og:site_name"], e.Meta["application-name"]}
	for _, site := range e.Markup.Of("WebSite") {
		names = append(names, site.Text("name"))
	}
	for _, work := range e.Markup.Of(articleTypes...) {
		if publisher := work.Value("publisher"); !publisher.Node.Is("Person") {
			names = append(names, publisher.Name())
		}
	}
	for i, name := range names {
		names[i] = foldSite(name)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func foldSite(name string) string { return strings.TrimPrefix(view.Fold(shorten(name)), "the") }

func (e *Evidence) isSite(name string) bool {
	_, found := slices.BinarySearch(e.sites, foldSite(name))
	return found
}

// withoutSite returns "" for a title that is only the site's name.
func (e *Evidence) withoutSite(title, heading string) string {
	if e.isSite(title) {
		return ""
	}
	heading = view.Fold(heading)
	cuts := titleSeparator.FindAllStringIndex(title, -1)
	for _, cut := range cuts {
		before, after := strings.TrimSpace(title[:cut[0]]), strings.TrimSpace(title[cut[1]:])
		switch {
		case before == "" || after == "":
		case e.isSite(before):
			return e.withoutSite(after, heading)
		case e.isSite(after) && view.Fold(before) != heading:
			return e.withoutSite(before, heading)
		case view.Fold(before) == heading:
			return before
		case view.Fold(after) == heading && len(after) > len(before):
			return after
		}
	}
	if view.Fold(title) == heading {
		return title
	}
	// A dash may be the title's own, but a bar is not.
	first, _, _ := strings.Cut(title, " | ")
	return first
}

func shorten(title string) string {
	count := 0
	for offset := range title {
		if count++; count == maxTitleLength && len(title)-offset > len("…") {
			return title[:offset] + "…"
		}
	}
	return title
}
