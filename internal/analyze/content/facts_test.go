package content_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/content/feature"
	"semantic-browser/internal/page"
)

// repeat fills a format once for each of the values, which it takes as %[1]s, with their number as %[2]d.
func repeat(format string, values ...string) string {
	var out strings.Builder
	for i, value := range values {
		fmt.Fprintf(&out, format, value, i+11)
	}
	return out.String()
}

// assertMain checks that a block is boilerplate exactly if it has the letters "qq". One with "zz" may be either.
func assertMain(t *testing.T, source string) {
	t.Helper()
	for _, block := range classify(t, source).Blocks {
		if !strings.Contains(block.Text, "zz") {
			assert.Equal(t, !strings.Contains(block.Text, "qq"), block.IsMain(), block.Text)
		}
	}
}

func TestKeepsTheOffer(t *testing.T) {
	const title = `<h1>Brass barometer</h1>`
	description := `<div class=description><h2>Description</h2>` + prose(8) + `</div>`
	others := `<section><h2>Customers also bought qq</h2>` +
		repeat(`<div class=tile><a href=/p>%s qq</a><div class=price>$%d.00 qq</div></div>`, "Compass", "Lantern", "Sextant", "Bell") + `</section>`
	for name, body := range map[string]string{
		"Named": `<div class=product>` + title + `<div class=buy><div class=price>$84.50</div><div class=stock>Two left</div>
			<button>Add to cart qq</button></div></div>` + description + others,
		"Unnamed":    `<div class=a1>` + title + `<p class=b2>84,50 €</p><p class=c3>Sofort lieferbar</p></div>` + description + others,
		"Reduced":    title + `<div class=x><div class=l>Was</div><div class=w><s>£99</s></div><div class=l>Now</div><div class=n>£84</div></div>` + description,
		"BoxFirst":   `<div class=side><div class=amount>¥8,400</div><button>Add to basket qq</button></div><div>` + title + description + `</div>` + others,
		"BoxLast":    title + description + `<div class=order><span class=product-price>84 zł</span></div><button>Do koszyka qq</button>` + others,
		"EmptyCart":  `<div class=mini><span class=price>$0.00 qq</span></div>` + title + `<p class=sum>$84</p>` + description,
		"StockAlert": title + `<p class=price>$84</p><div class=remind><button>Tell me when it is back in stock zz</button></div><div><button disabled>Sold out</button></div>` + description,
	} {
		t.Run(name, func(t *testing.T) { assertMain(t, styled(body)) })
	}
}

func TestKeepsCardsWhole(t *testing.T) {
	goods := []string{"Compass", "Lantern", "Sextant", "Bell", "Anchor", "Oar", "Flag", "Rope"}
	for name, body := range map[string]string{
		"Shelf": `<h1>Brass goods</h1><div class=grid>` + repeat(`<div class=tile><a href=/p>%s</a><div class=cost>$%d.00</div>
			<button>Add to cart qq</button></div>`, goods...) + `</div><div class=about>` + prose(8) + `</div>`,
		"Plans": `<h1>Moorings</h1>` + prose(2) + `<div class=row>` + repeat(`<div class=plan><h3>%s</h3><div class=fee>£%d</div>
			<div class=period>a month</div><ul><li>Water<li>Power</ul><a href=/join>Choose qq</a></div>`, "Buoy", "Pontoon", "Quay") + `</div>` + prose(6),
		"Bylines": `<h1>Harbour news</h1><div class=list>` + repeat(`<div class=story><h3><a href=/s>%s found on the beach</a></h3>
			<div class=by><a href=/w>By the night desk</a></div><p>It lay there for %d days.</p><a href=/s>Read on qq</a></div>`, goods[:3]...) +
			repeat(`<div class=story><h3><a href=/s>%s lost at sea</a></h3>
			<div class=by><a href=/w>By %[1]s Weekly</a></div><p>It was gone in %d days.</p><a href=/s>Read on qq</a></div>`, goods[3:]...) + `</div>` + prose(6),
		"Rows": `<article><h1>Brass barometer</h1>` + prose(5) + `<div class=facts>` + repeat(`<div class=fact><div class=n>%[2]d</div>
			<div class=what>%[1]s of polished brass, made in our own workshop by the harbour.</div></div>`, goods...) + `</div>` + prose(4) + `</article>`,
	} {
		t.Run(name, func(t *testing.T) { assertMain(t, styled(`<main>`+body+`</main>`)) })
	}
}

