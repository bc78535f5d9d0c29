package e2e_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/crawl"
	"semantic-browser/internal/front/httpapi"
	"semantic-browser/internal/page"
)

// secret is in all that the owner stores, and in nothing that a stranger sends or can fetch.
const secret = "Pangolin"

// probes are the ways in which a route or an MCP tool can reach what is stored: each is what follows
// the route's path, or a body, with $names for the owner's ids. An id in the path is filled in with each of them.
var probes = map[string][]string{
	"POST /v1/browse":                         {`{"url": "$preview", "render": "never"}`},
	"POST /v1/snapshot":                       {`{"url": "$preview"}`},
	"GET /v1/snapshots/{id}":                  {""},
	"POST /v1/analyze":                        {`{"snapshotRef": {"snapshotId": "$snapshot"}}`},
	"GET /v1/export":                          {"?format=snapshot.text&pageId=$snapshot", "?format=tables.csv&pageId=$page"},
	"GET /v1/pages/{id}/snapshots":            {""},
	"GET /v1/pages/{id}/changes":              {"", "?since=$snapshot"},
	"POST /v1/read":                           {`{"snapshotId": "$snapshot"}`, `{"cursor": "$cursor"}`, `{"url": "$preview"}`, reuse},
	"POST /v1/citations":                      {`{"snapshotId": "$snapshot", "quotes": ["sleep"]}`, `{"pageId": "$page", "quotes": ["sleep"]}`},
	"POST /v1/support":                        {`{"statements": ["They sleep."], "sources": [{"snapshotId": "$snapshot"}, {"pageId": "$page"}]}`},
	"POST /v1/contracts/check":                {`{"url": "$preview", "contract": {"version": "1", "hooks": [{"testId": "animal", "name": "Otter"}]}}`},
	"POST /v1/tabs":                           {`{"url": "$preview"}`},
	"DELETE /v1/tabs/{id}":                    {""},
	"POST /v1/tabs/{id}/actions":              {"{}"},
	"POST /v1/tabs/{id}/snapshot":             {""},
	"GET /v1/pages":                           searches,
	"GET /v1/segments":                        append(searches, "?q=how+many+hours+do+they+sleep&match=meaning"),
	"GET /v1/tables":                          searches,
	"GET /v1/entities":                        searches,
	"GET /v1/pages/{id}":                      {""},
	"DELETE /v1/pages/{id}":                   {""},
	"GET /v1/crawls":                          {""},
	"GET /v1/crawls/{id}":                     {""},
	"DELETE /v1/crawls/{id}":                  {""},
	"GET /v1/crawls/{id}/pages":               {""},
	"GET /v1/crawls/{id}/export":              {""},
	"GET /v1/crawls/{id}/events":              {""},
	"GET /v1/crawls/{id}/view":                {""},
	"POST /v1/crawls/{id}/actions/{actionId}": {`{"decision": "skip"}`},
	"GET /v1/crawls/{id}/markdown":            {""},
	"POST /v1/crawls/{id}/prune":              {""},
	"POST /v1/crawls/{id}/repeat":             {""},
	"GET /v1/schedules":                       {""},
	"DELETE /v1/schedules/{id}":               {""},
	"GET /v1/surface":                         {"?sessionId=$session"},
	"POST /v1/surface/accept":                 {"?sessionId=$session " + screen(1, "Older")},
	"POST /v1/surface/derive":                 {`{"snapshotId": "$snapshot"}`},
	"GET /v1/artifacts/{id}":                  {""},
	"DELETE /v1/artifacts/{id}":               {""},
	"GET /v1/artifacts/{id}/zip":              {""},
	"GET /v1/whoami":                          {""},

	"POST /v2/scrape":                  {`{"url": "$preview"}`, `{"url": "$visited", "maxAge": 600000}`},
	"GET /v2/crawl/active":             {""},
	"GET /v2/crawl/{id}":               {""},
	"GET /v2/crawl/{id}/errors":        {""},
	"DELETE /v2/crawl/{id}":            {""},
	"GET /v2/batch/scrape/{id}":        {""},
	"GET /v2/batch/scrape/{id}/errors": {""},
	"DELETE /v2/batch/scrape/{id}":     {""},

	"tool read":          {`{"snapshotId": "$snapshot"}`, `{"tabId": "$tab"}`, `{"cursor": "$cursor"}`, `{"url": "$preview"}`, reuse},
	"tool act":           {`{"tabId": "$tab"}`},
	"tool check_quotes":  {`{"snapshotId": "$snapshot", "quotes": ["sleep"]}`},
	"tool check_support": {`{"statements": ["They sleep."], "sources": ["$snapshot"]}`},
	"tool analyze":       {`{"snapshotId": "$snapshot"}`},
	"tool search":        {`{"query": "sleep"}`},
	"tool read_surface":  {`{"sessionId": "$session"}`, `{"snapshotId": "$snapshot"}`},
}

