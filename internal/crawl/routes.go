package crawl

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

const (
	codeFragmentRoutes = "fragment_routes"
	// maxRoutesShown are enough for a caller to see the pattern.
	maxRoutesShown = 10
	// maxRouteDiagnostics keeps a site that has such links on every page from filling the crawl's row.
	maxRouteDiagnostics = 5
)

// routesOf returns a page's links to itself whose fragments seem to be an app's routes, and yet are
// no part of a page's id. Such a fragment leads to no element. It holds a parameter or a path, or
// else the page has several and scripts may have made its content.
func routesOf(r *reading) []string {
	own, _, _ := strings.Cut(r.Snapshot.URL(), "#")
	var fragments []string
	for _, link := range r.Document.Links {
		if address, fragment, _ := strings.Cut(link, "#"); address == own && isPlainFragment(fragment) {
			fragments = append(fragments, fragment)
		}
	}
	if !r.isRendered() {
		fragments = slices.DeleteFunc(fragments, func(fragment string) bool { return !hasParts(fragment) })
	}
	if len(fragments) == 0 || len(r.Document.Elements) == 0 {
		return nil
	}
	targets, hasScripts := targetsIn(r.Document.Elements[0].Node)
	fragments = slices.DeleteFunc(fragments, func(fragment string) bool {
		plain, _ := url.PathUnescape(fragment)
		return targets[fragment] || targets[plain]
	})
	if !hasScripts && !r.isRendered() || len(fragments) == 1 && !hasParts(fragments[0]) {
		return nil
	}
	routes := make([]string, min(len(fragments), maxRoutesShown))
	for i := range routes {
		routes[i] = own + "#" + fragments[i]
	}
	return routes
}

// isPlainFragment leaves out those that browsers follow without an element, and those that are crawled as pages.
func isPlainFragment(fragment string) bool {
	return fragment != "" && !strings.EqualFold(fragment, "top") && !strings.HasPrefix(fragment, ":~:") && !page.IsRoute(fragment)
}

func hasParts(fragment string) bool { return strings.ContainsAny(fragment, "=/?") }

// targetsIn returns the ids and names of all the elements of a node's document.
func targetsIn(node *html.Node) (targets map[string]bool, hasScripts bool) {
	for node.Parent != nil {
		node = node.Parent
	}
	targets = map[string]bool{}
	for element := range node.Descendants() {
		if element.Type == html.ElementNode {
			targets[segment.Attr(element, "id")], targets[segment.Attr(element, "name")] = true, true
			hasScripts = hasScripts || element.Data == "script"
		}
	}
	delete(targets, "")
	return targets, hasScripts
}

func (c *change) noteRoutes(routes []string) {
	noted := 0
	for _, line := range c.Diagnostics {
		if strings.HasPrefix(line, codeFragmentRoutes) {
			noted++
		}
	}
	if len(routes) > 0 && noted < maxRouteDiagnostics {
		c.Diagnostics.Add(codeFragmentRoutes, "these links seem to lead to other views of an app, which were not crawled, "+
			"since only a fragment that starts with #/ or #! makes a page of its own; read each by itself: %.2000s", strings.Join(routes, " "))
	}
}
