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

// IsRewording reports whether two titles have at least half their words in common.
func IsRewording(a, b string) bool { return view.Overlap(a, b) >= 0.5 }

func (e *Evidence) headingText() string {
	if e.Heading == view.None {
		return ""
	}
	return shorten(view.Squeeze(e.Blocks[e.Heading].Text))
}

// titleHeading takes the classifier's title, unless that is the site's name. Otherwise it takes
// the heading that repeats the page's title tag, or the first main heading of the highest rank.
func (e *Evidence) titleHeading() int {
	parts := titleSeparator.Split(e.withoutSite(shorten(e.Meta["title"]), ""), -1)
	first, last := view.Fold(parts[0]), view.Fold(parts[len(parts)-1])
	chosen, repeated, highest, seen := view.None, view.None, view.None, 0
	for i := range e.Blocks {
		block := &e.Blocks[i]
		if block.Role == page.RoleTitle && !e.isSite(block.Text) {
			chosen = i
		}
		if block.Kind != page.KindHeading || seen == maxHeadings {
			continue
		}
		if seen++; e.isSite(block.Text) {
			continue
		}
		if repeated == view.None && first != "" && view.Fold(block.Text) == first {
			repeated = i
		}
		outranks := highest == view.None || block.Level < e.Blocks[highest].Level
		if outranks && block.IsMain() {
			highest = i
		}
	}
	switch {
	case repeated == view.None && chosen == view.None:
		return highest
	case repeated == view.None:
		return chosen
	case chosen == view.None, len(parts) > 1 && view.Fold(e.Blocks[chosen].Text) == last:
		// A book may head each chapter with its own name, as it ends each title with it.
		return repeated
	}
	return chosen
}

// title prefers the headline that readers see to the wording that is meant for search engines.
// Outside articles, a heading that is about something else is a slogan or a section's.
func (e *Evidence) title() string {
	heading := e.headingText()
	declared := slices.Concat([]string{e.Meta["citation_title"]}, e.declared("headline"),
		[]string{e.Meta["og:title"], e.Meta["twitter:title"], e.Meta["title"], e.Meta["dc.title"]})
	var names []string
	for _, candidate := range declared {
		if name := e.withoutSite(shorten(candidate), heading); name != "" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return cmp.Or(heading, shorten(cmp.Or(declared...)))
	}
	if heading == "" || e.Meta["citation_title"] != "" || e.SourceType != "" {
		return names[0]
	}
	heading = e.withoutSite(heading, "")
	shown, first := view.Fold(heading), view.Fold(names[0])
	same := slices.IndexFunc(names, func(name string) bool { return view.Fold(name) == shown })
	switch {
	case same >= 0 && !e.IsThread:
		return names[same] // Without the capitals that a theme may add.
	case e.Blocks[e.Heading].Level != 1, strings.Contains(shown, first):
		return names[0] // The heading adds a label, a number or a date.
	case e.IsArticle && view.Overlap(heading, names[0]) > 0, strings.Contains(first, shown):
		return heading
	case slices.ContainsFunc(names, func(name string) bool { return IsRewording(name, heading) }):
		return heading
	}
	return names[0]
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
