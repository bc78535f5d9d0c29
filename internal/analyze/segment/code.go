package segment

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// languagePrefixes start the class names by which highlighters name a language.
var languagePrefixes = []string{"language-", "lang-", "highlight-source-", "highlight-text-", "highlight-", "brush:"}

// joinLanguageClass makes one name of those that take two.
var joinLanguageClass = strings.NewReplacer("brush: ", "brush:", "sourceCode ", "lang-")

// languageName also keeps the name safe to put behind a Markdown fence.
var languageName = regexp.MustCompile(`^[a-z][a-z0-9+#._-]{0,23}$`)

const (
	// wrappersWithLanguage is how far out Sphinx and Jekyll put the class.
	wrappersWithLanguage = 2
	// maxWrapperClass bounds the work on a wrapper, which many code blocks may share.
	maxWrapperClass = 512
)

// codeLanguage returns the programming language that a code block declares.
func codeLanguage(pre *html.Node) string {
	if code := peek(pre, func(node *html.Node) bool { return node.DataAtom == atom.Code }); code != nil {
		if language := declaredLanguage(code); language != "" {
			return language
		}
	}
	node := pre
	for range 1 + wrappersWithLanguage {
		if node == nil || node.DataAtom == atom.Body || len(node.Attr) > peekNodes {
			break
		}
		if language := declaredLanguage(node); language != "" {
			return language
		}
		node = node.Parent
	}
	return ""
}

func declaredLanguage(node *html.Node) string {
	for _, key := range [...]string{"data-language", "data-lang"} {
		if language := asLanguage(Attr(node, key)); language != "" {
			return language
		}
	}
	class := Attr(node, "class")
	if len(class) > maxWrapperClass {
		return ""
	}
	class = joinLanguageClass.Replace(class)
	for name := range strings.FieldsSeq(class) {
		for _, prefix := range languagePrefixes {
			if rest, found := strings.CutPrefix(name, prefix); found && asLanguage(rest) != "" {
				return asLanguage(rest)
			}
		}
	}
	return ""
}

func asLanguage(name string) string {
	if name == "" || len(name) > maxWrapperClass {
		return ""
	}
	switch name = strings.ToLower(strings.TrimSuffix(name, ";")); name {
	case "default", "none", "plain", "plaintext", "text", "rouge":
		return ""
	}
	if !languageName.MatchString(name) {
		return ""
	}
	return name
}