const reuse = `{"url": "$visited", "render": "never", "maxAgeMs": 600000}`

// searches also try the names under which a back end keeps the owner's collections.
var searches = []string{"", "?collection=tenant.owner.pages", "?collection=../tenants/owner/index/pages"}

// unprobed take no id and show nothing that is stored.
var unprobed = []string{
	"GET /", "GET /console/*", "GET /openapi.yml", "GET /.well-known/jwks.json", "GET /v1/health", "GET /v1/ready", "GET /metrics",
	"GET /v1/artifacts/prompt", "POST /v1/artifacts", "POST /v1/documents", "POST /v1/index", "POST /v1/crawls",
	"POST /v1/map", "tool map", "POST /v2/map", "POST /v2/parse", "POST /v2/crawl", "POST /v2/batch/scrape",
}

// ids are by their $names.
type ids map[string]string

// storeEverything gives a tenant one of each thing that is stored.
func storeEverything(t *testing.T, owner *caller) ids {
	site := newSite(t)
	article := func(hours int) string {
		return fmt.Sprintf(`<p>%[1]ss sleep for %d hours, said Maria Lopez of the %[1]s Trust in Nairobi.
			<table><tr><th>Animal<th>Hours<tr><td>%[1]s<td>%[2]d</table><p>`, secret, hours) + strings.Repeat(secret+"s eat ants. ", 60)
	}
	first := owner.index(site.put("/page", article(17)))
	owner.index(site.put("/page", article(18)))
	visited := site.put("/visited", article(19))
	cursor := ok[client.ReadReply](owner, "POST /v1/read", object{"url": visited, "render": "never", "maxChars": 300}).NextCursor
	ok[object](owner, "POST /v2/scrape", object{"url": visited})
	crawled := startCrawl(owner, crawl.Request{URL: site.put("/"+secret+"/", article(20)), Render: page.RenderNever, Schedule: "@yearly"})
	schedule := awaitCrawl(owner, crawled).ScheduleID
	batch := ok[struct{ ID string }](owner, "POST /v2/batch/scrape", object{"urls": []string{site.url + "/page"}, "fastMode": true}).ID
	// Its pace keeps it active.
	job := ok[struct{ ID string }](owner, "POST /v2/crawl", object{"url": newSite(t).put("/"+secret+"/", `<a href="next">Next</a>`), "delay": 120}).ID
	artifact := ok[client.Artifact](owner, "POST /v1/artifacts",
		`<goose_artifact id="a"><goose_file path="index.html"><![CDATA[<button data-testid="animal">`+secret+`</button>]]></goose_file></goose_artifact>`)
	ok[client.SurfaceVerdict](owner, "POST /v1/surface/accept?sessionId=session1", screen(2, secret))
	tab := ok[client.Tab](owner, "POST /v1/tabs", object{"url": visited}).TabID
	owner.awaitVectors()
	site.put("/visited", "Nothing is here now.")
	return ids{
		"$snapshot": first.Snapshot.SnapshotID, "$page": *first.Snapshot.PageID, "$cursor": *cursor, "$visited": visited, "$crawl": crawled,
		"$artifact": artifact.ArtifactID, "$preview": artifact.PreviewURL, "$session": "session1", "$tab": tab,
		"$schedule": schedule, "$batch": batch, "$job": job,
	}
}

// unknown returns ids of the same shapes, which nobody has.
func (known ids) unknown(t *testing.T, owner *caller) ids {
	other := ids{}
	for name, id := range known {
		other[name] = id[:len(id)-4] + "0000"
	}
	other["$preview"] = strings.Replace(known["$preview"], known["$artifact"], other["$artifact"], 1)
	gone := ok[client.ReadReply](owner, "POST /v1/read", object{"html": strings.Repeat("<p>Otters float on their backs.", 60), "maxChars": 300})
	require.Less(t, owner.send("DELETE /v1/pages/"+gone.PageID, nil).status, http.StatusMultipleChoices)
	other["$cursor"], other["$gone"] = *gone.NextCursor, gone.SnapshotID
	return other
}

