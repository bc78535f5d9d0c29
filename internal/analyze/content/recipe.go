package content

import (
	"regexp"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/page"
)

// ingredientsHeading is the word in the languages that most recipes on the web are in.
var ingredientsHeading = regexp.MustCompile(`(?i)^(ingr[eé]di[eë]n|zutaten|składniki|suroviny|hozzávalók|ainekset|` +
	`malzemeler|bahan|nguyên liệu|ингредиенты|інгредієнти|υλικά|材料|食材|用料|재료|المكونات|المقادير|מצרכים|सामग्री|ส่วนผสม)`)

var quantity = regexp.MustCompile(`\pN+`)

const (
	// minQuantities tells a list of ingredients from a menu of them.
	minQuantities = 2
	// maxRecipePartSize is a long list of ingredients or steps. A larger node has the word in its class for another reason.
	maxRecipePartSize = 6000
	// maxHeadingSize allows for "Ingredients for 4 people".
	maxHeadingSize = 40
)

// keepRecipe keeps every list of ingredients whole, and then the method that goes with it.
func (v *verdicts) keepRecipe() {
	lists := append(v.outermost(feature.CueIngredient, &v.Nodes[0]), v.listsUnder(ingredientsHeading)...)
	if len(lists) == 0 {
		return
	}
	quantities := v.sum(func(i int) float32 {
		if v.Blocks[i].Size > 2*lineSize && v.Blocks[i].Kind != page.KindTable {
			return 0
		}
		return float32(len(quantity.FindAllStringIndex(v.textOf(i), minQuantities)))
	})
	var last *feature.Node
	for _, list := range lists {
		rows := list
		if list.Twins > 1 {
			rows = &v.Nodes[list.Parent]
		}
		if quantities.of(rows.Range) >= minQuantities && !isAround(list) {
			v.keepPart(list)
			last = list
		}
	}
	if last == nil {
		return
	}
	for _, part := range v.outermost(feature.CueMethod, v.WithTitle(last)) {
		if !isAround(part) && part.Cues&feature.CueComment == 0 {
			v.keepPart(part)
		}
	}
}

// outermost returns the parts of a node that have a cue, without their own parts.
func (v *verdicts) outermost(cue feature.Cue, within *feature.Node) []*feature.Node {
	var parts []*feature.Node
	for i, free := 0, within.First; i < len(v.Nodes); i++ {
		node := &v.Nodes[i]
		if node.OwnCues&cue == 0 || node.First < free || node.End > within.End {
			continue
		}
		if !node.Has(v.Title) && v.Size(node.Range) <= maxRecipePartSize {
			parts, free = append(parts, node), node.End
		}
	}
	return parts
}

// listsUnder returns the lists that directly follow a heading, or a line that serves as one.
func (v *verdicts) listsUnder(heading *regexp.Regexp) []*feature.Node {
	var lists []*feature.Node
	for i := range v.Nodes {
		node := &v.Nodes[i]
		above := int(node.First) - 1
		if above <= v.Title || v.Blocks[above].Size > maxHeadingSize || v.Blocks[above].LinkShare > 0 {
			continue
		}
		isList := node.Tag == atom.Ul || node.Tag == atom.Table
		if !isList && v.Blocks[above].Kind == page.KindHeading {
			isList = node.Len() > 1 && v.Size(node.Range) <= lineSize*float32(node.Len())
		}
		if isList && v.Size(node.Range) <= maxRecipePartSize && heading.MatchString(v.textOf(above)) {
			lists = append(lists, node)
		}
	}
	return lists
}

// keepPart keeps all of a node but its buttons. An ingredient may be the label of a checkbox.
func (v *verdicts) keepPart(part *feature.Node) {
	for i := range indices(part.Range) {
		node := v.nodeOf(i)
		isButton := node.Tag == atom.Button || v.Nodes[max(node.Parent, 0)].Tag == atom.Button
		if !isButton && node.Cues&^part.Cues&extras == 0 {
			v.main[i] = true
		}
	}
	if above := int(part.First) - 1; above >= 0 && v.Blocks[above].Kind == page.KindHeading {
		v.main[above] = true
	}
}
