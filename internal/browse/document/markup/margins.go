package markup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"semantic-browser/internal/page"
)

// Margins gather what stands outside a document's running text, and count what was not read. A kind is a plural noun.
type Margins struct {
	notes   []string
	aside   map[string][]string
	running map[string]bool
	skipped map[string]int
}

// Note keeps the blocks of a footnote or endnote, and returns the HTML of its mark in the text.
func (m *Margins) Note(blocks string) string {
	m.notes = append(m.notes, blocks)
	return fmt.Sprintf(`<sup><a href="#fn%d" role="doc-noteref">%[1]d</a></sup>`, len(m.notes))
}

// SetAside keeps blocks that are not main content.
func (m *Margins) SetAside(kind, blocks string) {
	if blocks == "" {
		return
	}
	if m.aside == nil {
		m.aside = map[string][]string{}
	}
	m.aside[kind] = append(m.aside[kind], blocks)
}

// Running keeps the blocks of a page's header or footer, once.
func (m *Margins) Running(blocks string) {
	if m.running == nil {
		m.running = map[string]bool{}
	}
	m.running[blocks] = true
}

// Skip counts something that is not read at all.
func (m *Margins) Skip(kind string) {
	if m.skipped == nil {
		m.skipped = map[string]int{}
	}
	m.skipped[kind]++
}

// Around returns the blocks of a flow with the margins after them, and says what the main content lacks.
func (m *Margins) Around(flow *Flow) (string, page.Diagnostics) {
	if len(m.notes) > 0 {
		flow.Markup(`<section class="footnotes" role="doc-endnotes"><ol>`)
		for i, blocks := range m.notes {
			flow.Markup(fmt.Sprintf("<li id=\"fn%d\">%s</li>\n", i+1, blocks))
		}
		flow.Markup("</ol></section>\n")
	}
	boilerplate := func(blocks string) {
		if blocks != "" {
			flow.Markup("<section " + page.AttrBoilerplate + ">" + blocks + "</section>\n")
		}
	}
	boilerplate(strings.Join(slices.Sorted(maps.Keys(m.running)), ""))
	counts := map[string]int{}
	for _, kind := range slices.Sorted(maps.Keys(m.aside)) {
		counts[kind] = len(m.aside[kind])
		boilerplate("<h1>" + strings.ToUpper(kind[:1]) + kind[1:] + "</h1>\n" + strings.Join(m.aside[kind], ""))
	}
	var diagnostics page.Diagnostics
	if len(counts) > 0 {
		diagnostics.Add("content_set_aside", "these are not main content, and scope=page returns them: %s", listCounts(counts))
	}
	if len(m.skipped) > 0 {
		diagnostics.Add("content_skipped", "these were not read: %s", listCounts(m.skipped))
	}
	return flow.HTML(), diagnostics
}

func listCounts(counts map[string]int) string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", kind, counts[kind]))
	}
	return strings.Join(parts, ", ")
}

// Paragraph returns the HTML of a line as a block, or "" if it is blank.
func Paragraph(inside string) string {
	if inside == "" {
		return ""
	}
	return "<p>" + inside + "</p>\n"
}

// Comment returns the blocks of a reviewer's comment after the name of its author or place.
func Comment(label, blocks string) string {
	if blocks == "" || label == "" {
		return blocks
	}
	if rest, ok := strings.CutPrefix(blocks, "<p>"); ok {
		return "<p>" + Escape(label) + ": " + rest
	}
	return Paragraph(Escape(label)+":") + blocks
}
