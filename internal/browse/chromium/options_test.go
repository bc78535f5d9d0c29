package chromium_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

// recorder keeps the headers of the last request for each path.
type recorder struct{ headers sync.Map }

func (r *recorder) before(then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		r.headers.Store(request.URL.Path, request.Header.Clone())
		then(w, request)
	}
}

func (r *recorder) of(t *testing.T, path string) http.Header {
	t.Helper()
	header, ok := r.headers.Load(path)
	require.True(t, ok, "%s was not requested", path)
	return header.(http.Header)
}

func TestCredentials_GoToTheTargetsSiteOnly(t *testing.T) {
	var seen recorder
	other := otherSite(serve(t, routes{"/third.js": seen.before(reply("text/javascript", "")), "/away": seen.before(reply("text/javascript", ""))}))
	site := serve(t, routes{
		"/":      redirect("/home"),
		"/leave": redirect(other + "/away"),
		"/api":   seen.before(reply("application/json", `{"session":"secret-cookie"}`)),
		"/home": seen.before(html(`Welcome<script src="` + other + `/third.js"></script><script src=/leave></script>
			<script>fetch('/api?' + document.cookie).then((r) => r.text()); alert(document.cookie)</script>`)),
	})
	got := capture(t, page.Visit{
		URL:     strings.Replace(site, "//", "//ada:secret-password@", 1),
		Headers: map[string]string{"x-api-key": "secret-key", "Cookie": "extra=secret-extra", "User-Agent": "Tester"},
		Cookies: []page.Cookie{{Name: "session", Value: "secret-cookie"}},
	})

	for _, path := range []string{"/home", "/api"} {
		request := http.Request{Header: seen.of(t, path)}
		_, password, _ := request.BasicAuth()
		assert.Equal(t, "secret-password", password, path)
		assert.Equal(t, "secret-key", request.Header.Get("X-Api-Key"), path)
		assert.Equal(t, "Tester", request.UserAgent(), path)
		assert.Len(t, request.Cookies(), 2, path)
	}
	for _, path := range []string{"/third.js", "/away"} {
		assert.NotRegexp(t, "secret-|Basic", fmt.Sprint(seen.of(t, path)), path)
	}
	stored, err := json.Marshal(got.Snapshot)
	require.NoError(t, err)
	assert.NotRegexp(t, "secret-|ada:", string(stored))
}

func TestCredentials_StayOutOfRedirectsAndCutURLs(t *testing.T) {
	got := capture(t, page.Visit{
		Cookies: []page.Cookie{{Name: "token", Value: strings.Repeat("secret-", 400)}},
		Wait:    page.Wait{Selector: "#done"},
		URL: serve(t, routes{
			"/":      html(`<script>location = '/check?' + document.cookie</script>`),
			"/check": redirect("/home"),
			"/home":  html(`<p></p><script>fetch('/absent?' + document.cookie).then(() => document.querySelector('p').id = 'done')</script>`),
		}),
	})

	require.Len(t, got.Page.Redirects, 2)
	assert.Contains(t, got.Page.Redirects[1].URL, "/check?token=[redacted]")
	assert.Contains(t, got.notes, "/absent?token=[redacted]… answered 404")
	stored, err := json.Marshal(got.Snapshot)
	require.NoError(t, err)
	assert.NotContains(t, string(stored), "secret-")
}

func TestCredentials_CookieSurvivesARedirectToASubdomain(t *testing.T) {
	var seen recorder
	site := serve(t, routes{"/home": seen.before(html("")), "/": func(w http.ResponseWriter, r *http.Request) {
		redirect("http://www."+r.Host+"/home")(w, r)
	}})
	capture(t, page.Visit{URL: strings.Replace(site, "127.0.0.1", "shop.localhost", 1), Cookies: []page.Cookie{{Name: "id", Value: "7"}}})
	assert.Equal(t, "id=7", seen.of(t, "/home").Get("Cookie"))
}