// probe sends one, and returns the reply with $names in place of the ids.
func (known ids) probe(c *caller, route, probe string) string {
	var fill, blank []string
	for _, name := range slices.Sorted(maps.Keys(known)) {
		fill, blank = append(fill, name, known[name]), append(blank, known[name], name)
	}
	var got answer
	switch tool, isTool := strings.CutPrefix(route, "tool "); {
	case isTool:
		got = c.callMCP("tools/call", fmt.Sprintf(`{"name": %q, "arguments": %s}`, tool, strings.NewReplacer(fill...).Replace(probe)))
	default:
		if strings.HasPrefix(probe, "?") {
			query, body, _ := strings.Cut(probe, " ")
			route, probe = route+query, body
		}
		got = c.send(strings.NewReplacer(fill...).Replace(route), strings.NewReplacer(fill...).Replace(probe))
	}
	return fmt.Sprint(got.status, " ", strings.NewReplacer(blank...).Replace(got.body))
}

func (c *caller) callMCP(method, params string) answer {
	c.header.Set("Content-Type", "application/json")
	c.header.Set("Accept", "application/json, text/event-stream")
	return c.send("POST /mcp", fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`, method, params))
}

// routesAndTools lists all that the server offers, with the routes that delete last.
func routesAndTools(t *testing.T, c *caller) (all []string) {
	var listed struct {
		Result struct{ Tools []struct{ Name string } }
	}
	require.NoError(t, json.Unmarshal([]byte(c.callMCP("tools/list", "{}").body), &listed))
	require.NotEmpty(t, listed.Result.Tools)
	for _, tool := range listed.Result.Tools {
		all = append(all, "tool "+tool.Name)
	}
	router, err := httpapi.New(httpapi.Config{Metrics: prometheus.NewRegistry(), Console: http.NotFoundHandler()})
	require.NoError(t, err)
	require.NoError(t, chi.Walk(router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if pattern != "/mcp" && pattern != "/v2/*" { // The tools, and a refusal.
			all = append(all, method+" "+pattern)
		}
		return nil
	}))
	slices.Sort(all)
	slices.Reverse(all)
	return all
}

// pathsOf fills each of the owner's ids into a route.
func pathsOf(route string) (paths []string) {
	if !strings.Contains(route, "{id}") {
		return []string{route}
	}
	for _, name := range []string{"$snapshot", "$page", "$crawl", "$artifact", "$tab", "$schedule", "$batch", "$job"} {
		paths = append(paths, strings.NewReplacer("{id}", name, "{actionId}", "action").Replace(route))
	}
	return paths
}

// walkAsAStranger sends every probe of every route and tool. A stranger must get for the owner's ids just what
// it gets for unknown ones, and the owner must then get something else, or the probe would prove nothing.
func walkAsAStranger(t *testing.T, owner *caller, strangers ...*caller) {
	owned := storeEverything(t, owner)
	unknown := owned.unknown(t, owner)
	// A cursor's failure names its snapshot, and a fence's name comes from its content.
	particular := regexp.MustCompile(`\$gone|\$snapshot|snap_\w+|untrusted-\w+`)
	asStranger := map[[2]string]string{}
	routes := routesAndTools(t, owner)
	for _, route := range routes {
		if slices.Contains(unprobed, route) {
			continue
		}
		assert.NotEmpty(t, probes[route], "give %s a probe", route)
		for _, stranger := range strangers {
			for _, path := range pathsOf(route) {
				for _, probe := range probes[route] {
					got := owned.probe(stranger, path, probe)
					asStranger[[2]string{path, probe}] = got
					assert.NotContains(t, strings.ToLower(got), strings.ToLower(secret), "%s %s", path, probe)
					if path != route {
						assert.Regexp(t, "^404 ", got, path)
					}
					// What is fetched anew differs from one time to the next, and has only to lack the secret.
					if !strings.Contains(probe, "$preview") && !strings.Contains(probe, "$visited") {
						assert.Equal(t, particular.ReplaceAllString(unknown.probe(stranger, path, probe), ""),
							particular.ReplaceAllString(got, ""), "%s %s", path, probe)
					}
				}
			}
		}
	}
	for _, route := range routes {
		for i, probe := range probes[route] {
			differs := slices.ContainsFunc(pathsOf(route), func(path string) bool {
				got := owned.probe(owner, path, probe)
				if strings.Contains(probe, "$preview") || strings.Contains(probe, "$visited") {
					return strings.Contains(got, secret)
				}
				return got != asStranger[[2]string{path, probe}]
			})
			assert.True(t, differs || i > 0 && slices.Contains(searches, probe), "the owner finds nothing with %s %s", route, probe)
		}
	}
	for route := range probes {
		assert.Contains(t, routes, route)
	}
}
