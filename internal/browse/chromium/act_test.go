package chromium_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

func TestActions_RunBeforeTheCapture(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{
		"/": html(`<form method=post action=/session><label>User <input name=user></label>
			<label>Password <input name=password type=password></label><button>Sign in</button></form>
			<form action=/search><input type=search name=q placeholder="Search the docs"></form>
			<div role=tablist><button role=tab onclick="fetch('/slow').then(r => r.text()).then(t => panel.textContent = t)">Reviews</button></div>
			<div id=panel></div><ul id=list></ul>
			<div id=more style="cursor: pointer">Load more</div>
			<script>more.addEventListener('click', () => setTimeout(() => list.innerHTML += '<li>Row ' + (list.children.length + 1), 300))</script>`),
		"/session": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: r.PostFormValue("user") + "-" + fmt.Sprint(r.PostFormValue("password") == "tide tables")})
			http.Redirect(w, r, "/account", http.StatusSeeOther)
		},
		"/account": func(w http.ResponseWriter, r *http.Request) { html("<p>Hello "+r.Header.Get("Cookie"))(w, r) },
		"/search":  func(w http.ResponseWriter, r *http.Request) { html("<p>Results for "+r.FormValue("q"))(w, r) },
		"/slow": func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(300 * time.Millisecond)
			reply("text/plain", "Five stars")(w, r)
		},
	})
	for want, actions := range map[string][]page.Action{
		"Hello user=ann-true":   {fill(textbox("User"), "ann"), fill(textbox("Password"), "tide tables"), click(button("Sign in"))},
		"Five stars":            {click(page.Target{Role: "tab", Name: "Reviews"})},
		"Row 1 Row 2 Row 3":     slices.Repeat([]page.Action{click(button("Load more"))}, 3),
		"Results for Ærø ferry": {fill(textbox("Search the docs"), "Ærø ferry"), press("Enter")},
	} {
		t.Run(want, func(t *testing.T) {
			got := capture(t, page.Visit{URL: site, Actions: actions})
			assert.Contains(t, got.words(), want)
			assert.Len(t, got.Actions, len(actions))
			assert.NotContains(t, got.Rendered.HTML, page.AttrRef)
		})
	}
}

func TestActions_AreRealInput(t *testing.T) {
	t.Parallel()
	got := openHTML(t, `<input aria-label=Name value=old><select aria-label=Port><option>Coll<option disabled>Eigg<option>Mull<option>Tiree</select>
		<button>Go</button><p id=log></p><script>
		for (const type of ['keydown', 'input', 'change', 'mouseover', 'click']) document.addEventListener(type, e => {
			if (!e.isTrusted) log.append(' untrusted ')
			if (type === 'change' || type === 'keydown' && e.target.type === 'text') log.append(' ', e.ctrlKey ? '^' : '', e.key ?? e.target.value)
		})</script>`).do(
		fill(textbox("Name"), "Bo"), press("Control+a"), press("x"),
		choose(page.Target{Role: "combobox"}, "Mull"), choose(css("select"), "coll"), click(button("Go")))
	assert.Contains(t, got.text, "B o ^a x x Mull Coll")
	assert.NotContains(t, got.text, "untrusted")
}

func TestActions_WaitForTheirTarget(t *testing.T) {
	t.Parallel()
	const hit = `onclick="document.body.append(' hit')"`
	// The pages take longer than a settling page is waited for.
	for name, body := range map[string]string{
		"Absent":   `<p>Soon</p><template id=t><button ` + hit + `>Go</button></template><script>setTimeout(() => document.body.append(t.content), 1700)</script>`,
		"Disabled": `<button id=b disabled ` + hit + `>Go</button><script>setTimeout(() => b.disabled = false, 1700)</script>`,
		"Covered": `<button ` + hit + `>Go</button><div id=veil style="position: fixed; inset: 0"></div>
			<script>setTimeout(() => veil.remove(), 1700)</script>`,
		"Moving": `<style>@keyframes slide { from { margin-left: 900px } }</style>
			<button style="animation: slide 1s linear" onclick="document.body.append(this.getAnimations().length ? ' early' : ' hit')">Go</button>`,
		"UnderAStickyBar": `<div style="position: fixed; bottom: 0; height: 200px; width: 100%"></div>
			<button style="margin: 2000px 0" ` + hit + `>Go</button>`,
		"InAScrollingBox": `<div style="height: 100px; overflow: auto"><button style="margin-top: 900px" ` + hit + `>Go</button></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := capture(t, page.Visit{URL: serve(t, routes{"/": html(body)}), Actions: []page.Action{click(button("Go"))}})
			assert.Contains(t, got.words(), "hit")
		})
	}
	t.Run("TextAndTargets", func(t *testing.T) {
		u := openHTML(t, `<p hidden>Saved today</p><button onclick="setTimeout(() => document.body.insertAdjacentHTML('beforeend',
			'<p role=alert>Saved <b>today</b></p>'), 1700)">Save</button>`)
		text, alert := page.Action{Type: "wait", Text: new("saved today")}, page.Action{Type: "wait", Target: page.Target{Role: "alert"}}
		u.fail("missing", text)
		u.fail("missing", alert)
		assert.Contains(t, u.do(click(button("Save")), text, alert).text, "Saved today")
	})
}

