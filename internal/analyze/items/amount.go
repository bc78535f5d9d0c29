package items

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"semantic-browser/internal/analyze/price"
	"semantic-browser/internal/analyze/view"
	"semantic-browser/internal/page"
	"semantic-browser/internal/text"
)

// amount is a sum of money that the page shows, with what stands around it.
type amount struct {
	// Value has the span of the digits.
	page.Value
	number float64
	// currency has the span of the sign, and no value if several currencies share that.
	currency       page.Value
	block, element int
	standing       standing
	// isAlone says that its line holds little else, and endsRange that it follows another and a dash.
	isAlone, endsRange bool
}

// standing is what the page says of an amount.
type standing int

const (
	current standing = iota
	// regular is the price unless a lower one stands beside it.
	regular
	// perUnit is the price only if the markup says so, or there is no other.
	perUnit
	// former is struck out, or labelled as an old or a recommended price.
	former
	// extra is another sum, such as a saving, an instalment or the cost of shipping.
	extra
)

func (a *amount) mayBePrice() bool { return a.standing < former }

const (
	// maxPriceWords is the most code points beside the amounts of a line such as "From $12 per month, billed yearly".
	maxPriceWords = 36
	// maxPriceElement, in code points, is an element that holds one amount and its label.
	maxPriceElement = 28
	// maxCue is the most bytes of the words that say what an amount is.
	maxCue = 32
	// maxLinePrices are read in one line. More are a table of figures.
	maxLinePrices = 16
)

var (
	formerBefore = regexp.MustCompile(`(?i)(?:\b(?:was|rrp|msrp|uvp|statt|avant|antes|previously|originally|list|reg\.|compare(?: at)?|` +
		`(?:old|original|previous|list|retail|compare at) price(?: was)?)|prix barré|prix conseillé)\W{0,3}$`)
	regularBefore = regexp.MustCompile(`(?i)\b(?:regular|normal)\w*(?: pr\w+)?\W{0,3}$`)
	extraBefore   = regexp.MustCompile(`(?i)(?:\b(?:sav(?:e|ings?)(?: up to)?|over|above|orders?(?: of)?|shipping|delivery|ship|postage|` +
		`payments of|deposit|under|spend|value|worth|sparen|versand\w*|livraison)\W{0,3}|^[−-] ?|\s[−-]|\+ ?)$`)
	extraAfter = regexp.MustCompile(`(?i)^(?:\+|\W{0,2}(?:\w+ ){0,2}(?:off|shipping|delivery|postage|discount|coupon|cashback|credit|` +
		`gift card|versand|rabatt)\b|.*(?:financing|instal+ments|\bapr\b))`)
	includedAfter = regexp.MustCompile(`(?i)^[^+]*?(?:free|incl|inkl|plus|zzgl|excl|%)|^ ?\+ ?\pL`)
	unitAfter     = regexp.MustCompile(`(?i)^ ?(?:/ ?|per |each\b|every |a month|pro |par )`)
	rangeJoint    = regexp.MustCompile(`^ ?(?:[-–—~]|to|bis|à) ?$`)
)

// amountsIn returns the amounts of the blocks that overlap a span.
func (f *finder) amountsIn(span page.Span) (amounts []amount) {
	for i, block := range f.BlocksIn(span) {
		if block.Kind == page.KindCode || !strings.ContainsAny(block.Text, "0123456789") {
			continue
		}
		for line := range f.linesOf(block) {
			if len(amounts) > maxItems || line.Start() >= span.End() {
				return amounts
			}
			if line.Overlaps(span) && line.Len() <= view.MaxLine {
				amounts = append(amounts, f.amountsOfLine(i, line)...)
			}
		}
	}
	return amounts
}

func (f *finder) amountsOfLine(block int, line page.Span) []amount {
	text := f.Slice(line)
	prices := price.Find(text)
	prices = prices[:min(len(prices), maxLinePrices)]
	words := line.Len()
	for _, found := range prices {
		words -= utf8.RuneCountInString(text[found.Start:found.End])
	}
	amounts := make([]amount, len(prices))
	for i, found := range prices {
		before, after := text[:found.Start], text[found.End:]
		if i > 0 {
			before = before[prices[i-1].End:]
		} else if before == "" && line.Start() == f.Blocks[block].Span.Start() {
			before = f.labelBefore(block)
		}
		if i+1 < len(prices) {
			after = text[found.End:prices[i+1].Start]
		}
		a := f.amountAt(line, text, found)
		a.block, a.isAlone, a.endsRange = block, words <= maxPriceWords, i > 0 && rangeJoint.MatchString(before)
		if a.endsRange {
			before = ""
		}
		a.standing = f.standingOf(&a, before[max(0, len(before)-maxCue):], after[:min(len(after), maxCue)])
		amounts[i] = a
	}
	return amounts
}

