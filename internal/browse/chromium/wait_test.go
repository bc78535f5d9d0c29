package chromium_test

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/page"
)

func after(delay time.Duration, then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			then(w, r)
		case <-r.Context().Done():
		}
	}
}

// unending sends the start of a reply, and never the rest.
func unending(contentType, start string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, start)
		w.(http.Flusher).Flush()
		silence(w, r)
	}
}

// scripted serves a page that runs a script, in which show() sets the text.
func scripted(t *testing.T, script string) string {
	t.Helper()
	return serve(t, routes{
		"/": html(`<p id=p>Shell</p><p id=clock></p><script>
			const show = (text) => { p.textContent = text }, get = (url) => fetch(url).then((r) => r.text());
			const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));` + script + `</script>`),
		"/first":   after(150*time.Millisecond, reply("text/plain", "/second")),
		"/second":  after(150*time.Millisecond, reply("text/plain", "/last")),
		"/last":    after(150*time.Millisecond, reply("text/plain", "Done")),
		"/slow":    after(3500*time.Millisecond, reply("text/plain", "Done")),
		"/late.js": after(300*time.Millisecond, reply("text/javascript", "show('Done')")),
		"/events":  unending("text/event-stream", "data: Done\n\n"),
		"/never":   silence,
	})
}

func TestSettled(t *testing.T) {
	for name, script := range map[string]string{
		"FollowsAChainOfFetches":    `get('/first').then(get).then(get).then(show)`,
		"FollowsATimer":             `setTimeout(() => show('Done'), 700)`,
		"FollowsATimerAfterLoad":    `onload = () => setTimeout(() => get('/last').then(show), 700)`,
		"FollowsAwaitedSleeps":      `(async () => { for (let i = 0; i < 3; i++) await sleep(300); show('Done') })()`,
		"FollowsAPollForACondition": `let n = 0; const id = setInterval(() => { if (++n == 4) { clearInterval(id); show('Done') } }, 200)`,
		"FollowsGrowingText":        `let n = 0; const id = setInterval(() => { clock.append('x'); if (++n == 15) { clearInterval(id); show('Done') } }, 100)`,
		"FollowsAnAddedScript":      `document.head.append(Object.assign(document.createElement('script'), { src: '/late.js' }))`,
		"FollowsAnObserver":         `new ResizeObserver(() => show('Done')).observe(p)`,
		"SaysThatItIsVisible":       `if (!document.hidden) requestAnimationFrame(() => show('Done')); document.onvisibilitychange = () => p.remove()`,
		"FollowsSlicedRendering":    `const { port1, port2 } = new MessageChannel(), end = Date.now() + 600; (port1.onmessage = () => Date.now() < end ? port2.postMessage(0) : show('Done'))()`,
		"FollowsASlowReply":         `show('Loading…'); get('/slow').then(show)`,
		"IgnoresAnEventStream":      `new EventSource('/events').onmessage = (event) => show(event.data)`,
		"IgnoresALongPoll":          `show('Done'); get('/never')`,
		"IgnoresAShortPoll":         `show('Done'); setInterval(() => get('/last'), 100)`,
		"IgnoresALoopOfPolls":       `show('Done'); (async () => { for (;;) { await get('/last?' + Date.now()); await sleep(200) } })()`,
		"IgnoresAnInstantPoll":      `show('Done'); (function poll() { get('/absent').then(() => setTimeout(poll, 500)) })()`,
		"IgnoresAClock":             `show('Done'); setInterval(() => clock.textContent = Date.now(), 20)`,
		"IgnoresARecursiveTicker":   `show('Done'); (function tick() { clock.textContent = Date.now(); setTimeout(tick, 100) })()`,
		"IgnoresAnAwaitedTicker":    `show('Done'); (async () => { for (;;) await sleep(100) })()`,
		"IgnoresAnAnimation":        `show('Done'); (function draw() { requestAnimationFrame(draw) })()`,
		"IgnoresALongTimer":         `show('Done'); setTimeout(() => show('Too late'), 60000)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := capture(t, page.Visit{URL: scripted(t, script)})
			assert.Contains(t, got.Text, "Done")
			assert.NotRegexp(t, "wait_timeout|still_changing", got.notes)
		})
	}
}

func TestSettled_SaysThatAFeedGoesOn(t *testing.T) {
	t.Parallel()
	got := capture(t, page.Visit{URL: scripted(t, `setInterval(() => clock.append('more '), 50)`)})
	assert.Contains(t, got.notes, "still_changing")
	assert.NotContains(t, got.notes, "wait_timeout")
}

func TestNetworkIdle(t *testing.T) {
	idle := func(ms int) page.Wait { return page.Wait{Strategy: page.WaitNetworkIdle, NetworkIdleMs: &ms} }
	for name, test := range map[string]struct {
		script string
		wait   page.Wait
	}{
		"ObservesTheWholeWindow": {`setTimeout(() => show('Done'), 600)`, idle(1500)},
		"TakesAnyMaxWait":        {`show('Done')`, page.Wait{Strategy: page.WaitNetworkIdle, MaxWaitMs: math.MaxInt}},
		"FollowsFetches":         {`get('/first').then(get).then(get).then(show)`, page.Wait{Strategy: page.WaitNetworkIdle}},
		"IgnoresAnEventStream":   {`show('Done'); new EventSource('/events')`, idle(200)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := capture(t, page.Visit{URL: scripted(t, test.script), Wait: test.wait})
			assert.Equal(t, "Done", got.Text)
			assert.Empty(t, got.notes)
		})
	}
}

func TestSelector(t *testing.T) {
	selector := func(css string) page.Wait { return page.Wait{Strategy: page.WaitSelector, Selector: css} }
	t.Run("OK", func(t *testing.T) {
		t.Parallel()
		got := capture(t, page.Visit{Wait: selector(`b[title='"']`), URL: scripted(t,
			`setTimeout(() => p.attachShadow({ mode: 'open' }).innerHTML = '<b title=&quot;>Done</b>', 2000)`)})
		assert.Equal(t, "Done", got.Text)
	})
	t.Run("ErrInvalid", func(t *testing.T) {
		_, err := shared.Capture(t.Context(), page.Visit{URL: scripted(t, ""), Wait: selector("p[")})
		requireCode(t, page.CodeInvalidRequest, err)
	})
}

func TestDOMContentLoaded_DoesNotWaitForMore(t *testing.T) {
	got := capture(t, page.Visit{URL: scripted(t, `get('/slow').then(show)`), Wait: page.Wait{Strategy: page.WaitDOMContentLoaded}})
	assert.Equal(t, "Shell", got.Text)
}

func TestMaxWait_ReturnsWhatHasRendered(t *testing.T) {
	const maxWaitMs = 3000
	for name, test := range map[string]struct {
		page http.HandlerFunc
		wait page.Wait
		note string
	}{
		"NoMatch":        {html("Shown"), page.Wait{Selector: "#absent"}, `nothing matched "#absent"`},
		"LongPoll":       {html("Shown<script>fetch('/never')</script>"), page.Wait{Strategy: page.WaitNetworkIdle}, "/never had not finished"},
		"BlockedParser":  {html("<p>Shown</p><script src=/never></script>"), page.Wait{}, "/never had not finished"},
		"UnendingBody":   {unending("text/html", fmt.Sprintf("<p>Shown</p>%2000s", "")), page.Wait{}, "had not finished"},
		"StuckRedirect":  {html("Shown<script>onload = () => location = '/never'</script>"), page.Wait{}, "on its way to"},
		"EndlessScript":  {html("<p>Shown</p><script>for (;;);</script>"), page.Wait{}, "script_stopped"},
		"EndlessScripts": {html("<p>Shown</p><script>setInterval(() => { for (;;); })</script>"), page.Wait{}, "script_stopped"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test.wait.MaxWaitMs = maxWaitMs
			got := capture(t, page.Visit{URL: serve(t, routes{"/": test.page, "/never": silence}), Wait: test.wait})
			assert.Equal(t, "Shown", got.Text)
			assert.Contains(t, got.notes, page.DiagnosticWaitTimeout)
			assert.Contains(t, got.notes, test.note)
		})
	}
}

func TestMaxWait_ErrNoDocument(t *testing.T) {
	_, err := shared.Capture(t.Context(), page.Visit{URL: serve(t, routes{"/": silence}), Wait: page.Wait{MaxWaitMs: 500}})
	requireCode(t, page.CodeTimeout, err)
}

func TestCapture_GivesFramesToEveryDocument(t *testing.T) {
	const observer = `<p id=p>Shell</p><script>
		requestAnimationFrame(() => new IntersectionObserver(() => p.textContent = 'Done').observe(p))</script>`
	last := serve(t, routes{"/": html(observer + `<iframe src=/frame></iframe>`), "/frame": html(observer)})
	got := capture(t, page.Visit{URL: serve(t, routes{
		"/":     html(`<script>(function draw() { requestAnimationFrame(draw) })(); setTimeout(() => location = '/next', 200)</script>`),
		"/next": html(`<script>requestAnimationFrame(() => { location = '` + otherSite(last) + `'; for (const end = Date.now() + 200; Date.now() < end;); })</script>`),
	})})
	assert.Equal(t, "Done Done", got.words())
}
