package chromium_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/analyze/segment"
	"semantic-browser/internal/browse/chromium"
	"semantic-browser/internal/page"
)

// user works a tab.
type user struct {
	*testing.T
	tab *chromium.Tab
}

func open(t *testing.T, url string) user {
	t.Helper()
	tab, err := shared.Open(t.Context(), page.Visit{URL: url})
	require.NoError(t, err)
	t.Cleanup(tab.Close)
	return user{t, tab}
}

func openHTML(t *testing.T, body string) user { return open(t, serve(t, routes{"/": html(body)})) }

// seen is a view, with the text that is on screen.
type seen struct {
	page.View
	text, notes string
}

func (u user) do(actions ...page.Action) seen {
	u.Helper()
	require.NoError(u, page.ValidateActions(actions))
	require.NoError(u, u.tab.Act(u.Context(), actions))
	view, err := u.tab.View(u.Context())
	require.NoError(u, err)
	document, err := segment.Parse(u.Context(), view.Snapshot.Rendered.HTML, view.Snapshot.URL())
	require.NoError(u, err)
	return seen{view, strings.Join(strings.Fields(document.Text), " "), strings.Join(view.Snapshot.Diagnostics, "\n")}
}

// fail requires an action to fail, and soon.
func (u user) fail(cause string, actions ...page.Action) page.ActionFailure {
	u.Helper()
	for i := range actions {
		actions[i].TimeoutMs = 400
	}
	err := u.tab.Act(u.Context(), actions)
	failure, ok := page.ActionFailureOf(err)
	require.True(u, ok, "%v", err)
	require.Equal(u, cause, failure.Cause, "%v", err)
	return failure
}

func (s seen) ref(name string) page.Target {
	for _, control := range s.Controls {
		if control.Name == name {
			return page.Target{Ref: control.Ref}
		}
	}
	return page.Target{Ref: "none is called " + name}
}

func button(name string) page.Target  { return page.Target{Role: "button", Name: name} }
func link(name string) page.Target    { return page.Target{Role: "link", Name: name} }
func textbox(name string) page.Target { return page.Target{Role: "textbox", Name: name} }
func css(selector string) page.Target { return page.Target{Selector: selector} }

func click(target page.Target) page.Action { return page.Action{Type: "click", Target: target} }
func press(key string) page.Action         { return page.Action{Type: "press", Key: key} }

func fill(target page.Target, text string) page.Action {
	return page.Action{Type: "type", Target: target, Text: &text}
}

func choose(target page.Target, option string) page.Action {
	return page.Action{Type: "select", Target: target, Option: option}
}

var back = page.Action{Type: "back"}

func TestTab_ListsWhatAPersonCouldUse(t *testing.T) {
	t.Parallel()
	u := open(t, serve(t, routes{"/": fixture(t, "controls.html")}))
	var lines []string
	for _, c := range u.do().Controls {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s | %s %s %s %s", c.Role, c.Name, c.Value,
			strings.Join(c.States, " "), strings.Join(c.Options, "/"), c.Context)), " "))
	}
	assert.Equal(t, []string{
		"link Home |", "textbox Email | ann@example.org required", "textbox Town |", "textbox Street |",
		"checkbox Remember me | checked", "checkbox Styled |", "textbox Password | secret filled", "combobox Size | Large Small/Large",
		"button Load more |", "button Wrapped | disabled", "button Close |", "button Details | collapsed", "button Framed |",
		"button Slotted |", "button Add | Tea", "button Add | Jam", "textbox Note | Dear Bo",
	}, lines)

	after := u.do(click(button("Slotted")), page.Action{Type: "check", Target: page.Target{Role: "checkbox", Name: "styled"}},
		page.Action{Type: "uncheck", Target: page.Target{Role: "checkbox", Name: "Remember me"}},
		fill(textbox("Note"), "Hej Åsa 👋\nBye"), fill(textbox("Email"), ""), click(page.Target{TestID: "more"}))
	assert.Contains(t, after.text, "Slotted pressed")
	assert.Contains(t, after.text, "Hej Åsa 👋 Bye")
	assert.NotContains(t, after.text, "Dear Bo")
	assert.Empty(t, after.Controls[1].Value)
	assert.Empty(t, after.Controls[4].States)
	assert.Equal(t, []string{"checked"}, after.Controls[5].States)
}

