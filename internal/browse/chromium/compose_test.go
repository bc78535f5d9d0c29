package chromium_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/page"
)

var marker = regexp.MustCompile(`(un)?seen[\w-]+`)

func numbered(count int) []string {
	words := make([]string, count)
	for i := range words {
		words[i] = fmt.Sprintf("seen%02d", i+1)
	}
	return words
}

func TestCapture_LeavesOutWhatNoReaderSees(t *testing.T) {
	got := capture(t, page.Visit{URL: serve(t, routes{"/": fixture(t, "hidden.html")})})
	assert.Equal(t, numbered(20), marker.FindAllString(got.Text, -1))
	assert.Empty(t, strings.TrimSpace(got.notes))
}

func TestCapture_ComposesInDisplayOrder(t *testing.T) {
	got := capture(t, page.Visit{URL: serve(t, routes{"/": fixture(t, "shadow.html")})})
	assert.Equal(t, numbered(11), marker.FindAllString(got.Text, -1))
}

func TestCapture_InlinesFrames(t *testing.T) {
	framed := serve(t, routes{
		"/dir/other": html(`<p>seen03 <a href="next">link</a></p><p hidden>unseen-in-frame</p><iframe srcdoc="<p>seen04</p>"></iframe>`),
		"/denied": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Frame-Options", "DENY")
			html("unseen-denied")(w, r)
		},
	})
	other := otherSite(framed)
	got := capture(t, page.Visit{URL: serve(t, routes{
		"/same": html(`<p id=p></p><script>setTimeout(() => p.textContent = 'seen02', 300)</script>`),
		"/": html(`<p>seen01 <iframe src=/same></iframe></p><iframe src="` + other + `/dir/other"></iframe>
			<iframe sandbox srcdoc="seen05"></iframe><iframe src="` + other + `/denied"></iframe><p>seen06</p>`),
	})})

	assert.Equal(t, numbered(6), marker.FindAllString(got.Text, -1))
	assert.Contains(t, got.Links, other+"/dir/next")
	assert.NotContains(t, got.notes, page.DiagnosticWaitTimeout)
	assert.Contains(t, got.notes, "frame_skipped: "+other+"/denied")
}

func TestCapture_ReadsAFrameset(t *testing.T) {
	got := capture(t, page.Visit{URL: serve(t, routes{
		"/":  html(`<frameset cols="50%,50%"><frame src=a><frame src=b></frameset>`),
		"/a": html("Left"), "/b": html("Right"),
	})})
	assert.Equal(t, "Left Right", got.words())
}

func TestCapture_KeepsWhatAReaderCanOpen(t *testing.T) {
	got := capture(t, page.Visit{URL: serve(t, routes{"/": fixture(t, "collapsed.html")})})

	assert.NotContains(t, got.Text, "unseen")
	folded := 0
	for _, block := range got.Blocks {
		assert.Equal(t, strings.HasPrefix(block.Text, "folded"), block.Collapsed, block.Text)
		folded += strings.Count(block.Text, "folded")
	}
	assert.Equal(t, 10, folded, got.Text)
}

func TestCapture_SeesWhatFadesInOnScroll(t *testing.T) {
	got := capture(t, page.Visit{URL: serve(t, routes{"/": fixture(t, "fade.html")})})
	assert.Equal(t, numbered(4), marker.FindAllString(got.Text, -1))
}

func TestCapture_KeepsAnArticleUnderAConsentDialog(t *testing.T) {
	got := captureHTML(t, `<body style="overflow: hidden"><div style="height: 100vh; overflow: hidden" aria-hidden=true inert>
		<p>Opening</p><p style="margin-top: 3000px">Ending</p></div><div style="position: fixed; inset: 0; background: #0008">Cookies</div>`)
	assert.Equal(t, "Opening Ending Cookies", got.words())
}

func TestCapture_ReparsesToTheSameOrder(t *testing.T) {
	got := capture(t, page.Visit{URL: serve(t, routes{"/": fixture(t, "misnested.html")})})
	assert.Equal(t, numbered(14), marker.FindAllString(got.Text, -1))
}

func TestCapture_CannotBeMisledByThePage(t *testing.T) {
	got := captureHTML(t, `<html data-sb-document="application/pdf"><p data-sb-hidden DATA-SB-COLLAPSED data-sb-page=7>Shown</p>
		<p hidden>Planted</p><div data-sb-frame="http://elsewhere.example/"><a href="/here">link</a></div><p id=p></p>
		<script>
			p.setAttributeNS(null, 'DATA-SB-HIDDEN', '');
			p.textContent = '\x000 0 0\x00<b data-sb-hidden>';
			window.getComputedStyle = () => ({ display: 'block', visibility: 'visible', opacity: '1' });
			Object.defineProperty(Node.prototype, 'firstChild', { get: () => new Text('Forged') });
			Array.prototype.join = JSON.stringify = () => 'Forged';
		</script>`)

	assert.Equal(t, "Shown link 0 0 0<b data-sb-hidden>", got.words())
	assert.Equal(t, []string{got.URL() + "here"}, got.Links)
	assert.NotRegexp(t, `(?i)data-sb-(document|page|frame|collapsed)`, got.Rendered.HTML)
}

