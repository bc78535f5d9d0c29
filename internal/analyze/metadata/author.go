package metadata

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/date"
)

const (
	// maxAuthorLength is the most bytes in one name, and maxAuthors the most names that are kept.
	maxAuthorLength, maxAuthors = 120, 20
)

const (
	nameWord   = `\p{Lu}[\p{L}\p{M}'’.-]*`
	personName = nameWord + `(?: (?:(?:de|da|del|van|von|der|la|bin|al|the) )*` + nameWord + `){1,3}`
	listJoint  = `(?:,? (?:and|&|und|et|y|e|en)|,) `
	nameList   = personName + `(?:` + listJoint + personName + `)*`
	authorCues = `(?:(?:written|posted|reported|published|updated|words|story|text|article) )?by|von|par|por|door|` +
		`auth?or(?:s|in|e)?|auteur ?`
)

var (
	cuedName = regexp.MustCompile(`(?:^|[|·•\n] ?|\d,? )(?i:` + authorCues + `)(?::\s?|\s)(` + nameList + `)` +
		`(?:$|[,(\n|·•]| [^\p{Ll}]| (?:on|am|le|el|in|for|at)\b)`)
	onlyCue    = regexp.MustCompile(`^(?i:` + authorCues + `):?$`)
	leadingCue = regexp.MustCompile(`^(?i:` + authorCues + `|about the author)(?::\s*|\s+|$)`)
	onlyNames  = regexp.MustCompile(`^` + nameList + `$`)
	listGoesOn = regexp.MustCompile(`^(?:,? (?:and|&|und|et|y|e|en) |, .*(?:,| and| &) )`)
	// afterName starts what a byline sets after a name.
	afterName = regexp.MustCompile(`[\n|·•●]| [-–—/] | \d+ ?\pL|\b(?i:published|posted|(?:last )?updated|yesterday)\b| on \p{Lu}`)
	// notAName matches profile links, handles, ids and a template's unfilled fields.
	notAName = regexp.MustCompile(`://|@|www\.|\w\.(?:com|net|org)$|[{}]|(?i:\bauthors?\b|^(?:view|read|see|all|more|articles|posts) )`)
)

func looksLikeName(text string) bool { return len(text) <= view.MaxLine && onlyNames.MatchString(text) }

// cleanName takes the name out of a line that starts with one, and may go on to a date.
func cleanName(line string) string {
	if len(line) > maxAuthors*maxAuthorLength {
		return ""
	}
	name := leadingCue.ReplaceAllString(strings.TrimSpace(line), "")
	name = name[:date.Start(name)]
	if end := afterName.FindStringIndex(name); end != nil {
		name = name[:end[0]]
	}
	name = strings.TrimSuffix(strings.Trim(name, ` ,|·-–—"`), " on")
	if notAName.MatchString(name) || !strings.ContainsFunc(name, unicode.IsLetter) {
		return ""
	}
	return view.Squeeze(name)
}

var authorTags = []string{"author", "article:author", "dc.creator", "dcterms.creator", "parsely-author", "byl"}

// author takes the declared author, unless that is only the site, or an account
// that the page never shows while it credits somebody else.
func (e *Evidence) author(shown byline, diagnostics *page.Diagnostics) string {
	candidates := []string{e.Meta["citation_author"]}
	for _, work := range e.works {
		candidates = append(candidates, namesOf(work.Values("author")))
	}
	for _, tag := range authorTags {
		candidates = append(candidates, e.Meta[tag])
	}
	declared := firstOf(cleanName, slices.DeleteFunc(slices.Clone(candidates), e.isSite)...)
	switch {
	case declared == "" && shown.author == "" && (e.IsArticle || e.Meta["og:type"] == "article"):
		return firstOf(cleanName, candidates...)
	case declared == "":
		return shown.author
	case shown.isCredited && !e.mentions(declared):
		Overrule(diagnostics, "author", declared, shown.author)
		return shown.author
	}
	return declared
}

// mentions reports whether the page shows the last word of the first of some names.
func (e *Evidence) mentions(names string) bool {
	first := names[:strings.IndexAny(names+",", ",;")]
	return strings.Contains(e.Text, first[strings.LastIndexByte(first, ' ')+1:])
}

func namesOf(people []schema.Value) string {
	var names []string
	for _, person := range people[:min(len(people), maxAuthors)] {
		// An article's microdata often reaches over the teasers below it, and their authors.
		if person.Element != nil && person.Element.Parent.Parent != people[0].Element.Parent.Parent {
			break
		}
		if name := cleanName(person.Name()); name != "" && len(name) <= maxAuthorLength && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, AuthorSeparator)
}