func TestTab_RefsAreNeverGivenToAnother(t *testing.T) {
	t.Parallel()
	const list = `<div id=list><button onclick="list.innerHTML = list.innerHTML">Redraw</button></div>
		<button onclick="this.before(this.cloneNode())">Keep</button><a href="/?again">Again</a>`
	u := openHTML(t, list)
	first := u.do()
	second := u.do(click(first.ref("Redraw")), click(first.ref("Keep")))
	assert.Equal(t, first.ref("Keep"), second.ref("Keep"))
	assert.NotEqual(t, first.ref("Redraw"), second.ref("Redraw"))
	assert.Equal(t, second.ref("Redraw").Ref, u.fail("stale", click(first.ref("Redraw"))).Candidates[0].Ref)

	third := u.do(click(link("Again")))
	assert.NotEqual(t, second.Document, third.Document)
	for _, control := range second.Controls {
		u.fail("stale", click(page.Target{Ref: control.Ref}))
	}
	u.fail("missing", click(page.Target{Ref: "zz9"}))
}

func TestTab_FollowsNavigations(t *testing.T) {
	t.Parallel()
	var forbidden atomic.Int32
	outside := serveOn(t, "127.0.0.2", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { forbidden.Add(1) })).URL
	site := serve(t, routes{
		"/": html(`<p>Start</p><a href=/moved>Moved</a> <a href=/next target=_blank>Blank</a> <a href="` + outside + `">Outside</a>
			<button onclick="window.open('/next')">Window</button> <button onclick="window.open('` + outside + `')">Leak</button>
			<button onclick="fetch('` + outside + `')">Fetch</button> <a href=/empty>Empty</a>
			<form method=post action=/echo target=_blank><input type=hidden name=q value=posted><button>Post</button></form>
			<button onclick="history.pushState(0, '', '/pushed')">Push</button>`),
		"/moved": redirect("/next"), "/next": html(`<p>Next</p><a href=/next>Next</a>`), "/empty": status(http.StatusNoContent, ""),
		"/echo": func(w http.ResponseWriter, r *http.Request) { html("<p>"+r.PostFormValue("q"))(w, r) },
	})
	u := open(t, site)
	u.fail("unsupported", back)

	moved := u.do(click(link("Moved"))).Snapshot.Page
	assert.Equal(t, site+"/next", moved.FinalURL)
	assert.Equal(t, []page.Redirect{{URL: site + "/moved", Status: http.StatusFound}}, moved.Redirects)
	for _, opener := range []page.Target{link("Blank"), button("Window")} {
		followed := u.do(back, click(opener))
		assert.Equal(t, "Next Next", followed.text)
		assert.Contains(t, followed.notes, "window_followed")
	}
	assert.Equal(t, "posted", u.do(back, click(button("Post"))).text)
	assert.Equal(t, site+"/pushed", u.do(back, click(button("Push"))).Snapshot.URL())
	assert.Equal(t, site+"/", u.do(back, click(link("Empty"))).Snapshot.URL())

	t.Run("TheGuardHolds", func(t *testing.T) {
		u := user{t, u.tab}
		assert.Contains(t, u.do(click(button("Fetch"))).notes, "destination_refused")
		for _, action := range []page.Action{click(link("Outside")), click(button("Leak")), {Type: "navigate", URL: outside}} {
			u.fail("destination_refused", action)
			assert.Contains(t, u.do().text, "Start")
		}
		assert.Zero(t, forbidden.Load())
	})
	t.Run("ManyAreNoRedirectLoop", func(t *testing.T) {
		u := user{t, u.tab}
		u.do(page.Action{Type: "navigate", URL: site + "/next"})
		for range 22 {
			require.NoError(t, u.tab.Act(t.Context(), []page.Action{click(link("Next"))}))
		}
	})
}

func TestActions_PostAFormThatAimsAtAWindow(t *testing.T) {
	t.Parallel()
	form := func(attributes, button string) string {
		return `<form method=post action=/echo ` + attributes + `><input type=hidden name=q value=posted><button ` + button + `>Send</button></form>`
	}
	for name, c := range map[string]struct{ body, want string }{
		"ByScript":      {form("target=_blank", `type=button onclick="form.submit()"`), "Got posted"},
		"Named":         {form("target=report", ""), "Got posted"},
		"OpenedFirst":   {form(`onsubmit="window.open('', 'report'); this.target = 'report'"`, ""), "Got posted"},
		"ByItsButton":   {form("", "formtarget=report"), "Got posted"},
		"ByTheBase":     {"<base target=_blank>" + form("", ""), "Got posted"},
		"InAShadowRoot": {"<div><template shadowrootmode=closed>" + form("target=_blank", "") + "</template></div>", "Got posted"},
		"ButNotAFrame":  {form("target=report", "") + "<iframe name=report></iframe>", "Send Got posted"},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			site := serve(t, routes{"/": html(c.body), "/echo": func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				html("<p>Got "+r.PostFormValue("q"))(w, r)
			}})
			assert.Equal(t, c.want, open(t, site).do(click(button("Send")), page.Action{Type: "wait", Text: new("Got")}).text)
			assert.EqualValues(t, 1, requests.Load())
		})
	}
}

