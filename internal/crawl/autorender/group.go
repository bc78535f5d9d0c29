// Package autorender learns which of a site's pages read the same without a browser.
//
// Pages are grouped by folder and template. The first of each group are read
// both ways, and if the readings agree, plain HTTP is trusted for the rest.
package autorender

import (
	"cmp"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Group names the pages that a browser is expected to treat alike.
// The zero Group is that of the pages which have no script or frame.
type Group struct {
	// Template is a digest of a page's scripts, frames, custom elements and empty containers.
	Template string `json:"template,omitempty"`
	// Folder is a digest of the folder that it lies in.
	Folder string `json:"folder,omitempty"`
}

// IsInert reports whether the group's pages hold nothing that could add to their text.
func (g Group) IsInert() bool { return g == Group{} }

// GroupOf returns the group of an HTML page as it was served.
func GroupOf(address *url.URL, doc *segment.Document) Group {
	active, mounts := map[string]bool{}, map[string]bool{}
	for node := range rootOf(doc).Descendants() {
		if behaviour := behaviourOf(node); behaviour != "" {
			active[behaviour] = true
		} else if name := mountName(node); name != "" {
			mounts[withoutNumbers(name)] = true
		}
	}
	if len(active) == 0 {
		return Group{}
	}
	// A page such as /blog/title/ or /blog/title/index.html lies in /blog.
	file := strings.TrimSuffix(strings.TrimSuffix(address.Path, "index.html"), "/")
	return Group{
		Template: page.Digest(append(slices.Sorted(maps.Keys(active)), slices.Sorted(maps.Keys(mounts))...)...),
		Folder:   page.Digest(address.Host, withoutNumbers(path.Dir(file))),
	}
}

func rootOf(doc *segment.Document) *html.Node {
	if len(doc.Elements) == 0 {
		return new(html.Node)
	}
	root := doc.Elements[0].Node
	for root.Parent != nil {
		root = root.Parent
	}
	return root
}

// behaviourOf describes what an element runs or loads, or returns "".
func behaviourOf(node *html.Node) string {
	switch node.DataAtom {
	case atom.Script:
		return describeScript(node)
	case atom.Iframe, atom.Frame, atom.Object, atom.Embed, atom.Template:
		return node.Data
	case 0:
		if node.Type == html.ElementNode && node.Namespace == "" && strings.Contains(node.Data, "-") {
			return node.Data // A custom element.
		}
	case atom.Body:
		return withoutLiterals(segment.Attr(node, "onload") + segment.Attr(node, "onpageshow"))
	}
	return ""
}

func describeScript(script *html.Node) string {
	kind, source := strings.ToLower(segment.Attr(script, "type")), segment.Attr(script, "src")
	switch {
	case source != "":
		// Only the file's name: a relative path differs from folder to folder.
		file, _, _ := strings.Cut(source, "?")
		return "file " + path.Base(file)
	case kind == "application/ld+json", script.FirstChild == nil:
		return ""
	case strings.Contains(kind, "json"):
		return "data"
	}
	return "code " + withoutLiterals(script.FirstChild.Data)
}

// mountName returns the name by which a script could find an empty container, or "" for any other element.
func mountName(node *html.Node) string {
	child := node.FirstChild
	switch {
	case node.DataAtom == atom.Span && child == nil:
		return segment.Attr(node, "class") // Its id is more often an anchor.
	case !slices.Contains(containers, node.DataAtom), child != node.LastChild:
		return ""
	case child == nil, child.Type == html.CommentNode, child.Type == html.TextNode && strings.TrimSpace(child.Data) == "":
		return cmp.Or(segment.Attr(node, "id"), segment.Attr(node, "class"))
	case child.Type == html.TextNode && len(strings.TrimSpace(child.Data)) <= maxPlaceholderBytes:
		return segment.Attr(node, "id")
	}
	return ""
}

// maxPlaceholderBytes fits "Loading, please wait…".
const maxPlaceholderBytes = 30

var (
	containers = []atom.Atom{atom.Div, atom.Main, atom.Article, atom.Section, atom.P, atom.Ul, atom.Ol, atom.Table, atom.Tbody}

	// Literals and numbers are what differs between two pages of one template.
	literals = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d+|\s+`)
	numbers  = regexp.MustCompile(`\d+`)
)

func withoutLiterals(code string) string { return literals.ReplaceAllString(code, "") }

func withoutNumbers(name string) string { return numbers.ReplaceAllString(name, "") }
