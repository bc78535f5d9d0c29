package segment_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/markdown/markdowntest"
)

func TestGapsBetweenBoxes(t *testing.T) {
	requireOutlines(t, map[string][2]string{
		"Margin":           {`<style>p > i { margin: 0 1em 0 0 }</style><p>Left: <i>12</i><i>30</i>.`, "Left: 12 30."},
		"PaddingBefore":    {`<p>Inbox<b style="padding-left: 6px">new</b>, un<b style="padding: 0 1px">do</b>ne`, "Inbox new, undone"},
		"FlexRow":          {`<style>.r { display: flex }</style><p class=r><b>net</b>weight`, "net weight"},
		"UtilityClass":     {`<p>Ann<b class="ml-2">admin</b>`, "Ann admin"},
		"Picture":          {`<p>7<svg></svg>9<img src=a.png>4`, "7 9 4"},
		"NamedParts":       {`<p>Its <span class=k>EAN-13</span><span class=v>400638</span> is new`, "Its EAN-13 400638 is new"},
		"BareRow":          {`<li><span>colour</span><span>red</span><li><b>Pages</b>240<li>Year 2<i class=n>114</i>`, "colour red | Pages 240 | Year 2 114"},
		"RowOfIdeographs":  {`<div><span>颜色</span><span>红色</span></div><p>这是<a class=a>红</a><a class=b>色的</a>花`, "颜色 红色 | 这是红色的花"},
		"EditorsRuns":      {`<div><span class=c1>20</span><span class=c2>19</span> <span lang=en>ti</span><span lang=en>de</span></div>`, "2019 tide"},
		"Signature":        {`<dt><span class=m>json.</span><span class=n>dump</span><span class=p>(</span>x)`, "json.dump(x)"},
		"DropCap":          {`<p><span style="float: left; margin-right: 4px">T</span>he tide`, "The tide"},
		"AnimatedLetters":  {`<h1 class=flex><span class=l>H</span><span class=l>i</span></h1>`, "Hi"},
		"Highlight":        {`<p><mark style="padding: 4px">har</mark>bour`, "harbour"},
		"PartsOfAPrice":    {`<div><span class=s>$</span><span class=w>5.</span><span class=x>5</span></div>`, "$5.5"},
		"BrowserKnowsBest": {`<html data-sb-composed><p><i class=a>un</i><i class=b>done</i><i data-sb-gap=before>3</i>`, "undone 3"},
	})
}

func TestAQuantityStaysWithWhatItMeasures(t *testing.T) {
	requireOutlines(t, map[string][2]string{
		"Boxes":    {"<div>\n<div><b>1 ½</b></div><div>tsp</div><div>salt</div></div><div><div>250 g</div><div>flour</div></div>", "1 ½ tsp salt | 250 g flour"},
		"ListItem": {"<li><input type=hidden><div>2–3</div><div>leeks</div>", "2–3 leeks"},
		"Heading":  {"<div><div>1</div><div><h3>Moor</h3></div></div>", "1 | Moor"},
		"Numbers":  {"<div><div>1</div><div>2</div></div>", "1 | 2"},
	})
}

func TestFractionsAndPricedOptions(t *testing.T) {
	requireOutlines(t, map[string][2]string{
		"MixedFraction": {"<p>1<sup>1</sup>&frasl;<sub>2</sub> cups, and 2<sup>1</sup>/<sub>4</sub>", "1 1⁄2 cups, and 2 1/4"},
		"PowerOverUnit": {"<p>10<sup>3</sup>/s", "10^3/s"},
		"PricedOptions": {"<p><select><option>S - $20<option selected>L - $30</select>", "L - $30\nS - $20"},
		"OtherOptions":  {"<p>Pay in <select><option>USD $<option>EUR €</select>", "Pay in"},
	})
}

