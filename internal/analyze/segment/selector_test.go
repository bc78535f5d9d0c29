package segment_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
	"semantic-browser/internal/read/markdown"
	"semantic-browser/internal/read/markdown/markdowntest"
)

const shop = `<nav><a href=/>Home</a><img src=/logo.png alt=Logo></nav>
<main><h1>Kettle</h1><p>Now <span class=price>$20</span>, <i class=ad>buy two,</i> in stock.<img src=/k.png alt="A kettle"></p>
<table><tr><th>Size<th class=w>Weight<tr id=small><td>S<td class=w>1 kg<tr><td>L<td class=w id=heavy>2 kg</table>
<pre><span class=n>1</span>boil:
<span class=n>2</span>  pour</pre><p hidden class=unseen>Planted</main>`

// readShop reads a page whose first block is boilerplate.
func readShop(t *testing.T, scope string, include, exclude []string) (markdown.Part, page.Diagnostics) {
	t.Helper()
	doc := parse(t, shop)
	doc.Blocks[0].Region = page.RegionBoilerplate
	doc.TraceSections()
	before := markdowntest.Render(t, doc.Blocks, markdown.Options{}).String()

	selector, err := segment.NewSelector(scope, include, exclude)
	require.NoError(t, err)
	blocks, diagnostics, err := selector.Select(t.Context(), doc)
	require.NoError(t, err)
	require.Equal(t, before, markdowntest.Render(t, doc.Blocks, markdown.Options{}).String(), "the document has changed")
	part, err := markdown.Read(t.Context(), blocks, markdown.Options{DropLinks: true})
	require.NoError(t, err)
	return part, diagnostics
}

func TestSelect(t *testing.T) {
	for name, c := range map[string]struct{ scope, include, exclude, want string }{
		"Main":             {"main", "", "table, pre", "# Kettle\n\nNow $20, *buy two,* in stock.\n\n![A kettle]\n"},
		"Page":             {"page", "", "main", "Home\n\n![Logo]\n"},
		"PastTheFilter":    {"", "nav a, h1", "", "Home\n\n# Kettle\n"},
		"PartOfABlock":     {"page", ".price", "", "$20\n"},
		"ExcludeWins":      {"", "p", ".ad, img", "Now $20, in stock.\n"},
		"ExcludeAncestor":  {"", ".price", "main", ""},
		"OnlyAPicture":     {"", "main img", "", "![A kettle]\n"},
		"WithoutAColumn":   {"", "table", ".w", "| Size |\n| --- |\n| S |\n| L |\n"},
		"WithoutARow":      {"", "table", "#small", "| Size | Weight |\n| --- | --- |\n| L | 2 kg |\n"},
		"OneCell":          {"", "#heavy", "", "2 kg\n"},
		"CodeKeepsItsForm": {"", "pre", ".n", "```\nboil:\n  pour\n```\n"},
	} {
		t.Run(name, func(t *testing.T) {
			list := func(s string) []string { return slices.DeleteFunc([]string{s}, func(s string) bool { return s == "" }) }
			part, diagnostics := readShop(t, c.scope, list(c.include), list(c.exclude))
			assert.Equal(t, c.want, part.Markdown)
			assert.Empty(t, diagnostics)
		})
	}
}

func TestSelect_CountsWhatIsLeftOut(t *testing.T) {
	part, _ := readShop(t, "", nil, []string{".ad"})
	assert.Equal(t, markdown.LeftOut{Blocks: 2, Chars: len("Home" + "buy two,")}, part.LeftOut)
	part, _ = readShop(t, "page", nil, nil)
	assert.Zero(t, part.LeftOut)
}

func TestSelect_NamesASelectorThatMatchesNothing(t *testing.T) {
	part, diagnostics := readShop(t, "", []string{"h1", ".unseen"}, []string{"video"})
	assert.Equal(t, "# Kettle\n", part.Markdown)
	assert.Equal(t, page.Diagnostics{
		"selector_unmatched: include[1] `.unseen` matches nothing that the page shows",
		"selector_unmatched: exclude[0] `video` matches nothing that the page shows",
	}, diagnostics)
}

func TestSelect_OnAPostedText(t *testing.T) {
	doc := parse(t, `<p>Left out<p>It costs <b>10<sup>3</sup></b> euros.`)
	doc.Align("IT COSTS 103 EUROS.")
	selector, err := segment.NewSelector("", []string{"b"}, nil)
	require.NoError(t, err)
	blocks, _, err := selector.Select(t.Context(), doc)
	require.NoError(t, err)
	assert.Equal(t, "**103**\n", markdowntest.Render(t, blocks, markdown.Options{}).String())
}

func TestSelect_RefusesASearchWithoutEnd(t *testing.T) {
	selector, err := segment.NewSelector("", []string{"nav" + strings.Repeat(" div", 20)}, nil)
	require.NoError(t, err)
	_, _, err = selector.Select(t.Context(), parse(t, strings.Repeat("<div>", 60)+"a"))
	assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
}

func TestNewSelector_NamesWhatIsWrong(t *testing.T) {
	for want, exclude := range map[string][]string{
		"exclude[1] `p[`":           {"p", "p["},
		"exclude[0] ``":             {""},
		"exclude[0] `p::before`":    {"p::before"},
		"exclude has 33 selectors":  slices.Repeat([]string{"p"}, segment.MaxSelectors+1),
		"exclude[0] has 1001 bytes": {strings.Repeat("p", segment.MaxSelectorBytes+1)},
	} {
		_, err := segment.NewSelector("", nil, exclude)
		assert.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
		assert.ErrorContains(t, err, want)
	}
	_, err := segment.NewSelector("all", nil, nil)
	assert.ErrorContains(t, err, `scope is "all"`)
}
