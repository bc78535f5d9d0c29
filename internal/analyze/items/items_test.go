package items_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/content"
	"semantic-browser/internal/analyze/items"
	"semantic-browser/internal/analyze/metadata"
	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

const address = "https://example.com/page"

// find lists each item as its type and its values. A value that the page shows is followed by the text of its span.
func find(t testing.TB, html string) (found []map[string]string, diagnostics string) {
	t.Helper()
	doc, err := segment.Parse(t.Context(), `<!doctype html><html lang="en">`+html, address)
	if err != nil {
		return nil, err.Error()
	}
	require.NoError(t, content.Classify(t.Context(), doc))
	list, said, err := items.Find(t.Context(), doc, metadata.Read(doc, address))
	require.NoError(t, err)
	text := []rune(doc.Text)
	for _, item := range list {
		fields := map[string]string{"type": item.Type}
		for name, field := range item.Fields {
			var values []string
			for _, value := range field.Values() {
				values = append(values, describe(value, text))
			}
			fields[name] = strings.Join(values, "; ")
		}
		found = append(found, fields)
	}
	return found, strings.Join(said, "\n")
}

func describe(value page.Value, text []rune) string {
	switch shown := string(text[value.Span.Start():value.Span.End()]); shown {
	case "":
		return value.Value + " (unseen)"
	case value.Value:
		return shown
	default:
		return value.Value + " (" + shown + ")"
	}
}

func jsonLD(data string) string { return `<script type="application/ld+json">` + data + `</script>` }

func post(author, day, text string) string {
	return `<div class="post"><div class="author"><a href="/users/` + author + `">` + author + `</a></div><time datetime="2024-03-` + day +
		`">` + day + ` March 2024</time><div class="body"><p>` + text + `</p></div></div>`
}

