package markup

import (
	"html"
	"regexp"
	"strings"

	"semantic-browser/internal/page"
)

// Style is how a run of text is set.
type Style struct {
	Bold, Italic, Struck, Superscript, Subscript, Code bool
	Link                                               string
}

// Line is the inside of a paragraph. Editors cut text into runs at will, so it joins neighbours of one style.
type Line struct {
	done, pending strings.Builder
	style         Style
	// link is the address of the <a> that is open.
	link   string
	filled bool
}

var (
	textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r\n", "<br>", "\n", "<br>", "\r", "<br>")
	tags        = regexp.MustCompile(`<a href="#fn\d+" role="doc-noteref">\d+|<[^>]*>`)
)

// isFollowable also admits a relative address, unless it names a file on the author's disk.
func isFollowable(address string) bool {
	return page.IsFollowable(address) || strings.HasPrefix(address, "#") || !strings.ContainsAny(address, `:\`)
}

// Escape returns text as HTML, with its line breaks.
func Escape(text string) string { return textEscaper.Replace(text) }

// Plain returns the text of a line, without the marks of its notes.
func Plain(inside string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(strings.ReplaceAll(inside, "<br>", " "), ""))), " ")
}

// Link returns text as HTML that links to an address, if there is one.
func Link(text, address string) string {
	var line Line
	line.Text(text, Style{Link: address})
	return line.HTML()
}

// Text adds a run of text.
func (l *Line) Text(text string, style Style) {
	if text == "" {
		return
	}
	if style != l.style {
		l.flush()
		l.style = style
	}
	l.pending.WriteString(Escape(text))
	l.filled = l.filled || strings.TrimSpace(text) != ""
}

// Markup adds HTML, such as a formula or the mark of a note.
func (l *Line) Markup(markup string) {
	l.flush()
	l.linkTo("")
	l.done.WriteString(markup)
	l.filled = l.filled || markup != ""
}

// Anchor adds a place that links can lead to.
func (l *Line) Anchor(id string) {
	l.flush()
	l.done.WriteString(`<span id="` + html.EscapeString(id) + `"></span>`)
}

// Formula adds a formula that is written in TeX or as plain text.
func (l *Line) Formula(source string) {
	if source = strings.TrimSpace(source); source != "" {
		l.Markup(`<math alttext="` + html.EscapeString(source) + `">` + Escape(source) + "</math>")
	}
}

// Picture adds the description of a picture, which has no address of its own.
func (l *Line) Picture(description string) {
	if description = strings.TrimSpace(description); description != "" {
		l.Markup(`<img alt="` + html.EscapeString(description) + `">`)
	}
}

// HTML returns the line, or "" if it is blank.
func (l *Line) HTML() string {
	if l.Markup(""); !l.filled {
		return ""
	}
	return l.done.String()
}

func (l *Line) flush() {
	text := l.pending.String()
	if text == "" {
		return
	}
	l.pending.Reset()
	wrap := func(wanted bool, tag string) {
		if wanted {
			text = "<" + tag + ">" + text + "</" + tag + ">"
		}
	}
	wrap(l.style.Code, "code")
	wrap(l.style.Subscript, "sub")
	wrap(l.style.Superscript, "sup")
	wrap(l.style.Struck, "s")
	wrap(l.style.Italic, "em")
	wrap(l.style.Bold, "strong")
	l.linkTo(l.style.Link)
	l.done.WriteString(text)
}

func (l *Line) linkTo(address string) {
	if address == l.link {
		return
	}
	if l.link != "" {
		l.done.WriteString("</a>")
	}
	if l.link = ""; address != "" && isFollowable(address) {
		l.link = address
		l.done.WriteString(`<a href="` + html.EscapeString(address) + `">`)
	}
}
