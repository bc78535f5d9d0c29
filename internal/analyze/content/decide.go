package content

import (
	"slices"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/page"
)

var Low, High float32 = 0.2, 0.65
var Off int

// Decide turns estimates into a verdict on each block, true for main. The
// labelled pages are large commercial ones whose labels often leave out titles,
// tables and code, so a few rules add what a reader expects.
func Decide(p *feature.Page, estimates []float32) []bool {
	v := verdicts{Page: p, estimates: estimates, main: make([]bool, len(estimates))}
	v.applyThreshold()
	if Off&1 == 0 {
	v.keepPlainPage()
	}
	if Off&2 == 0 {
	v.keepStructure()
	}
	if Off&4 == 0 {
	v.keepHeadings()
	}
	if Off&8 == 0 && p.Title >= 0 {
		v.main[p.Title] = true
	}
	return v.main
}

type verdicts struct {
	*feature.Page
	estimates []float32
	main      []bool
}

// applyThreshold asks for less on a page where the classifier is unsure, as
// maximising the expected F1 does. The likeliest block always passes.
func (v *verdicts) applyThreshold() {
	var mass, sure float32
	for i, estimate := range v.estimates {
		mass += estimate * v.Blocks[i].Size
		sure += estimate * estimate * v.Blocks[i].Size
	}
	confidence := sure / mass
	threshold := min(Low+(High-Low)*confidence*confidence, confidence, slices.Max(v.estimates))
	for i, estimate := range v.estimates {
		v.main[i] = estimate >= threshold
	}
}

const (
	// shortPageSize is about a screenful of text.
	shortPageSize = 1500
	// plainClassShare is the most elements with a class on a page written by hand.
	plainClassShare = 0.25
)

// keepPlainPage trusts the markup of a short or hand-written page: all is main
// that it does not declare to be something else.
func (v *verdicts) keepPlainPage() {
	short := v.Size(v.Nodes[0].Range) <= shortPageSize
	if !short && v.ClassShare > plainClassShare {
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
			main[i] = !hasMain && !v.isUndeclaredChrome(i)
		}
	}
	if slices.Contains(main, true) {
		v.main = main
	}
}

// isDeclaredChrome reports whether the markup says that a block is not content.
func (v *verdicts) isDeclaredChrome(index int) bool {
	node := &v.Nodes[v.Blocks[index].Node]
	if node.Landmarks&(feature.InNav|feature.InDialog) != 0 || node.Cues&feature.CueConsent != 0 && v.Blocks[index].Kind != page.KindTable {
		return true
	}
	outer := feature.InHeader | feature.InFooter | feature.InAside
	if node.Landmarks&(feature.InMain|feature.InArticle) != 0 {
		// There they hold the content's own titles, notes and credits.
		outer = 0
	}
	// A page's header may hold its lead, and a class may mean something else.
	if node.Landmarks&outer&^feature.InHeader != 0 && !v.Blocks[index].IsNote {
		return true
	}
	return !v.main[index] && (node.Landmarks&outer != 0 && !v.Blocks[index].IsSentence() || node.Cues&(feature.Chrome|feature.CueAdvert|feature.CueAside|feature.CueComment) != 0 ||
		node.Landmarks&feature.InAside != 0 && v.Blocks[index].LinkShare > linkedShare)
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
	return block.IsNotice || block.LinkShare > linkedShare && v.estimates[index] < unlikely && (index < v.Title || block.Links > 1)
}

// keepStructure keeps the code, tables, definitions and notes that lie within the main text.
func (v *verdicts) keepStructure() {
	body := v.Nodes[v.BestSubtree(v.estimates)].Range
	for i := int(body.First); i < int(body.End); i++ {
		block := &v.Blocks[i]
		if v.main[i] || !block.IsStructure || v.isDeclaredChrome(i) {
			continue
		}
		v.main[i] = i > 0 && v.main[i-1] || i+1 < len(v.main) && v.main[i+1] || i == v.Title+1
	}
}

// keepHeadings keeps the heading that stands directly above main text.
func (v *verdicts) keepHeadings() {
	for i := len(v.main) - 2; i > v.Title; i-- {
		if v.Blocks[i].Kind == page.KindHeading && v.main[i+1] && v.estimates[i] >= unlikely && !v.isDeclaredChrome(i) {
			v.main[i] = true
		}
	}
}
