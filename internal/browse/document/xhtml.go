package document

import (
	"regexp"
	"strings"
)

// xmlSyntax matches an empty element, a CDATA section, or a run in which neither counts.
// An unclosed run matches to the end, or each one would be a scan of the whole.
var xmlSyntax = regexp.MustCompile(`(?s)<([A-Za-z][\w:-]*)((?:\s(?:[^<>"']|"[^<"]*"|'[^<']*')*)?)/>` +
	`|<!\[CDATA\[(.*?)(?:\]\]>|$)|<!--.*?(?:-->|$)|<script[\s>].*?(?:</script|$)|<style[\s>].*?(?:</style|$)`)

// fromXHTML spells out what an HTML parser misreads: <script/>, which it leaves
// open to swallow the page, and CDATA, which it takes for a comment.
func fromXHTML(xhtml string) string {
	spelled := xmlSyntax.ReplaceAllStringFunc(xhtml, func(markup string) string {
		switch match := xmlSyntax.FindStringSubmatch(markup); {
		case match[1] != "":
			return "<" + match[1] + match[2] + "></" + match[1] + ">"
		case match[3] != "":
			return textEscaper.Replace(match[3])
		}
		return markup
	})
	// The parser ignores the end tags of void elements, but for this one.
	return strings.ReplaceAll(spelled, "</br>", "")
}
