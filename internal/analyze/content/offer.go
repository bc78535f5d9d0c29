package content

import (
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/analyze/price"
	"semantic-browser/internal/page"
)

// priceLine is a short block with a price.
type priceLine struct {
	block int
	// share is the part of its text that is prices.
	share float32
}

// keepPrices keeps the price of what the page is about, or else the priced cards that it is about.
func (v *verdicts) keepPrices() {
	lines := v.priceLines()
	if len(lines) == 0 {
		return
	}
	priced := make([]bool, len(v.main))
	for _, line := range lines {
		priced[line.block] = true
	}
	own, isAlone := v.ownPrice(lines)
	if own >= 0 {
		v.keepPriceBox(own, priced)
	}
	if isAlone {
		v.keepStock(own)
		v.keepSummary(own)
	} else {
		v.keepPricedCards(v.count(priced))
	}
}

func (v *verdicts) priceLines() []priceLine {
	var lines []priceLine
	for i := range v.Blocks {
		if v.Blocks[i].Size > lineSize || !v.Blocks[i].HasDigit() || i == v.Title {
			continue
		}
		text, size := v.textOf(i), 0
		for _, found := range price.Find(text) {
			// Nothing costs 0.00 but an empty cart.
			if strings.Trim(found.Amount, "0.") != "" {
				size += found.End - found.Start
			}
		}
		if size > 0 {
			lines = append(lines, priceLine{i, float32(size) / float32(len(text))})
		}
	}
	return lines
}

// The weights of the signs that a line gives the price to pay. A line that is only a price starts at 1.
const (
	namedPriceWeight  = 0.7
	buyButtonWeight   = 0.6
	struckPriceWeight = -0.7
	linkedPriceWeight = -0.7
	alikePriceWeight  = -0.4
	menuPriceWeight   = -0.3
	minPriceEvidence  = 0.1
)

// ownPrice returns the block with the price of what the title names, or -1.
// It is alone unless it is laid out like several others, as on a shelf of goods.
func (v *verdicts) ownPrice(lines []priceLine) (own int, isAlone bool) {
	title := v.Title
	if title < 0 {
		title = slices.Index(v.main, true)
	}
	alike, seen := map[int32]int{}, map[int32]bool{}
	for _, line := range lines {
		alike[v.Blocks[line.block].Template]++
	}
	own, best := -1, float32(minPriceEvidence)
	for _, line := range lines {
		template := v.Blocks[line.block].Template
		evidence := v.priceEvidence(line) - remoteness(line.block, title)
		others := min(alike[template]-1, 2)
		if others > 1 || seen[template] {
			evidence += alikePriceWeight * float32(others)
		}
		if seen[template] = true; evidence > best && !isAround(v.nodeOf(line.block)) {
			own, best, isAlone = line.block, evidence, others < 2
		}
	}
	return own, isAlone
}

func (v *verdicts) priceEvidence(line priceLine) float32 {
	block, node := &v.doc.Blocks[line.block], v.nodeOf(line.block)
	evidence := min(2*line.share, 1)
	if node.Cues&feature.CuePrice != 0 || v.cuesAt(line.block)&feature.CuePrice != 0 {
		evidence += namedPriceWeight
	}
	if v.hasBuyButton(line.block) {
		evidence += buyButtonWeight
	}
	if slices.Contains(block.Marks, page.Mark{Kind: page.MarkDeleted, Span: block.Span}) {
		evidence += struckPriceWeight
	}
	if v.Blocks[line.block].LinkShare > linkedShare {
		evidence += linkedPriceWeight
	}
	if node.Cues&(feature.CueNavigation|feature.CueFilter|feature.CueOverlay|feature.CueAdvert) != 0 {
		evidence += menuPriceWeight
	}
	return evidence
}

// remoteness grows towards 2 with the distance from the title, and twice as fast before it.
func remoteness(index, title int) float32 {
	const halfway = 25
	blocks := float32(max(index-title, 2*(title-index)))
	return 2 * blocks / (blocks + halfway)
}

var (
	buyPhrases = []string{
		"add to cart", "add to bag", "add to basket", "buy now", "buy it now", "in den warenkorb", "ajouter au panier", "añadir a",
		"aggiungi al", "in winkelwagen", "adicionar ao", "do koszyka", "в корзину", "カートに", "加入购物车",
	}
	stockPhrase = regexp.MustCompile(`(?i)\b(in stock|out of stock|sold out|back-?order|pre-?order|currently unavailable|` +
		`auf lager|lieferbar|ausverkauft|en stock|rupture de stock|agotado|esaurito|op voorraad|em estoque|i lager)|` +
		`в наличии|在庫|有货|缺货`)
	stockAlert = regexp.MustCompile(`(?i)\b(notif|alert|when\b|back in stock)`)
)

// maxButtonDistance is, in blocks, a note on tax, the stock and the quantity.
const maxButtonDistance = 5

