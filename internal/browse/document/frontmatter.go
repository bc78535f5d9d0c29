package document

import (
	"regexp"
	"strconv"
	"strings"

	"semantic-browser/internal/browse/document/markup"
)

var (
	// frontMatter is YAML between lines of --- or TOML between lines of +++. It
	// must open with a field, since --- is also a rule.
	frontMatter = regexp.MustCompile(`^(?:---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*([\w-]+:(?s:.*?)\n)(?:---|\.\.\.)` +
		`|\+\+\+[ \t]*\n(?:[ \t]*(?:#.*)?\n)*([\w-]+ *=(?s:.*?)\n)\+\+\+)[ \t]*(?:\n|$)`)
	// frontMatterField takes in the indented lines and list items below the name.
	frontMatterField = regexp.MustCompile(`(?m)^(title|author) *[:=](.*(?:\n[ \t-].*)*)`)
	quotedScalar     = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
	// scalarSyntax is the sign that opens a folded value, or a comment.
	scalarSyntax = regexp.MustCompile(`^[>|][-+]?\s|\s#\s.*`)
	nameField    = regexp.MustCompile(`(?m)\bname *[:=] *("[^"]*"|[^,}\n]*)`)
	flowItem     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|[^\s,\[\]][^,\]]*`)
	blockItem    = regexp.MustCompile(`(?m)^[ \t]*- (.*)`)
)

// cutFrontMatter returns the title and author that front matter gives, and the text below it.
func cutFrontMatter(text string) (found markup.Content, rest string) {
	match := frontMatter.FindStringSubmatch(text)
	if match == nil || isSlide(match[0]) {
		return found, text
	}
	// The fields of a TOML table are not the document's.
	fields, _, _ := strings.Cut(match[1]+match[2], "\n[")
	for _, field := range frontMatterField.FindAllStringSubmatch(fields, -1) {
		if value := strings.TrimSpace(field[2]); field[1] == "title" {
			found.Title = scalar(value)
		} else {
			found.Author = strings.Join(names(value), "; ")
		}
	}
	return found, text[len(match[0]):]
}

// names reads one name, a list of them, or records with a name field.
func names(value string) (all []string) {
	items := nameField.FindAllStringSubmatch(value, -1)
	switch {
	case items != nil:
	case strings.HasPrefix(value, "["):
		items = flowItem.FindAllStringSubmatch(value, -1)
	case strings.HasPrefix(value, "- "):
		items = blockItem.FindAllStringSubmatch(value, -1)
	default:
		return []string{scalar(value)}
	}
	for _, item := range items {
		all = append(all, scalar(strings.TrimSpace(item[len(item)-1])))
	}
	return all
}

func scalar(value string) string {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	quoted := oneLine(quotedScalar.FindString(value))
	if quoted == "" {
		return oneLine(scalarSyntax.ReplaceAllString(value, ""))
	}
	inner := quoted[1 : len(quoted)-1]
	if quoted[0] == '\'' {
		return strings.ReplaceAll(inner, "''", "'")
	}
	if unquoted, err := strconv.Unquote(quoted); err == nil {
		return strings.ToValidUTF8(unquoted, "\ufffd")
	}
	return inner
}

// isSlide tells text between two rules, which have blank lines on their inner sides, from front matter.
func isSlide(matter string) bool {
	return strings.HasPrefix(matter, "---\n\n") && strings.HasSuffix(strings.TrimSpace(matter), "\n\n---")
}
