package items

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/schema"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
)

// offer is what markup declares of a thing's price.
type offer struct {
	price                  string
	number                 float64
	currency, availability string
}

// offersOf returns the offers of a thing and of its variants. One may have no price.
func offersOf(thing *schema.Node) (offers []offer) {
	var read func(node *schema.Node, outer offer, depth int)
	read = func(node *schema.Node, outer offer, depth int) {
		// The depth is that of a group's variant's aggregate offer's specification, and ends any cycle.
		if depth > 4 || len(offers) > maxItems || node.Text("priceType") != "" && !strings.HasSuffix(node.Text("priceType"), "SalePrice") {
			return
		}
		o := offer{
			currency:     cmp.Or(node.Text("priceCurrency"), outer.currency),
			availability: cmp.Or(schema.Term(node.Text("availability")), outer.availability),
		}
		o.price, o.number, _ = parseAmount(node.Text("price", "lowPrice"))
		offers = append(offers, o)
		for _, property := range []string{"offers", "priceSpecification", "hasVariant"} {
			for _, inner := range node.Nodes(property) {
				read(inner, o, depth+1)
			}
		}
	}
	read(thing, offer{}, 0)
	return offers
}

// offerInMeta is what Open Graph's tags declare.
func (f *finder) offerInMeta() offer {
	tag := func(name string) string { return cmp.Or(f.Meta["product:"+name], f.Meta["og:"+name]) }
	o := offer{currency: tag("price:currency"), availability: tag("availability")}
	o.price, o.number, _ = parseAmount(cmp.Or(f.Meta["product:sale_price:amount"], tag("price:amount")))
	return o
}

func (o offer) isShownBy(a amount) bool { return o.price != "" && math.Abs(o.number-a.number) < 0.005 }

// setPrice gives an item the price that the page shows. Amounts are those that may be
// the thing's, and lead is the index of the one in the place of its price, or view.None.
func (f *finder) setPrice(item fields, offers []offer, amounts []amount, lead int) {
	f.readAsDeclared(amounts, offers)
	// A template that has no price to declare often gives 0.
	priced := slices.DeleteFunc(slices.Clone(offers), func(o offer) bool { return o.number == 0 })
	isDeclared := func(a amount) bool { return slices.ContainsFunc(offers, func(o offer) bool { return o.isShownBy(a) }) }
	chosen := slices.IndexFunc(amounts, func(a amount) bool { return a.mayBePrice() && isDeclared(a) })
	switch {
	case lead == view.None:
	case f.isOption(amounts[lead]): // The others are those of other sizes, and not of a sale.
		chosen = lead
	case chosen < 0 || amounts[lead].standing != perUnit:
		chosen = cheapest(amounts, besideLead(amounts, lead), isDeclared)
	}
	if chosen < 0 {
		setDeclaredPrice(item, priced, amounts)
		return
	}
	shown := amounts[chosen]
	item.set("price", shown.Value)
	if chosen+1 < len(amounts) && amounts[chosen+1].endsRange {
		item.set("lowPrice", shown.Value)
		item.set("highPrice", amounts[chosen+1].Value)
	}
	isVariant := f.isOption(shown) && slices.ContainsFunc(amounts, isDeclared)
	if len(priced) > 0 && !isDeclared(shown) && !isVariant {
		metadata.Overrule(&f.diagnostics, "price", priced[0].price, shown.Value.Value)
	}
	f.setCurrency(item, "priceCurrency", currencyOf(offers), shown)
}

func (f *finder) isOption(a amount) bool {
	return a.element != view.None && f.Elements[a.element].Node.DataAtom == atom.Select
}

// besideLead returns the indexes of the lead and of the amounts that stand with it, as a sale's does with a regular price.
func besideLead(amounts []amount, lead int) []int {
	beside := []int{lead}
	for i := lead + 1; i < len(amounts) && amounts[i].Span.Start()-amounts[lead].Span.End() <= 2*maxPriceElement; i++ {
		isAlike := amounts[i].standing <= regular && amounts[i].currency.Value == amounts[lead].currency.Value
		if isAlike && amounts[i].isAlone && amounts[i].block <= amounts[i-1].block+2 {
			beside = append(beside, i)
		}
	}
	return beside
}

// cheapest picks among prices that stand together. Where a style sheet that we cannot see strikes one out, it is the higher.
func cheapest(amounts []amount, beside []int, isDeclared func(amount) bool) int {
	for _, i := range beside {
		if amounts[i].standing == current && isDeclared(amounts[i]) {
			return i
		}
	}
	first := amounts[beside[0]]
	beside = slices.DeleteFunc(beside, func(i int) bool {
		// A sale takes off less than nine tenths, and stands in the line of the regular price unless that is labelled.
		isApart := amounts[i].block != first.block && first.standing != regular
		return isApart || amounts[i].number < first.number/10
	})
	return slices.MinFunc(beside, func(a, b int) int { return cmp.Compare(amounts[a].number, amounts[b].number) })
}