func TestActions_DriveWidgets(t *testing.T) {
	t.Parallel()
	t.Run("CustomSelects", func(t *testing.T) {
		u := openHTML(t, `<p>Mull</p><div role=combobox aria-label=Port tabindex=0 id=port onclick="setTimeout(() => ports.hidden = false, 100)">Choose</div>
			<ul role=listbox id=ports hidden onclick="port.textContent = event.target.textContent; this.hidden = true"><li role=option>Coll<li role=option>Mull</ul>
			<div id=plain style="cursor: pointer" onclick="days.hidden = false">Day</div>
			<div id=days hidden><div>Monday</div><div>Mull</div></div><script>days.onclick = e => plain.textContent = 'On ' + e.target.textContent</script>`)
		port := page.Target{Role: "combobox", Name: "Port"}
		assert.Equal(t, "Coll", u.fail("missing", choose(port, "Col")).Candidates[0].Name)
		got := u.do(choose(port, "Mull"), choose(css("#plain"), "Mull"))
		assert.Equal(t, "Mull", got.Controls[0].Value)
		assert.Contains(t, got.text, "On Mull")
	})
	t.Run("AModal", func(t *testing.T) {
		u := openHTML(t, `<button onclick="d.showModal()">Edit</button><button>Save</button>
			<dialog id=d aria-label=Editor><input type=date aria-label=Day><button onclick="d.close(); document.body.append(d.firstChild.value)">Save</button></dialog>`)
		assert.Len(t, u.do(click(button("Edit"))).Controls, 2)
		assert.Equal(t, "Editor", u.fail("covered", click(button("Edit"))).CoveredBy.Name)
		u.fail("unchanged", fill(textbox("Day"), "tomorrow"))
		assert.Contains(t, u.do(fill(textbox("Day"), "2026-05-02"), click(button("Save"))).text, "2026-05-02")
		assert.Equal(t, "Edit", u.do(click(button("Edit")), press("Escape")).Controls[0].Name)
	})
	t.Run("AModalOfThePagesOwnMaking", func(t *testing.T) {
		u := openHTML(t, `<button>Save</button><a href=/ style="display: block; margin-top: 2000px">Below</a>
			<div id=sheet style="position: fixed; inset: 0"></div><div role=dialog style="position: fixed; top: 200px">
			<button onclick="sheet.remove(); this.parentNode.remove()">Save</button></div><button style="position: fixed; top: 300px">Undo</button>`)
		assert.Len(t, u.do().Controls, 2)
		u.fail("covered", click(link("Below")))
		assert.Len(t, u.do(click(button("Save"))).Controls, 3)
	})
	t.Run("TheBoxesOfACode", func(t *testing.T) {
		u := openHTML(t, strings.Repeat(`<input maxlength=1 oninput="this.nextSibling.focus()">`, 4)+
			`<button onclick="this.append([...document.querySelectorAll('input')].map(box => box.value).join('-') === '4-8-2-1')">Right: </button>`)
		got := u.do(page.Action{Type: "type", Target: css("input:first-child"), Text: new("4821"), Secret: true}, click(css("button")))
		assert.Equal(t, "Right: true", got.text)
		assert.NotContains(t, got.Snapshot.Rendered.HTML, "value=")
	})
	t.Run("AMenuOnHover", func(t *testing.T) {
		u := openHTML(t, `<style>nav a { display: none } nav:hover a { display: block }</style><nav><span>Account</span><a href="#out">Sign out</a></nav>`)
		u.fail("hidden", click(link("Sign out")))
		assert.Contains(t, u.do(page.Action{Type: "hover", Target: css("nav")}, click(link("Sign out"))).Snapshot.URL(), "#out")
	})
	t.Run("AnEndlessList", func(t *testing.T) {
		u := openHTML(t, `<div id=feed></div><div id=end>.</div><script>
			const more = () => { for (let i = 0; i < 10; i++) feed.innerHTML += '<p style="height: 120px">Post ' + (feed.children.length + 1) + '.' }
			more(); new IntersectionObserver(([e]) => e.isIntersecting && setTimeout(more, 200)).observe(end)</script>`)
		assert.NotContains(t, u.do().text, "Post 11.")
		assert.Contains(t, u.do(page.Action{Type: "scroll"}, page.Action{Type: "scroll", Target: css("#end")}).text, "Post 30.")
	})
	t.Run("ACrossOriginFrame", func(t *testing.T) {
		inner := serveOn(t, "127.0.0.1", routes{
			"/":     html(`<form action=/paid style="margin-top: 600px">Name <input name=name><button>Pay</button></form>`),
			"/paid": func(w http.ResponseWriter, r *http.Request) { html("<p>Paid by "+r.FormValue("name"))(w, r) },
		}.handler()).URL
		u := openHTML(t, `<div id=veil style="position: fixed; inset: 0; z-index: 1" onclick="this.remove()">Cookies</div>
			<iframe src="`+otherSite(inner)+`" style="margin: 1500px 200px; border: 30px solid; padding: 20px; transform: scale(0.8)"></iframe>`)
		assert.Equal(t, "Cookies", u.fail("covered", click(button("Pay"))).CoveredBy.Name)
		assert.Contains(t, u.do(click(button("Cookies")), fill(u.do().ref("Name"), "Ann"), click(button("Pay"))).text, "Paid by Ann")
	})
}

