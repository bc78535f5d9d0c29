package items

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

// maxBuyingBlocks may lie between a product's name and its price: a gallery, a summary, options.
const maxBuyingBlocks = 80

var productTypes = []string{"Product", "ProductGroup", "ProductModel", "Vehicle", "Car", "Book"}

// findProducts gives the product that a page is about or, if there is none, those that it lists.
func (f *finder) findProducts() {
	nodes := f.declared(productTypes...)
	nodes = nodes[:min(len(nodes), maxItems+1)]
	if f.findSubjectProduct(nodes) {
		return
	}
	cards := f.cards()
	byName := map[string]*schema.Node{}
	for _, node := range slices.Backward(nodes) {
		byName[view.Fold(node.Text("name"))] = node
	}
	for _, c := range cards {
		key := view.Fold(c.name.Value)
		item := f.product(byName[key], c.name, c.span)
		f.setPrice(item, offersOf(byName[key]), c.amounts, c.lead)
		f.setAvailability(item, offersOf(byName[key]), c.span)
		item.set("url", page.Value{Value: c.address})
		f.add("Product", item)
		nodes = slices.DeleteFunc(nodes, func(node *schema.Node) bool { return node == byName[key] })
	}
	for _, node := range distinct(nodes, "name") {
		if name := f.line(node.Value("name"), f.own); name.Value != "" && !f.isDone() {
			item := f.product(node, name, f.after(name))
			f.setPrice(item, offersOf(node), f.amountsIn(f.after(name)), view.None)
			f.setAvailability(item, offersOf(node), page.Span{})
			f.add("Product", item)
		}
	}
}

func (f *finder) findSubjectProduct(nodes []*schema.Node) bool {
	variants := slices.DeleteFunc(slices.Clone(nodes), func(node *schema.Node) bool { return !f.isTitled(node.Text("name")) })
	isOnly := len(distinct(slices.Clone(nodes), "name")) == 1
	// The products that a category lists share its words, and are not it.
	exact := slices.DeleteFunc(slices.Clone(variants), func(node *schema.Node) bool {
		return view.Fold(node.Text("name")) != view.Fold(f.heading().Value)
	})
	isDeclared := len(exact) > 0 || len(distinct(slices.Clone(variants), "name")) == 1 && isOnly
	if len(exact) > 0 {
		variants = exact
	} else if isOnly {
		variants = nodes
	}
	node := cmp.Or(variants...)
	anchor := f.heading()
	if name := f.line(node.Value("name"), f.own, f.Whole()); !f.isTitled(name.Value) && isOnly && name.Span.Len() > 0 {
		anchor = name
	}
	offers := []offer{}
	for _, variant := range variants {
		offers = append(offers, offersOf(variant)...)
	}
	if !slices.ContainsFunc(offers, func(o offer) bool { return o.price != "" }) {
		offers = append(offers, f.offerInMeta())
	}
	isPriced := slices.ContainsFunc(offers, func(o offer) bool { return o.number > 0 })
	isDeclared = isDeclared || isPriced && (len(nodes) == 0 || isOnly && anchor.Span.Len() == 0)
	amounts, lead := f.amountsOfSubject(anchor, isDeclared)
	if !isDeclared && !f.isOffered(amounts, lead) {
		return false
	}
	if lead != view.None && isPriced && f.isAnotherSum(amounts[lead], anchor, offers) {
		lead = view.None
	}
	name := f.subjectName("name", node.Value("name"))
	item := f.product(node, cmp.Or(name, page.Value{Value: f.about.Title}), f.around(anchor))
	f.setPrice(item, offers[:min(len(offers), maxItems)], amounts, lead)
	box := f.around(anchor)
	if price := item["price"].Span; price.Len() > 0 {
		box[1] = max(box.End(), f.around(page.Value{Span: price}).End())
	}
	f.setAvailability(item, offers, box)
	f.add("Product", item)
	return true
}

