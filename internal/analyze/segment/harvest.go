package segment

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// harvestAll collects the links and metadata of a subtree that shows no text.
func (w *walker) harvestAll(node *html.Node) {
	if node.Type != html.ElementNode || node.DataAtom == atom.Template || node.DataAtom == atom.Svg {
		return
	}
	outer := w.at
	if frame := Attr(node, page.AttrFrame); frame != "" {
		w.at.base, w.at.inFrame = newBase(frame), true
	}
	w.harvest(node)
	for child := node.FirstChild; child != nil; child = child.NextSibling {
		w.harvestAll(child)
	}
	w.at.base, w.at.inFrame = outer.base, outer.inFrame
	if href := Attr(node, "href"); node.DataAtom == atom.Base && href != "" && !w.baseDeclared && !w.at.inFrame {
		w.baseDeclared = true
		if resolved := w.at.base.resolve(href); isWebURL(resolved) {
			*w.at.base = *newBase(resolved)
		}
	}
}

func (w *walker) harvest(node *html.Node) {
	switch node.DataAtom {
	case atom.A, atom.Area:
		if href, found := lookup(node, "href"); found {
			w.noteLink(href)
		}
	case atom.Frame:
		w.noteLink(Attr(node, "src"))
	case atom.Style:
		if media := Attr(node, "media"); !w.composed && node.FirstChild != nil && (media == "" || media == "all" || media == "screen") {
			w.sheets.read(node.FirstChild.Data)
		}
	case atom.Title:
		w.setMeta("title", allText(node))
	case atom.Meta:
		for _, key := range [...]string{"name", "property", "itemprop", "http-equiv"} {
			w.setMeta(strings.ToLower(strings.TrimSpace(Attr(node, key))), Attr(node, "content"))
		}
	case atom.Link:
		if href := Attr(node, "href"); href != "" && strings.EqualFold(Attr(node, "rel"), "canonical") {
			w.setMeta("canonical", w.at.base.resolve(href))
		}
	case atom.Script:
		if node.FirstChild != nil && !w.at.inFrame && strings.HasPrefix(strings.ToLower(Attr(node, "type")), "application/ld+json") {
			w.doc.JSONLD = append(w.doc.JSONLD, strings.TrimSpace(node.FirstChild.Data))
		}
	}
}

// maxMetaLength bounds the names that may gather several values.
const maxMetaLength = 2048

// setMeta keeps the first value of a name, except that authors and robots rules add up.
func (w *walker) setMeta(name, value string) {
	if name == "" || w.at.inFrame || page.IsSecretName(name) {
		return
	}
	value = squeeze(value)
	switch first := w.doc.Meta[name]; {
	case value == "":
	case first == "":
		w.doc.Meta[name] = value
	case (name == "citation_author" || name == "dc.creator") && len(first) < maxMetaLength:
		w.doc.Meta[name] = first + "; " + value
	case name == "robots" && len(first) < maxMetaLength:
		w.doc.Meta[name] = first + ", " + value
	}
}

// noteLink returns the absolute form of a link, or "" if it leads nowhere.
func (w *walker) noteLink(href string) string {
	if !w.affordLink(w.at.base.url.Path) {
		return ""
	}
	link := w.at.base.resolve(href)
	if !w.affordLink(link) {
		return ""
	}
	if isWebURL(link) && !w.seenLinks[link] {
		w.seenLinks[link] = true
		w.doc.Links = append(w.doc.Links, link)
	}
	return link
}

func (w *walker) affordLink(link string) bool {
	if w.linkBudget < 0 {
		return false
	}
	if w.linkBudget -= len(link); w.linkBudget < 0 {
		w.doc.Diagnostics.Add("links_truncated", "the page's links are far longer than the page, so the later ones were left out")
	}
	return w.linkBudget >= 0
}

func isWebURL(link string) bool {
	return strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "http://")
}

// base resolves links.
type base struct {
	url *url.URL
	// origin and document are the URL up to its path, and up to its fragment.
	origin, document string
}

func newBase(address string) *base {
	parsed, err := page.ParseURL(address)
	if err != nil {
		return &base{url: &url.URL{}}
	}
	parsed.User, parsed.Fragment, parsed.RawFragment = nil, "", ""
	return &base{url: parsed, origin: parsed.Scheme + "://" + parsed.Host, document: parsed.String()}
}

// asBrowsersRead drops the line breaks in an href, and escapes its spaces.
var asBrowsersRead = strings.NewReplacer("\n", "", "\r", "", "\t", "", " ", "%20")

// resolve returns an absolute URL that may be followed, or "".
func (b *base) resolve(href string) string {
	if href = strings.TrimSpace(href); len(href) > page.MaxURLLength {
		return ""
	}
	if link, ok := b.resolvePlain(href); ok {
		return link
	}
	link, err := b.url.Parse(page.EscapeStrayPercents(asBrowsersRead.Replace(href)))
	if err != nil {
		return ""
	}
	link.User = nil
	lacksHost := link.Host == "" && link.Scheme != "mailto" && link.Scheme != "tel"
	if address := link.String(); page.IsFollowable(address) && !lacksHost {
		return address
	}
	return ""
}

// resolvePlain resolves the nine links in ten that need no parsing.
func (b *base) resolvePlain(href string) (string, bool) {
	if b.origin == "" || len(href) < 2 || !isPlain(strings.TrimPrefix(href, b.origin)) {
		return "", false
	}
	switch {
	case href[0] == '#':
		return b.document + href, true
	case href[0] == '/' && href[1] != '/':
		return b.origin + href, true
	}
	rest, found := strings.CutPrefix(href, b.origin)
	return href, found && strings.HasPrefix(rest, "/")
}

// isPlain reports whether a reference has nothing to escape, and no dot segments.
func isPlain(reference string) bool {
	for i := range len(reference) {
		switch char := reference[i]; {
		case 'a' <= char && char <= 'z', 'A' <= char && char <= 'Z', '-' <= char && char <= '9':
		case char == '_', char == '=', char == '&', char == '?', char == '#':
		default:
			return false
		}
	}
	return !strings.Contains(reference, "/.")
}