func TestABlankCellKeepsItsTab(t *testing.T) {
	doc, err := segment.Parse(t.Context(), "<table><tr><th>Item<th>Debit<th>Credit<tr><td>Rent<td><td>500<tr><td><td>20<td><tr><td>Fee<td>1<td>2</table><p>End", "")
	require.NoError(t, err)
	assert.Equal(t, "Item\tDebit\tCredit\nRent\t\t500\n\t20\nFee\t1\t2\n\nEnd", doc.Text)
}

func TestRaisedCents(t *testing.T) {
	requireOutlines(t, map[string][2]string{
		"OwnPoint":     {"<b>18</b><sup>.50</sup>", "18.50"},
		"NoPoint":      {"<sup>£</sup>1,018<sup>50</sup>", "£1,018.50"},
		"PointBefore":  {"$18.<sup>50</sup>", "$18.50"},
		"SignAfter":    {"1.018<sup>50</sup> €, 7<sup>20 zł</sup>", "1.018,50 €, 7.20 zł"},
		"SignBetween":  {"18<sup>€50</sup> or 7€<sup>20</sup>", "18€50 or 7€20"},
		"Indented":     {"<span>$18</span>\n <span class=price-cents>50</span>", "$18.50"},
		"UnknownStyle": {"<span class=a>$18</span><span class=b>50</span>", "$18.50"},
		"SignByCSS":    {"<p class=price>18<small>50</small>", "18.50"},
		"BoxForEach":   {"<div><div>$</div><div>18</div><div class=cents>50</div></div>", "$18.50"},
		"Powers":       {"2<sup>32</sup>, 10<sup>.25</sup>, $3 × 10<sup>12</sup>", "2^32, 10^.25, $3 × 10^12"},
		"Footnotes":    {`$18<sup><a href="#n">12</a></sup>, $1.50<sup>13</sup>`, "$18[12], $1.50^13"},
		"TwoPrices":    {"$30 <b>$20</b>, 20€ <small>15€</small>, 3 <b>$20</b>", "$30 $20, 20€ 15€, 3 $20"},
		"NextNumber":   {"$18, <b>50</b> people", "$18, 50 people"},
	})
}

func TestIconCells(t *testing.T) {
	for icon, want := range map[string]string{
		`<svg aria-label="On request"></svg>`:                       "On request",
		`<svg><title>Yes</title></svg>`:                             "Yes",
		`<span title="No"><i class="fa fa-check"></i></span>`:       "No",
		`<svg aria-hidden=true></svg><span class=sr-only>No</span>`: "No",
		`<i class="fa-solid fa-circle-xmark"></i>`:                  "✗",
		`<i class="bi bi-x-lg"></i>`:                                "✗",
		`<svg><use href="/all.svg#icon-check"></use></svg>`:         "✓",
		`<i class=icon-cross hidden></i><i class=icon-tick></i>`:    "✓",
		`<img src=/tick.png>`:                                       "✓",
		`<div class="no-wrap overflow-x"></div>`:                    "",
		`<span hidden>Planted</span>`:                               "",
		`<svg></svg>`:                                               "",
	} {
		doc := parse(t, "<table><tr><th>Plan<th>Wi-Fi<tr><td>Basic<td>"+icon+"</table>")
		assert.Equal(t, want, doc.Blocks[0].Table.Rows[0][1], icon)
		assert.Equal(t, icon == "<svg></svg>", doc.Diagnostics.Has("icons_unread"), icon)
	}
}

