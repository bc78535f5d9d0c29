package segment_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

const baseURL = "https://example.com/docs/page.html"

func parse(t *testing.T, source string) *segment.Document {
	t.Helper()
	doc, err := segment.Parse(t.Context(), source, baseURL)
	require.NoError(t, err)
	requireExactSpans(t, doc)
	return doc
}

func each[T any](doc *segment.Document, field func(page.Block) T) []T {
	var values []T
	for _, block := range doc.Blocks {
		values = append(values, field(block))
	}
	return values
}

// outline parts blocks by " | ", and puts collapsed ones in braces.
func outline(doc *segment.Document) string {
	return strings.Join(each(doc, func(block page.Block) string {
		if block.Collapsed {
			return "{" + block.Text + "}"
		}
		return block.Text
	}), " | ")
}

func requireOutlines(t *testing.T, cases map[string][2]string) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { require.Equal(t, c[1], outline(parse(t, c[0]))) })
	}
}

func TestText(t *testing.T) {
	requireOutlines(t, map[string][2]string{
		"SpaceCollapses":           {"\ufeff<p> a \r\n b&nbsp; <b> c </b>d</p>", "a b c d"},
		"InvisiblesGo":             {"<p>soft&shy;ware\u200b 👩\u200d💻</p>", "software 👩\u200d💻"},
		"InlineTagsDoNotSplit":     {"<p>un<b>believ</b>able</p>", "unbelievable"},
		"LooseTextMakesBlocks":     {"<div>a<p>b</p>c</div>", "a | b | c"},
		"TwoBreaksEndAParagraph":   {"a<br>b<br> <br>c", "a\nb | c"},
		"HeadingIsOneBlock":        {"<h1><div>A</div><div>B</div>C<br>D</h1>", "A B C D"},
		"LinksAndButtonsPart":      {`<a href=/a>One</a><a href=/b>Two</a><button>Go</button>on`, "One Two Go on"},
		"LabelsPart":               {"<span>Ann Lee</span><time>3 May</time> is <span>un</span><span>done</span>.", "Ann Lee 3 May is undone."},
		"CopyButtonsGo":            {"<span class=copybutton>&gt;&gt;&gt;</span><pre><button>Copy</button>x</pre>", "x"},
		"OldPriceStaysApart":       {"<del>20</del><ins>15</ins>", "20 15"},
		"RubyKeepsItsBase":         {"<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp>字<rt>ji</rt></ruby>", "漢字"},
		"CodeKeepsItsSpace":        {"<pre>\n\n  if <b>a</b> <i>b</i>:\n\n\tc\n</pre>", "  if a b:\n\n\tc"},
		"CodeLinesInElements":      {"<pre><div>a</div><div>  b</div>c<br>d</pre>", "a\n  b\nc\nd"},
		"LineNumbersGo":            {`<table><tr><td class=linenos><pre>1</pre><td><pre>x = 1</pre></table>`, "x = 1"},
		"PermalinksGo":             {`<h2>A<a href="#a">¶</a></h2><h2><a href="#b">#</a> B</h2><h2><a class=headerlink href="#c">C</a></h2>`, "A | B | C"},
		"Power":                    {"10<sup>3</sup> m<sup>2</sup> 10<sup>−6</sup>", "10^3 m^2 10^−6"},
		"LongExponent":             {"2<sup>n+1</sup>, x<sup>2</sup>y", "2^(n+1), x^(2)y"},
		"RaisedByStyle":            {`<style>.up{vertical-align:super}</style>10<span style="vertical-align: super">6</span> 10<span class=up>3</span> 5<a class=up href="#n">2</a>`, "10^6 10^3 5[2]"},
		"RaisedInTheBrowser":       {`<html data-sb-composed>10<span data-sb-raised>6</span>`, "10^6"},
		"MassNumber":               {"carbon, <sup>14</sup>C", "carbon, 14C"},
		"OrdinalsAndSigns":         {"1<sup>st</sup> Acme<sup>®</sup>", "1st Acme®"},
		"Subscripts":               {"H<sub>2</sub>O 101<sub>2</sub>", "H2O 101_2"},
		"FootnoteMarks":            {`in 1990<sup><a href="#a">1</a></sup>, 5<a href="#b"><sup>2</sup></a>, x<sup>[3]</sup>.<sup>4</sup>`, "in 1990[1], 5[2], x[3].[4]"},
		"MathMLAnnotation":         {`<math><semantics><mi>x</mi><annotation encoding="application/x-tex">\chi</annotation></semantics></math>`, `\chi`},
		"MathMLAltText":            {`a <math alttext="{\displaystyle E=mc^{2}}"><mi>E</mi></math> b`, "a E=mc^{2} b"},
		"MathMLAlone":              {`<math><mfrac><mn>1</mn><msup><mn>10</mn><mn>3</mn></msup></mfrac></math>`, `\frac{1}{{10}^3}`},
		"KaTeXOnce":                {`<span class=katex><span data-sb-hidden><math alttext="x^2"></math></span><span>x2</span></span>`, "x^2"},
		"MathJaxOnce":              {`a<span class=MathJax>x2</span><script type="math/tex; mode=display">x^2</script>b`, "a | x^2 | b"},
		"DelimitedTeX":             {`<span class=math>\(a_1\)</span> <img class=latex alt="b^2">`, "a_1 b^2"},
		"MathClassOnProse":         {`<div class=math><p>Sums <img alt=photo></p></div>`, "Sums"},
		"DeclarativeShadowInOrder": {`<x-a><template shadowrootmode=open><h2><slot name=t></slot></h2><slot></slot></template>body<b slot=t>Title</b></x-a>`, "Title | body"},
	})
}

