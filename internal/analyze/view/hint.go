package view

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"semantic-browser/internal/page"
)

// Hint is a set of things that an element's tag, class, id and the like say of it.
type Hint uint32

// The hints.
const (
	Author Hint = 1 << iota
	User
	Name
	// About is what is said of a person, and is not their name.
	About
	Date
	Published
	Updated
	Post
	Comment
	Question
	Answer
	Accepted
	Body
	Quote
	Price
	// Former is a price that no longer holds, and Regular one that may not.
	Former
	Regular
	// Extra is an amount beside the price, such as a saving or the cost of shipping.
	Extra
	Stock
	FAQ
	Pager
	// Aside is what stands beside a page's subject, such as other products.
	Aside
	// Chrome is the site's own menu or footer.
	Chrome
)

var hintOfWord = func() map[string]Hint {
	hints := map[string]Hint{}
	for hint, words := range map[Hint]string{
		Author:    "author authors byline bylines authorname writer creator poster autor auteur",
		User:      "user username member nickname nick hnuser bigusername",
		Name:      "name username authorname fn nickname bigusername",
		About:     "bio description desc role job position title label rank avatar credentials badge social reviewer",
		Date:      "date time datetime meta timestamp dateline byline postdate datum age",
		Published: "published publish pubdate posted created",
		Updated:   "updated update modified edited lastmod lastedit",
		Post:      "post posts message comment comments reply replies answer postbit postcontainer comtr topic thread",
		Comment:   "comment comments",
		Question:  "question",
		Answer:    "answer",
		Accepted:  "accepted",
		Body:      "body content text cooked commtext prose postbody md",
		Quote:     "quote quoted",
		Price:     "price prices pricing preis prix precio prezzo",
		Former:    "old was compare strike strikethrough striked struck crossed through msrp rrp uvp previous original",
		Regular:   "regular",
		Extra:     "shipping delivery saving savings save installment installments financing unit",
		Stock:     "stock availability instock inventory",
		FAQ:       "faq faqs",
		Pager:     "pagination pager paging pagenav paginate pages",
		Aside:     "related recommended recommendations upsell upsells crosssell similar recently minicart drawer",
	} {
		for word := range strings.FieldsSeq(words) {
			hints[word] |= hint
		}
	}
	return hints
}()

// Is reports whether an element has any of some hints. None has none.
func (p *Page) Is(element int, hints Hint) bool {
	return element != None && p.hints[element]&hints != 0
}

// IsIn reports whether an element, or one around it, has any of some hints.
// One that holds most of the page does not pass them on: its classes describe the page.
func (p *Page) IsIn(element int, hints Hint) bool {
	return element != None && (p.hints[element]|p.inherited[element])&hints != 0
}

// IsNear reports whether an element, or one around it with no more than so much text, has any of some hints.
func (p *Page) IsNear(element int, hints Hint, maxLength int) bool {
	for outer := range p.Ancestors(element) {
		if p.Elements[outer].Span.Len() > maxLength {
			break
		}
		if p.Is(outer, hints) {
			return true
		}
	}
	return false
}

// LinkAt reports whether a span lies in a link, and gives its address.
func (p *Page) LinkAt(span page.Span) (href string, isLink bool) {
	for element := range p.Ancestors(p.ElementAt(span)) {
		if p.Elements[element].Node.DataAtom == atom.A {
			href = p.Attr(element, "href")
			return href, href != ""
		}
	}
	return "", false
}

func (p *Page) readHints() {
	p.hints, p.inherited = make([]Hint, len(p.Elements)), make([]Hint, len(p.Elements))
	// A page repeats a few hundred class lists thousands of times.
	known := map[string]Hint{}
	inSection := make([]bool, len(p.Elements))
	for i := range p.Elements {
		element := &p.Elements[i]
		if parent := element.Parent; parent != None {
			inSection[i] = inSection[parent] || isSection(p.Elements[parent].Node)
			if p.inherited[i] = p.inherited[parent]; 2*p.Elements[parent].Span.Len() <= p.length {
				p.inherited[i] |= p.hints[parent]
			}
		}
		if element.Span.Len() == 0 {
			continue
		}
		p.hints[i] = hintsOfTag(element.Node, inSection[i])
		for _, attribute := range element.Node.Attr {
			switch attribute.Key {
			case "id":
				p.hints[i] |= hintsOfNames(attribute.Val)
			case "class", "itemprop", "rel", "data-testid", "data-test", "data-hook":
				hints, isKnown := known[attribute.Val]
				if !isKnown {
					hints = hintsOfNames(attribute.Val)
					known[attribute.Val] = hints
				}
				p.hints[i] |= hints
			}
		}
	}
}

func isSection(node *html.Node) bool {
	return node.DataAtom == atom.Article || node.DataAtom == atom.Main || node.DataAtom == atom.Blockquote
}

func hintsOfTag(node *html.Node, inSection bool) Hint {
	switch node.DataAtom {
	case atom.Time:
		return Date
	case atom.Del, atom.S, atom.Strike:
		return Former
	case atom.Nav, atom.Footer:
		if !inSection {
			return Chrome
		}
	case 0:
		return hintsOfNames(node.Data)
	}
	return 0
}

// hintsOfNames reads the words of "postAuthor entry-meta". It passes over the
// conditional classes of utility frameworks, such as "disabled:line-through".
func hintsOfNames(names string) (hints Hint) {
	var buffer [16]byte
	for name := range strings.FieldsSeq(names) {
		if strings.ContainsAny(name, ":[") {
			continue
		}
		word := buffer[:0]
		for i := range len(name) + 1 {
			var char byte
			if i < len(name) {
				char = name[i]
			}
			startsWord := isUpper(char) && i > 0 && isLower(name[i-1])
			isLetter := isUpper(char) || isLower(char)
			if len(word) > 0 && (!isLetter || startsWord) {
				hints, word = hints|hintOfWord[string(word)], buffer[:0]
			}
			if isLetter && len(word) < len(buffer) {
				word = append(word, char|0x20)
			}
		}
	}
	return hints
}

func isUpper(char byte) bool { return 'A' <= char && char <= 'Z' }
func isLower(char byte) bool { return 'a' <= char && char <= 'z' }
