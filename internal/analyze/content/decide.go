package content

import (
	"slices"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

// Decide turns estimates into a verdict on each block, true for main. The
// labelled pages are large commercial ones whose labels often leave out leads,
// tables and code, so a few rules add what a reader expects.
func Decide(doc *segment.Document, p *feature.Page, estimates Estimates) []bool {
	v := newVerdicts(doc, p, estimates)
	v.applyThreshold()
	v.keepPlainPage()
	v.keepReference()
	v.keepPosts()
	v.keepStructure()
	v.keepRecipe()
	v.keepPrices()
	v.keepUnitsWhole()
	v.keepPairsWhole()
	v.keepHeadings()
	if p.Title >= 0 {
		v.main[p.Title] = v.main[p.Title] || v.isPlain() || !p.HasHeadline()
		v.keepLead()
	}
	v.keepOpenings()
	return v.main
}

// Facts returns the blocks that the rules for posts, recipes and prices add to a page's
// labelled main text. Labels often lack them, which the trees must not learn.
func Facts(doc *segment.Document, p *feature.Page, labels Estimates) []bool {
	v := newVerdicts(doc, p, labels)
	v.applyThreshold()
	labelled := slices.Clone(v.main)
	v.keepPosts()
	v.keepRecipe()
	v.keepPrices()
	v.keepUnitsWhole()
	for i := range v.main {
		v.main[i] = v.main[i] && !labelled[i]
	}
	return v.main
}

func newVerdicts(doc *segment.Document, p *feature.Page, estimates Estimates) *verdicts {
	return &verdicts{
		Page: p, doc: doc, kind: estimates.Kind, estimates: estimates.Main, body: &p.Nodes[p.BestSubtree(estimates.Main)],
		main: make([]bool, len(p.Blocks)), settled: make([]bool, len(p.Blocks)),
	}
}

type verdicts struct {
	*feature.Page
	doc       *segment.Document
	kind      feature.Kind
	estimates []float32
	main      []bool
	// body is the node that best matches the main text.
	body *feature.Node
	// settled marks the blocks of posts, which later rules leave alone.
	settled []bool
}

// The thresholds where the classifier has no confidence, and where it has all.
const unsureThreshold, sureThreshold = 0.2, 0.65

// applyThreshold asks for less on a page where the classifier is unsure, as
// maximising the expected F1 does. The likeliest block always passes.
func (v *verdicts) applyThreshold() {
	var mass, sure float32
	for i, estimate := range v.estimates {
		mass += estimate * v.Blocks[i].Size
		sure += estimate * estimate * v.Blocks[i].Size
	}
	confidence := sure / mass
	threshold := min(unsureThreshold+(sureThreshold-unsureThreshold)*confidence*confidence, confidence, slices.Max(v.estimates))
	for i, estimate := range v.estimates {
		v.main[i] = estimate >= threshold
	}
}

const (
	// shortPageSize is about a screenful of text.
	shortPageSize = 1500
	// plainClasses is the most elements with a class on a page written by hand.
	plainClasses = 16
)

func (v *verdicts) isShort() bool { return v.Size(v.Nodes[0].Range) <= shortPageSize }

func (v *verdicts) isPlain() bool { return v.isShort() || v.Classed <= plainClasses }

// keepPlainPage trusts the markup of a short or hand-written page: all is main
// that it does not declare to be something else.
func (v *verdicts) keepPlainPage() {
	if !v.isPlain() {
		return
	}
	hasMain := slices.ContainsFunc(v.Nodes, func(node feature.Node) bool { return node.Landmarks&feature.InMain != 0 })
	main := make([]bool, len(v.main))
	for i := range v.Blocks {
		inMain := v.Nodes[v.Blocks[i].Node].Landmarks&feature.InMain != 0
		switch {
		case v.isDeclaredChrome(i):
		case v.main[i], inMain:
			main[i] = true
		default:
			main[i] = !hasMain && !v.isUndeclaredChrome(i) && (v.isShort() || v.body.Has(i))
		}
	}
	if slices.Contains(main, true) {
		v.main = main
	}
}

// isDeclaredChrome reports whether the markup says that a block is not content.
func (v *verdicts) isDeclaredChrome(index int) bool {
	block := &v.Blocks[index]
	node := &v.Nodes[block.Node]
	inContent := node.Landmarks&(feature.InMain|feature.InArticle) != 0
	switch {
	case block.IsNote, v.signsQuotation(index):
		return false
	case node.Landmarks&(feature.InNav|feature.InDialog) != 0, block.IsShareBar:
		return true
	case !inContent && (node.Landmarks&(feature.InFooter|feature.InAside) != 0 || node.Cues&feature.CueConsent != 0):
		return true
	case v.main[index]:
		// What follows may mean something else, and the classifier has weighed it.
		return false
	case node.Cues&(feature.Chrome|feature.CueAdvert|feature.CueAside|feature.CueComment) != 0:
		return true
	case node.Landmarks&feature.InAside != 0, node.Landmarks&feature.InHeader != 0 && !inContent:
		// An aside may be a warning, and a header may hold the lead.
		return !block.IsSentence() || block.LinkShare > linkedShare
	}
	return false
}

// signsQuotation recognises the <footer> of a quotation, which is not the page's.
func (v *verdicts) signsQuotation(index int) bool {
	inFooter := func(i int) bool { return v.Nodes[v.Blocks[i].Node].Landmarks&feature.InFooter != 0 }
	return index > 0 && v.Blocks[index].IsQuote() && v.Blocks[index-1].IsQuote() && inFooter(index) && !inFooter(index-1) && v.main[index-1]
}

const (
	// linkedShare of its text in links makes a block a link, not a text with links.
	linkedShare = 0.6
	// unlikely is an estimate at which the classifier has seen the like often.
	unlikely = 0.1
)

// isUndeclaredChrome recognises menus and notices before the title or after the text.
func (v *verdicts) isUndeclaredChrome(index int) bool {
	block := &v.Blocks[index]
	return block.IsNotice || block.LinkShare > linkedShare && (index < v.Title || block.Links > 1 && v.estimates[index] < unlikely)
}

// minTechnicalShare of the body's blocks have code or terms in a reference.
const minTechnicalShare = 0.15

// keepReference keeps the body of technical writing whole. Its signatures,
// version notes and lists of links look like boilerplate anywhere else.
func (v *verdicts) keepReference() {
	body := v.WithTitle(v.body)
	if body.Landmarks&(feature.InMain|feature.InArticle) == 0 {
		body = v.body
	}
	technical := 0
	for i := body.First; i < body.End; i++ {
		if v.Blocks[i].IsTechnical() {
			technical++
		}
	}
	if float32(technical) < minTechnicalShare*float32(body.Len()) {
		return
	}
	for i := int(body.First); i < int(body.End); i++ {
		node := &v.Nodes[v.Blocks[i].Node]
		isControl := node.Landmarks&(feature.InControl|feature.InForm) != 0
		v.main[i] = v.main[i] || !isControl && !v.isDeclaredChrome(i) && node.Cues&(feature.CuePost|feature.CueByline) == 0
	}
}

// keepStructure keeps the code, tables, quotations, definitions and notes that lie within
// the main text, and a table of figures that follows it.
func (v *verdicts) keepStructure() {
	for i := range v.Blocks {
		block := &v.Blocks[i]
		if v.main[i] || v.settled[i] || !block.IsStructure || v.isDeclaredChrome(i) {
			continue
		}
		if v.body.Has(i) {
			v.main[i] = v.isMain(i-1) || v.isMain(i+1) || i == v.Title+1
		} else if block.Kind == page.KindTable {
			v.main[i] = v.isMain(i-1) && block.LinkShare <= linkedShare/2
		}
	}
}

func (v *verdicts) isMain(index int) bool { return 0 <= index && index < len(v.main) && v.main[index] }

// keepLead keeps the sentences that stand directly above the title, and with it.
// On other pages than articles it keeps the one below too, which says what the page is.
func (v *verdicts) keepLead() {
	for i := v.Title - 1; i >= 0 && v.isLead(i); i-- {
		v.main[i] = true
	}
	if below := v.Title + 1; v.kind != feature.KindArticle && below < len(v.main) && v.isLead(below) {
		v.main[below] = true
	}
}

func (v *verdicts) isLead(index int) bool {
	block := &v.Blocks[index]
	isText := block.Kind == page.KindParagraph && block.IsSentence() && block.LinkShare <= linkedShare
	return isText && v.BesideTitle(index) && !v.isDeclaredChrome(index)
}

// keepOpenings keeps a section's first paragraph if its heading and what follows are main. It often holds the figure.
func (v *verdicts) keepOpenings() {
	for i := 1; i < len(v.main); i++ {
		block := &v.Blocks[i]
		isBetween := v.main[i-1] && v.Blocks[i-1].Kind == page.KindHeading && v.isMain(i+1)
		isText := block.Kind == page.KindParagraph && block.Size >= lineSize/2 && block.LinkShare <= linkedShare
		if isBetween && isText && !v.settled[i] && !v.isDeclaredChrome(i) {
			v.main[i] = true
		}
	}
}

// likelyHeading is the estimate from which a heading is kept with any main text in its section.
const likelyHeading = 0.3

// keepHeadings keeps the heading that stands above main text.
func (v *verdicts) keepHeadings() {
	// hasText says, for each level, whether main text lies before the next heading that would end a section.
	var hasText [7]bool
	for i := len(v.main) - 1; i > v.Title; i-- {
		level := min(v.doc.Blocks[i].Level, len(hasText)-1)
		if level > 0 && !v.main[i] && !v.settled[i] && !v.isDeclaredChrome(i) {
			isAbove := v.isMain(i+1) && v.estimates[i] >= unlikely
			isOver := hasText[level] && v.estimates[i] >= likelyHeading
			v.main[i] = isAbove || isOver
		}
		for other := range hasText {
			if level > 0 && other >= level {
				hasText[other] = false
			} else if v.main[i] {
				hasText[other] = true
			}
		}
	}
}
