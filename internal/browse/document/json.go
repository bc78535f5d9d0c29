package document

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"unicode"

	"semantic-browser/internal/browse/document/markup"
	"semantic-browser/internal/page"
)

// maxIndentDepth keeps the indented text within a small multiple of the source.
const maxIndentDepth = 24

var (
	// jsonEscapes also matches other escapes, so that the "u" after an escaped backslash is left alone.
	jsonEscapes = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\.`)
	// textEscaper leaves quotes alone, which JSON is full of.
	textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// fromJSON makes one block of code: indented, with escaped letters spelled out
// so that they can be searched and quoted.
func fromJSON(text string) (markup.Content, error) {
	var content markup.Content
	var indented bytes.Buffer
	if !json.Valid([]byte(text)) {
		content.Diagnostics.Add("invalid_json", "the document is not valid JSON, and is shown as it was served")
	} else if indentable(text) && json.Indent(&indented, []byte(text), "", "  ") == nil {
		text = jsonEscapes.ReplaceAllStringFunc(indented.String(), unescapeLetters)
	}
	content.Body = `<pre><code class="language-json">` + textEscaper.Replace(strings.TrimSpace(text)) + "</code></pre>\n"
	return content, nil
}

// indentable reports whether valid JSON is shallow, and still fits in a page once indented.
func indentable(text string) bool {
	depth, size, quoted := 0, len(text), false
	for i := 0; i < len(text) && depth <= maxIndentDepth; i++ {
		switch char := text[i]; {
		case char == '\\':
			i++
		case char == '"':
			quoted = !quoted
		case quoted:
		case char == '{' || char == '[':
			depth++
			size += 4 * depth
		case char == '}' || char == ']':
			depth--
		case char == ',':
			size += 2 * (depth + 1)
		}
	}
	return depth == 0 && size < page.MaxBytes/2
}

func unescapeLetters(escapes string) string {
	var letters string
	needsEscape := func(letter rune) bool {
		return letter <= unicode.MaxASCII || letter == unicode.ReplacementChar || !unicode.IsGraphic(letter)
	}
	if json.Unmarshal([]byte(`"`+escapes+`"`), &letters) != nil || strings.ContainsFunc(letters, needsEscape) {
		return escapes
	}
	return letters
}