func (v *verdicts) hasBuyButton(priceAt int) bool {
	for i := priceAt; i <= min(priceAt+maxButtonDistance, len(v.Blocks)-1); i++ {
		// A button that stands on every card buys something else.
		if v.Blocks[i].Size > lineSize/2 || v.Blocks[i].Copies > 3 {
			continue
		}
		text := strings.ToLower(v.textOf(i))
		if slices.ContainsFunc(buyPhrases, func(phrase string) bool { return strings.Contains(text, phrase) }) {
			return true
		}
	}
	return false
}

// A price's box holds the former price, the saving, the tax and their labels.
const maxPriceBoxBlocks, maxPriceBoxSize = 6, 160

func (v *verdicts) keepPriceBox(own int, priced []bool) {
	box := feature.Range{First: int32(own), End: int32(own + 1)}
	for node := v.nodeOf(own); node.Parent >= 0 && !node.Has(v.Title); node = &v.Nodes[node.Parent] {
		if node.Len() > maxPriceBoxBlocks || v.Size(node.Range) > maxPriceBoxSize {
			break
		}
		box = node.Range
	}
	v.main[own] = true
	shown := map[string]bool{v.textOf(own): true}
	for i := range indices(box) {
		block, text := &v.Blocks[i], v.textOf(i)
		isWords := block.Size < lineSize/3 && block.Links == 0 && !block.HasDigit() && !v.isControl(i)
		isLabel := isWords && box.Has(i+1) && priced[i+1]
		if isLabel || priced[i] && !shown[text] {
			v.main[i], shown[text] = true, true
		}
	}
}

// maxSummaryBlocks stand between a product's name and its price: a subtitle, a rating, a number.
const maxSummaryBlocks = 10

func (v *verdicts) keepSummary(priceAt int) {
	if v.Title < 0 || priceAt-v.Title > maxSummaryBlocks {
		return
	}
	for i := v.Title + 1; i < priceAt; i++ {
		isText := v.Blocks[i].LinkShare <= linkedShare && v.nodeOf(i).Landmarks&(feature.InControl|feature.InForm) == 0
		v.main[i] = v.main[i] || isText && v.nodeOf(i).Cues&^v.nodeOf(v.Title).Cues&extras == 0
	}
}

// maxStockDistance is, in blocks, the choices of size and colour that stand between a price and its stock.
const maxStockDistance = 30

// keepStock keeps the first line near a price that says whether the goods can be had.
func (v *verdicts) keepStock(priceAt int) {
	first := priceAt
	if priceAt-v.Title < maxStockDistance {
		first = min(priceAt, v.Title+1)
	}
	for i := first; i < min(priceAt+maxStockDistance, len(v.main)); i++ {
		if v.statesStock(i) {
			v.main[i] = true
			return
		}
	}
}

func (v *verdicts) statesStock(index int) bool {
	block, node, text := &v.Blocks[index], v.nodeOf(index), v.textOf(index)
	switch {
	case block.Size > lineSize || block.Copies > 2 || isAround(node) || stockAlert.MatchString(text):
		return false
	case node.Cues&feature.CuePrice != 0 && strings.Contains(strings.ToLower(text), "sold out"):
		// Themes put this badge beside every price, and hide it with a style sheet.
		return false
	case stockPhrase.MatchString(text):
		return true
	}
	return node.OwnCues&feature.CueStock != 0 && block.Links == 0 && !v.isControl(index)
}

const (
	// maxIntroSize is the most main text that stands before the cards that a page is about.
	maxIntroSize = 1500
	// minShelfShare of the main text is their least size.
	minShelfShare = 0.05
	// minShelfEstimate rules out what the trees know well as "You may also like".
	minShelfEstimate = 0.05
)

// keepPricedCards keeps the goods of a shop's shelf, and the plans of a price list.
func (v *verdicts) keepPricedCards(prices sums) {
	kept := v.sumKept()
	expected := v.sum(func(i int) float32 { return v.estimates[i] * v.Blocks[i].Size })
	for _, set := range v.twinSets() {
		first := set[0]
		if int(first.First) < v.Title || isAside(first) || kept.of(feature.Range{End: first.First}) > maxIntroSize {
			continue
		}
		var priced int
		var size, mass float32
		for _, card := range set {
			if prices.of(card.Range) > 0 && card.Len() > 1 && v.isUnit(card) {
				priced, size, mass = priced+1, size+v.Size(card.Range), mass+expected.of(card.Range)
			}
		}
		isSlight := size < minShelfShare*kept.of(v.Nodes[0].Range)
		if priced < 2 || 2*priced <= len(set) || mass < minShelfEstimate*size || isSlight {
			continue
		}
		for _, card := range set {
			if v.isUnit(card) {
				v.keepUnit(card, len(set))
			}
		}
	}
}
