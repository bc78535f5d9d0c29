package likeness

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

const (
	// maxPlaceholderBytes fits "Loading, please wait…" in any language.
	maxPlaceholderBytes = 60
	// maxSettingsBytes holds a page's settings. A longer inline script is code, or content with keys of every kind.
	maxSettingsBytes = 1 << 10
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
	// setting is a name that is given a plain value, in a script or in JSON.
	setting = regexp.MustCompile(`([\w-]+)["']?\s*[:=]\s*(?:"([^"]*)"|'([^']*)'|(true|false|null|\d+)\b)`)
)

// scanner fills a Markup from a page's tokens.
type scanner struct {
	*Markup
	tokens *html.Tokenizer

	// open is the start tag of the latest container that a script could pick out,
	// until text is found in it, and depth counts the plain containers open within it.
	open  []byte
	depth int
	// inCode is set in a listing, where highlighters leave empty spans and "..." is no placeholder.
	inCode bool
	// afterText is set within a line of text, and openAfterText is its value at open.
	afterText, openAfterText bool
	landmarks                landmarks
	// phrases are the strings of inline scripts and data that hold several words.
	phrases []string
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
	s.landmarks.leave(tag)
}

func (s *scanner) startTag() {
	raw := s.tokens.Raw()
	name, _ := s.tokens.TagName()
	tag := atom.Lookup(name)
	switch {
	case tag == atom.Script:
		s.script(parseTag(raw))
		return
	case tag == atom.Iframe || tag == atom.Frame || tag == atom.Object || tag == atom.Embed:
		s.active[tag.String()+" "+withoutDigits(s.resolve(attribute(parseTag(raw), "src")))] = true
	case tag == atom.Template:
		s.active[describe(parseTag(raw), true)] = true
	case tag == atom.Body:
		s.loadHandlers(parseTag(raw))
	case tag == atom.Noscript || tag == atom.Style:
		s.tokens.Next() // Their content is not the page's text.
		return
	case tag == 0 && bytes.Contains(name, []byte("-")):
		s.signs[string(name)] = true
	case slices.Contains(containers, tag):
		s.container(tag, raw)
	}
	s.landmarks.enter(tag, s.noteHooks(tag))
}

// noteHooks keeps the attributes by which a script could find the element in hand, and returns its role.
func (s *scanner) noteHooks(tag atom.Atom) (role string) {
	id, class := asID, asClass
	if tag == atom.Html || tag == atom.Body || tag == atom.Main {
		id, class = asWord, asWord // They say which page this is, as the key of its handler.
	}
	for {
		key, value, _ := s.tokens.TagAttr()
		switch {
		case key == nil:
			return role
		case string(key) == "role":
			role = string(value)
		case string(key) == "id", string(key) == "name" && (tag == atom.Meta || tag == atom.Input):
			s.addHook(value, id)
		case string(key) == "class":
			for name := range bytes.FieldsSeq(value) {
				s.addHook(name, class)
			}
		case bytes.HasPrefix(key, []byte("data-")), isData(string(key)) && slices.Contains(containers, tag):
			s.data[html.Attribute{Key: withoutDigits(string(key)), Val: string(value[:min(len(value), maxTraitBytes)])}] = true
		}
	}
}

func (s *scanner) addHook(name []byte, as use) {
	if s.hooks[string(name)]&as == 0 {
		s.hooks[string(name)] |= as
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
	if tag == atom.Div && bytes.Contains(raw, []byte("id=")) {
		// An id without a class seems to exist for scripts, not styles, whatever the element holds.
		if tag := parseTag(raw); attribute(tag, "class") == "" {
			s.mounts[describe(tag, true)] = true
		}
	}
}

func (s *scanner) script(tag html.Token) {
	s.tokens.Next()
	kind, source := strings.ToLower(attribute(tag, "type")), attribute(tag, "src")
	switch {
	case kind == "application/ld+json":
	case source != "":
		s.active["script "+s.resolve(source)] = true
		if address, err := s.address.Parse(strings.TrimSpace(source)); err == nil && !hasAttribute(tag, "nomodule") {
			s.Scripts = append(s.Scripts, address.String())
		}
	case kind == "" || kind == "module" || strings.Contains(kind, "script"):
		s.inlineCode(s.tokens.Raw())
	default:
		s.readInline(s.tokens.Raw())
		s.signs["data "+kind+" "+describe(tag, true)] = true
	}
}

// loadHandlers are inline scripts too: one that is harmless says nothing of another.
func (s *scanner) loadHandlers(body html.Token) {
	for _, event := range []string{"onload", "onpageshow"} {
		if code := attribute(body, event); code != "" {
			s.inlineCode([]byte(code))
		}
	}
}

func (s *scanner) inlineCode(source []byte) {
	s.readInline(source)
	s.active["inline "+page.Digest(string(literals.ReplaceAll(source, nil)))] = true
}

func (s *scanner) readInline(source []byte) {
	s.inline.read(source)
	if len(source) <= maxSettingsBytes {
		for _, parts := range setting.FindAllStringSubmatch(string(source), -1) {
			s.settings[html.Attribute{Key: withoutDigits(parts[1]), Val: parts[2] + parts[3] + parts[4]}] = true
		}
	}
	for _, literal := range literals.FindAll(source, -1) {
		if (literal[0] == '"' || literal[0] == '\'') && bytes.Contains(literal, []byte(" ")) {
			s.phrases = append(s.phrases, string(literal))
		}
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
			s.signs["placeholder "+string(text)] = true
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
	if name := describe(tag, !isAnchor); name != "span" && name != "td" {
		s.mounts["empty "+name] = true
	}
	if (tag.DataAtom != atom.Span || s.openAfterText) && s.landmarks.furniture.depth == 0 {
		s.gaps = append(s.gaps, gap{tag, s.landmarks.main.depth > 0})
	}
	s.open = s.open[:0]
}

func (s *scanner) resolve(reference string) string {
	if address, err := s.address.Parse(strings.TrimSpace(reference)); err == nil {
		return strings.TrimPrefix(address.String(), s.address.Scheme+"://"+s.address.Host)
	}
	return reference
}

// describe writes an element as a selector, without the numbers that tell siblings apart.
func describe(tag html.Token, withID bool) string {
	parts := []string{tag.Data}
	for _, attribute := range tag.Attr {
		switch {
		case attribute.Key == "id" && withID:
			parts = append(parts, "#", attribute.Val)
		case attribute.Key == "class":
			parts = append(parts, ".", strings.Join(strings.Fields(attribute.Val), "."))
		case attribute.Key == "onload":
			parts = append(parts, "[onload=", attribute.Val, "]")
		case isData(attribute.Key) || attribute.Key == "shadowrootmode":
			parts = append(parts, "[", attribute.Key, "]")
		}
	}
	return withoutDigits(strings.Join(parts, ""))
}

// isData reports whether an attribute is for scripts: data-*, or a framework's own, such as hx-get.
func isData(key string) bool { return strings.Contains(key, "-") && !strings.HasPrefix(key, "aria-") }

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

func hasAttribute(tag html.Token, name string) bool {
	return slices.ContainsFunc(tag.Attr, func(attribute html.Attribute) bool { return attribute.Key == name })
}