func TestTab_LeavesNoOtherWindowOpen(t *testing.T) {
	t.Parallel()
	var listening atomic.Int32
	u := open(t, serve(t, routes{
		"/": html(`<a href=/live target=_blank>Live</a>`), "/live": html(`<p>Live</p><script>new EventSource('/events')</script>`),
		"/events": func(w http.ResponseWriter, r *http.Request) {
			listening.Add(1)
			defer listening.Add(-1)
			silence(w, r)
		},
	}))
	assert.Equal(t, "Live", u.do(click(link("Live"))).text)
	u.do(back)
	assert.Eventually(t, func() bool { return listening.Load() == 0 }, eventually, often)
}

func TestTab_AnswersDialogs(t *testing.T) {
	t.Parallel()
	u := openHTML(t, `<p id=p></p><button onclick="p.textContent = confirm('Delete all?')">Delete</button>
		<button onclick="p.textContent = prompt('Name?')">Rename</button>`)
	refused := u.do(click(button("Delete")))
	assert.Contains(t, refused.text, "false")
	assert.Contains(t, refused.notes, `dialog_dismissed: confirm "Delete all?"`)
	agreed := u.do(page.Action{Type: "click", Target: button("Delete"), AcceptDialog: true})
	assert.Contains(t, agreed.text, "true")
	assert.Equal(t, `dialog_accepted: confirm "Delete all?"`, agreed.notes)
	assert.Contains(t, u.do(page.Action{Type: "click", Target: button("Rename"), AcceptDialog: true, Text: new("Oban")}).text, "Oban")
}

func TestTab_ReadsDownloadsAsDocuments(t *testing.T) {
	t.Parallel()
	const table = "port,minutes\nMull,50\n"
	site := serve(t, routes{
		"/": html(`<p>Exports</p><a href=/attached>Attached</a> <a href=/ports.csv download>Saved</a> <a href=/archive>Archive</a>
			<button onclick="Object.assign(document.createElement('a'), {download: 'made.csv',
				href: window.URL.createObjectURL(new Blob(['port,minutes\nMull,50\n']))}).click()">Made</button>`),
		"/attached": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename=ports.csv")
			reply("text/csv", table)(w, r)
		},
		"/ports.csv": reply("text/csv", table), "/archive": reply("application/x-7z-compressed", "7z\xbc\xaf\x27\x1c"),
	})
	u := open(t, site)
	for source, path := range map[page.Target]string{link("Attached"): "/attached", link("Saved"): "/ports.csv", button("Made"): "/"} {
		read := u.do(click(source), page.Action{Type: "wait", Text: new("mull 50")})
		assert.Contains(t, read.notes, "download_read", source)
		assert.NotContains(t, read.notes, "download_skipped", source)
		assert.Contains(t, read.text, "Mull", source)
		snapshot, err := u.tab.Snapshot(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "text/csv", snapshot.Page.ContentType, source)
		assert.Equal(t, site+path, snapshot.Page.FinalURL, source)
	}
	assert.Contains(t, u.do(back).text, "Exports")
	skipped := u.do(click(link("Archive")))
	assert.Contains(t, skipped.notes, "download_skipped")
	assert.Contains(t, skipped.text, "Exports")

	u = open(t, site+"/ports.csv")
	u.fail("unsupported", click(link("Saved")))
	assert.Contains(t, u.do().text, "Mull")
	assert.Contains(t, u.do(page.Action{Type: "navigate", URL: site}).text, "Exports")
}

func TestTab_OutlivesAPageThatHangs(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{"/silent": silence, "/": html(`<button onclick="for (;;);">Hang</button> <a href=/silent>Silent</a>
		<button onclick="setTimeout(() => this.append(' works'), 50)">Still</button>`)})
	tab, err := shared.Open(t.Context(), page.Visit{URL: site, Wait: page.Wait{MaxWaitMs: 3000}})
	require.NoError(t, err)
	defer tab.Close()
	u := user{t, tab}
	u.fail("timeout", click(button("Hang")))
	u.fail("timeout", click(link("Silent")))
	assert.Contains(t, u.do(click(button("Still"))).text, "Still works")
}