var kinds = []struct {
	name, html string
	want       []map[string]string
	diagnostic string
}{
	{
		name: "a product with no markup, and an old price",
		html: `<title>Trail kettle</title><main><h1>Trail kettle</h1><p class="price"><del>€39.00</del> €24.90</p><p>In stock</p>
			<button>Add to cart</button><p>It holds a litre, and folds flat.</p></main>`,
		want: []map[string]string{{"type": "Product", "name": "Trail kettle", "price": "24.90", "priceCurrency": "EUR (€)"}},
	},
	{
		name: "a stale price in the markup",
		html: jsonLD(`{"@type":"Product","name":"Trail kettle","sku":"TK-1","offers":{"price":"39.00","priceCurrency":"USD"}}`) +
			`<main><h1>Trail kettle</h1><p class="price"><s>$39.00</s> $24.90</p><button>Add to cart</button></main>`,
		want:       []map[string]string{{"type": "Product", "price": "24.90", "sku": "TK-1 (unseen)"}},
		diagnostic: "markup_disagrees",
	},
	{
		name: "the price of one serving",
		html: jsonLD(`{"@type":"Product","name":"Oat powder","offers":{"price":"48.00"}}`) +
			`<main><h1>Oat powder</h1><p class="price">From $1.60 per meal</p></main>`,
		want: []map[string]string{{"type": "Product", "price": "48.00 (unseen)"}},
	},
	{
		name: "a price on the button, above the cost of shipping",
		html: `<title>Glass cup</title><main><h1>Glass cup</h1><p><a href="/cart">Add to cart - $18.50</a></p><p>Standard $6.00, Express $9</p></main>`,
		want: []map[string]string{{"type": "Product", "price": "18.50"}},
	},
	{
		name: "a product in microdata, with a decimal comma",
		html: `<main itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Teekanne</h1>
			<p itemprop="offers" itemscope itemtype="https://schema.org/Offer"><span itemprop="price" content="1299.00">1.299,00 €</span></p></main>`,
		want: []map[string]string{{"type": "Product", "name": "Teekanne", "price": "1299.00 (1.299,00)"}},
	},
	{
		name: "a recipe with no markup",
		html: `<title>Flatbread</title><main><h1>Flatbread</h1><h2>Ingredients</h2><ul><li>250 g flour<li>150 ml water<li>1 tsp salt</ul>
			<h2>Method</h2><ol><li>Knead it all for five minutes.<li>Fry it in a dry pan.</ol></main>`,
		want: []map[string]string{{
			"type": "Recipe", "recipeIngredient": "250 g flour; 150 ml water; 1 tsp salt",
			"recipeInstructions": "Knead it all for five minutes.; Fry it in a dry pan.",
		}},
	},
	{
		name: "stale servings and times, shown in one line",
		html: jsonLD(`{"@type":"Recipe","name":"Flatbread","recipeYield":"2","cookTime":"PT10M"}`) +
			`<main><h1>Flatbread</h1><p>Serves 4 | Prep: 5 min. Cook time: 1 hour 5 minutes</p></main>`,
		want:       []map[string]string{{"recipeYield": "4", "prepTime": "PT5M (5 min)", "cookTime": "PT65M (1 hour 5 minutes)"}},
		diagnostic: "markup_disagrees",
	},
	{
		name: "three decimals",
		html: `<main><h1>Diesel</h1><div class="price">$3.499</div><button>Add to cart</button></main>`,
		want: []map[string]string{{"price": "3.499"}},
	},
	{
		name: "three decimals that the markup confirms",
		html: jsonLD(`{"@type":"Product","name":"Diesel","offers":{"price":"1.859"}}`) + `<main><h1>Diesel</h1><div class="price">€1.859</div></main>`,
		want: []map[string]string{{"price": "1.859"}},
	},
	{
		name: "prices in a list of sizes",
		html: `<main><h1>Trail kettle</h1><form><select><option>Small - $20.00<option selected>Large - $30.00</select><button>Add to cart</button></form></main>`,
		want: []map[string]string{{"price": "30.00"}},
	},
	{
		name: "a table of plans",
		html: `<main><h1>Pricing</h1><table><tr><th><th>Free<th>Pro<tr><td>Price<td>$0<td>$12</table></main>`,
	},
	{
		name: "a thread",
		html: `<title>My chain skips - Forum</title><main><h1>My chain skips</h1>` +
			post("spoke_a", "01", "The chain skips under load in the two smallest cogs. What should I look at first?") +
			post("spoke_b", "02", "Measure the chain. If it has stretched, the cassette is probably worn as well.") +
			post("spoke_a", "03", "It was the chain, and a new one cured it. Thank you for the quick answer.") + `</main>`,
		want: []map[string]string{
			{"type": "DiscussionForumPosting", "author": "spoke_a"},
			{"type": "Comment", "author": "spoke_b", "text": "Measure the chain. If it has stretched, the cassette is probably worn as well."},
			{"type": "Comment", "author": "spoke_a"},
		},
	},
	{
		name: "questions and answers",
		html: jsonLD(`{"@type":"FAQPage","mainEntity":[{"@type":"Question","name":"Do you ship abroad?","acceptedAnswer":{"text":"<p>Yes, to all of Europe.</p>"}}]}`) +
			`<main><h1>Help</h1><details><summary>Do you ship abroad?</summary><p>Yes, to all of Europe.</p></details></main>`,
		want: []map[string]string{{"type": "Question", "name": "Do you ship abroad?", "acceptedAnswer": "Yes, to all of Europe."}},
	},
	{
		name: "an event",
		html: jsonLD(`{"@type":"MusicEvent","name":"Harbour night","startDate":"2025-06-14","location":{"@type":"Place","name":"Pier 4"}}`) +
			`<main><h1>Harbour night</h1><p>On 14 June 2025, at Pier 4.</p></main>`,
		want: []map[string]string{{"type": "Event", "startDate": "2025-06-14 (14 June 2025)", "location": "Pier 4"}},
	},
	{
		name: "a job",
		html: jsonLD(`{"@type":"JobPosting","title":"Ferry pilot","hiringOrganization":{"name":"Fjord Lines"}}`) +
			`<main><h1>Ferry pilot</h1><p>Fjord Lines wants a pilot for its night route.</p></main>`,
		want: []map[string]string{{"type": "JobPosting", "title": "Ferry pilot", "hiringOrganization": "Fjord Lines"}},
	},
	{
		name: "prose that names a price",
		html: `<main><h1>On ferries</h1><p>A crossing cost $4 in 1990, and the company has never quite recovered from it.</p></main>`,
	},
}

func TestEachKindOfItem(t *testing.T) {
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			found, diagnostics := find(t, kind.html)
			require.Len(t, found, len(kind.want), found)
			for i, want := range kind.want {
				assert.Subset(t, found[i], want)
			}
			code, _, _ := strings.Cut(diagnostics, ":")
			assert.Equal(t, kind.diagnostic, code)
		})
	}
}

func FuzzFind(f *testing.F) {
	for _, kind := range kinds {
		f.Add(kind.html)
	}
	f.Fuzz(func(t *testing.T, html string) {
		found, _ := find(t, html) // which slices the text by every span
		for _, item := range found {
			assert.NotEmpty(t, item["type"])
		}
	})
}
