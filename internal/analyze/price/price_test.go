package price_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/price"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"Now $64.99!":               "$64.99=64.99",
		"US $1,299.00 or £ 5":       "US $1,299.00=1299.00USD; £ 5=5GBP",
		"1.299,50 € 999,- €":        "1.299,50 €=1299.50EUR; 999,- €=999EUR",
		"1 299 zł, CHF 1'250.–":     "1 299 zł=1299PLN; CHF 1'250.–=1250CHF",
		"₹1,29,999":                 "₹1,29,999=129999INR",
		"価格3,980円です":                "3,980円=3980JPY",
		"$30$24":                    "$30=30; $24=24",
		"Pack of 2 $5":              "$5=5",
		"$0.125 a minute":           "$0.125=0.125",
		"12 490 руб. в месяц":       "12 490 руб.=12490RUB",
		"5 kroner, FIRM 12, 3 TLDs": "",
		"No number: $":              "",
	} {
		var got []string
		for _, p := range price.Find(text) {
			got = append(got, text[p.Start:p.End]+"="+p.Amount+p.Currency)
		}
		assert.Equal(t, want, strings.Join(got, "; "), text)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("Was US $1,299.00, now 0.125 € or 5,- kr")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, p := range price.Find(text) {
			require.GreaterOrEqual(t, p.Start, end)
			require.Contains(t, text[p.Start:p.End], p.Sign)
			require.Regexp(t, `^\d+(\.\d+)?$`, p.Amount)
			end = p.End
		}
	})
}
