package mcp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAct(t *testing.T) {
	server := start(t)
	ann := connect(t, server, "ann")
	url := serve(t, `<title>Fares</title><main><button onclick="this.after('A ticket costs seven pounds.')">Fares &lt; 9</button>
		<a href="/?next">Next</a></main>`)
	opened, digest := ann.call("act", args{"url": url})
	tabID := opened["tabId"]
	assert.Contains(t, digest, `a1 button "Fares &lt; 9"`)
	click := func(target args) args {
		return args{"tabId": tabID, "actions": []args{{"type": "click", "target": target, "timeoutMs": 500}}}
	}

	_, changes := ann.call("act", click(args{"ref": "a1"}))
	assert.Contains(t, changes, "A ticket costs seven pounds.")
	assert.NotContains(t, changes, "<surface", "only a new page has a digest")
	read, _ := ann.call("read", args{"tabId": tabID})
	checked, _ := ann.call("check_quotes", args{"snapshotId": read["snapshotId"], "quotes": []string{"costs seven pounds"}})
	assert.Contains(t, checked["quote 1"], "verified (exact)")
	assert.Contains(t, checked["source"], "after 1 action")

	assert.Regexp(t, `(?s)^action_failed: actions\[0\].*cause: missing.*<untrusted-.*candidates:\n  a2 link "Next"`,
		ann.text("act", click(args{"role": "link", "name": "Nxt"}), true))
	_, digest = ann.call("act", click(args{"role": "link", "name": "Next"}))
	assert.Contains(t, digest, `b2 link "Next"`)
	found, controls := ann.call("act", args{"tabId": tabID, "find": "NEXT"})
	assert.Equal(t, "1 of 2 controls", found["found"])
	assert.Equal(t, "controls:\n  b2 link \"Next\"\n", controls)

	assert.Contains(t, connect(t, server, "bo").text("read", args{"tabId": tabID}, true), "not_found")
	ann.call("act", args{"tabId": tabID, "close": true})
	assert.Contains(t, ann.text("act", args{"tabId": tabID}, true), "was closed")
}

func TestRead_SendsCookiesAndHeaders(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<p>Sent "+r.Header.Get("Cookie")+" and "+r.Header.Get("X-Team"))
	}))
	defer site.Close()
	_, text := connect(t, start(t), "ann").call("read", args{
		"url": site.URL, "cookies": []args{{"name": "user", "value": "ann"}}, "headers": args{"X-Team": "crew"},
	})
	assert.Contains(t, text, "Sent user=ann and crew")
}

func TestAct_QuotesNoArgumentOfTheWrongType(t *testing.T) {
	ann := connect(t, start(t), "ann")
	for want, actions := range map[string]any{
		`properties/text: type: the value has type "integer"`:   []args{{"type": "type", "text": 4821, "secret": true}},
		`properties/actions: type: the value has type "string"`: `[{"type": "type", "text": "a: type: 4821 has type \"x\", want 4821"}]`,
	} {
		refusal := ann.text("act", args{"url": "http://127.0.0.1/", "actions": actions}, true)
		assert.Contains(t, refusal, want)
		assert.NotContains(t, refusal, "821")
	}
}
