package segment_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/page"
)

func TestExcerpt(t *testing.T) {
	const source = `<base href="/ferries/"><style>p{}</style><body>Menu<nav><a href="home">Menu home</a><br></nav>` +
		`<main><p>To <a href="mull" data-sb-gap="before">Mull</a><br>by <b>sea</b><script>x()</script><img src="data:,x"></p>` +
		`<p data-sb-hidden>Unseen</p><table><tr><th>Port<th>Fare<tr><td>Coll<td></table>` +
		`<div data-sb-frame="https://other.example/a/"><p><a href="b">Framed</a></p></div></main>Menu again`
	const (
		first = `<p>To <a href="https://oban.example/ferries/mull">Mull</a><br/>by <b>sea</b><img/></p>`
		table = `<table><tbody><tr><th>Port</th><th>Fare</th></tr><tr><td>Coll</td><td></td></tr></tbody></table>`
		frame = `<p><a href="https://other.example/a/b">Framed</a></p>`
		main  = `<main>` + first + table + `<div>` + frame + `</div></main>`
	)
	doc, err := segment.Parse(t.Context(), source, "https://oban.example/")
	require.NoError(t, err)
	for i := range doc.Blocks {
		if strings.HasPrefix(doc.Blocks[i].Text, "Menu") {
			doc.Blocks[i].Region = page.RegionBoilerplate
		}
	}
	for name, test := range map[string]struct {
		scope            string
		include, exclude []string
		want             string
	}{
		"Main":             {want: main},
		"Page":             {scope: "page", want: `Menu<nav><a href="https://oban.example/ferries/home">Menu home</a><br/></nav>` + main + `Menu again`},
		"Exclude":          {exclude: []string{"table", "div p"}, want: `<main>` + first + `</main>`},
		"IncludeOutermost": {include: []string{"p", "b"}, want: first + frame},
		"ExcludeWins":      {include: []string{"b"}, exclude: []string{"p"}},
		"IncludeTheRoot":   {include: []string{"html"}, exclude: []string{"nav", "main"}, want: `MenuMenu again`},
	} {
		t.Run(name, func(t *testing.T) {
			selector, err := segment.NewSelector(test.scope, test.include, test.exclude)
			require.NoError(t, err)
			excerpt, err := selector.Excerpt(t.Context(), doc, "https://oban.example/")
			require.NoError(t, err)
			assert.Equal(t, "<html><body>"+test.want+"</body></html>", excerpt.HTML)
		})
	}
}

func FuzzExcerpt(f *testing.F) {
	f.Add(`<p>a<br><img src=a.png><math><mi>x</mi></math><noscript><p>b</noscript><plaintext>c`)
	f.Add(`<frameset><frame src=a></frameset>`)
	f.Add(`<svg><input>a</input></svg><div><template shadowrootmode=open><slot></slot></template>b</div>`)
	f.Fuzz(func(t *testing.T, source string) {
		doc, err := segment.Parse(t.Context(), source, "https://oban.example/")
		if err != nil {
			return
		}
		selector, err := segment.NewSelector("", nil, nil)
		require.NoError(t, err)
		excerpt, err := selector.Excerpt(t.Context(), doc, "https://oban.example/")
		require.NoError(t, err)
		for _, link := range excerpt.Links {
			require.True(t, strings.HasPrefix(link, "http"), link)
		}
	})
}
