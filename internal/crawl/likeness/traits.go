// Package likeness learns which of a site's pages read the same without a browser.
//
// A page's traits are whatever in its markup could make a browser show more:
// scripts, frames, and the empty elements that scripts fill. Pages are read both
// ways until each of their traits has been seen to make no difference.
package likeness

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

const (
	// traitPage is on every page, so that a site's first pages are read both ways.
	traitPage = "page"
	// traitOpaque is never trusted. It marks an empty shell, a route, or too many traits to keep.
	traitOpaque = "opaque"
	traitShort  = "short"

	// A page with scripts and less main text than a sentence is a shell, and with less than a paragraph it is short.
	shellLetters, shortLetters = 80, 400
	maxTraits, maxTraitBytes   = 64, 100
	// maxPlaceholderBytes fits "Loading, please wait…" in any language.
	maxPlaceholderBytes = 60
)

var (
	// containers are the elements that scripts fill.
	containers = []atom.Atom{
		atom.Div, atom.Main, atom.Section, atom.Article, atom.Aside, atom.P, atom.Span, atom.Pre, atom.Code, atom.Blockquote,
		atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Tbody, atom.Td, atom.H1, atom.H2, atom.H3, atom.Output, atom.B, atom.Strong,
	}
	placeholder = regexp.MustCompile(`(?i)^loading\b.*(?:\.\.\.|…)$|^\{\{.*\}\}$`)
	// likelyPlaceholder is one in any language, if it is all that a marked element holds.
	likelyPlaceholder = regexp.MustCompile(`^(?i:loading)\W*$|^[\p{Lu}\p{Lo}][\pL, ]+(?:\.\.\.|…)$`)
	// literals are what differs between two uses of one inline script.
	literals = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d+|\s+`)
	digits   = regexp.MustCompile(`\d+`)
)

// Traits returns the sorted traits of a page as it was served, given its main blocks.
func Traits(markup string, address *url.URL, main []page.Block) []string {
	s := scanner{tokens: html.NewTokenizer(strings.NewReader(markup)), base: address, active: map[string]bool{}, mounts: map[string]bool{}}
	s.scan()
	traits := []string{traitPage}
	if len(s.active) == 0 {
		return traits
	}
	for _, found := range []map[string]bool{s.active, s.mounts} {
		for trait := range found {
			if strings.HasPrefix(trait, mountPrefix) && (strings.Contains(trait, "[") || s.inline.mention(trait)) {
				trait = "sought " + trait
			}
			if len(trait) > maxTraitBytes {
				trait = page.Digest(trait)
			}
			traits = append(traits, strings.ToValidUTF8(trait, ""))
		}
	}
	letters := 0
	for _, block := range main {
		letters += block.Span.Len()
	}
	if letters < shellLetters || len(traits) >= maxTraits || address.Fragment != "" {
		return []string{traitOpaque}
	} else if letters < shortLetters {
		traits = append(traits, traitShort)
	}
	slices.Sort(traits)
	return slices.Compact(traits)
}

// IsInert reports whether a page with these traits has nothing that could add to its text.
func IsInert(traits []string) bool { return slices.Equal(traits, []string{traitPage}) }

type scanner struct {
	tokens *html.Tokenizer
	base   *url.URL
	// active holds what runs or loads, and mounts the places that it could fill.
	active, mounts map[string]bool
	inline         Names

	// open is the start tag of the latest container that a script could pick out,
	// until text is found in it, and depth counts the plain containers open within it.
	open  []byte
	depth int
	// inCode is set in a listing, where highlighters leave empty spans and "..." is no placeholder.
	inCode bool
	// afterText is set within a line of text, and openAfterText is its value at open.
	afterText, openAfterText bool
}

func (s *scanner) scan() {
	for {
		switch s.tokens.Next() {
		case html.ErrorToken:
			return
		case html.StartTagToken, html.SelfClosingTagToken:
			s.startTag()
		case html.TextToken:
			s.text(s.tokens.Raw())
		case html.EndTagToken:
			s.endTag()
		}
	}
}

func (s *scanner) endTag() {
	name, _ := s.tokens.TagName()
	tag := atom.Lookup(name)
	s.inCode = s.inCode && tag != atom.Pre && tag != atom.Code
	if len(s.open) > 0 && slices.Contains(containers, tag) {
		if s.depth--; s.depth < 0 {
			s.mount()
		}
	}
}

func (s *scanner) startTag() {
	raw := s.tokens.Raw()
	name, _ := s.tokens.TagName()
	switch tag := atom.Lookup(name); {
	case tag == atom.Script:
		s.script(parseTag(raw))
	case tag == atom.Iframe || tag == atom.Frame || tag == atom.Object || tag == atom.Embed:
		s.active[tag.String()+" "+digits.ReplaceAllString(s.resolve(attribute(parseTag(raw), "src")), "")] = true
	case tag == atom.Template, tag == atom.Body && attribute(parseTag(raw), "onload") != "":
		s.active[describe(parseTag(raw), true)] = true
	case tag == atom.Noscript || tag == atom.Style:
		s.tokens.Next() // Their content is not the page's text.
	case tag == 0 && bytes.Contains(name, []byte("-")):
		s.mounts[string(name)] = true
	case slices.Contains(containers, tag):
		s.container(tag, raw)
	}
}

func (s *scanner) container(tag atom.Atom, raw []byte) {
	isList := tag == atom.Tbody || tag == atom.Ul || tag == atom.Ol
	if s.inCode || !isList && !bytes.Contains(raw, []byte("=")) {
		s.depth++
	} else {
		s.open, s.depth, s.openAfterText = append(s.open[:0], raw...), 0, s.afterText
	}
	s.afterText = s.afterText && tag == atom.Span
	s.inCode = s.inCode || tag == atom.Pre || tag == atom.Code
	if tag == atom.Div && (bytes.Contains(raw, []byte("id=")) || bytes.Contains(raw, []byte("data-"))) {
		s.noteHook(parseTag(raw))
	}
}

// noteHook keeps an element that seems to exist for scripts, not styles, whatever it holds.
func (s *scanner) noteHook(tag html.Token) {
	if named := attribute(tag, "class") == ""; named || slices.ContainsFunc(tag.Attr, isData) {
		s.mounts[mountPrefix+describe(tag, named)] = true
	}
}

func (s *scanner) script(tag html.Token) {
	s.tokens.Next()
	kind, source := strings.ToLower(attribute(tag, "type")), attribute(tag, "src")
	switch {
	case kind == "application/ld+json":
	case source != "":
		s.active["script "+s.resolve(source)] = true
	case kind == "" || kind == "module" || strings.Contains(kind, "script"):
		s.inline.Add(s.tokens.Raw())
		s.active["inline "+page.Digest(string(literals.ReplaceAll(s.tokens.Raw(), nil)))] = true
	default:
		s.inline.Add(s.tokens.Raw())
		s.mounts["data "+kind+" "+describe(tag, true)] = true
	}
}

func (s *scanner) text(text []byte) {
	// A span that holds a space is there for the space.
	isSpacer := string(text) == " " && bytes.HasPrefix(s.open, []byte("<span class"))
	if text = bytes.TrimSpace(text); len(text) == 0 && !isSpacer {
		return
	}
	if !s.inCode && len(text) <= maxPlaceholderBytes && mayBePlaceholder(text) {
		if placeholder.Match(text) {
			s.mounts["placeholder "+string(text)] = true
		}
		if len(s.open) > 0 && likelyPlaceholder.Match(text) {
			s.mount()
		}
	}
	s.open, s.afterText = s.open[:0], true
}

// mayBePlaceholder spares most text the regular expression.
func mayBePlaceholder(text []byte) bool {
	return bytes.HasSuffix(text, []byte("...")) || bytes.HasSuffix(text, []byte("}}")) ||
		bytes.HasSuffix(text, []byte("…")) || bytes.Contains(text, []byte("oading"))
}

// mount keeps the open element. An empty span with an id is a link's target, unless it stands in a sentence.
func (s *scanner) mount() {
	tag := parseTag(s.open)
	isAnchor := tag.DataAtom == atom.Span && (!s.openAfterText || attribute(tag, "class") != "")
	if selector := describe(tag, !isAnchor); selector != "span" && selector != "td" {
		s.mounts[mountPrefix+"empty "+selector] = true
	}
	s.open = s.open[:0]
}

func (s *scanner) resolve(reference string) string {
	if address, err := s.base.Parse(strings.TrimSpace(reference)); err == nil {
		return strings.TrimPrefix(address.String(), s.base.Scheme+"://"+s.base.Host)
	}
	return reference
}

// describe writes an element as a selector, without the numbers that tell siblings apart.
func describe(tag html.Token, withID bool) string {
	selector := []string{tag.Data}
	for _, attribute := range tag.Attr {
		switch {
		case attribute.Key == "id" && withID:
			selector = append(selector, "#", attribute.Val)
		case attribute.Key == "class":
			selector = append(selector, ".", strings.Join(strings.Fields(attribute.Val), "."))
		case attribute.Key == "onload":
			selector = append(selector, "[onload=", attribute.Val, "]")
		case isData(attribute) || attribute.Key == "shadowrootmode":
			selector = append(selector, "[", attribute.Key, "]")
		}
	}
	return digits.ReplaceAllString(strings.Join(selector, ""), "")
}

// isData reports whether an attribute is for scripts: data-*, or a framework's own, such as hx-get.
func isData(attribute html.Attribute) bool {
	return strings.Contains(attribute.Key, "-") && !strings.HasPrefix(attribute.Key, "aria-")
}

func parseTag(raw []byte) html.Token {
	tokens := html.NewTokenizer(bytes.NewReader(raw))
	tokens.Next()
	return tokens.Token()
}

func attribute(tag html.Token, name string) string {
	for _, attribute := range tag.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}
