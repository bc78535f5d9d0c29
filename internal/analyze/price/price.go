// Package price finds amounts of money in text, however a country writes them.
package price

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Price is a number beside a currency's sign, code or name.
type Price struct {
	// Start and End are byte offsets, and cover the sign too.
	Start, End int
	// Amount has no grouping, and a point before any decimals: "1299.00".
	Amount string
	// Sign is the currency as it is shown.
	Sign string
	// Currency is the ISO 4217 code, or "" for a sign that several share, such as "$".
	Currency string
}

// currencies maps each sign to its code.
var currencies = func() map[string]string {
	signs := map[string]string{
		"$": "", "¥": "", "￥": "", "kr": "", "kr.": "", "Kr": "", "Kr.": "", "Rs": "", "Rs.": "", "₨": "", "元": "", "ريال": "",
		"€": "EUR", "Euro": "EUR", "euros": "EUR", "£": "GBP", "₹": "INR", "円": "JPY", "₩": "KRW", "원": "KRW",
		"US$": "USD", "US $": "USD", "C$": "CAD", "C $": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "AU $": "AUD",
		"NZ$": "NZD", "HK$": "HKD", "S$": "SGD", "NT$": "TWD", "MX$": "MXN", "R$": "BRL", "S/": "PEN", "Fr.": "CHF",
		"₽": "RUB", "руб": "RUB", "руб.": "RUB", "₴": "UAH", "грн": "UAH", "₸": "KZT", "лв": "BGN", "лв.": "BGN",
		"zł": "PLN", "Kč": "CZK", "Ft": "HUF", "lei": "RON", "Lei": "RON", "₺": "TRY", "TL": "TRY", "₪": "ILS",
		"฿": "THB", "บาท": "THB", "₫": "VND", "đ": "VND", "₱": "PHP", "Rp": "IDR", "RM": "MYR", "৳": "BDT", "₦": "NGN",
		"ر.س": "SAR", "د.إ": "AED", "ج.م": "EGP", "تومان": "",
	}
	// Codes that are also words or product names, as ALL, TOP and PHP are, are left out.
	for code := range strings.FieldsSeq(`USD EUR GBP JPY CNY INR CAD AUD NZD CHF SEK NOK DKK ISK PLN CZK HUF RON BGN RSD
		UAH RUB ILS AED SAR QAR KWD EGP ZAR NGN KES BRL MXN ARS CLP HKD SGD TWD KRW THB VND IDR MYR PKR`) {
		signs[code] = code
	}
	return signs
}()

// signsByLength lets "US$" win over "$".
var signsByLength = slices.SortedFunc(maps.Keys(currencies), func(a, b string) int { return len(b) - len(a) })

// number is grouped in threes, or in India's twos, or not at all. A dash may stand for no cents.
var number = regexp.MustCompile(`^(\d{1,3}(?:(?:,\d\d)*,\d{3}\b|[.'’ \x{a0}\x{202f}]\d{3}\b)+|\d+)(?:[.,](\d+)|[.,:][-–])?`)

// Find returns the prices in a text, in order.
func Find(text string) []Price {
	var prices []Price
	free := 0 // Text before this belongs to an earlier price.
	for at := 0; ; {
		skipped := strings.IndexAny(text[at:], "0123456789")
		if skipped < 0 {
			return prices
		}
		found := readNumber(text, at+skipped)
		if found.takeSignBefore(text, free) || found.takeSignAfter(text) {
			found.Currency = currencies[found.Sign]
			prices, free = append(prices, found), found.End
		}
		at = found.End
	}
}

// maxNumberBytes is longer than any price, and keeps Find linear.
const maxNumberBytes = 32

func readNumber(text string, start int) Price {
	parts := number.FindStringSubmatch(text[start:min(len(text), start+maxNumberBytes)])
	whole, decimals, shown := parts[1], parts[2], parts[0]
	if len(whole) > 1 && whole[0] == '0' && !isDigit(rune(whole[1])) {
		// Nothing is grouped after a zero: 0.125 is a fraction.
		whole, decimals, shown = "0", whole[2:], whole
	}
	amount := digitsOf(whole)
	if decimals != "" {
		amount += "." + digitsOf(decimals)
	}
	return Price{Start: start, End: start + len(shown), Amount: amount}
}

func (p *Price) takeSignBefore(text string, free int) bool {
	before := trimSpace(text[free:p.Start], strings.TrimSuffix)
	for _, sign := range signsByLength {
		rest, found := strings.CutSuffix(before, sign)
		if !found {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(rest)
		if first, _ := utf8.DecodeRuneInString(sign); !joins(last, first) {
			p.Start, p.Sign = free+len(rest), sign
			return true
		}
	}
	return false
}

func (p *Price) takeSignAfter(text string) bool {
	after := trimSpace(text[p.End:], strings.TrimPrefix)
	for _, sign := range signsByLength {
		rest, found := strings.CutPrefix(after, sign)
		if !found {
			continue
		}
		next, _ := utf8.DecodeRuneInString(rest)
		if isDigit(next) && !strings.HasPrefix(text[p.End:], sign) {
			return false // In "2 $5" the sign is the next number's.
		}
		if last, _ := utf8.DecodeLastRuneInString(sign); !joins(last, next) {
			p.End, p.Sign = len(text)-len(rest), sign
			return true
		}
	}
	return false
}

func trimSpace(text string, trim func(text, space string) string) string {
	return trim(trim(trim(text, " "), "\u00a0"), "\u202f")
}

// joins reports whether two characters are letters of one word, in a script that has spaces between words.
func joins(a, b rune) bool {
	isSpaced := func(char rune) bool { return unicode.In(char, unicode.Latin, unicode.Cyrillic, unicode.Arabic) }
	return isSpaced(a) && isSpaced(b)
}

func isDigit(char rune) bool { return '0' <= char && char <= '9' }

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(char rune) bool { return !isDigit(char) }), "")
}
