package cite

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"semantic-browser/internal/page"
)

// Stand-ins for the characters of a page's text that a browser does not show.
const (
	// inserted takes up no room.
	inserted = '\x00'
	// typeset is shown as something else, so no term can include or adjoin it.
	typeset = '\x01'
)

// contextChars is how far from a passage its prefix and suffix are looked for.
const contextChars = 2 * maxTermChars

// linker makes the links to one page.
type linker struct {
	// base ends in "#", or in a fragment that is a route.
	base  string
	shown []rune
	text  *view
}

func newLinker(doc *Document, text []rune, v *view) *linker {
	shown := slices.Clone(text)
	for _, b := range doc.Blocks {
		for _, mark := range b.Marks {
			if standIn, hidden := standIns[mark.Kind]; hidden {
				for i := max(mark.Span.Start(), 0); i < min(mark.Span.End(), len(shown)); i++ {
					shown[i] = standIn
				}
			}
		}
	}
	return &linker{base: baseOf(doc.URL), shown: shown, text: v}
}

var standIns = map[page.MarkKind]rune{page.MarkInserted: inserted, page.MarkFormula: typeset}

func baseOf(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		parsed.User = nil
		address = parsed.String()
	}
	if route, _, _ := strings.Cut(fragment, ":~:"); strings.HasPrefix(route, "/") || strings.HasPrefix(route, "!") {
		return address + "#" + route
	}
	return address + "#"
}

// links returns a link to each of the spans, which are one quote's, in page
// order. A browser goes to the first match, so each link has as much context as
// sets it apart from those before, and no more, since any term may fail to match.
func (l *linker) links(spans []page.Span) []string {
	links, taken := make([]string, len(spans)), map[string]bool{}
	for i, span := range spans {
		options := l.directives(span, i == 0)
		free := slices.IndexFunc(options, func(d directive) bool { return !taken[d.target()] })
		if free < 0 {
			free = len(options) - 1
		}
		links[i] = strings.TrimSuffix(l.base+options[free].String(), "#")
		for _, d := range options {
			taken[d.target()] = true
		}
	}
	return links
}

// directives lists the ways to point at a span, by growing context.
func (l *linker) directives(span page.Span, isFirst bool) (options []directive) {
	bare := directiveFor(l.show(span.Start(), span.End()))
	if isFirst && l.standsAlone(span, bare) {
		options = append(options, bare)
	}
	before := l.show(max(span.Start()-contextChars, 0), span.Start())
	after := l.show(span.End(), min(span.End()+contextChars, len(l.shown)))

	d := bare
	d.prefix, d.suffix = prefixIn(strings.TrimRight(before, " ")), suffixIn(strings.TrimLeft(after, " "))
	if d.prefix != "" || d.end == "" && d.suffix != "" {
		options = append(options, d)
	}
	d.prefix = prefixIn(strings.TrimRightFunc(before, unicode.IsSpace))
	options = append(options, d)
	d.suffix = suffixIn(strings.TrimLeftFunc(after, unicode.IsSpace))
	return append(options, d)
}

// standsAlone reports whether a span needs no context: a browser sees word
// boundaries at its ends, and does not meet its first words earlier on the page.
func (l *linker) standsAlone(span page.Span, d directive) bool {
	for _, edge := range span {
		if edge > 0 && edge < len(l.shown) && isWordPart(l.shown[edge-1]) && isWordPart(l.shown[edge]) {
			return false
		}
	}
	for first := range l.text.find(l.text.idsOf(lex([]rune(d.start)))) {
		return l.text.spanOf(first).Start() >= span.Start()
	}
	return true
}

func isWordPart(r rune) bool { return r == inserted || unicode.In(r, unicode.L, unicode.N, unicode.M) }

func (l *linker) show(start, end int) string {
	return strings.ReplaceAll(string(l.shown[start:end]), string(inserted), "")
}

func prefixIn(before string) string {
	return tail([]rune(before[strings.LastIndexAny(before, lineEnds)+1:]))
}

func suffixIn(after string) string {
	if end := strings.IndexAny(after, lineEnds); end >= 0 {
		after = after[:end]
	}
	return head([]rune(after))
}

const lineEnds = "\n\r\t" + string(typeset)