func TestActions_SayWhyTheyFail(t *testing.T) {
	t.Parallel()
	u := openHTML(t, `<p>Tea <button>Add</button><p>Jam <button>Add</button></p><button disabled>Pay</button>
		<button onclick="this.append('!')">Sign in</button> <a href=/>Sign up</a><input aria-label=Code maxlength=3>
		<select aria-label=Port><option>Coll<option>Tiree</select><input type=checkbox onclick="return false"><input type=file>`)

	ambiguous := u.fail("ambiguous", fill(textbox("Code"), "12345"), click(button("Add")), click(button("Sign in")))
	assert.Equal(t, 1, ambiguous.Index)
	require.Len(t, ambiguous.Candidates, 2)
	assert.Equal(t, "Jam", ambiguous.Candidates[1].Context)
	after := u.do(click(page.Target{Ref: ambiguous.Candidates[1].Ref}))
	assert.NotContains(t, after.text, "!", "later actions do not run")
	assert.Contains(t, after.notes, `text_differs: the field holds "123"`)

	assert.Equal(t, "Sign in", u.fail("missing", click(button("Signin"))).Candidates[0].Name)
	assert.Equal(t, "Tiree", u.fail("missing", choose(css("select"), "Tyree")).Options[0])
	u.fail("disabled", click(button("Pay")))
	u.fail("unchanged", page.Action{Type: "check", Target: page.Target{Role: "checkbox"}})
	u.fail("unsupported", page.Action{Type: "check", Target: button("Sign in")})
	u.fail("unsupported", fill(button("Sign in"), "text"))
	u.fail("unsupported", fill(textbox("Code"), "1\n"))
	u.fail("unsupported", click(css("[type=file]")))
	for _, wrong := range []page.Action{click(css("p[")), press("Entr"), press("Control+v")} {
		requireCode(t, page.CodeInvalidRequest, u.tab.Act(t.Context(), []page.Action{click(button("Sign in")), wrong}))
	}
	assert.NotContains(t, u.do().text, "!", "nothing runs of a list that is wrong")
}

func TestActions_ClickNothingThatTheMouseBringsUp(t *testing.T) {
	t.Parallel()
	u := openHTML(t, `<button onmouseover="offer.hidden = false">Go</button>
		<div id=offer hidden style="position: fixed; inset: 0" onclick="this.append(' taken')">Offer</div>`)
	assert.Equal(t, "Offer", u.fail("covered", click(button("Go"))).CoveredBy.Name)
	assert.NotContains(t, u.do().text, "taken")
}

func TestActions_SayThatAFieldWentMidWord(t *testing.T) {
	t.Parallel()
	const redraw = `oninput="const next = this.cloneNode(); next.oninput = null; this.replaceWith(next);`
	u := openHTML(t, `<input aria-label=Lost `+redraw+`"><input aria-label=Kept `+redraw+` next.focus(); next.selectionStart = 1">`)
	assert.Contains(t, u.do(fill(textbox("Lost"), "ferry")).notes, "text_differs")
	assert.NotContains(t, u.do(fill(textbox("Kept"), "ferry")).notes, "text_differs")
}

func TestActions_FailWithWhatThePageDidBefore(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{"/": html(`<input type=password aria-label=Password id=p><button onclick="confirm('Use ' + p.value + '?')">Save</button>`)})
	_, err := shared.Capture(t.Context(), page.Visit{URL: site, Actions: []page.Action{
		fill(textbox("Password"), "tide tables"), click(button("Save")), {Type: "wait", Text: new("Saved"), TimeoutMs: 1},
	}})
	failure, ok := page.ActionFailureOf(err)
	require.True(t, ok, "%v", err)
	assert.Contains(t, strings.Join(failure.Diagnostics, "\n"), `dialog_dismissed: confirm "Use [redacted]?"`)
}

