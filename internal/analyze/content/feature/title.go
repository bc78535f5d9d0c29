package feature

// minRepeatedShare of a headline's words are in the declared title, which is often reworded for search engines.
const minRepeatedShare = 0.6

// HasHeadline reports whether the title is an article's headline: one that
// the meta tags repeat, and that stands apart from the text.
func (p *Page) HasHeadline() bool {
	title := &p.Blocks[p.Title]
	return p.isArticle && title.inTitle >= minRepeatedShare*float32(title.words) && p.groupOf(title) != p.core
}

// BesideTitle reports whether a block lies in the smallest group around the title, or in its article.
func (p *Page) BesideTitle(index int) bool {
	title := &p.Blocks[p.Title]
	article := p.Nodes[title.Node].article
	return p.Nodes[p.groupOf(title)].Has(index) || article != 0 && p.Nodes[article].Has(index)
}

// WithTitle returns the smallest node that holds the title and the given node.
func (p *Page) WithTitle(node *Node) *Node {
	for p.Title >= 0 && !node.Has(p.Title) {
		node = &p.Nodes[node.Parent]
	}
	return node
}