// labelBefore returns the block before another, if it is a label that shares a small element with it.
func (f *finder) labelBefore(block int) string {
	both := f.Around(block-1, block)
	if block == 0 || f.Blocks[block-1].Span.Len() > maxLabelLength || f.Blocks[block-1].Kind == page.KindHeading {
		return ""
	}
	label := &f.Blocks[block-1]
	isTerm := label.Role == page.RoleTerm || strings.HasSuffix(label.Text, ":")
	if element := f.ElementAt(both); isTerm || element != view.None && f.Elements[element].Span == both {
		return label.Text
	}
	return ""
}

func (f *finder) amountAt(line page.Span, text string, found price.Price) amount {
	shown := text[found.Start:found.End]
	start, end := strings.IndexFunc(shown, unicode.IsDigit), strings.LastIndexFunc(shown, unicode.IsDigit)+1
	sign := strings.Index(shown, found.Sign)
	a := amount{
		Value:    page.Value{Value: found.Amount, Span: f.Part(line, found.Start+start, found.Start+end)},
		currency: page.Value{Value: found.Currency, Span: f.Part(line, found.Start+sign, found.Start+sign+len(found.Sign))},
	}
	if digits := shown[start:end]; f.isThousandths(digits, found.Sign) {
		a.Value.Value = digits
	}
	a.number, _ = strconv.ParseFloat(a.Value.Value, 64) // Find gives only digits and a point.
	a.element = f.ElementAt(a.Span)
	return a
}

var threeDecimals = regexp.MustCompile(`^\d{1,3}\.\d{3}$`)

// isThousandths reports whether the point of "3.499" is a decimal one, as in a price of fuel. Elsewhere it groups thousands.
func (f *finder) isThousandths(digits, sign string) bool {
	isEnglishMoney := text.BaseLanguage(f.about.Language) == "en" && slices.Contains([]string{"$", "US$", "USD", "£", "GBP"}, sign)
	return threeDecimals.MatchString(digits) && (isEnglishMoney || sign == "KWD")
}

// readAsDeclared lets the markup settle whether a shown "1.859" is under 2 or over 1,000.
func (f *finder) readAsDeclared(amounts []amount, offers []offer) {
	for i, a := range amounts {
		digits := f.Slice(a.Span)
		if at := slices.IndexFunc(offers, func(o offer) bool { return o.price == digits }); at >= 0 && !isGrouped(digits) {
			amounts[i].Value.Value, amounts[i].number = digits, offers[at].number
		}
	}
}

// isGrouped takes "1.200" for twelve hundred even in markup, which careless templates copy from the page.
func isGrouped(digits string) bool { return strings.HasSuffix(digits, "0") }

func (f *finder) standingOf(a *amount, before, after string) standing {
	switch {
	case f.isStruck(a), formerBefore.MatchString(before):
		return former
	case f.isHinted(a, view.Extra), extraBefore.MatchString(before):
		return extra
	case extraAfter.MatchString(after) && !includedAfter.MatchString(after):
		return extra
	case unitAfter.MatchString(after):
		return perUnit
	case f.isHinted(a, view.Regular), regularBefore.MatchString(before):
		return regular
	}
	return current
}

// isHinted reports whether an element that holds this amount, and no other, has a hint.
func (f *finder) isHinted(a *amount, hint view.Hint) bool {
	for element := range f.Ancestors(a.element) {
		span := f.Elements[element].Span
		if span.Len() > maxPriceElement {
			break
		}
		if f.Is(element, hint) && len(price.Find(f.Slice(span))) == 1 {
			return true
		}
	}
	return false
}

func (f *finder) isStruck(a *amount) bool {
	marks := f.Blocks[a.block].Marks
	for i := 0; i < len(marks) && i < maxItems && marks[i].Span.Start() < a.Span.End(); i++ {
		if marks[i].Kind == page.MarkDeleted && marks[i].Span.Overlaps(a.Span) {
			return true
		}
	}
	for element := range f.Ancestors(a.element) {
		if f.Elements[element].Span.Len() > maxPriceElement {
			break
		}
		if strings.Contains(f.Attr(element, "style"), "line-through") {
			return true
		}
	}
	return f.isHinted(a, view.Former)
}

// parseAmount reads a price as markup gives it: a number, though often with a sign or a decimal comma.
func parseAmount(declared string) (text string, number float64, isPrice bool) {
	text = strings.TrimSpace(declared)
	if !plainNumber.MatchString(text) {
		prices := price.Find("$" + strings.TrimLeftFunc(text[:min(len(text), maxCue)], func(char rune) bool { return !unicode.IsDigit(char) }))
		if len(prices) == 0 {
			return "", 0, false
		}
		text = prices[0].Amount
	}
	number, err := strconv.ParseFloat(text, 64)
	return text, number, err == nil
}

var plainNumber = regexp.MustCompile(`^\d{1,15}(?:\.\d{1,15})?$`)