func TestActions_KeepSecrets(t *testing.T) {
	t.Parallel()
	const password, answer, pin = `p&ss "wörd"/7~*`, "Tobermory", "4821"
	site := serve(t, routes{
		"/": html(`<form action=/done><input type=password name=p aria-label=Password id=p><input name=a aria-label=Answer id=a>
			<label>PIN <input name=n></label><button type=button onclick="p.type = 'text'; p.name = p.ariaLabel = 'shown';
				document.title = echo.title = echo.textContent = p.value + ' ' + a.value; alert(p.value); console.log(missing[p.value]);">Show</button>
			<button onclick="fetch('/api?' + encodeURIComponent(p.value))">Send</button></form><p id=echo></p><p>Order 148210</p>
			<script>p.onkeyup = () => fetch('/api?strength=' + p.value); a.oninput = () => fetch('/api', {method: 'POST', body: new URLSearchParams({p: p.value})})</script>`),
		"/api": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(r.PostFormValue("p"))
		},
		"/done": html(`<p>Done</p><a href="">Again</a>`),
	})
	tab, err := shared.Open(t.Context(), page.Visit{URL: site, Screenshot: true})
	require.NoError(t, err)
	defer tab.Close()
	u := user{t, tab}
	requireClean := func(value any) string {
		t.Helper()
		text := fmt.Sprintf("%+v", value)
		for _, part := range []string{"p&ss", "wörd", url.QueryEscape("wörd"), answer, "=" + pin, `"` + pin, ":" + pin} {
			require.NotContains(t, text, part)
		}
		return text
	}
	snapshot := func() page.Snapshot {
		taken, err := tab.Snapshot(t.Context())
		require.NoError(t, err)
		return *taken
	}

	marked := page.Action{Type: "type", Target: textbox("Answer"), Text: new(answer), Secret: true}
	shown := u.do(fill(textbox("Password"), password), marked, fill(textbox("PIN"), pin), press("9"), press("Backspace"), click(button("Show")))
	requireClean([]any{*shown.Snapshot, shown.Controls})
	assert.Contains(t, shown.text, "[redacted] [redacted] Order 148210")
	assert.Contains(t, shown.notes, "secret_redacted")
	requireClean(u.fail("ambiguous", click(css("input, p"))))

	first := snapshot()
	assert.Contains(t, requireClean(first), "screenshot_skipped")
	assert.Equal(t, []page.Action{
		{Type: "type", Target: textbox("Password"), Secret: true},
		{Type: "type", Target: textbox("Answer"), Secret: true},
		{Type: "type", Target: textbox("PIN"), Secret: true},
		{Type: "press", Secret: true},
		press("Backspace"), click(button("Show")),
	}, first.Actions)

	requireClean(*u.do(click(button("Send"))).Snapshot)
	assert.Contains(t, requireClean(snapshot()), "/done?shown=[redacted]&a=[redacted]&n=[redacted]")
}

func TestActions_KeepASecretThatThePageCutsUp(t *testing.T) {
	t.Parallel()
	u := open(t, serve(t, routes{
		"/": html(`<form action=/found><input type=password name=q aria-label=Password></form>`),
		"/found": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", r.FormValue("q"))
			html(`<p>1 &lt; 2: <mark>tide</mark>&amp;<mark>tables</mark>, twice`)(w, r)
		},
	}))
	got := u.do(fill(textbox("Password"), "tide&tables"), press("Enter"))
	assert.Equal(t, "1 < 2: [redacted], twice", got.text)
	assert.Contains(t, got.notes, "secret_redacted")
	assert.Equal(t, "[redacted]", got.Snapshot.Page.Headers["etag"])
}

func TestActions_TakeOnlySoManySecrets(t *testing.T) {
	t.Parallel()
	u := openHTML(t, `<input type=password aria-label=Password oninput="if (this.value === 'grows') this.value = 'é'.repeat(1e6)">`)
	long := func(letter string) page.Action { return fill(textbox("Password"), strings.Repeat(letter, 9000)) }
	assert.Contains(t, u.do(fill(textbox("Password"), "grows"), long("a"), long("b"), long("a")).notes, "text_differs")
	u.fail("too_large", long("c"))
	marked := long("d")
	marked.Secret = true
	requireCode(t, page.CodeTooLarge, u.tab.Act(t.Context(), []page.Action{marked}))
	u.do(fill(textbox("Password"), "short enough"))
}