// setDeclaredPrice gives a price that the page does not show, unless it shows that the price no longer holds.
func setDeclaredPrice(item fields, offers []offer, amounts []amount) {
	offers = slices.DeleteFunc(offers, func(o offer) bool {
		return slices.ContainsFunc(amounts, func(a amount) bool { return a.standing == former && o.isShownBy(a) })
	})
	if len(offers) == 0 {
		return
	}
	byNumber := func(a, b offer) int { return cmp.Compare(a.number, b.number) }
	if low, high := slices.MinFunc(offers, byNumber), slices.MaxFunc(offers, byNumber); low.number < high.number {
		item.set("lowPrice", page.Value{Value: low.price})
		item.set("highPrice", page.Value{Value: high.price})
	}
	item.set("price", page.Value{Value: offers[0].price})
	item.set("priceCurrency", page.Value{Value: currencyOf(offers)})
}

func currencyOf(offers []offer) string {
	for _, o := range offers {
		if o.currency != "" {
			return strings.ToUpper(o.currency)
		}
	}
	return ""
}

// setCurrency takes the currency that the sign names. A sign that several share, such as "$", is never guessed at.
func (f *finder) setCurrency(item fields, field, declared string, shown amount) {
	switch {
	case shown.currency.Value == "":
		// Such a sign stands for none of the currencies that have one to themselves.
		if !slices.Contains([]string{"EUR", "GBP"}, declared) {
			item.set(field, page.Value{Value: declared})
		}
	case declared != "" && declared != shown.currency.Value:
		metadata.Overrule(&f.diagnostics, field, declared, shown.currency.Value)
		fallthrough
	default:
		item.set(field, shown.currency)
	}
}

// stockPhrases are in English, German, French, Spanish, Italian and Dutch. The negations come first.
var stockPhrases = []struct {
	term    string
	pattern *regexp.Regexp
}{
	{"OutOfStock", stockPattern(`(?:temporarily |currently )?(?:out of stock|sold out|unavailable|not in stock)|no longer available|` +
		`ausverkauft|nicht (?:auf lager|verfügbar|lieferbar)|rupture de stock|épuisé|agotado|esaurito|uitverkocht`)},
	{"PreOrder", stockPattern(`(?:available for )?pre-?order|vorbestellen|précommande`)},
	{"BackOrder", stockPattern(`(?:available )?(?:on )?back-?order(?:ed)?`)},
	{"InStock", stockPattern(`(?:(?:only )?\d+ (?:left )?)?in stock|only \d+ left|auf lager|sofort lieferbar|en stock|disponibile|op voorraad`)},
}

func stockPattern(phrases string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:availability|stock|status):\s*|[^\pL\pN]{0,3})(` + phrases + `)(?:$|[^\pL?])`)
}

// maxStockLine, in code points, holds "In stock. Order within 2 hours for delivery tomorrow".
const maxStockLine = 80

// setAvailability gives an item the stock that the page shows, or else the one that is declared.
func (f *finder) setAvailability(item fields, offers []offer, within page.Span) {
	declared := ""
	for _, o := range offers {
		// A product is there if one of its variants is.
		if term := stockTerm(o.availability); declared == "" || term == "InStock" {
			declared = cmp.Or(term, declared)
		}
	}
	shown := f.stockIn(within)
	if agrees := slices.IndexFunc(shown, func(value page.Value) bool { return isSameStock(value.Value, declared) }); agrees >= 0 {
		item.set("availability", page.Value{Value: declared, Span: shown[agrees].Span})
		return
	}
	item.set("availability", f.prefer("availability", page.Value{Value: declared}, cmp.Or(shown...)))
}

var stockTerms = []string{
	"InStock", "OutOfStock", "PreOrder", "BackOrder", "SoldOut", "Discontinued", "LimitedAvailability",
	"InStoreOnly", "OnlineOnly", "PreSale", "MadeToOrder", "Reserved",
}

// stockTerm returns schema.org's spelling of a declared availability, such as "in stock", or "".
func stockTerm(declared string) string {
	for _, term := range stockTerms {
		if strings.EqualFold(term, view.Fold(declared)) {
			return term
		}
	}
	return ""
}

func isSameStock(shown, declared string) bool {
	broader := map[string]string{"SoldOut": "OutOfStock", "Discontinued": "OutOfStock", "LimitedAvailability": "InStock", "OnlineOnly": "InStock"}
	return shown == declared || shown == broader[declared]
}

func (f *finder) stockIn(within page.Span) (shown []page.Value) {
	for _, block := range f.BlocksIn(within) {
		for line := range f.linesOf(block) {
			if line.Len() > maxStockLine || line.Start() >= within.End() {
				break
			}
			if value := f.stockOf(line); value.Value != "" {
				shown = append(shown, value)
			}
		}
	}
	return shown
}

func (f *finder) stockOf(line page.Span) page.Value {
	text := f.Slice(line)
	for _, phrase := range stockPhrases {
		if match := phrase.pattern.FindStringSubmatchIndex(text); match != nil {
			span := f.Part(line, match[2], match[3])
			// Themes write out a badge for every state, and leave it to a style sheet to show one.
			if element := f.ElementAt(span); f.Is(element, view.About) && !f.Is(element, view.Stock) || f.isOthers(element) {
				break
			}
			return page.Value{Value: phrase.term, Span: span}
		}
	}
	return page.Value{}
}
