package document

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var (
	tagName = regexp.MustCompile(`<(/?)([A-Za-z][\w-]*)`)
	// oftenUnclosed are the elements that have no end tag, or that people write without one.
	oftenUnclosed = strings.Fields("br hr img wbr input source track col a p li dt dd tr td th thead tbody span font div center")
)

// strayTags turns a tag that a sentence opens and nothing closes into text. As
// HTML, List<String> would lose a word, and "a <script> tag" the rest of the file.
type strayTags struct{}

func (strayTags) Transform(root *ast.Document, reader text.Reader, _ parser.Context) {
	source := reader.Source()
	open := map[string][]ast.Node{}
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // The walker never fails.
		if !entering {
			return ast.WalkContinue, nil
		}
		for _, tag := range tagsOf(node, source) {
			name := strings.ToLower(tag[2])
			if tag[1] == "/" {
				open[name] = open[name][:max(0, len(open[name])-1)]
			} else if !isOftenUnclosed(tag[2]) {
				open[name] = append(open[name], node)
			}
		}
		return ast.WalkContinue, nil
	})
	for _, nodes := range open {
		for _, node := range nodes {
			if tag, isInline := node.(*ast.RawHTML); isInline {
				literal := ast.NewString(tag.Segments.Value(source))
				literal.SetRaw(true)
				tag.Parent().ReplaceChild(tag.Parent(), tag, literal)
			}
		}
	}
}

func tagsOf(node ast.Node, source []byte) [][]string {
	switch node := node.(type) {
	case *ast.RawHTML:
		if tag := string(node.Segments.Value(source)); !strings.HasPrefix(tag, "<!") && !strings.HasSuffix(tag, "/>") {
			return tagName.FindAllStringSubmatch(tag, 1)
		}
	case *ast.HTMLBlock:
		markup := string(node.Lines().Value(source))
		if node.HasClosure() {
			markup += string(node.ClosureLine.Value(source))
		}
		return tagName.FindAllStringSubmatch(markup, -1)
	}
	return nil
}

// isOftenUnclosed knows <br> and <BR>. <Input> and <P> are types.
func isOftenUnclosed(name string) bool {
	if len(name) > 1 && name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	return slices.Contains(oftenUnclosed, name)
}
