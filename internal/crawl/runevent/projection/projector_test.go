package projection_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/crawl/runevent/eventtest"
	"semantic-browser/internal/crawl/runevent/projection"
)

// fixture is a crawl of three pages: one is read, one is gone, and one is read after a login wall.
func fixture(t *testing.T) []runevent.Event {
	t.Helper()
	data, err := os.ReadFile("testdata/crawl.json")
	require.NoError(t, err)
	var events []runevent.Event
	require.NoError(t, json.Unmarshal(data, &events))
	require.Empty(t, eventtest.ValidateStream(events))
	return events
}

func replay(events ...runevent.Event) projection.View {
	p := projection.New()
	p.Apply(events...)
	return p.View()
}

func stamped(events ...runevent.Event) []runevent.Event {
	for i := range events {
		events[i] = events[i].Stamp(int64(i+1), time.Unix(int64(i), 0))
	}
	return events
}

func describe[T any](items []T, fields func(T) []any) []string {
	var lines []string
	for _, item := range items {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(fields(item)...)), " "))
	}
	return lines
}

func nodes(v projection.View) []string {
	return describe(v.Graph, func(n projection.Node) []any { return []any{n.Type, n.ParentID + "/" + n.ID, n.Status} })
}

func workers(v projection.View) []string {
	return describe(v.Workers, func(w projection.Worker) []any { return []any{w.ID, w.Status, w.NodeID, w.Completed, w.Failed} })
}

func TestReplayToALoginWall(t *testing.T) {
	v := replay(fixture(t)[:7]...)
	assert.Equal(t, []string{"task /c1 running", "tool c1/home completed", "tool c1/staff blocked", "tool c1/old running", "action c1/a1 blocked"}, nodes(v))
	assert.Equal(t, []string{"worker-1 pending 1 1", "worker-2 running old 0 0"}, workers(v))
	require.Len(t, v.Actions, 1)
	assert.False(t, v.Actions[0].Resolved)
	assert.Equal(t, []string{"login_wall retry Retry", "login_wall skip Skip"},
		describe(v.Actions[0].Choices, func(c projection.Choice) []any { return []any{c.ActionKind, c.Decision, c.ButtonLabel} }))
}

func TestReplayToTheEnd(t *testing.T) {
	v := replay(fixture(t)...)
	assert.Equal(t, []string{"task /c1 completed", "tool c1/home completed", "tool c1/staff completed", "tool c1/old failed", "action c1/a1 completed"}, nodes(v))
	assert.Equal(t, "Crawl https://docs.example/", v.Graph[0].Title)
	assert.Equal(t, []string{"c1:4", "c1:6", "c1:9", "c1:11"}, v.Graph[2].SourceEventIDs)
	assert.Equal(t, []string{"s2"}, v.Graph[2].Refs)
	assert.Equal(t, []string{"worker-1 completed 2 1", "worker-2 completed 0 1"}, workers(v))
	assert.Equal(t, "status tool tool tool tool tool action action tool tool tool artifact status",
		strings.Join(describe(v.Timeline, func(e projection.Entry) []any { return []any{e.Kind} }), " "))
	assert.Equal(t, []string{"c1:7 true retry 0"},
		describe(v.Actions, func(a projection.Action) []any { return []any{a.ID, a.Resolved, a.Decision, len(a.Choices)} }))
	refs := func(r projection.Ref) []any { return []any{r.ID, r.Owner, r.Title, r.Path, r.ContentRef} }
	assert.Equal(t, []string{"s1 evidence Docs /v1/snapshots/s1", "s2 evidence https://docs.example/staff"}, describe(v.Evidence, refs))
	assert.Equal(t, []string{"x1 artifact Pages as JSON Lines pages.jsonl"}, describe(v.Artifacts, refs))
}

func TestResumingWithOverlapEqualsReplaying(t *testing.T) {
	events := fixture(t)
	for cut := range events {
		p := projection.New()
		p.Apply(events[:cut]...)
		earlier := p.View()
		p.Apply(events[cut/2:]...)
		assert.Equal(t, replay(events...), p.View())
		assert.Equal(t, replay(events[:cut]...), earlier)
	}
}

func TestEmptyViewHasEmptyLists(t *testing.T) {
	data, err := json.Marshal(replay())
	require.NoError(t, err)
	assert.JSONEq(t, `{"sequence":0,"timeline":[],"graph":[],"actions":[],"artifacts":[],"evidence":[],"workers":[],"omitted":{}}`, string(data))
}

