package crawl

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/page"
)

// The types of a webhook's messages. That of a crawl's end is "crawl." and its status.
const (
	pageAdded   = "page.added"
	pageChanged = "page.changed"
	pageRemoved = "page.removed"
)

var noticeTypes = []string{pageAdded, pageChanged, pageRemoved, "crawl.completed", "crawl.failed", "crawl.canceled"}

// notice is something that a webhook is to be told, as it is stored. It has a Page or a Crawl.
type notice struct {
	ID    string      `json:"id"`
	Type  string      `json:"type"`
	At    time.Time   `json:"at"`
	Page  *pageNotice `json:"page,omitempty"`
	Crawl *Crawl      `json:"crawl,omitempty"`
}

type pageNotice struct {
	CrawlID    string `json:"crawlId"`
	ScheduleID string `json:"scheduleId,omitempty"`
	URL        string `json:"url"`
	PageID     string `json:"pageId"`
	Title      string `json:"title"`
	// A removed page has no SnapshotID, and an added one no PreviousSnapshotID.
	SnapshotID         string `json:"snapshotId,omitempty"`
	PreviousSnapshotID string `json:"previousSnapshotId,omitempty"`
	Reason             string `json:"reason,omitempty"`
}

// sighting is a page as a schedule's webhook was last told of it, and zero for one that was removed.
// The schedule goes by that, since another crawl of the site may have met a change first.
type sighting struct {
	SnapshotID string `json:"snapshotId,omitempty"`
	Content    string `json:"content,omitempty"`
}

func (c *change) hasWebhook() bool { return c.Webhook.URL != "" }

// notify has the webhook told of something once the transaction commits, if it wants to be.
func (c *change) notify(n notice) {
	if events := c.Webhook.Events; c.hasWebhook() && (len(events) == 0 || slices.Contains(events, n.Type)) {
		n.ID, n.At = "msg_"+newID(), time.Now().UTC()
		if n.Page != nil { // A step that runs twice repeats the id too.
			n.ID = "msg_" + page.Digest(c.ID, n.Type, n.Page.URL, n.Page.SnapshotID)
		}
		c.notices = append(c.notices, n)
	}
}

func (c *change) notifyEnd() {
	ended := c.Crawl
	ended.Deliveries = Deliveries{}
	c.notify(notice{Type: "crawl." + string(c.Status), Crawl: &ended})
}

func (c *change) pageNoticeOf(kept *known) *pageNotice {
	return &pageNotice{
		CrawlID: c.ID, ScheduleID: c.ScheduleID, URL: kept.URL, PageID: kept.IndexedAs, Title: runevent.Clip(kept.Title, maxTitleLetters),
	}
}

// sight notes how the crawl's schedule now knows a page, if it has both that and a webhook.
func (c *change) sight(kept *known, now sighting) {
	if c.ScheduleID != "" && c.hasWebhook() {
		seen := map[string]sighting{}
		maps.Copy(seen, kept.Seen)
		seen[c.ScheduleID], kept.Seen = now, seen
	}
}

// notifyKept tells of a page that is new, or whose content changed.
func (v *visit) notifyKept(c *change, result outcome) {
	kept, told := result.kept, c.pageNoticeOf(result.kept)
	told.SnapshotID = kept.SnapshotID
	var previous string
	if v.known != nil {
		kept.Seen, previous = v.known.Seen, v.known.SnapshotID
	}
	last, wasSeen := kept.Seen[c.ScheduleID]
	changedMeanwhile := wasSeen && last.SnapshotID != previous && last.Content != kept.Content
	switch {
	case result.state == StateAdded, wasSeen && last.SnapshotID == "":
		c.notify(notice{Type: pageAdded, Page: told})
	case result.reason == reasonContent, changedMeanwhile:
		told.PreviousSnapshotID = cmp.Or(last.SnapshotID, previous)
		c.notify(notice{Type: pageChanged, Page: told})
	}
	c.sight(kept, sighting{SnapshotID: kept.SnapshotID, Content: kept.Content})
}

// notifyRemoved waits for the end of the crawl, when no page can get its place back. A schedule tells of each only once.
func (c *change) notifyRemoved() error {
	if !c.hasWebhook() {
		return nil
	}
	return c.eachItem(StateRemoved, func(item *item) error {
		data, err := c.tx.KnownPage(c.ctx, item.PageID)
		if err != nil || data == "" { // It was told of, and pruned, before the crawl was reopened.
			return err
		}
		kept, err := decode[known](data)
		if err != nil {
			return err
		}
		if last, wasSeen := kept.Seen[c.ScheduleID]; wasSeen && last.SnapshotID == "" {
			return nil
		}
		told := c.pageNoticeOf(kept)
		told.PreviousSnapshotID, told.Reason = kept.SnapshotID, item.Reason
		c.notify(notice{Type: pageRemoved, Page: told})
		c.sight(kept, sighting{})
		return c.saveKnown(item.PageID, kept)
	})
}
