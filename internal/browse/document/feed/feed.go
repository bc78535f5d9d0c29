// Package feed converts RSS and Atom.
package feed

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
	"golang.org/x/net/html"

	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/text/charset"
)

// The media types of feeds.
const (
	TypeRSS  = "application/rss+xml"
	TypeAtom = "application/atom+xml"
)

// prologBytes holds the declaration, comments and style sheets before the root element.
const prologBytes = 8 << 10

// declaration is dropped from decoded text, since the charset that it names no longer holds.
var declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*>`)

// TypeOf returns the media type of a feed, or "" for anything else.
func TypeOf(data []byte) string {
	start, _ := charset.Decode(data[:min(len(data), prologBytes)], "text/xml")
	switch gofeed.DetectFeedType(strings.NewReader(declaration.ReplaceAllString(start, ""))) {
	case gofeed.FeedTypeRSS:
		return TypeRSS
	case gofeed.FeedTypeAtom:
		return TypeAtom
	}
	return ""
}

// Read converts a feed: its title is the first heading, and each entry an article below it.
func Read(ctx context.Context, text string) (markup.Content, error) {
	feed, err := gofeed.NewParser().Parse(strings.NewReader(text[len(declaration.FindString(text)):]))
	if err != nil {
		return markup.Content{}, markup.ErrDamaged("it is not well-formed RSS or Atom", err)
	}
	var flow markup.Flow
	flow.Heading(1, markup.Escape(feed.Title))
	flow.Block("div", embed(feed.Description, feed.Link))
	for _, item := range feed.Items {
		if flow.Block("article", entry(item)); ctx.Err() != nil {
			return markup.Content{}, ctx.Err()
		}
	}
	return markup.Content{Title: feed.Title, Author: names(feed.Authors), Language: feed.Language, Body: flow.HTML()}, nil
}

func entry(item *gofeed.Item) string {
	var flow markup.Flow
	flow.Heading(2, markup.Link(cmp.Or(item.Title, item.Link), item.Link))
	date := cmp.Or(item.Published, item.Updated)
	if parsed := cmp.Or(item.PublishedParsed, item.UpdatedParsed); parsed != nil {
		date = parsed.Format(time.RFC3339)
	}
	byline := slices.DeleteFunc([]string{names(item.Authors), date, strings.Join(item.Categories, ", ")},
		func(part string) bool { return part == "" })
	flow.Block("p", markup.Escape(strings.Join(byline, " · ")))
	flow.Block("div", embed(cmp.Or(item.Content, item.Description, mediaDescription(item)), item.Link))
	for _, file := range item.Enclosures {
		flow.Block("p", markup.Link(file.URL, file.URL))
	}
	return flow.HTML()
}

// mediaDescription is where feeds of videos keep their text.
func mediaDescription(item *gofeed.Item) string {
	descriptions := item.Extensions["media"]["description"]
	for _, group := range item.Extensions["media"]["group"] {
		descriptions = append(descriptions, group.Children["description"]...)
	}
	if len(descriptions) == 0 {
		return ""
	}
	return markup.Escape(descriptions[0].Value)
}

func names(people []*gofeed.Person) string {
	var found []string
	for _, person := range people {
		if name := cmp.Or(person.Name, person.Email); name != "" {
			found = append(found, name)
		}
	}
	return strings.Join(found, "; ")
}

// maxBaseBytes is beyond a real address. Each relative link repeats it.
const maxBaseBytes = 500

// embed puts an entry's headings below its title, and resolves its links against its own address.
func embed(source, address string) string {
	base, err := url.Parse(address)
	if err != nil || len(address) > maxBaseBytes {
		base = &url.URL{}
	}
	return markup.Embed(source, func(tag *html.Token) {
		if level := slices.Index([]string{"h1", "h2", "h3", "h4"}, tag.Data); level >= 0 {
			tag.Data = "h" + strconv.Itoa(level+3)
		}
		for i, attribute := range tag.Attr {
			if attribute.Key != "href" && attribute.Key != "src" {
				continue
			}
			if resolved, err := base.Parse(attribute.Val); err == nil && base.IsAbs() {
				tag.Attr[i].Val = resolved.String()
			}
		}
	})
}
