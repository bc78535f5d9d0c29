package page_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

func TestValidate(t *testing.T) {
	const site = "http://127.0.0.1/"
	everyWay := []page.Render{page.RenderAlways, page.RenderAuto, page.RenderNever}
	browserOnly := everyWay[:1]
	for name, test := range map[string]struct {
		visit     page.Visit
		refusedBy []page.Render
	}{
		"Plain":         {page.Visit{URL: site}, nil},
		"Scheme":        {page.Visit{URL: "file:///no/such/file"}, everyWay},
		"MaxWait":       {page.Visit{URL: site, Wait: page.Wait{MaxWaitMs: -1}}, everyWay},
		"Locale":        {page.Visit{URL: site, Locale: "en\r\nX: y"}, everyWay},
		"HeaderValue":   {page.Visit{URL: site, Headers: map[string]string{"X-Key": "secret\r\nX: y"}}, everyWay},
		"CookieValue":   {page.Visit{URL: site, Cookies: []page.Cookie{{Name: "a", Value: "secret; Path=/"}}}, everyWay},
		"CookieDomain":  {page.Visit{URL: site, Cookies: []page.Cookie{{Name: "a", Value: "secret", Domain: "other.example"}}}, everyWay},
		"NoSelector":    {page.Visit{URL: site, Wait: page.Wait{Strategy: page.WaitSelector}}, everyWay},
		"BareSelector":  {page.Visit{URL: site, Wait: page.Wait{Selector: "p"}}, nil},
		"Scroll":        {page.Visit{URL: site, Scroll: page.MaxScroll + 1}, everyWay},
		"Screenshot":    {page.Visit{URL: site, Screenshot: true}, everyWay[2:]},
		"Strategy":      {page.Visit{URL: site, Wait: page.Wait{Strategy: "load"}}, browserOnly},
		"NetworkIdle":   {page.Visit{URL: site, Wait: page.Wait{NetworkIdleMs: new(-1)}}, browserOnly},
		"Viewport":      {page.Visit{URL: site, Viewport: page.Viewport{Width: page.MaxViewport + 1}}, browserOnly},
		"ManagedHeader": {page.Visit{URL: site, Headers: map[string]string{"host": "secret"}}, browserOnly},
	} {
		t.Run(name, func(t *testing.T) {
			var refusedBy []page.Render
			for _, render := range everyWay {
				if err := test.visit.Validate(render); err != nil {
					require.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
					assert.NotContains(t, err.Error(), "secret")
					refusedBy = append(refusedBy, render)
				}
			}
			assert.Equal(t, test.refusedBy, refusedBy)
		})
	}
}

func TestASelectorWithoutItsStrategyNeedsTheBrowser(t *testing.T) {
	assert.True(t, page.Visit{Wait: page.Wait{Selector: "p"}}.NeedsBrowser())
	assert.False(t, page.Visit{Wait: page.Wait{Strategy: page.WaitSettled, Selector: "p"}}.NeedsBrowser())
}