func TestNodeComesFromTheMostSpecificID(t *testing.T) {
	for want, e := range map[string]runevent.Event{
		"subagent task/sub": {SubagentID: "sub", ToolCallID: "call", TaskID: "task"},
		"tool step/call":    {ToolCallID: "call", StepID: "step", RunID: "run", TaskID: "task"},
		"step /step":        {StepID: "step", AttemptID: "try", TaskID: "task"},
		"run task/run":      {RunID: "run", TaskID: "task"},
		"turn /turn":        {TurnID: "turn"},
	} {
		assert.Equal(t, []string{want}, nodes(replay(stamped(e)...)))
	}
}

func TestRefsAreSafeToShow(t *testing.T) {
	for _, path := range []string{"/var/data/a", `C:\a`, "file:a", "a?access_token=b"} {
		payload := map[string]any{"path": path, "preview": strings.Repeat("é", 500)}
		ref := replay(stamped(runevent.Event{ArtifactID: "x", Payload: payload})...).Artifacts[0]
		assert.Empty(t, ref.Path)
		assert.Equal(t, strings.Repeat("é", 279)+"…", ref.Preview)
	}
}

const crawl = runevent.Crawl("c1")

func attempt(page int, worker string) runevent.Attempt {
	return runevent.Attempt{PageID: fmt.Sprint("p", page), URL: fmt.Sprint("https://docs.example/", page), Number: 1, Worker: worker}
}

func TestWorkerThatDiedIsFreed(t *testing.T) {
	v := replay(stamped(crawl.PageStarted(attempt(1, "a")), crawl.PageStarted(attempt(1, "b")))...)
	assert.Equal(t, []string{"a pending 0 0", "b running p1 0 0"}, workers(v))
}

func TestCancelingARunEndsTheWorkInHand(t *testing.T) {
	v := replay(stamped(
		crawl.Status(runevent.StatusRunning, "https://docs.example/", ""),
		crawl.PageDone(attempt(1, "a"), runevent.Result{Outcome: "added"}),
		crawl.PageStarted(attempt(2, "a")),
		crawl.PageFailed(attempt(3, "b"), runevent.StatusPending, "timeout"),
		crawl.Status(runevent.StatusCanceled, "https://docs.example/", ""),
	)...)
	assert.Equal(t, []string{"task /c1 canceled", "tool c1/p1 completed", "tool c1/p2 canceled", "tool c1/p3 canceled"}, nodes(v))
}

func TestLongCrawlKeepsWhatMatters(t *testing.T) {
	const pages, failures, walls = 10_000, 5, 150
	events := []runevent.Event{crawl.Status(runevent.StatusRunning, "https://docs.example/", "")}
	for page := range pages {
		a := attempt(page, fmt.Sprint("worker-", page%4))
		events = append(events, crawl.PageStarted(a))
		switch {
		case page < failures:
			events = append(events, crawl.PageFailed(a, runevent.StatusFailed, "status 500"))
		case page < failures+walls:
			events = append(events, crawl.PageFailed(a, runevent.StatusBlocked, ""), crawl.ActionRequired("a"+a.PageID, a.URL, "login_wall", ""))
		default:
			events = append(events, crawl.PageDone(a, runevent.Result{Outcome: "added", SnapshotID: "s" + a.PageID}))
		}
	}
	events = stamped(append(events,
		crawl.PageDone(attempt(500, ""), runevent.Result{Outcome: "unchanged", SnapshotID: "sp500"}),
		crawl.ActionResolved("ap5", "https://docs.example/5", runevent.DecisionSkip),
		crawl.Status(runevent.StatusCompleted, "https://docs.example/", ""),
	)...)
	v := replay(events...)

	data, err := json.Marshal(v)
	require.NoError(t, err)
	assert.Less(t, len(data), 400<<10)
	assert.Subset(t, nodes(v), []string{"task /c1 completed", "tool c1/p0 failed", "tool c1/p9999 completed"})
	require.Len(t, v.Actions, 101, "answering one action makes room for the next")
	assert.Equal(t, projection.Counts{runevent.StatusBlocked: walls - 101}, v.Omitted.Actions)

	assert.Equal(t, len(events), len(v.Timeline)+total(v.Omitted.Timeline))
	assert.Equal(t, 1+pages+walls, len(v.Graph)+total(v.Omitted.Graph))
	assert.Equal(t, pages-failures-walls, len(v.Evidence)+total(v.Omitted.Evidence))
}

func total(counts projection.Counts) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}
