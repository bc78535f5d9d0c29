package e2e_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/client"
	"semantic-browser/internal/app"
	"semantic-browser/internal/app/apptest"
	"semantic-browser/internal/page"
	"semantic-browser/internal/service"
)

func verdicts(reply client.SupportReply) (all []string) {
	for _, result := range reply.Results {
		all = append(all, string(result.Verdict))
	}
	return all
}

func TestAnAnswerIsCheckedAgainstWhatItCites(t *testing.T) {
	t.Parallel()
	c, site := start(t), newSite(t)
	bread, tyres, gone := site.put("/bread", aboutBread), site.put("/tyres", aboutPunctures), site.url+"/gone"
	const baked = "Sourdough needs a hot oven"
	answer := baked + " [1](" + bread + "). " + baked + " [2](" + tyres + "). " + baked + " [3](" + gone + ").\n\n" +
		`Sourdough is "baked in a very hot oven". Sourdough is "cooked in a very hot oven".` +
		"\n\nDer Sauerteig geht über Nacht auf und wird dann in einem sehr heißen Ofen gebacken."
	reply := ok[client.SupportReply](c, "POST /v1/support", object{"answer": answer, "render": "never"})

	require.Equal(t, []string{"supported", "unsupported", "unchecked", "supported", "unsupported", "unchecked"}, verdicts(reply))
	evidence := reply.Results[0].Evidence[0]
	assert.Equal(t, aboutBread, evidence.Text)
	assert.Equal(t, *reply.Sources[0].SnapshotID, evidence.SnapshotID)
	assert.Contains(t, evidence.URL, bread+"#:~:text=")
	assert.False(t, (*reply.Results[4].Quotes)[0].Verified)
	assert.Contains(t, *reply.Sources[2].Error, "404")
	assert.Contains(t, reply.Diagnostics[0], "source_failed: sources[2], "+gone)
	assert.Equal(t, "language_unsupported", *reply.Results[5].Reason)

	sources := []object{{"pageId": *reply.Sources[0].PageID}, {"snapshotId": "snap_unknown"}}
	reply = ok[client.SupportReply](c, "POST /v1/support", object{"statements": []string{baked}, "sources": sources})
	assert.Equal(t, []string{"supported"}, verdicts(reply))

	for field, body := range map[string]object{
		"statements and answer": {"sources": sources},
		"statements[0]":         {"statements": []string{" "}, "sources": sources},
		"sources":               {"statements": []string{baked}},
		"sources[0]":            {"statements": []string{baked}, "sources": []object{{}}},
	} {
		assert.Contains(t, c.refused("POST /v1/support", body, http.StatusBadRequest, "invalid_request"), field)
	}
}

func TestWithoutTheJudgeNothingIsJudgedOrMadePoorer(t *testing.T) {
	t.Parallel()
	dataDir, site := t.TempDir(), newSite(t)
	url := site.put("/", "The bridge is 1,200 metres long.", "However, the bridge is 1,500 metres long.")
	deep := object{"url": url, "render": "never", "mode": "deep", "index": object{}}
	server := apptest.Start(t, func(s *app.Settings) { s.DataDir = dataDir })
	browsed := ok[client.BrowseReply](connect(t, server.URL), "POST /v1/browse", deep)
	server.Stop()

	server = apptest.Start(t, func(s *app.Settings) { s.DataDir, s.Models.Dir = dataDir, t.TempDir() })
	c := connect(t, server.URL)
	reply := ok[client.SupportReply](c, "POST /v1/support", object{"statements": []string{"It is long."}, "sources": []object{{"url": url}}, "render": "never"})
	assert.Equal(t, []string{"unchecked"}, verdicts(reply))
	assert.Contains(t, reply.Diagnostics[0], "model_missing")

	id := browsed.Snapshot.SnapshotID
	assert.Contains(t, c.send("POST /v1/analyze", object{"snapshotRef": object{"snapshotId": id}, "mode": "deep"}).body, "model_missing")
	_, err := server.Service.Reanalyze(t.Context(), func(int, int) {})
	require.NoError(t, err)
	assert.Contains(t, c.send("GET /v1/export?format=analysis.json&pageId="+id, nil).body, "CONTRADICTS")
}

func TestAPronounTakesItsSubjectFromTheAnswer(t *testing.T) {
	t.Parallel()
	shop := newSite(t).putRaw("/", `<!doctype html><html lang="en"><h1>Trail shop</h1>
		<h2>Alpine Tent</h2><p>Price: $249<p>In stock<h2>Summit Tent</h2><p>Price: $399<p>Out of stock`)
	const answer = "The Alpine Tent costs $249. It is out of stock.\n\n## Summit Tent\n- Price: $399"
	reply := ok[client.SupportReply](start(t), "POST /v1/support", object{"answer": answer, "sources": []object{{"url": shop}}, "render": "never"})
	assert.Equal(t, []string{"supported", "contradicted", "supported"}, verdicts(reply))
	assert.Equal(t, "Alpine Tent is out of stock.", *reply.Results[1].JudgedAs)
}

func TestACheckStopsWithItsCaller(t *testing.T) {
	t.Parallel()
	ctx, hangUp := context.WithCancel(t.Context())
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		hangUp()
		<-r.Context().Done()
	}))
	defer site.Close()
	_, err := apptest.Start(t).Service.Support(ctx, service.SupportRequest{
		Statements: []string{"The ferry sails."}, Sources: []service.SourceRef{{URL: site.URL}}, Render: page.RenderNever,
	})
	assert.ErrorIs(t, err, context.Canceled)
}
