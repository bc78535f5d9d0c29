// Package epub converts a book: the chapters of its spine, in order.
package epub

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"semantic-browser/internal/browse/document/archive"
	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text/charset"
)

// Container is the part that every book has.
const Container = "META-INF/container.xml"

// roles are those of HTML for the kinds of element that EPUB names.
var roles = map[string]string{
	"noteref": "doc-noteref", "footnote": "doc-footnote", "endnote": "doc-footnote", "backlink": "doc-backlink",
	"endnotes": "doc-endnotes", "pagebreak": "doc-pagebreak",
}

type book struct {
	// numbers holds each chapter's place in the spine, from 1, by the name of its part.
	numbers map[string]int
	margins markup.Margins
}

// Read converts an EPUB 2 or 3 file.
func Read(ctx context.Context, data []byte) (markup.Content, error) {
	file, err := archive.Open(ctx, data)
	if err != nil {
		return markup.Content{}, err
	}
	packageName := file.XML(Container).First("rootfile").Attr("full-path")
	root := file.XML(packageName)
	b := book{numbers: map[string]int{}}
	chapters := b.spine(root, packageName)
	for _, reference := range file.OptionalXML("META-INF/encryption.xml").All("CipherReference") {
		if b.numbers[archive.Resolve("", reference.Attr("URI"))] > 0 { // Free books scramble only their fonts.
			return markup.Content{}, markup.ErrEncrypted()
		}
	}
	var flow markup.Flow
	for _, name := range chapters {
		text, _ := charset.Decode(file.Bytes(name), "application/xhtml+xml")
		if flow.Len()+len(text) > 2*page.MaxBytes {
			return markup.Content{}, markup.ErrTooLarge()
		}
		body := markup.Embed(text, func(tag *html.Token) { b.edit(tag, name) })
		flow.Markup(fmt.Sprintf("<section id=\"%s\">%s</section>\n", b.anchor(name, ""), body))
	}
	content := describe(root.Child("metadata"))
	content.Body, content.Diagnostics = b.margins.Around(&flow)
	return content, file.Err()
}

// spine returns the names of the chapters.
func (b *book) spine(root *archive.Node, packageName string) []string {
	items := root.Child("manifest").Index("item", "id")
	var chapters []string
	for _, reference := range root.Child("spine").All("itemref") {
		item := items[reference.Attr("idref")]
		name := archive.Resolve(packageName, item.Attr("href"))
		switch {
		case !strings.Contains(item.Attr("media-type"), "html"):
			b.margins.Skip("pages that are not HTML")
		case b.numbers[name] == 0:
			chapters = append(chapters, name)
			b.numbers[name] = len(chapters)
		}
	}
	return chapters
}

func describe(metadata *archive.Node) markup.Content {
	text := func(name string) string { return strings.TrimSpace(metadata.First(name).Text()) }
	var authors []string
	for _, creator := range metadata.All("creator") {
		authors = append(authors, strings.TrimSpace(creator.Text()))
	}
	return markup.Content{
		Title: text("title"), Author: strings.Join(authors, "; "), Language: text("language"), Published: text("date"),
	}
}

// anchor returns an id that no other chapter has.
func (b *book) anchor(chapter, id string) string {
	return strings.TrimSuffix(fmt.Sprintf("c%d-%s", b.numbers[chapter], id), "-")
}

// edit makes a chapter's links lead within the one page. Its pictures have no address there.
func (b *book) edit(tag *html.Token, chapter string) {
	if tag.Data == "img" || tag.Data == "image" {
		b.margins.Skip("pictures")
	}
	var kept []html.Attribute
	for _, attribute := range tag.Attr {
		switch attribute.Key {
		case "id":
			attribute.Val = b.anchor(chapter, attribute.Val)
		case "href":
			attribute.Val = b.link(chapter, attribute.Val)
		case "src", "srcset", "xlink:href":
			attribute.Val = ""
		case "epub:type":
			kinds := strings.Fields(attribute.Val)
			attribute = html.Attribute{Key: "role"}
			if i := slices.IndexFunc(kinds, func(kind string) bool { return roles[kind] != "" }); i >= 0 {
				attribute.Val = roles[kinds[i]]
			}
		default:
			kept = append(kept, attribute)
			continue
		}
		if attribute.Val != "" {
			kept = append(kept, attribute)
		}
	}
	tag.Attr = kept
}

func (b *book) link(chapter, address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.IsAbs() {
		return address
	}
	if parsed.Path != "" {
		chapter = archive.Resolve(chapter, parsed.EscapedPath())
	}
	if b.numbers[chapter] == 0 {
		return ""
	}
	return "#" + b.anchor(chapter, parsed.Fragment)
}
