package chromium_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/markdown/markdowntest"
)

// The style sheet is linked and its classes say nothing, so only the browser can know.
func TestCapture_ReadsWhatLayoutSays(t *testing.T) {
	const css = `.a { margin-right: 1em } .b { display: inline-block; width: 6em } .c { display: flex } .d { font-size: 50% }
		.e { text-decoration: line-through } .f { list-style: upper-roman } .g::before { content: "✔" } .h::after { content: " / " }
		.i { float: left; margin-right: 6px } .j { list-style: none } .j li::before { content: "(" counter(list-item, lower-alpha) ")" }
		mjx-assistive-mml { position: absolute; clip: rect(1px, 1px, 1px, 1px) } mjx-c::before { content: "x" }`
	got := capture(t, page.Visit{URL: serve(t, routes{
		"/s.css": reply("text/css; charset=utf-8", css),
		"/": html(`<link rel=stylesheet href=s.css>
			<p><span class=a>12</span>30, <span class=b>size</span>9, <span class=h>one</span>two, <span class=x>20</span><span class=y>19</span>
			<p><span class=i>T</span>HE END
			<div class=c><span>EAN-13</span><span>400638</span></div>
			<div class=c><span>$</span><span>18</span><span class=d>50</span><span class=e>$20</span></div>
			<div class=c><div>$</div><div>7</div><div class=d>20</div></div>
			<ol class=f><li>Fees</ol><hr><p>and</p><ol class=j><li>due</ol>
			<table><tr><th>a<th>b<th>c<tr><td class=g><td><svg><title>No</title></svg><td><svg><use href="#tick"/></svg></table>
			<p><mjx-container><mjx-math><mjx-c></mjx-c></mjx-math><mjx-assistive-mml><math><mi>x</mi></math></mjx-assistive-mml></mjx-container>
			<p><mjx-container><svg><g data-mml-node=mfrac><g data-mml-node=mn><path data-c=31 d="M0 0"/></g>
				<g data-mml-node=mn><use data-c=32 /></g><rect/></g></svg></mjx-container>`),
	})})
	assert.Equal(t, "12 30, size 9, one two, 2019\n\nTHE END\n\nEAN-13 400638\n\n$18.50 ~~$20~~\n\n$7.20\n\n- I. Fees\n\nand\n\n- a. due\n\n"+
		"| a | b | c |\n| --- | --- | --- |\n| ✔ | No | ✓ |\n\n`x`\n\n`\\frac{1}{2}`\n",
		markdowntest.Render(t, got.Blocks, markdown.Options{}).String())
}
