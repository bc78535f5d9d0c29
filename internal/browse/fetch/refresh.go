package fetch

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

const (
	// maxRefreshSeconds covers "this page has moved" notices. A longer delay is a
	// session's time-out, and the page is there to be read.
	maxRefreshSeconds = 5
	// refreshScanBytes is how far to look past the head. A page that only sends its visitor on is short.
	refreshScanBytes = 4 << 10
)

var refreshValue = regexp.MustCompile(`(?is)^\s*(\d+)[\d.]*[\s;,]+(?:url\s*=\s*)?["']?(.*?)["']?\s*$`)

// refreshTarget returns where a Refresh header or <meta> promptly sends the visitor, or nil.
func refreshTarget(base *url.URL, header, markup string) *url.URL {
	if header == "" {
		header, base = metaRefresh(base, markup)
	}
	match := refreshValue.FindStringSubmatch(header)
	if match == nil || match[2] == "" {
		return nil
	}
	seconds, err := strconv.Atoi(match[1])
	if err != nil || seconds > maxRefreshSeconds {
		return nil
	}
	target, err := resolve(base, match[2])
	if err != nil {
		return nil
	}
	if _, err := page.ParseURL(target.String()); err != nil {
		return nil
	}
	return target
}

// metaRefresh returns the first refresh instruction and the base URL in force
// there. As in a browser that runs scripts, one in <noscript> does not count.
func metaRefresh(base *url.URL, markup string) (string, *url.URL) {
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for offset, inBody := 0, false; !inBody || offset < refreshScanBytes; {
		kind := tokens.Next()
		offset += len(tokens.Raw())
		if kind == html.ErrorToken {
			break
		}
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		switch tag := tokens.Token(); tag.DataAtom {
		case atom.Meta:
			if strings.EqualFold(attribute(tag, "http-equiv"), "refresh") {
				return attribute(tag, "content"), base
			}
		case atom.Base:
			if rebased, err := resolve(base, attribute(tag, "href")); err == nil {
				base = rebased
			}
		case atom.Body, atom.Div, atom.P:
			inBody = true
		}
	}
	return "", base
}

func attribute(tag html.Token, name string) string {
	for _, attribute := range tag.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}
