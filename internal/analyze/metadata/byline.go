package metadata

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

const (
	// A byline stands within so many blocks before and after the title, or after the text.
	blocksBefore, blocksAfter = 3, 8
	// maxBylineLength is the most bytes in a line of names and dates.
	maxBylineLength = 160
	// maxAuthorLength is the most bytes in one name, and maxAuthors the most names that are kept.
	maxAuthorLength, maxAuthors = 120, 20
	// maxBylineElements bounds the search of the markup around a byline.
	maxBylineElements = 400
	authorSeparator   = "; "
)

// byline is what the page shows of its author and date, best candidates first.
type byline struct{ authors, dates []string }

func readByline(doc *segment.Document, heading int) byline {
	first := slices.IndexFunc(doc.Blocks, func(block page.Block) bool { return block.IsMain() })
	if first < 0 {
		return byline{}
	}
	last := len(doc.Blocks) - 1
	for !doc.Blocks[last].IsMain() {
		last--
	}
	if heading >= 0 && (heading < first+blocksAfter || doc.Blocks[heading].Role == page.RoleTitle) {
		first = heading
	}
	var found byline
	for _, near := range [][2]int{{first, first + blocksAfter}, {first - blocksBefore, first - 1}, {last, last + blocksBefore}} {
		from, to := max(near[0], 0), min(near[1], len(doc.Blocks)-1)
		if from > to {
			continue
		}
		found.readMarkup(doc, from, to)
		if near[0] != last {
			found.readText(doc.Blocks[from : to+1])
		}
	}
	return found
}

func (b *byline) readMarkup(doc *segment.Document, from, to int) {
	if len(doc.Elements) == 0 {
		return
	}
	start := doc.Origins[from].Inner
	end := min(max(doc.Elements[doc.Origins[to].Inner].End, start), start+maxBylineElements)
	var loose []string
	for _, element := range doc.Elements[start:end] {
		node := element.Node
		marks := strings.ToLower(segment.Attr(node, "class") + " " + segment.Attr(node, "itemprop") + " " + segment.Attr(node, "rel"))
		switch {
		case strings.Contains(marks, "comment"):
		case strings.Contains(marks, "publish"), node.DataAtom == atom.Time && !containsAny(marks, []string{"updated", "modified"}):
			b.dates = append(b.dates, segment.Attr(node, "datetime"), segment.Attr(node, "content"), shortText(node))
		case containsAny(marks, []string{"author", "byline"}) && !containsAny(marks, []string{"bio", "date", "time", "role", "title", "label"}):
			if name := shortText(node); node.DataAtom == atom.A || strings.Contains(marks, "name") {
				b.authors = append(b.authors, name)
			} else {
				loose = append(loose, name)
			}
		}
	}
	for _, text := range loose {
		b.authors = append(b.authors, cmp.Or(nameAfterCue(text), leadingName.FindString(text)))
	}
}

func shortText(node *html.Node) string {
	if _, short := segment.ShortText(node, maxBylineLength); !short {
		return ""
	}
	// The parts of a byline are elements with no space between them.
	var parts []string
	for inner := range node.Descendants() {
		if inner.Type == html.TextNode {
			parts = append(parts, squeeze(inner.Data))
		}
	}
	return squeeze(strings.Join(slices.Compact(parts), " "))
}

func (b *byline) readText(blocks []page.Block) {
	for _, block := range blocks {
		if block.Kind != page.KindParagraph || len(block.Text) > maxBylineLength || block.Role == page.RoleQuote || block.Role == page.RoleFigure {
			continue
		}
		name := nameAfterCue(block.Text)
		b.authors = append(b.authors, name)
		// A date in a sentence is that of something else.
		isLabel := len(block.Text) <= maxDateLabel && !strings.HasSuffix(block.Text, ".")
		if (name != "" || isLabel || publishedCue.MatchString(block.Text)) && !updatedCue.MatchString(block.Text) {
			b.dates = append(b.dates, block.Text)
		}
	}
}

// maxDateLabel is the most bytes in a line that is little but a date.
const maxDateLabel = 48

const (
	nameWord   = `\p{Lu}[\p{L}'’.-]*`
	personName = nameWord + `(?: (?:(?:de|da|del|van|von|der|la|bin|al) )*` + nameWord + `){1,3}`
	nameList   = personName + `(?:(?:,| and| &| und| et| y) ` + personName + `)*`
	authorCues = `(?:(?:written|posted|reported|published|updated) )?by|von|par|por|door|auth?or(?:s|in)?|auteur ?`
)

var (
	cuedName     = regexp.MustCompile(`(?:^|[|·•\n] ?|\d,? )(?i:` + authorCues + `):? (` + nameList + `)(?:$|[,(\n]| [^\p{Ll}]| (?:on|am|le|el|in|for)\b)`)
	leadingName  = regexp.MustCompile(`^` + nameList)
	leadingCue   = regexp.MustCompile(`^(?i:` + authorCues + `):? `)
	dateInName   = regexp.MustCompile(` (?:Published|Updated|Posted|Last updated|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,|\d+ \p{L}+ \d{4})(?:$|\W.*)`)
	publishedCue = regexp.MustCompile(`^(?i:published|posted|date:|veröffentlicht|publié|publicado)`)
	updatedCue   = regexp.MustCompile(`^(?i:(?:last )?(?:updated|modified|edited)|(?:zuletzt )?aktualisiert|mis à jour)`)
)

func nameAfterCue(text string) string {
	match := cuedName.FindStringSubmatchIndex(text)
	if match == nil {
		return ""
	}
	name := text[match[2]:match[3]]
	// In "By Ann Lee March 3", the name runs into the date.
	if space := strings.LastIndexByte(name, ' '); monthOf(name[space+1:]) != 0 && strings.IndexFunc(text[match[3]:], unicode.IsDigit) == 1 {
		name = name[:space]
	}
	return name
}

func author(meta map[string]string, linked linkedData, shown byline) string {
	declared := []string{meta["citation_author"], linked.author, meta["author"], meta["article:author"], meta["dc.creator"], meta["dcterms.creator"], meta["parsely-author"], meta["byl"]}
	return firstOf(cleanAuthor, append(declared, shown.authors...)...)
}

// cleanAuthor rejects the profile links, handles and ids that pages give in place of a name.
func cleanAuthor(name string) string {
	if len(name) > maxAuthors*maxAuthorLength {
		return ""
	}
	name = strings.Trim(dateInName.ReplaceAllString(leadingCue.ReplaceAllString(name, ""), ""), ` ,|·-"`)
	if containsAny(name, []string{"://", "@", "www.", " author"}) || !strings.ContainsFunc(name, unicode.IsLetter) {
		return ""
	}
	return name
}
