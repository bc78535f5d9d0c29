package crawl

import (
	"context"
	"net/http"
	"time"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/crawl/scope"
	"semantic-browser/internal/store"
)

const (
	// maxFailures gets a page past a passing fault. One that was told to slow down has twice as many.
	maxFailures = 3
	// retryDelay, times the failures so far, is the rest before the next attempt.
	retryDelay = time.Second
)

// conclude records an attempt, and returns how long to rest before the next, or 0.
func (v *visit) conclude(ctx context.Context, result outcome) (rest time.Duration, err error) {
	root := v.rootOrGuess()
	within, err := v.within(root)
	if err != nil {
		return 0, err
	}
	found := v.standIns(within, result)
	if v.request.followsLinks() {
		found = append(found, v.candidates(within, v.item, v.links)...)
	}
	delay, admitted := v.delayFor(v.address), false
	err = v.change(ctx, func(c *change) error {
		item, err := c.item(v.item.PageID)
		if err != nil || !item.Queued { // The crawl was canceled, or another job got there first.
			return err
		}
		item.Unfinished, item.Status, item.FetchedBy = 0, v.status, v.fetchedBy
		if rest = v.restAfter(item, result); rest > 0 {
			c.emit(c.run().PageFailed(item.attempt(v.worker), runevent.StatusPending, result.reason))
			return c.save(item)
		}
		if c.Root == "" && result.redirect == nil {
			v.settle(c, root, delay)
		}
		if err := v.remember(c, result); err != nil {
			return err
		}
		if err := v.report(c, item, result); err != nil {
			return err
		}
		admitted = true
		return c.admit(found)
	})
	if admitted && err == nil && v.request.followsLinks() {
		v.seen.add(v.links...)
	}
	return rest, err
}

// settle fixes what the start page decides. Each page of a list is a start, and the slowest host sets the pace.
func (v *visit) settle(c *change, root string, delay time.Duration) {
	if c.Delay = max(c.Delay, delay); !v.request.isList() {
		c.Root = root
		c.noteWithheld(root)
	}
	if v.request.readsSitemaps() {
		c.ReadingSitemaps, c.jobs = true, append(c.jobs, job{Crawl: c.ID, Step: stepSitemaps})
	}
}

// standIns returns the page that a redirect or an alias leads to, if it belongs in the crawl.
func (v *visit) standIns(within bounds, result outcome) []candidate {
	target := result.redirect
	if target == nil {
		target = result.aliasOf
	}
	if target == nil {
		return nil
	}
	found := v.candidate(within, v.item, target)
	if v.root == "" { // Wherever the start leads is the start.
		found = candidate{item: newItem(target.String(), 0)}
	} else if within.Judge(target) == scope.Outside {
		return nil
	}
	found.Depth, found.Hops = v.item.Depth, v.item.Hops+1
	if result.redirect == nil && v.item.Hops > 0 {
		found.Hops = 0 // A chain of aliases counts towards MaxPages, or it might never end.
	}
	return []candidate{found}
}

func (v *visit) restAfter(item *item, result outcome) time.Duration {
	if result.state == StatePending {
		return retryDelay
	}
	allowed := maxFailures
	if v.status == http.StatusTooManyRequests {
		allowed *= 2
	}
	if result.transient {
		if item.Failures++; item.Failures < allowed {
			return time.Duration(item.Failures) * retryDelay
		}
	}
	return 0
}

func (v *visit) remember(c *change, result outcome) error {
	kept := result.kept
	if kept == nil {
		return nil
	}
	kept.Root, kept.Index, kept.Mode, kept.Labels = c.Root, v.request.Index.Name(), v.request.Mode, v.request.Labels
	v.notifyKept(c, result)
	if !v.request.isList() {
		c.noteRoutes(kept.Routes)
	}
	if encode(kept) == v.knownData {
		return nil
	}
	return c.saveKnown(v.item.PageID, kept)
}

func (c *change) saveKnown(pageID string, kept *known) error {
	return c.tx.SaveKnownPage(c.ctx, store.KnownPage{PageID: pageID, URL: kept.URL, DuplicateKey: kept.DuplicateKey, Data: encode(kept)})
}

// report gives the page its final state.
func (v *visit) report(c *change, item *item, result outcome) error {
	state, reason := result.state, result.reason
	// A page that this crawl reads twice is still new, or changed, since the last crawl.
	if item.Before == StateAdded && state.isKept() {
		state, reason = StateAdded, ""
	} else if item.Before == StateChanged && state == StateUnchanged {
		state, reason = StateChanged, reasonContent
	}
	item.TrustedAs, item.TextDigest, item.AliasOf = v.trustedAs, result.textDigest, ""
	mayHidePages := result.transient || v.known != nil || item.Depth == 0
	item.Doubtful = state == StateFailed && !item.LeftBehind && mayHidePages
	if result.kept != nil {
		item.SnapshotID, item.Title = result.kept.SnapshotID, runevent.Clip(result.kept.Title, maxTitleLetters)
	}
	if state != StateChanged {
		item.PreviousSnapshotID = ""
	} else if item.PreviousSnapshotID == "" && v.known != nil {
		item.PreviousSnapshotID = v.known.SnapshotID
	}
	if result.aliasOf != nil {
		item.AliasOf = newItem(result.aliasOf.String(), 0).PageID
	}
	if result.wall != "" {
		item.ActionID = actionPrefix + item.PageID
	}
	if err := c.move(item, state, reason); err != nil {
		return err
	}
	if err := v.saveResult(c, item); err != nil {
		return err
	}

	attempt := item.attempt(v.worker)
	switch {
	case result.wall != "":
		c.emit(c.run().PageFailed(attempt, runevent.StatusBlocked, reason))
		c.emit(c.run().ActionRequired(item.ActionID, item.URL, result.wall, reason))
	case state == StateFailed:
		c.emit(c.run().PageFailed(attempt, runevent.StatusFailed, reason))
	default:
		c.emit(c.run().PageDone(attempt, item.result()))
	}
	if c.wasTrustedWrongly(item) { // The model was proved wrong in the meantime.
		return c.again(item)
	}
	return nil
}

// maxTitleLetters is more than a browser's tab or a search result shows.
const maxTitleLetters = 300
