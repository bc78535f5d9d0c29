package wall_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/browse/wall"
	"semantic-browser/internal/page"
)

func TestDetect(t *testing.T) {
	const challenge, login = page.DiagnosticBotChallenge, page.DiagnosticLoginWall
	const notice = "<p>The choir meets in the hall on Mondays, and all voices are wanted.</p>"
	article := "<p>" + strings.Repeat("A sentence of the article itself. ", 60)
	for name, test := range map[string]struct {
		status       int
		redirectedTo string
		html, want   string
	}{
		"Interstitial":         {503, "", `<title>Just a moment...</title><script>` + article + `</script>`, challenge},
		"DemandForProof":       {200, "", `<h1>Please verify you are human</h1>`, challenge},
		"BareWidget":           {200, "", `<div class="g-recaptcha"></div>`, challenge},
		"ArticleOnChallenges":  {200, "", `<title>Are you a robot?</title>Verify you are human, they say.` + article, ""},
		"ContactForm":          {200, "", `Write to us<textarea></textarea><div class="g-recaptcha"></div>`, ""},
		"PlainRefusal":         {403, "", `Forbidden`, ""},
		"Unauthorized":         {401, "", ``, login},
		"PasswordForm":         {200, "", `<h1>Welcome back</h1><input type=PASSWORD><div class="h-captcha"></div>`, login},
		"EmailFirst":           {200, "https://id.example/signin?next=/", `<h1>Sign in</h1><input type=email>`, login},
		"Teaser":               {200, "", `The start of it. Log in to continue.`, login},
		"ArticleWithLoginForm": {200, "", `<input type=password>` + article, ""},
		"ClosedLoginDialog":    {200, "", `Hello<div data-sb-hidden><div></div><input type=password></div>`, ""},
		"BoxInTheHeader":       {200, "", `<header>Log in to see your orders<input type=password></header>` + notice, ""},
		"BoxInTheBody":         {200, "", notice + `<form><h3>Log in</h3>Sign in to see the rota<input type=password></form>`, ""},
		"PageInOneForm":        {200, "", `<form><input type=password>` + notice + `</form>`, ""},
		"FormWithSmallPrint":   {200, "", `<input type=password><p>By going on you accept our terms of use and all that they say.`, login},
		"FormInGerman":         {200, "", `<p>Bitte melden Sie sich an, um mit dem Einkauf fortzufahren.<input type=password>`, login},
		"FormUnderItsHeading":  {200, "", `<h1>Log in</h1><input type=password>` + notice, login},
		"TeaserAboveAForm":     {200, "", notice + `<p>Sign in to read on.<form><input type=password></form>`, login},
		"LoginLink":            {200, "", `<a href=/login>Log in</a> Hello`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			snapshot := &page.Snapshot{Page: page.Response{Status: test.status, FinalURL: test.redirectedTo}, Rendered: page.Rendered{HTML: test.html}}
			if test.redirectedTo != "" {
				snapshot.Page.Redirects = []page.Redirect{{URL: "https://app.example/", Status: 302}}
			}
			code, _, _ := strings.Cut(strings.Join(wall.Detect(snapshot), ""), ":")
			assert.Equal(t, test.want, code)
		})
	}
}

func FuzzDetect(f *testing.F) {
	f.Add(`<title>Just a moment</title><div hidden><div></div><input type=password>`, 403)
	f.Fuzz(func(t *testing.T, html string, status int) {
		snapshot := &page.Snapshot{Page: page.Response{Status: status}, Rendered: page.Rendered{HTML: html}}
		assert.LessOrEqual(t, len(wall.Detect(snapshot)), 1)
	})
}