func (f *finder) product(node *schema.Node, name page.Value, within page.Span) fields {
	item := fields{}
	item.set("name", name)
	for _, field := range []string{"brand", "sku", "mpn"} {
		item.set(field, f.line(node.Value(field), within))
	}
	item.set("gtin", f.line(node.Value("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn"), within))
	return item
}

// amountsOfSubject returns the amounts near the page's subject that are no other product's,
// and the index of the one that stands where its price would, or view.None.
func (f *finder) amountsOfSubject(name page.Value, isDeclared bool) (amounts []amount, lead int) {
	if name.Span.Len() == 0 {
		return nil, view.None
	}
	at := f.BlockAt(name.Span.Start())
	isOthers := func(a amount) bool { return f.isOthers(a.element) }
	amounts = slices.DeleteFunc(f.amountsIn(f.Around(at, at+maxBuyingBlocks)), isOthers)
	below := len(amounts)
	amounts = append(amounts, slices.DeleteFunc(f.amountsIn(f.Around(at-blocksBefore, at-1)), isOthers)...)
	// Under a further heading, a price is that of a plan or an accessory. A product may have a subtitle.
	section := at + 1
	for section < min(len(f.Blocks), at+maxBuyingBlocks) && (!startsSection(&f.Blocks[section]) || isDeclared && section <= at+2) {
		section++
	}
	for _, standing := range []standing{regular, perUnit} {
		for i, a := range amounts {
			isMarked := f.IsNear(a.element, view.Price, view.MaxLine)
			isNear := a.block <= at+blocksAfter || isMarked
			if i >= below {
				isNear = isMarked || isDeclared
			}
			if a.isAlone && a.standing <= standing && isNear && a.block < section && a.block != at {
				return amounts, i
			}
		}
	}
	return amounts, view.None
}

// maxStaleRatio is further than a price moves while its markup goes stale.
const maxStaleRatio = 3

// isAnotherSum reports whether an amount is too unlike the declared price to overrule it, as that of one
// serving or of an advertised accessory is. A plain price beside the product's name always overrules.
func (f *finder) isAnotherSum(a amount, name page.Value, offers []offer) bool {
	if a.standing != perUnit && a.block <= f.BlockAt(name.Span.Start())+blocksAfter {
		return false
	}
	return !slices.ContainsFunc(offers, func(o offer) bool {
		isConverted := a.currency.Value != "" && o.currency != "" && a.currency.Value != o.currency
		return isConverted || max(a.number, o.number) <= maxStaleRatio*min(a.number, o.number)
	})
}

// startsSection tells a heading from a price that is set as one for its size.
func startsSection(block *page.Block) bool {
	return block.Kind == page.KindHeading && (block.Span.Len() > maxPriceElement || !strings.ContainsAny(block.Text, "0123456789"))
}

var buyButton = regexp.MustCompile(`(?i)\badd to (?:cart|basket|bag|trolley)|\bbuy (?:it )?now|warenkorb|au panier|al carrito|al carrello|` +
	`winkelwagen|do koszyka|в корзину|カートに|加入购物车`)

// isOffered reports whether a page without markup is a product's: a price
// stands under its title, and is marked as one or has a button to buy at it.
func (f *finder) isOffered(amounts []amount, lead int) bool {
	if lead == view.None || len(f.items) > 0 || f.IsThread {
		return false
	}
	a := amounts[lead]
	for _, block := range f.BlocksIn(f.Around(a.block-blocksBefore, a.block+blocksAfter)) {
		if block.Span.Len() <= view.MaxLine && buyButton.MatchString(block.Text) && !f.isOthers(f.ElementAt(block.Span)) {
			return true
		}
	}
	isRange := lead+1 < len(amounts) && amounts[lead+1].endsRange
	if f.IsArticle || isRange || f.Blocks[a.block].Table != nil || len(f.cards()) > 0 {
		return false
	}
	return f.IsNear(a.element, view.Price, view.MaxLine) || len(f.stockIn(f.around(a.Value))) > 0 || a.block == f.Heading+1
}
