package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
)

const timetable = `<!doctype html><html lang="en"><title>Sailings</title><nav><ul><li><a href="/">Home</a><li><a href="/help">Help</a></ul></nav>
	<main><h1>Sailings</h1><p>The first boat leaves Oban at seven, whatever the weather.</p><div id=rows></div>
	<button onclick="rows.innerHTML = '<p>The last boat leaves Mull at nine.</p><a href=#top>Top</a>'; this.remove()">Load more</button>
	<form><label>Name <input name=who></label><label>Password <input type=password name=word></label><button>Sign in</button></form></main>`

func clickOn(name string) object {
	return object{"type": "click", "target": object{"role": "button", "name": name}}
}

func typeInto(name, text string) object {
	return object{"type": "type", "target": object{"role": "textbox", "name": name}, "text": text}
}

func acting(actions ...object) object { return object{"actions": append([]object{}, actions...)} }

func (c *caller) failedAction(route string, body any) client.ActionFailure {
	c.t.Helper()
	got := c.send(route, body)
	require.Equal(c.t, http.StatusUnprocessableEntity, got.status, got.body)
	var failure client.ActionError
	require.NoError(c.t, json.Unmarshal([]byte(got.body), &failure))
	require.Equal(c.t, "action_failed", failure.Code)
	return *failure.Details
}

func TestActions_LeaveTheirOwnSnapshot(t *testing.T) {
	c, url := start(t), newSite(t).putRaw("/", timetable)
	const later = "The last boat leaves Mull at nine."
	visit := object{"url": url, "maxAgeMs": 600_000, "actions": []object{clickOn("Load more")}}

	first := ok[client.ReadReply](c, "POST /v1/read", visit)
	assert.Contains(t, first.Markdown, later)
	c.refused("GET /v1/snapshots/"+first.PageID, nil, http.StatusNotFound, "not_found")
	plain := ok[client.ReadReply](c, "POST /v1/read", object{"url": url, "maxAgeMs": 600_000})
	assert.NotContains(t, plain.Markdown, later)
	second := ok[client.ReadReply](c, "POST /v1/read", visit)
	assert.NotEqual(t, first.SnapshotID, second.SnapshotID)
	assert.Equal(t, plain.SnapshotID, ok[client.Snapshot](c, "GET /v1/snapshots/"+plain.PageID, nil).SnapshotID)
	assert.Equal(t, plain.SnapshotID, ok[client.Changes](c, "GET /v1/pages/"+plain.PageID+"/changes", nil).From)
	assert.Equal(t, new(true), ok[client.History](c, "GET /v1/pages/"+plain.PageID+"/snapshots", nil).Items[0].AfterActions)

	cited := c.send("POST /v1/citations", object{"snapshotId": first.SnapshotID, "quotes": []string{later}}).body
	assert.Contains(t, cited, `"verified":true`)
	assert.Contains(t, cited, `"actions":[{"type":"click","target":{"role":"button","name":"Load more"}}]`)

	for want, body := range map[string]object{
		"need the browser":     {"url": url, "render": "never", "actions": []object{clickOn("Load more")}},
		"give a url alone":     {"snapshotId": plain.SnapshotID, "actions": []object{clickOn("Load more")}},
		"actions[1] is a type": {"url": url, "actions": []object{clickOn("Load more"), {"type": "type"}}},
		"actions.0.type":       {"url": url, "actions": []object{{"type": "evaluate", "text": "1"}}},
		"must start with http": {"url": url, "actions": []object{{"type": "navigate", "url": "javascript:alert(1)"}}},
		"cannot be secret":     {"url": url, "actions": []object{{"type": "navigate", "url": url + "?token=1", "secret": true}}},
		"exactly one of ref":   {"url": url, "actions": []object{{"type": "click", "target": object{"ref": "a1", "testId": "more"}}}},
	} {
		assert.Contains(t, c.refused("POST /v1/read", body, http.StatusBadRequest, "invalid_request"), want)
	}
	failure := c.failedAction("POST /v1/snapshot", object{"url": url, "actions": []object{
		clickOn("Load more"), {"type": "click", "target": object{"role": "button", "name": "Sign on"}, "timeoutMs": 100},
	}})
	assert.Equal(t, []any{1, "missing", "Sign in"}, []any{*failure.Index, *failure.Cause, (*failure.Candidates)[0].Name})
}