func TestVisibility(t *testing.T) {
	story := strings.TrimSpace(strings.Repeat("A long story. ", 40))
	requireOutlines(t, map[string][2]string{
		"NoTextElements":      {"a<script>x</script><style>y</style><template>z</template><select><option>o</select><textarea>t</textarea>", "a"},
		"HiddenByMarkup":      {`a<p hidden>x<p style="DISPLAY: none !important">x<p style="visibility:hidden">x<p style="position:absolute;left:-9999px">x<dialog>x</dialog>`, "a"},
		"HiddenByConvention":  {`<p class=sr-only>x<p class=d-none>x<p class="hidden md:block">a`, "a"},
		"HiddenBySheet":       {`<style>/* c */ .x, p#y { display: none } .x.on { display: block } @media print { .a { display: none } }</style><p class=x>x<p id=y>x<p class="x on">a<p class=a>b`, "a | b"},
		"ShownByHarderRule":   {`<style>.x { display: none } @media (min-width: 9em) { .x { display: block } }</style><p class=x>a`, "a"},
		"Obscured":            {`a<p style="opacity:0">x<p style="font-size:0px">x<p style="height:0;overflow:hidden">x`, "a"},
		"AboutToFadeIn":       {`<p style="opacity:0;transform:scale(.9)">a</p><div style="font-size:0"><p>b</div>`, "a | b"},
		"HiddenBodyIsShown":   {`<body style="display:none">a`, "a"},
		"Details":             {"<details><summary>Q</summary>A<p>B</details><details open><summary>R</summary>C</details>", "Q | {A} | {B} | R | C"},
		"TabPanel":            {"<div role=tabpanel>a</div><div role=tabpanel hidden>b</div>", "a | {b}"},
		"Accordion":           {`<button aria-controls=p>Q</button><div id=p style="display:none">A</div><h3><button aria-expanded=false>R</button></h3><div hidden>B</div>`, "Q | {A} | R | {B}"},
		"NoscriptPlea":        {"<div id=app></div><noscript>Enable JavaScript.</noscript>", ""},
		"NoscriptVersion":     {"<div id=app></div><noscript><p>" + story + "</p></noscript>", story},
		"ComposedTrustsMarks": {`<html data-sb-composed><p hidden>a<p data-sb-hidden>x<p data-sb-collapsed>b</p><noscript>` + story + `</noscript>`, "a | {b}"},
		"ComposedDisplay":     {`<html data-sb-composed><span data-sb-display=block>a</span>b<div data-sb-display=inline>c</div><div data-sb-pre>d  e</div>`, "a | bc | d  e"},
	})
}

func TestParseText(t *testing.T) {
	const text = "\ufeff Één\r\ntwee \r\n \r\n三。\n"
	doc := segment.ParseText(text)
	requireExactSpans(t, doc)
	require.Equal(t, text, doc.Text)
	require.Equal(t, "Één\r\ntwee | 三。", outline(doc))
}

func TestSanitize(t *testing.T) {
	for name, c := range map[string][2]string{
		"Password":    {`<P>a<INPUT Type=PASSWORD value=s3>b`, `<P>a<input type="PASSWORD">b`},
		"HiddenField": {`<noscript><input type=hidden value=s3></noscript>`, `<noscript><input type="hidden"></noscript>`},
		"Card":        {`<input autocomplete=cc-number value=41/>`, `<input autocomplete="cc-number">`},
		"Token":       {`<meta name=csrf-token content=s3><textarea id=secret>s3</textarea>`, `<meta name="csrf-token"><textarea id=secret></textarea>`},
		"NothingToDo": {"<Input name=q value=cats>\r\n<p", "<Input name=q value=cats>\r\n<p"},
	} {
		t.Run(name, func(t *testing.T) {
			clean, err := segment.Sanitize(t.Context(), c[0])
			require.NoError(t, err)
			require.Equal(t, c[1], clean)
		})
	}
}
