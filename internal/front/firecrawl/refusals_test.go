package firecrawl_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRefusals(t *testing.T) {
	a, site := startAPI(t), startSite(t, map[string]string{"/": pageOf("Oban", "<p>The ferry sails at 9:30.")})
	for _, test := range []struct{ route, fields, want string }{
		{"scrape", `"mobile": true`, "mobile is not supported"},
		{"scrape", `"onlyMainContents": true`, "onlyMainContents is not an option"},
		{"scrape", `"removeBase64Images": false`, "removeBase64Images is not supported"},
		{"scrape", `"zeroDataRetention": true`, "zeroDataRetention is not supported"},
		{"scrape", `"location": {"country": "DE"}`, "location.country is not supported"},
		{"scrape", `"parsers": []`, "parsers is not supported"},
		{"scrape", `"parsers": [{"type": "pdf", "maxPages": 2}]`, "parsers.0.maxPages is not supported"},
		{"scrape", `"formats": ["markdown", "branding"]`, `formats.1.type is "branding"`},
		{"scrape", `"formats": [{"type": "changeTracking", "modes": ["json"]}]`, `formats.0.modes has "json"`},
		{"scrape", `"formats": [{"type": "screenshot", "fullPage": "yes"}]`, "formats.0.fullPage must be true or false"},
		{"scrape", `"formats": [7]`, "formats.0 must be an object"},
		{"scrape", `"actions": [{"type": "executeJavascript", "script": "1"}]`, `actions.0.type is "executeJavascript"`},
		{"scrape", `"actions": [{"type": "click", "selector": "a", "all": true}]`, "actions.0.all is not supported"},
		{"scrape", `"actions": [{"type": "write", "selector": "a", "text": "b"}]`, "actions.0.selector is not a field of a write"},
		{"scrape", `"actions": [{"type": "wait", "milliseconds": 40000}], "waitFor": 30000`, "waitFor is 30000"},
		{"scrape", `"includeTags": ["p", "[["]`, "includeTags[1] `[[` is not a CSS selector"},
		{"scrape", `"timeout": "soon"`, "timeout must be a whole number"},
		{"scrape", `"url": "again"`, "body is not JSON"},
		{"crawl", `"prompt": "the fares"`, "prompt is not supported"},
		{"crawl", `"scrapeOptions": {"proxy": "stealth"}`, "scrapeOptions.proxy is not supported"},
		{"crawl", `"scrapeOptions": {"excludeTags": ["[["]}`, "excludeTags[0]"},
		{"crawl", `"excludePaths": ["a", "(?!b)"]`, "excludePaths.1 is"},
		{"crawl", `"limit": 0`, "limit is 0"},
		{"crawl", `"limit": 2000000`, "limit is 2000000"},
		{"crawl", `"maxDiscoveryDepth": -1`, "maxDiscoveryDepth is -1"},
		{"crawl", `"webhook": "nowhere"`, `webhook.url is "nowhere"`},
		{"crawl", `"webhook": {"url": "SITE", "events": ["done"]}`, `webhook.events.0 is "done"`},
		{"map", `"location": {"country": "DE"}`, "location is not supported"},
		{"batch/scrape", `"urls": []`, "urls is missing"},
		{"batch/scrape", `"urls": ["SITE", "ftp://oban"], "ignoreInvalidURLs": false`, `urls.1 is "ftp://oban"`},
		{"batch/scrape", `"urls": ["SITE"], "appendToId": "a"`, "appendToId is not supported"},
	} {
		t.Run(test.want, func(t *testing.T) {
			if test.route != "batch/scrape" {
				test.fields += `, "url": "SITE"`
			}
			var failed failure
			assert.Equal(t, http.StatusBadRequest, a.call(t, http.MethodPost, "/v2/"+test.route, "{"+strings.ReplaceAll(test.fields, "SITE", site.URL)+"}", &failed))
			assert.Equal(t, failure{Error: failed.Error, Code: "BAD_REQUEST"}, failed)
			assert.Contains(t, failed.Error, test.want)
		})
	}

	t.Run("DefaultsAndNullsPass", func(t *testing.T) {
		ok[object](t, a, http.MethodPost, "/v2/scrape", "\uFEFF"+`{"url": "`+strings.TrimPrefix(site.URL, "http://")+`", "fastMode": true, "mobile": false,
			"skipTlsVerification": true, "blockAds": true, "proxy": "auto", "parsers": ["pdf"], "profile": null, "formats": null, "origin": "test"}`)
	})
	t.Run("DetailsHoldThePath", func(t *testing.T) {
		var failed struct{ Details []struct{ Path []any } }
		a.call(t, http.MethodPost, "/v2/scrape", object{"url": site.URL, "formats": []string{"audio"}}, &failed)
		assert.Equal(t, []any{"formats", 0.0, "type"}, failed.Details[0].Path)
	})
	for _, route := range []string{"POST /v2/search", "GET /v2/scrape", "GET /v2/crawl/none", "DELETE /v2/batch/scrape/none", "GET /v2/crawl/none/errors"} {
		t.Run(route, func(t *testing.T) {
			var failed failure
			method, path, _ := strings.Cut(route, " ")
			assert.Equal(t, http.StatusNotFound, a.call(t, method, path, nil, &failed))
			assert.Equal(t, "NOT_FOUND", failed.Code)
		})
	}
}