func TestActions_LeaveTheIndexAlone(t *testing.T) {
	c, url := start(t), newSite(t).putRaw("/", timetable)
	ok[client.BrowseReply](c, "POST /v1/browse", object{"url": url, "index": object{}})
	acted := ok[client.BrowseReply](c, "POST /v1/browse", object{"url": url, "index": object{}, "actions": []object{clickOn("Load more")}})
	assert.Contains(t, *acted.Index.Skipped, "after_actions")
	assert.Contains(t, c.send("POST /v1/index", object{"analysis": acted.Analysis}).body, "after_actions")

	found := c.send("GET /v1/segments?q=boat", nil).body
	assert.Contains(t, found, "Oban")
	assert.NotContains(t, found, "Mull")
}

func TestTabs(t *testing.T) {
	server := apptest.Start(t, func(s *app.Settings) { s.APIKeys, s.PoolSize, s.Tabs.Max = []string{"ann", "bo"}, 1, 2 })
	as := func(t *testing.T, key string) *caller { return connect(t, server.URL, "X-API-Key", key) }
	url := newSite(t).putRaw("/", timetable)

	opened, err := as(t, "ann").OpenTabWithResponse(t.Context(), client.TabRequest{URL: url})
	require.NoError(t, err)
	tab := *opened.JSON200
	route := "/v1/tabs/" + tab.TabID
	act := "POST " + route + "/actions"
	more := tab.Controls[2]
	assert.Equal(t, []string{"Sailings", "Load more"}, []string{tab.Title, more.Name})
	assert.Contains(t, tab.Digest.Text, "[region] main\n    page.heading Sailings · ui · age unknown\n    "+more.Ref+` button "Load more"`+"\n")

	t.Run("ChangesSayWhatAppearedAndWent", func(t *testing.T) {
		ann := as(t, "ann")
		changes := ok[client.Tab](ann, act, acting(object{"type": "click", "target": object{"ref": more.Ref}}, typeInto("Name", "Ann"))).Changes
		assert.Equal(t, []string{"The last boat leaves Mull at nine.", "Top"}, changes.Added)
		assert.Equal(t, []string{"Load more"}, changes.Removed)
		assert.Equal(t, client.Controls{more}, changes.Controls.Removed)
		assert.Equal(t, []string{"Top", "Ann"}, []string{changes.Controls.Added[0].Name, changes.Controls.Changed[0].Value})
		assert.Equal(t, "stale", *ann.failedAction(act, acting(object{"type": "click", "target": object{"ref": more.Ref}})).Cause)

		again := ok[client.Tab](ann, act, object{"maxBytes": 600})
		assert.Empty(t, again.Changes.Added)
		assert.LessOrEqual(t, again.Digest.Bytes, 600)
	})
	t.Run("ASnapshotIsLikeAnyOther", func(t *testing.T) {
		ann, bo := as(t, "ann"), as(t, "bo")
		snapshot := ok[client.SnapshotReply](ann, "POST "+route+"/snapshot", nil).Snapshot
		assert.Equal(t, client.Target{Ref: &more.Ref, Role: &more.Role, Name: &more.Name}, *(*snapshot.Actions)[0].Target)
		assert.Contains(t, ok[client.ReadReply](bo, "POST /v1/read", object{"snapshotId": snapshot.SnapshotID}).Markdown, "The last boat")
		assert.NotEmpty(t, ok[client.Analysis](ann, "POST /v1/analyze", object{"snapshotRef": object{"snapshotId": snapshot.SnapshotID}}).Blocks)
	})
	t.Run("APasswordGoesNowhere", func(t *testing.T) {
		ann := as(t, "ann")
		const password = "seven-sisters"
		said := ann.send(act, acting(typeInto("Password", password))).body +
			ann.send(act, acting(clickOn("Sign in"), object{"type": "wait", "text": password, "timeoutMs": 1})).body +
			ann.send(act, acting()).body + ann.send("POST "+route+"/snapshot", nil).body + fmt.Sprint(server.Logs.All())
		assert.Contains(t, said, "who=Ann&word=%5Bredacted%5D")
		assert.Contains(t, said, `"credentials":true`)
		assert.NotContains(t, said, password)
	})
	t.Run("IsItsOpenersAlone", func(t *testing.T) {
		bo := as(t, "bo")
		for _, call := range []string{act, "POST " + route + "/snapshot", "DELETE " + route} {
			bo.refused(call, acting(), http.StatusNotFound, "not_found")
		}
	})
	t.Run("HaveALimitAndLeaveReadsAlone", func(t *testing.T) {
		ann, bo := as(t, "ann"), as(t, "bo")
		failure := bo.failedAction("POST /v1/tabs", object{"url": url, "actions": []object{{"type": "back"}}})
		assert.Contains(t, ann.refused("POST /v1/tabs", object{"url": url}, http.StatusTooManyRequests, "busy"), "SB_MAX_TABS")
		assert.Equal(t, 2, ok[client.Health](ann, "GET /v1/health", nil).Tabs.Open)
		assert.Contains(t, ok[client.ReadReply](ann, "POST /v1/read", object{"url": url}).Markdown, "The first boat")

		assert.Equal(t, "Sailings", ok[client.Tab](bo, "POST /v1/tabs/"+*failure.TabID+"/actions", acting()).Title)
		assert.Equal(t, http.StatusNoContent, ann.send("DELETE "+route, nil).status)
		assert.Contains(t, ann.refused(act, acting(), http.StatusNotFound, "not_found"), "was closed")
		ann.refused("POST /v1/tabs", object{"url": strings.Replace(url, "127.0.0.1", "127.0.0.2", 1)}, http.StatusForbidden, "destination_refused")
		ok[client.Tab](ann, "POST /v1/tabs", object{"url": url})
	})
}

