package eventtest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/crawl/runevent/eventtest"
)

const crawl = runevent.Crawl("c1")

var noon = time.Date(2026, 5, 2, 12, 0, 0, 0, time.UTC)

func found(issues []eventtest.Issue) string {
	var listed []string
	for _, issue := range issues {
		listed = append(listed, string(issue.Code)+"@"+issue.Path)
	}
	return strings.Join(listed, " ")
}

func TestCrawlEventsKeepTheContract(t *testing.T) {
	long := strings.Repeat("<", 50_000)
	attempt := runevent.Attempt{PageID: "p1", URL: long, Number: 1, Worker: "worker-1"}
	events := []runevent.Event{
		crawl.Status(runevent.StatusRunning, long, ""),
		crawl.PageStarted(attempt),
		crawl.PageFailed(attempt, runevent.StatusBlocked, long),
		crawl.ActionRequired("a1", long, "login_wall", long),
		crawl.ActionResolved("a1", long, runevent.DecisionRetry),
		crawl.PageDone(attempt, runevent.Result{Outcome: "added", SnapshotID: "s1", Title: long}),
		crawl.Problem("The sitemap is not XML", long),
		crawl.Exported(runevent.Export{ID: "x1", Title: "Pages"}),
	}
	for i := range events {
		events[i] = events[i].Stamp(int64(i+1), noon)
	}
	assert.Empty(t, eventtest.ValidateStream(events))
}

func TestValidate(t *testing.T) {
	for want, change := range map[string]func(*runevent.Event){
		"schema_mismatch@$.title":       func(e *runevent.Event) { e.Title = "" },
		"schema_mismatch@$.createdAt":   func(e *runevent.Event) { e.CreatedAt = time.Time{} },
		"schema_mismatch@$.payload":     func(e *runevent.Event) { e.Payload["f"] = func() {} },
		"missing_scope_id@$.toolCallId": func(e *runevent.Event) { e.Class = runevent.ClassToolResult },
		"missing_scope_id@$.actionId":   func(e *runevent.Event) { e.Class = runevent.ClassActionRequired },
		"missing_scope_id@$.artifactId": func(e *runevent.Event) { e.Class = runevent.ClassArtifactChanged },
		"missing_scope_id@$.evidenceId": func(e *runevent.Event) { e.Class = "review.done" },
		"":                              func(e *runevent.Event) { e.Class, e.EvidenceRefs = "evidence.changed", []string{"s1"} },

		"large_payload_inline@$.payload":              func(e *runevent.Event) { e.Payload["body"] = strings.Repeat("a", eventtest.MaxPayload) },
		"large_payload_inline@$.payload.preview":      func(e *runevent.Event) { e.Payload["preview"] = strings.Repeat("é", 513) },
		"secret_leak_risk@$.payload.promptTokens":     func(e *runevent.Event) { e.Payload["promptTokens"] = 3 },
		"secret_leak_risk@$.payload.tries[0].API-Key": func(e *runevent.Event) { e.Payload["tries"] = []map[string]int{{"API-Key": 1}} },
	} {
		e := crawl.Status(runevent.StatusRunning, "https://docs.example/", "").Stamp(1, noon)
		change(&e)
		assert.Equal(t, want, found(eventtest.Validate(e)))
	}
}

func TestValidateStreamWantsSequencesToRiseByOne(t *testing.T) {
	var events []runevent.Event
	for _, sequence := range []int64{4, 5, 7, 7} {
		events = append(events, crawl.Problem("Slow", "").Stamp(sequence, noon))
	}
	assert.Equal(t, "sequence_gap@$.events[2].sequence sequence_violation@$.events[3].sequence", found(eventtest.ValidateStream(events)))
}