func TestCodeInTables(t *testing.T) {
	const want = "if a:\n    b()\n\nc()"
	rows := func(format string) (rows string) {
		for i, line := range strings.Split(want, "\n") {
			rows += strings.NewReplacer("N", string(rune('1'+i)), "LINE", line).Replace(format)
		}
		return rows
	}
	for name, source := range map[string]string{
		"InPre":       "<pre><table>" + rows("<tr><td>N<td>LINE") + "</table></pre>",
		"EmptyGutter": "<table class=highlight>" + rows("<tr>\n<td data-line-number=N></td>\n<td>LINE</td>\n</tr>") + "</table>",
		"PreInEach":   "<table>" + rows("<tr><th>N<td>\n <pre>LINE</pre>\n") + "</table>",
		"CodeInEach":  "<table>" + rows("<tr><td>N<td><code>LINE</code>") + "</table>",
		"OneRow": "<table><tr><td class=gutter>" + rows("<div>N</div>") + "<td class=code>\n" +
			strings.ReplaceAll(rows("<div>LINE</div>\n"), "<div></div>", "<div>&nbsp;</div>") + "</table>",
		"NumberInEachLine": "<pre>" + rows("<span class=line-number>N</span>LINE\n") + "</pre>",
	} {
		t.Run(name, func(t *testing.T) {
			doc := parse(t, source)
			require.Equal(t, want, strings.ReplaceAll(doc.Text, "\n \n", "\n\n"))
			require.Len(t, doc.Blocks, 1)
			require.Equal(t, page.KindCode, doc.Blocks[0].Kind)
		})
	}
	requireOutlines(t, map[string][2]string{
		"Ranking":    {"<table><tr><td>1<td>Oban<tr><td>2<td>Mull</table>", "1\tOban\n2\tMull"},
		"ErrorCodes": {"<table><tr><td>1<td><code>EPERM</code><tr><td>2<td><code>ENOENT</code></table>", "1\tEPERM\n2\tENOENT"},
	})
}

func TestListsAndStrikesInMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		`<ol type=I start=4><li>Fees<ol type=a><li>due<li value=27>late</ol></ol>`:                 "- IV. Fees\n  - a. due\n  - aa. late\n",
		`<style>ol ol { list-style: lower-roman }</style><ol><li>Fees<ol><li>due</ol></ol>`:        "1. Fees\n   - i. due\n",
		`<ul style="list-style-type: upper-alpha"><li>Fees</ul><ol class=loweralpha><li>due</ol>`:  "- A. Fees\n- a. due\n",
		`<ul><li><input type=checkbox checked><b>Paint</b><li><input type=checkbox> Sand</ul>`:     "- [x] **Paint**\n- [ ] Sand\n",
		`<ul><li><label><input type=checkbox disabled hidden></label><p>Sand</ul>`:                 "- [ ] Sand\n",
		`<ul><li data-checked=true><p>Paint<li data-checked=false>Sand</ul>`:                       "- [x] Paint\n- [ ] Sand\n",
		`<p><input type=checkbox checked> Paint<p><input type=checkbox> Sand`:                      "[x] Paint\n\n[ ] Sand\n",
		`<ul><li><input type=checkbox> 2 eggs<li><input type=checkbox> Salt</ul>`:                  "- 2 eggs\n- Salt\n",
		`<form><p><input type=checkbox checked> Remember me</form>`:                                "Remember me\n",
		`<ul><li><input type=checkbox checked><label>More</label><div>Text</div></ul>`:             "- More\n\n  Text\n",
		`<ul><li><input type=checkbox checked disabled></ul><p>Next`:                               "Next\n",
		`<ul><li><i class="fa fa-check"></i> Mail<li><i class="fa fa-times"></i> Phone</ul>`:       "- Mail\n- ✗ Phone\n",
		`<span style="text-decoration: line-through">$9</span> <span class=line-through>$8</span>`: "~~$9~~ ~~$8~~\n",

		`<style>.p { text-decoration: line-through } .p.now { text-decoration: none }</style><p class=p>$9<p class="p now">$7`: "~~$9~~\n\n$7\n",
	} {
		assert.Equal(t, want, markdowntest.Render(t, parse(t, source).Blocks, markdown.Options{}).String(), source)
	}
}

// shorthand expands ".a,b" to a span of those classes, "%mi" to an element of MathJax,
// "@mi" to a group of its SVG, "#31" to a glyph, and each "/" to an end tag.
func shorthand(text, glyph string) string {
	var out strings.Builder
	var open []string
	for token := range strings.FieldsSeq(text) {
		name := strings.ReplaceAll(token[min(1, len(token)):], ",", " ")
		switch token[0] {
		case '.':
			open = append(open, "span")
			out.WriteString(`<span class="` + name + `">`)
		case '%':
			open = append(open, "mjx-"+name)
			out.WriteString("<mjx-" + name + ">")
		case '@':
			open = append(open, "g")
			out.WriteString("<g data-mml-node=" + name + ">")
		case '#':
			out.WriteString(strings.ReplaceAll(glyph, "CODE", name))
		case '/':
			for range token {
				out.WriteString("</" + open[len(open)-1] + ">")
				open = open[:len(open)-1]
			}
		default:
			out.WriteString(token)
		}
	}
	return out.String()
}

