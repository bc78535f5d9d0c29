package crawl

import (
	"context"
	"strings"
	"time"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/page"
)

// actionPrefix and a page's id make the id of its action.
const actionPrefix = "action-"

// Resolve answers the action of a page behind a login wall or bot challenge.
// Retry visits the page again, and reopens the crawl if it had ended. Skip
// moves the page from failed to skipped.
func (m *Manager) Resolve(ctx context.Context, id, actionID string, decision runevent.Decision) (Crawl, error) {
	if decision != runevent.DecisionRetry && decision != runevent.DecisionSkip {
		return Crawl{}, page.Errorf(page.CodeInvalidRequest, "decision is %.20q; give retry or skip", decision)
	}
	var crawl *Crawl
	err := m.change(ctx, id, func(c *change) error {
		crawl = &c.Crawl
		item, err := c.item(strings.TrimPrefix(actionID, actionPrefix))
		switch {
		case page.CodeOf(err) == page.CodeNotFound, err == nil && item.ActionID != actionID:
			return page.Errorf(page.CodeNotFound, "the crawl has no open action with that id; its view lists them")
		case err != nil:
			return err
		}
		item.ActionID = ""
		c.emit(c.run().ActionResolved(actionID, item.URL, decision))
		if decision == runevent.DecisionRetry {
			return c.retry(item)
		}
		err = c.move(item, StateSkipped, item.Reason)
		c.emit(c.run().PageDone(item.attempt(""), item.result()))
		return err
	})
	if err != nil {
		return Crawl{}, err
	}
	return *crawl, nil
}

func (c *change) retry(item *item) error {
	if c.Status == StatusCanceled {
		return page.Errorf(page.CodeInvalidRequest, "the crawl was canceled, so nothing can be retried; start another")
	}
	if c.Status != StatusRunning {
		c.Status, c.Error, c.FinishedAt = StatusRunning, "", time.Time{}
		c.emit(c.run().Status(runevent.StatusRunning, c.URL, "reopened to retry a page"))
	}
	return c.again(item)
}
