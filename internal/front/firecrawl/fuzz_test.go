package firecrawl

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/page"
)

// FuzzRequest checks that a request is refused as bad, or else means the same once it has been stored.
func FuzzRequest(f *testing.F) {
	f.Add([]byte(`{"url": "oban.example", "includePaths": ["^/a.*$"], "delay": 0.5, "scrapeOptions": {"mobile": false, "parsers": ["pdf"], "waitFor": 5,
		"formats": ["screenshot@fullPage", {"type": "changeTracking", "tag": "a"}], "actions": [{"type": "write", "text": "a"}, {"type": "scrape"}]}}`))
	f.Add([]byte(`{"url": "oban.example", "scrapeOptions": {"onlyMainContent": false, "location": {"languages": ["gd"]}}}`))
	f.Add([]byte(`{"limit": 1e99, "webhook": 7}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		var request crawlRequest
		err := decode(body, &request)
		if err == nil {
			_, err = request.translate()
		}
		if err != nil {
			require.NotEqual(t, page.CodeInternal, page.CodeOf(err), err)
			return
		}
		stored, err := json.Marshal(storedJob{Scrape: request.ScrapeOptions})
		require.NoError(t, err)
		opened, err := Scraper(nil)(stored)
		require.NoError(t, err)
		want, _ := request.ScrapeOptions.plan("")
		got := opened.(scraping).plan
		require.Equal(t, []any{want.request.Actions, want.request.Scope, want.stills}, []any{got.request.Actions, got.request.Scope, got.stills})
	})
}

func FuzzUpload(f *testing.F) {
	f.Add([]byte("--b\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\nOban\r\n--b--\r\n"))
	f.Add([]byte("--b\r\nContent-Disposition: form-data; name=options\r\n\r\n{}\r\n--b"))
	f.Fuzz(func(t *testing.T, body []byte) {
		if file, err := uploadOf("multipart/form-data; boundary=b", body); err == nil {
			require.NotEmpty(t, file.data)
		} else {
			require.Equal(t, page.CodeInvalidRequest, page.CodeOf(err))
		}
	})
}