func TestTypesetFormulas(t *testing.T) {
	katex := func(text string) string { return shorthand(".katex .katex-html "+text+" //", "") }
	chtml := func(text string) string {
		return shorthand("%container %math "+text+" //", "<mjx-c class='mjx-cCODE TEX-I'></mjx-c>")
	}
	svg := func(text string) string {
		return "<mjx-container><svg>" + shorthand(text, "<use data-c=CODE></use>") + "</svg></mjx-container>"
	}
	requireOutlines(t, map[string][2]string{
		"KaTeXFraction":  {katex(".mfrac .vlist-t .vlist . b / . .frac-line // . a ////"), `\frac{a}{b}`},
		"KaTeXScripts":   {katex("x .msupsub .vlist-t,vlist-t2 .vlist . i / . 2n //// y .msupsub .vlist-t,vlist-t2 .vlist . 0 ////"), "x_i^{2n}y_0"},
		"KaTeXRoot":      {katex(".sqrt .root 3 / .vlist-t .vlist . x / . <svg></svg> ////"), `\sqrt[3]{x}`},
		"KaTeXLimits":    {katex(".op-limits .vlist-t .vlist . .sizing k // . . ∑ // . .sizing n ///// k"), "∑_k^n k"},
		"KaTeXMatrix":    {katex(".mtable . .vlist . 1 / . 3 /// . .vlist . 2 / . 4 ////"), `\begin{matrix}1&2\\3&4\end{matrix}`},
		"MathJaxLetters": {chtml("%mn #32 / %mi #1D70B / %mi #1D45F /"), "2πr"},
		"MathJaxScripts": {chtml("%msubsup %mi #78 / %script %mn #32 / %mi #69 ///"), "x_i^2"},
		"MathJaxRoot":    {chtml("%mfrac %frac %num %mn #31 // %den %msqrt %surd %mo #221A // %mn #32 /////"), `\frac{1}{\sqrt{2}}`},
		"MathJaxSVG":     {svg("@mfrac @msup @mi #65 / @mi #78 // @mn #32 / <rect></rect> /"), `\frac{e^x}{2}`},
		"OnlyALabel":     {`<span class=math><svg aria-label="x squared"></svg></span>`, "x squared"},
	})

	doc := parse(t, `So <span class=math><svg><path d="M0 0"/></svg></span> holds.`)
	assert.Equal(t, "So [formula] holds.", doc.Text)
	assert.True(t, doc.Diagnostics.Has("formula_unread"))
}

func TestOlderRulesKeepTheirText(t *testing.T) {
	const source = `<p>$18<sup>50</sup> <i class=k>EAN-13</i><i class=v>400</i> <i data-sb-struck>$9</i>
		<ul><li><input type=checkbox checked disabled>Paint</ul><pre><table><tr><td>1<td>a</table></pre>
		<table><tr><th>a<th>b<tr><td>c<td><svg aria-label=Yes></svg></table>`
	for _, start := range []string{"", "<html data-sb-composed>"} {
		snapshot := &page.Snapshot{ID: "s", Page: page.Response{FetchedBy: page.FetchedByHTTP}, Rendered: page.Rendered{HTML: start + source}}
		doc, err := segment.ParseSnapshot(t.Context(), snapshot)
		require.NoError(t, err)
		assert.Equal(t, "$18^50 EAN-13400 $9 | Paint | 1\na | a\tb\nc", outline(doc))
		assert.NotContains(t, markdowntest.Render(t, doc.Blocks, markdown.Options{}).String(), "~~")
	}
}
