// Package odt converts an OpenDocument text, as it reads with its tracked changes accepted.
package odt

import (
	"cmp"
	"context"
	"strings"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
)

type document struct {
	*archive.Archive
	markup.Margins
	styles *styles
	// headings numbers the outline. counters hold those of lists, by their id and by the name of their style.
	headings markup.Counter
	counters map[string]*markup.Counter
	// repeatedCells counts those that tables have asked to be repeated.
	repeatedCells int
}

// Read converts an ODT file.
func Read(ctx context.Context, data []byte) (markup.Content, error) {
	file, err := archive.Open(ctx, data)
	if err != nil {
		return markup.Content{}, err
	}
	if file.OptionalXML("META-INF/manifest.xml").First("encryption-data") != nil {
		return markup.Content{}, markup.ErrEncrypted()
	}
	root, common := file.XML("content.xml"), file.OptionalXML("styles.xml")
	d := &document{
		Archive: file, counters: map[string]*markup.Counter{},
		styles: newStyles(common.Child("styles"), root.Child("automatic-styles")),
	}
	var flow markup.Flow
	d.blocks(&flow, root.Child("body", "text"))

	d.styles = newStyles(common.Child("styles"), common.Child("automatic-styles"))
	for _, master := range common.All("master-page") {
		for _, headerOrFooter := range master.Elements() {
			d.Running(d.html(headerOrFooter))
		}
	}
	meta := file.OptionalXML("meta.xml").Child("meta")
	text := func(name string) string { return strings.TrimSpace(meta.Child(name).Text()) }
	content := markup.Content{Title: cmp.Or(flow.Title(), text("title")), Author: cmp.Or(text("initial-creator"), text("creator"))}
	content.Body, content.Diagnostics = d.Around(&flow)
	return content, file.Err()
}

func (d *document) html(container *archive.Node) string {
	var flow markup.Flow
	d.blocks(&flow, container)
	return flow.HTML()
}

func (d *document) blocks(flow *markup.Flow, container *archive.Node) {
	for _, node := range container.Children() {
		d.block(flow, node)
	}
}

func (d *document) block(flow *markup.Flow, node *archive.Node) {
	if d.Stopped() {
		return
	}
	switch node.Name {
	case "p", "h":
		p := d.paragraph(node)
		p.write(flow, d.outlineMarker(node, p.heading))
	case "list":
		d.list(flow, node, nil, 0)
	case "table":
		d.table(flow, node)
	case "frame":
		var p paragraph
		d.frame(&p, node)
		p.write(flow, markup.Marker{})
	case "tracked-changes":
		for _, deletion := range node.All("deletion") {
			d.SetAside("tracked deletions", d.html(deletion))
		}
	case "section":
		if node.Attr("display") == "none" || node.Is("is-hidden") {
			d.SetAside("hidden passages", d.html(node))
		} else {
			d.blocks(flow, node)
		}
	case "change-info", "forms":
	default: // Indexes and shapes.
		d.blocks(flow, node)
	}
}

// outlineMarker counts a heading that stands outside any list.
func (d *document) outlineMarker(node *archive.Node, level int) markup.Marker {
	if node.Name != "h" || node.Is("is-list-header") {
		return markup.Marker{}
	}
	if node.Is("restart-numbering") {
		d.headings.Restart(level-1, node.Int("start-value", 1))
	}
	return d.headings.Next(d.styles.outline, level-1)
}

// numbering is what a list hands down to those within it.
type numbering struct {
	levels  *markup.Levels
	counter *markup.Counter
}

func (d *document) numberingOf(list *archive.Node, outer *numbering) *numbering {
	name := list.Attr("style-name")
	if outer != nil {
		return &numbering{cmp.Or(d.styles.lists[name], outer.levels), outer.counter}
	}
	name = cmp.Or(name, d.styles.of("paragraph", cmp.Or(list.First("p"), list.First("h"))).list)
	counter := d.counters["#"+list.Attr("continue-list")]
	if counter == nil && list.Is("continue-numbering") {
		counter = d.counters[name]
	}
	counter = cmp.Or(counter, &markup.Counter{})
	if d.counters[name] = counter; list.Attr("id") != "" {
		d.counters["#"+list.Attr("id")] = counter
	}
	return &numbering{cmp.Or(d.styles.lists[name], &markup.Levels{}), counter}
}

func (d *document) list(flow *markup.Flow, list *archive.Node, outer *numbering, depth int) {
	n := d.numberingOf(list, outer)
	for _, item := range list.Elements() {
		if start := item.Int("start-value", -1); start >= 0 {
			n.counter.Restart(depth, start)
		}
		isMarked := item.Name == "list-item"
		for _, node := range item.Elements() {
			switch {
			case node.Name == "list":
				d.list(flow, node, n, depth+1)
			case node.Name != "p" && node.Name != "h":
				continue
			case isMarked:
				d.paragraph(node).writeItem(flow, depth, n.counter.Next(n.levels, depth))
			default:
				var further markup.Flow
				d.paragraph(node).write(&further, markup.Marker{})
				flow.Continue(depth, further.HTML())
			}
			isMarked = false
		}
	}
}