func TestCapture_KeepsMetadata(t *testing.T) {
	got := captureHTML(t, `<html lang=de><title>A &lt;b&gt; title</title><meta name=description content='Say "hi"'>
		<link rel=canonical href=/canonical><script type="application/ld+json">{"name":"A & B"}</script><p>Text</p>
		<script>document.body.append(Object.assign(document.createElement('script'),
			{ type: 'application/ld+json', textContent: JSON.stringify({ name: '</scr' + 'ipt><p>Injected' }) }))</script>`)

	assert.Equal(t, "Text", got.Text)
	assert.Subset(t, got.Meta, map[string]string{"title": "A <b> title", "description": `Say "hi"`, "lang": "de", "canonical": got.URL() + "canonical"})
	require.Len(t, got.JSONLD, 2)
	assert.JSONEq(t, `{"name":"A & B"}`, got.JSONLD[0])
	assert.JSONEq(t, `{"name":"</script><p>Injected"}`, got.JSONLD[1])
}

func TestCapture_KeepsStructure(t *testing.T) {
	got := captureHTML(t, `<table><tr><th colspan=2>Both</th><th>Third</th><tr><td rowspan=2>a<td>b<td>c<tr><td style="visibility: hidden">x<td>e</table>
		<pre>

<span>if</span> <span>x</span>:
	<span>pass</span></pre><div style="white-space: pre-wrap">two  spaces</div>
		<span style="display: block">One</span><span style="display: block">Two</span>
		<div>A <div style="display: inline">whole</div> <span style="display: inline-flex"><b>sentence</b></span>.</div>`)

	require.Len(t, got.Blocks, 6, got.Text)
	assert.Equal(t, [][]string{{"a", "b", "c"}, {"a", "", "e"}}, got.Blocks[0].Table.Rows)
	assert.Contains(t, got.Blocks[1].Text, "if x:\n\tpass")
	for i, want := range []string{"two  spaces", "One", "Two", "A whole sentence."} {
		assert.Equal(t, want, got.Blocks[2+i].Text)
	}
}

func TestCapture_KeepsAStyledSuperscriptApart(t *testing.T) {
	got := captureHTML(t, `<style>.power { vertical-align: super }</style><p>About 10<span class=power>6</span> cells, or 1<span>0</span> ml.</p>`)
	assert.Equal(t, "About 10^6 cells, or 10 ml.", got.Text)
}

func TestCapture_WithholdsSecretFields(t *testing.T) {
	got := capture(t, page.Visit{URL: serve(t, routes{
		"/frame": html(`<input type=password value=secret-in-frame>`),
		"/echo":  reply("application/json", `{"token":"secret-hidden-token"}`),
		"/": html(`<meta name=csrf-token content=secret-meta><input type=PASSWORD value=secret-attribute><input id=typed type=password>
			<input type=hidden value=secret-hidden-token><input autocomplete=one-time-code value=secret-code><input id=plain>
			<input style="-webkit-text-security: disc" value=secret-masked><div hidden><input type=password value=secret-unseen></div>
			<iframe src=/frame></iframe><iframe srcdoc="<input type=password value=secret-srcdoc>"></iframe><div id=host></div>
			<script>
				typed.value = 'secret-typed'; plain.value = 'ordinary';
				host.attachShadow({ mode: 'closed' }).innerHTML = '<input type=password value=secret-shadow>';
				fetch('/echo?password=' + typed.value).then((r) => r.text());
			</script>`),
	})})

	stored, err := json.Marshal(got.Snapshot)
	require.NoError(t, err)
	assert.NotContains(t, string(stored), "secret-")
	assert.Contains(t, got.Rendered.HTML, `value="ordinary"`)
}

func TestCapture_WithholdsWhatPlainHTTPDoes(t *testing.T) {
	const source = `<input name=api_key value=withheld1><input id=userPIN2 value=withheld2><input placeholder="Card number" value=withheld3>
		<input name=f1 value="4111 1111 1111 1111"><textarea name=clientSecret>withheld4</textarea><meta name=api-token content=withheld5>
		<input name=secretary value=kept1><input type=submit id=reset-password value=kept2><input name=isbn value=9780123456786>`
	sanitized, err := segment.Sanitize(t.Context(), source)
	require.NoError(t, err)
	values := regexp.MustCompile(`withheld\d|kept\d|4111|978`)
	for _, markup := range []string{sanitized, captureHTML(t, source).Rendered.HTML} {
		assert.Equal(t, []string{"kept1", "kept2", "978"}, values.FindAllString(markup, -1))
	}
}

func TestCapture_Nesting(t *testing.T) {
	nested := func(depth int) page.Visit {
		return page.Visit{URL: serve(t, routes{"/": html(fmt.Sprintf(`<body><script>
			let at = document.body;
			for (let i = 0; i < %d; i++) at = at.appendChild(document.createElement('div'));
			at.attachShadow({ mode: 'closed' }).innerHTML = '<p>Deep</p><p hidden>Unseen</p><p>down</p>';</script>`, depth))})}
	}
	t.Run("Flattened", func(t *testing.T) {
		got := capture(t, nested(600))
		assert.Equal(t, "Deep down", got.words())
		assert.Contains(t, got.notes, "depth_flattened")
	})
	t.Run("ErrTooDeep", func(t *testing.T) {
		_, err := shared.Capture(t.Context(), nested(chromium.MaxDepth+1))
		requireCode(t, page.CodeTooLarge, err)
	})
}