func TestCapture_SharesNothingBetweenVisits(t *testing.T) {
	served := 0
	site := serve(t, routes{
		"/cached.js": withHeader("Cache-Control", "max-age=3600", func(w http.ResponseWriter, r *http.Request) {
			served++
			reply("text/javascript", fmt.Sprintf("const served = %d", served))(w, r)
		}),
		"/": withHeader("Set-Cookie", "server=1; HttpOnly", func(w http.ResponseWriter, r *http.Request) {
			html(`<script src=/cached.js></script><script>
				document.write(JSON.stringify([served, `+fmt.Sprint(len(r.Cookies()))+`, localStorage.length, sessionStorage.length, name]));
				document.cookie = 'script=1'; localStorage.a = sessionStorage.a = name = 'kept';</script>`)(w, r)
		}),
	})
	assert.Equal(t, `[1,1,0,0,""]`, capture(t, page.Visit{URL: site, Cookies: []page.Cookie{{Name: "caller", Value: "1"}}}).Text)
	assert.Equal(t, `[2,0,0,0,""]`, capture(t, page.Visit{URL: site}).Text)
}

func TestViewportAndLocale(t *testing.T) {
	var seen recorder
	site := serve(t, routes{"/": seen.before(html(`<style>@media (max-width: 500px) { p { display: none } }</style><p>Wide</p>
		<script>document.write([innerWidth, innerHeight, navigator.language, (1234.5).toLocaleString()].join(' '))</script>`))})

	got := capture(t, page.Visit{URL: site, Viewport: page.Viewport{Width: 400, Height: 800}, Locale: "de_DE"})
	assert.Equal(t, "400 800 de-DE 1.234,5", got.Text)
	assert.Equal(t, "de-DE,de;q=0.9", seen.of(t, "/").Get("Accept-Language"))
	assert.Contains(t, capture(t, page.Visit{URL: site}).words(), "Wide 1280 720")
}

func TestScreenshot_ShowsTheWholePageWithItsPictures(t *testing.T) {
	red := color.RGBA{R: 255, A: 255}
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{red})))
	got := capture(t, page.Visit{Screenshot: true, Viewport: page.Viewport{Width: 300, Height: 200}, URL: serve(t, routes{
		"/":        html(`<body style="margin: 0"><img src=red.png style="display: block; width: 300px; height: 500px">`),
		"/red.png": reply("image/png", picture.String()),
	})})

	shot, err := png.Decode(bytes.NewReader(got.Screenshot))
	require.NoError(t, err)
	assert.Equal(t, image.Rect(0, 0, 300, 500), shot.Bounds())
	assert.Equal(t, red, color.RGBAModel.Convert(shot.At(290, 490)))
}

func TestScroll(t *testing.T) {
	site := serve(t, routes{"/feed": fixture(t, "feed.html"), "/recycled": fixture(t, "recycled.html"), "/more": reply("text/plain", "")})
	scroll := func(t *testing.T, path string, steps page.Scroll) captured {
		t.Parallel()
		return capture(t, page.Visit{URL: site + path, Scroll: steps, Wait: page.Wait{MaxWaitMs: 60_000}})
	}
	t.Run("ReachesTheEnd", func(t *testing.T) {
		got := scroll(t, "/feed", page.DefaultScroll)
		assert.Equal(t, numbered(20), marker.FindAllString(got.Text, -1))
		assert.Contains(t, got.notes, "scroll_ended")
	})
	t.Run("StopsAtTheCap", func(t *testing.T) {
		got := scroll(t, "/feed", 2)
		assert.Equal(t, numbered(15), marker.FindAllString(got.Text, -1))
		assert.Contains(t, got.notes, "scroll_limit")
	})
	t.Run("CollectsRecycledRows", func(t *testing.T) {
		got := scroll(t, "/recycled", page.DefaultScroll)
		assert.Equal(t, numbered(90), marker.FindAllString(got.Text, -1))
		assert.Contains(t, got.notes, "list_recycled")
	})
}
