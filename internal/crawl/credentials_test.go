package crawl_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl"
	"semantic-browser/internal/crawl/crawltest"
	"semantic-browser/internal/crawl/seal"
	"semantic-browser/internal/page"
)

func withLogin(request crawl.Request) crawl.Request {
	request.Headers, request.Cookies = map[string]string{"X-Token": "hush-header"}, []page.Cookie{{Name: "session", Value: "hush-cookie"}}
	return request
}

// private serves a body only to the credentials of withLogin.
func (h *harness) private(path, body string) {
	h.Handle(path, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Token") != "hush-header" || r.Header.Get("Cookie") != "session=hush-cookie" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, body)
	})
}

func TestCredentialsOpenASiteAndGoNowhereElse(t *testing.T) {
	for _, render := range []page.Render{page.RenderNever, page.RenderAlways} {
		t.Run(string(render), func(t *testing.T) {
			h, other := newHarness(t), crawltest.NewSite(t)
			h.private("/", crawltest.Article("home", "", "/away", "/account/log-out", "/user_logout", "/doSignOut", "/blogoff", other.URL+"/linked"))
			h.private("/robots.txt", "Sitemap: /pages.xml")
			h.private("/pages.xml", h.Sitemap("/listed"))
			h.private("/listed", crawltest.Article("listed", ""))
			h.Status("/away", http.StatusMovedPermanently, "Location", other.URL+"/led")
			h.Page("/blogoff")
			other.Page("/linked")
			other.Page("/led")

			result := h.crawl(withLogin(crawl.Request{Render: render, Include: []string{"/", other.URL}}))

			assert.Equal(t, map[string]string{
				"/": "added", "/listed": "added", "/away": "skipped redirect", "/account/log-out": "skipped logout",
				"/user_logout": "skipped logout", "/doSignOut": "skipped logout", "/blogoff": "added",
				other.URL + "/linked": "added", other.URL + "/led": "added",
			}, result.states)
			for _, request := range other.Requests("/") {
				assert.Empty(t, request.Header.Get("X-Token"), request.URI)
				// The two sites differ only in the port, which a browser's cookies ignore on a redirect.
				if render == page.RenderNever || request.URI == "/linked" {
					assert.Empty(t, request.Header.Get("Cookie"), request.URI)
				}
			}
			assert.True(t, *h.snapshot("/").Page.Credentials)
		})
	}
}

func TestAStartThatLeadsToAnotherSiteSaysThatItIsReadWithoutCredentials(t *testing.T) {
	h, other := newHarness(t), crawltest.NewSite(t)
	h.Status("/", http.StatusFound, "Location", other.URL+"/")
	other.Page("/")

	assert.True(t, h.crawl(withLogin(crawl.Request{})).Diagnostics.Has("credentials_withheld"))
}

func TestAGuestsCrawlIsNotComparedWithAMembers(t *testing.T) {
	h := newHarness(t)
	h.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Token") == "" {
			_, _ = io.WriteString(w, crawltest.Article("home", ""))
		} else {
			_, _ = io.WriteString(w, crawltest.Article("the members' home", "", "/members"))
		}
	})
	h.private("/members", crawltest.Article("members", ""))
	member := withLogin(crawl.Request{Prune: true})
	h.crawl(member)
	receiver, webhook := newWebhook(t)

	guest := h.crawl(crawl.Request{Prune: true, Webhook: webhook})

	assert.Equal(t, map[string]string{"/": "added"}, guest.states)
	assert.Equal(t, []string{"page.added /", "crawl.completed"}, h.told(receiver.Await(guest.ID)))
	assert.Equal(t, map[string]string{"/": "changed replaced", "/members": "unchanged same_source"}, h.crawl(member).states)
}

func TestSecretsAreNeverShownAndNeedTheirKey(t *testing.T) {
	h := newHarness(t)
	h.private("/", crawltest.Article("home", ""))
	receiver, webhook := newWebhook(t)
	webhook.Headers = map[string]string{"Authorization": "hush-hook"}
	first := h.crawl(withLogin(crawl.Request{Schedule: rarely, Webhook: webhook}))
	receiver.Await(first.ID)

	stored, err := h.store.CrawlRequest(t.Context(), first.ID)
	require.NoError(t, err)
	shown, err := json.Marshal([]any{first.Crawl, first.events, h.schedule(), stored})
	require.NoError(t, err)
	assert.NotContains(t, string(shown), "hush")
	assert.NotContains(t, string(shown), strings.TrimPrefix(crawltest.Secret, "whsec_"))
	assert.True(t, first.Credentials)

	restart := func(key string) {
		h.stop()
		h.config.Box = seal.New(key, h.store)
		h.startManager()
	}
	restart("a key that is given later")
	again, err := h.manager.Repeat(t.Context(), first.ID)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"/": "unchanged same_source"}, h.await(again.ID).states)

	h.stop()
	stranded := h.start(withLogin(crawl.Request{}))
	restart("another key")
	failed := h.await(stranded.ID)
	assert.Equal(t, crawl.StatusFailed, failed.Status)
	assert.Contains(t, failed.Error, "SB_SECRET_KEY")
}