func TestTabs_DoNotPassAnOldPageForTheLatest(t *testing.T) {
	c, url := start(t), newSite(t).putRaw("/", timetable)
	tab := ok[client.Tab](c, "POST /v1/tabs", object{"url": url})
	later := ok[client.ReadReply](c, "POST /v1/read", object{"url": url})
	ok[client.SnapshotReply](c, "POST /v1/tabs/"+tab.TabID+"/snapshot", nil)
	assert.Equal(t, later.SnapshotID, ok[client.Snapshot](c, "GET /v1/snapshots/"+later.PageID, nil).SnapshotID)
}

func TestTabs_ShareNoCookies(t *testing.T) {
	c := start(t)
	url := newSite(t).putRaw("/", `<title></title><script>document.title = 'Has ' + document.cookie; document.cookie = 'seen=1'</script>`)
	first := ok[client.Tab](c, "POST /v1/tabs", object{"url": url, "actions": []object{{"type": "navigate", "url": url + "?again"}}})
	assert.Equal(t, "Has seen=1", first.Title)
	assert.Equal(t, "Has", ok[client.Tab](c, "POST /v1/tabs", object{"url": url}).Title)
}

func TestTabs_SayHowTheyEnded(t *testing.T) {
	url := newSite(t).putRaw("/", `<!doctype html><button onclick="for (const held = []; ;) held.push(new Array(1e6).fill(0.5))">Crash</button>`)
	open := func(c *caller) string {
		return "POST /v1/tabs/" + ok[client.Tab](c, "POST /v1/tabs", object{"url": url}).TabID + "/actions"
	}
	for want, change := range map[string]func(*app.Settings){
		"SB_TAB_IDLE": func(s *app.Settings) { s.Tabs.Idle = 200 * time.Millisecond },
		"SB_TAB_AGE":  func(s *app.Settings) { s.Tabs.Age = 200 * time.Millisecond },
	} {
		t.Run(want, func(t *testing.T) {
			c := start(t, change)
			act := open(c)
			require.Eventually(t, func() bool { return ok[client.Health](c, "GET /v1/health", nil).Tabs.Open == 0 }, time.Minute, 20*time.Millisecond)
			assert.Contains(t, c.refused(act, acting(), http.StatusNotFound, "not_found"), want)
		})
	}
	t.Run("ACrashOrARestart", func(t *testing.T) {
		server := apptest.Start(t)
		c := connect(t, server.URL)
		crashed, kept := open(c), open(c)
		assert.Contains(t, c.refused(crashed, acting(clickOn("Crash")), http.StatusGone, "tab_lost"), "crashed")
		assert.Contains(t, c.refused(crashed, acting(), http.StatusGone, "tab_lost"), "crashed")
		ok[client.Tab](c, kept, acting())

		server.Stop()
		c = start(t, func(s *app.Settings) { s.DataDir = server.Settings.DataDir })
		assert.Contains(t, c.refused(kept, acting(), http.StatusGone, "tab_lost"), "restarted")
	})
}