func TestKeepsWhoSaidWhat(t *testing.T) {
	const title = `<h1>Which anchor for mud?</h1>`
	members := []string{"heron", "skipper_jo", "mudlark", "Ann Lee", "tidewater"}
	thread := func(post string) string {
		long := strings.ReplaceAll(post, "TEXT", prose(2))
		return repeat(long, members...) + repeat(strings.ReplaceAll(post, "TEXT", "<p>+1</p>"), "latecomer")
	}
	for name, body := range map[string]string{
		"Panel": thread(`<div class=post><dl class=profile><dt><a href="/members/%[2]d">%[1]s</a><dd>Posts: %[2]d qq<dd>Joined: 3 May 2011 qq</dl>
			<div class=when><time>%[2]d June 2025</time></div><div class=text>TEXT</div><a href=#reply>Reply qq</a></div>`),
		"SignedBelow": thread(`<div class=answer><div class=text>TEXT</div><div class=foot><a href=#s>Share qq</a>
			<div class=when>%[2]d June 2025</div><div itemprop=author>%[1]s</div></div></div>`),
		"NoWrapper": thread(`<div class=head><a href="/u/%[2]d">%[1]s</a> %[2]d days ago</div><div class=text>TEXT</div>`),
		"Nested":    thread(`<div class=reply><div class=head><span class=username>%[1]s</span> #%[2]d</div><div class=text>TEXT</div>`) + strings.Repeat("</div>", 6),
	} {
		t.Run(name, func(t *testing.T) { assertMain(t, styled(`<div class="forum thread">`+title+body+`</div>`)) })
	}
}

func TestCommentsUnderAnArticleStayOut(t *testing.T) {
	comments := repeat(`<li class=comment><div class=comment-author>%s qq</div><time>%d June 2025 qq</time>
		<div class=comment-content><p>About time too, we have waited long enough qq.</p></div>`, "heron", "mudlark", "tidewater")
	assertMain(t, styled(`<article class=post><h1>Channel to be dredged</h1><div class=entry-content>`+prose(10)+
		`</div></article><div id=comments><ol class=comment-list>`+comments+`</ol></div>`))
}

func TestKeepsIngredients(t *testing.T) {
	foods := []string{"mussels", "leeks", "butter", "cream"}
	for name, list := range map[string]string{
		"Named":      `<h2>You need</h2>` + repeat(`<div class=ingredient><div class=q>%[2]d g</div><div class=n>%[1]s</div></div>`, foods...),
		"Checkboxes": `<form class=ingredients>` + repeat(`<div><label><input type=checkbox>%[2]d g <a href=/f>%[1]s</a></label></div>`, foods...) + `<button>Print qq</button></form>`,
		"UnderWord":  `<h2>Zutaten</h2><ul>` + repeat(`<li><a href=/f>%[2]d g %[1]s</a>`, foods...) + `<li><a href=/f>salt</a></ul>`,
	} {
		t.Run(name, func(t *testing.T) {
			assertMain(t, styled(`<div class=side><h1>Mussel soup</h1><div class=servings>Serves 4</div>`+list+`</div><div class=text>`+prose(9)+`</div>`))
		})
	}
}

func TestKeepsASectionsOpening(t *testing.T) {
	const opening = "Moorings start at twelve pounds a night, with water and power on every pontoon"
	doc := classify(t, styled(`<article><h1>The marina</h1>`+prose(8)+`<h2>Fees</h2><p>`+opening+`</p>`+prose(8)+`</article>`))
	described, err := feature.Describe(t.Context(), doc)
	require.NoError(t, err)
	at := slices.IndexFunc(doc.Blocks, func(block page.Block) bool { return block.Text == opening })
	estimates := content.Estimates{Main: slices.Repeat([]float32{0.95}, len(doc.Blocks))}
	estimates.Main[at] = 0.05
	assert.True(t, content.Decide(doc, described, estimates)[at])
}
