package runevent

import "strconv"

// Crawl is a crawl's id. Its methods say what happened as events, which the
// caller completes with [Event.Stamp] as it stores them.
//
// The crawl is a task, and the root of the graph. A page is a tool call below
// it, whose attempts share one node. A snapshot is evidence, an export is an
// artifact, and a login wall or bot challenge is an action.
type Crawl string

// Attempt is one try at one page.
type Attempt struct {
	// PageID is the same for every attempt at a page.
	PageID string
	URL    string
	// Number counts from 1.
	Number int
	// Worker names who makes the attempt, such as "worker-1". It may be empty.
	Worker string
}

// Result is how an attempt ended well.
type Result struct {
	// Outcome is a word such as "added", "unchanged" or "skipped", and Detail may say why.
	Outcome, Detail string
	// SnapshotID, when there is one, becomes evidence under the page's Title.
	SnapshotID, Title string
}

// Export is a file that a crawl made.
type Export struct {
	ID, Title, MIMEType string
	// Route is where the API serves it.
	Route string
}

// Decision answers an action.
type Decision string

// The decisions.
const (
	DecisionRetry Decision = "retry"
	DecisionSkip  Decision = "skip"
)

// Status reports that the crawl from a start URL began, resumed or ended.
func (c Crawl) Status(status Status, url, detail string) Event {
	url = clip(url)
	return Event{
		RuntimeID: string(c), TaskID: string(c), Owner: OwnerRuntime,
		Kind: KindState, Class: ClassRunStatus, Status: status,
		Title: "Crawl " + url, Detail: clip(detail), Payload: map[string]any{KeyURL: url},
	}
}

// PageStarted reports that a worker took a page.
func (c Crawl) PageStarted(a Attempt) Event {
	return c.attempt(a, ClassToolStarted, StatusRunning, "")
}

// PageDone reports that a page reached a good final state. It need not follow
// PageStarted: a page can be skipped without a visit.
func (c Crawl) PageDone(a Attempt, r Result) Event {
	detail := r.Outcome
	if r.Detail != "" {
		detail += ": " + r.Detail
	}
	e := c.attempt(a, ClassToolResult, StatusCompleted, detail)
	e.Payload["outcome"] = r.Outcome
	if r.SnapshotID != "" {
		e.EvidenceRefs = []string{r.SnapshotID}
		e.Payload[KeyTitle] = clip(r.Title)
		e.Payload[KeyContentRef] = "/v1/snapshots/" + r.SnapshotID
		e.Payload[KeyMIMEType] = "application/json"
	}
	return e
}

// PageFailed reports a failed attempt. The status says what comes next:
// [StatusPending] for another attempt, [StatusBlocked] for an action, and
// [StatusFailed] for nothing.
func (c Crawl) PageFailed(a Attempt, status Status, cause string) Event {
	return c.attempt(a, ClassToolFailed, status, cause)
}

// ActionRequired asks whether to retry or skip a page. The kind is a word such
// as "login_wall". A page that is blocked again may reuse its action's id.
func (c Crawl) ActionRequired(actionID, url, kind, detail string) Event {
	e := c.child(KindAction, ClassActionRequired, StatusBlocked, url, detail)
	e.ActionID = actionID
	e.Phase = "action_required"
	e.Payload[KeyActionKind] = kind
	e.Payload[KeyDecisions] = []any{string(DecisionRetry), string(DecisionSkip)}
	return e
}

// ActionResolved reports a caller's answer.
func (c Crawl) ActionResolved(actionID, url string, decision Decision) Event {
	e := c.child(KindAction, ClassActionResolved, StatusCompleted, url, string(decision))
	e.ActionID = actionID
	e.Payload[KeyDecision] = string(decision)
	return e
}

// Exported reports that an export can be downloaded.
func (c Crawl) Exported(x Export) Event {
	return Event{
		RuntimeID: string(c), Owner: OwnerArtifact, ArtifactID: x.ID, ArtifactRefs: []string{x.ID},
		Kind: KindDraft, Class: ClassArtifactChanged, Status: StatusCompleted,
		Title: x.Title, Payload: map[string]any{KeyContentRef: x.Route, KeyMIMEType: x.MIMEType},
	}
}

// Problem reports a fault that belongs to no page, such as a broken sitemap.
func (c Crawl) Problem(title, detail string) Event {
	return Event{
		RuntimeID: string(c), Owner: OwnerRuntime,
		Kind: KindNote, Class: ClassRuntimeError, Status: StatusFailed,
		Title: clip(title), Detail: clip(detail),
	}
}

func (c Crawl) attempt(a Attempt, class Class, status Status, detail string) Event {
	e := c.child(KindTool, class, status, a.URL, detail)
	e.ToolCallID = a.PageID
	e.AttemptID = a.PageID + ":" + strconv.Itoa(a.Number)
	e.WorkerID = a.Worker
	return e
}

// child carries both a run and a task id, which hangs its node below the task.
func (c Crawl) child(kind Kind, class Class, status Status, url, detail string) Event {
	url = clip(url)
	return Event{
		RuntimeID: string(c), TaskID: string(c), RunID: string(c), Owner: OwnerRuntime,
		Kind: kind, Class: class, Status: status,
		Title: url, Detail: clip(detail), Payload: map[string]any{KeyURL: url},
	}
}

// maxText keeps a payload within the contract's limit whatever a site sends, and is the
// longest URL that a sitemap may hold.
const maxText = 2048

func clip(text string) string { return Clip(text, maxText) }

// Clip cuts text to a number of characters, the last of which is then an ellipsis.
func Clip(text string, limit int) string {
	count, last := 0, 0
	for offset := range text {
		if count == limit {
			return text[:last] + "…"
		}
		count, last = count+1, offset
	}
	return text
}
