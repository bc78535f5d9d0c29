package crawl

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"go.uber.org/zap"

	"semantic-browser/internal/crawl/autorender"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

// maxUnfinished is how often a page may be in hand when its process stops,
// before it is taken for the cause.
const maxUnfinished = 10

// visit is one attempt at one page.
type visit struct {
	*run
	item    *item
	address *url.URL
	worker  string

	// The crawl's root and model, as they last stood.
	root  string
	model autorender.Model

	// known is what the site's last crawl kept of the page, or nil, and
	// indexed is the snapshot that the index holds for it now, or "".
	known   *known
	indexed string
	// knownData is known as it is stored.
	knownData string

	// What was learnt of the page, however the attempt ends.
	status    int
	fetchedBy page.Fetcher
	links     []string
	trustedAs *autorender.Group
	// stored is set once a new snapshot of it is.
	stored bool
	// result is the document that a job made of it.
	result *store.Result
}

// outcome is how an attempt ended.
type outcome struct {
	// state is StatePending for an attempt that does not count.
	state  State
	reason string
	// kept is set for a page that is in the index.
	kept *known
	// redirect, or else aliasOf, is the address that stands for this one.
	redirect, aliasOf *url.URL
	textDigest        string
	// transient marks a failure that may pass, and wall names one that a caller may clear.
	transient bool
	wall      string
}

// visitPage makes one attempt, and returns how long to rest before the next, or 0.
func (r *run) visitPage(ctx context.Context, pageID, worker string) (time.Duration, error) {
	if !r.manager.stall.admits() {
		return retryDelay, nil
	}
	v := &visit{run: r, worker: worker}
	if rest, err := v.begin(ctx, pageID); v.item == nil || err != nil {
		return rest, err
	}
	result, err := v.attempt(ctx)
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if err != nil {
		result = v.explain(err)
	}
	rest, err := v.conclude(ctx, result)
	if err == nil && v.stored {
		err = v.shareLabels(ctx, result.kept)
	}
	return rest, err
}

// begin takes the page, unless it is done or its host is paused.
func (v *visit) begin(ctx context.Context, pageID string) (rest time.Duration, err error) {
	err = v.change(ctx, func(c *change) error {
		item, err := c.item(pageID)
		if err != nil || !item.Queued {
			return err
		}
		until, err := c.tx.HostPause(c.ctx, item.address().Host)
		if rest = time.Until(until); err != nil || rest > 0 {
			return err
		}
		item.Attempts++
		item.Unfinished++
		v.item, v.address, v.root, v.model = item, item.address(), c.Root, c.Model
		c.emit(c.run().PageStarted(item.attempt(v.worker)))
		return c.save(item)
	})
	return rest, err
}

func (v *visit) attempt(ctx context.Context) (outcome, error) {
	if v.item.Unfinished > maxUnfinished {
		return outcome{}, page.Errorf(page.CodeInternal, "the server stopped %d times while reading it; exclude it", maxUnfinished)
	}
	if err := v.recall(ctx); err != nil {
		return outcome{}, err
	}
	if err := v.checkRobots(ctx, v.address); err != nil {
		return outcome{}, err
	}
	if v.request.Render == page.RenderAuto && v.model.Since.IsZero() {
		if err := v.inheritModel(ctx); err != nil {
			return outcome{}, err
		}
	}
	return v.read(ctx)
}

func (v *visit) recall(ctx context.Context) (err error) {
	if v.knownData, err = v.manager.store.KnownPage(ctx, v.site, v.item.PageID); err != nil || v.knownData == "" {
		return err
	}
	if v.known, err = decode[known](v.knownData); err != nil {
		return err
	}
	if v.indexed, err = v.heldSnapshot(ctx); err != nil || v.indexed == "" || v.indexed == v.known.SnapshotID {
		return err
	}
	ctx, done := v.manager.memory.Track(ctx)
	defer done()
	return v.adoptIndexed(ctx)
}

// heldSnapshot returns the snapshot that the index holds of a known page, or "". For a crawl that indexes nothing, the store stands in.
func (v *visit) heldSnapshot(ctx context.Context) (string, error) {
	if v.request.Index.IsEnabled() {
		return v.manager.service.IndexedSnapshot(ctx, v.known.IndexedAs, v.request.Index)
	}
	capture, err := v.manager.store.Find(ctx, v.known.SnapshotID)
	if page.CodeOf(err) == page.CodeNotFound {
		return "", nil
	}
	return capture.SnapshotID, err
}

// isCurrent reports whether the index still holds what the last crawl kept, as this crawl would keep it.
func (v *visit) isCurrent() bool {
	return v.known != nil && v.indexed == v.known.SnapshotID && v.known.Settings == v.request.settings()
}

// leave is the outcome of a page that does not belong in the index.
func (v *visit) leave(reason string) outcome {
	if v.known != nil {
		return outcome{state: StateRemoved, reason: reason}
	}
	return outcome{state: StateSkipped, reason: reason}
}

var transientCodes = []page.Code{
	page.CodeTargetUnreachable, page.CodeTimeout, page.CodeBrowserCrashed, page.CodeBusy,
	page.CodeRateLimited, page.CodeIndexUnavailable, page.CodeInternal,
}

func (v *visit) explain(err error) outcome {
	failure := page.Public(err)
	reason := reasonf(string(failure.Code), "%s", failure.Message)
	switch {
	case errors.Is(err, errPaused), v.manager.stall.note(err):
		return outcome{state: StatePending, reason: reason}
	case errors.Is(err, errDisallowed):
		return v.disallowed(err)
	case errors.Is(err, errAuxiliary), failure.Code == page.CodeUnsupportedContent && v.known == nil:
		return outcome{state: StateSkipped, reason: reason}
	case failure.Code == page.CodeInternal:
		v.manager.logger.Error("crawled page failed", zap.String("crawl", v.id), zap.String("page", v.item.PageID), zap.Error(err))
	}
	return outcome{state: StateFailed, reason: reason, transient: slices.Contains(transientCodes, failure.Code)}
}

// disallowed is the outcome of a page that robots.txt forbids, or that redirects to one, as to a login.
func (v *visit) disallowed(err error) outcome {
	result := v.leave(reasonf("robots", "%s", page.Public(err).Message))
	barred, redirects := errors.AsType[barredError](err)
	vanished := v.item.Unlinked && !v.item.LeftBehind
	switch {
	case barred.temporary, redirects && vanished:
		result.state = StateSkipped // It may be back, as after maintenance.
		v.recallLinks()
	}
	return result
}

// refusal returns the outcome of a reply that is not the page, or nil.
func (v *visit) refusal(snapshot *page.Snapshot) *outcome {
	status := snapshot.Page.Status
	answer := reasonf("http_status", "the site answered %d %s", status, http.StatusText(status))
	isRevalidated := status == http.StatusNotModified && v.mayRevalidate()
	switch {
	case snapshot.Diagnostics.Has(page.DiagnosticBotChallenge):
		return walled(page.DiagnosticBotChallenge, "the site asks for proof of a human; have it admit "+product+", then retry")
	case snapshot.Diagnostics.Has(page.DiagnosticLoginWall), status == http.StatusUnauthorized:
		return walled(page.DiagnosticLoginWall, "the page needs a login; crawl with its cookies or headers, or open it to this server and retry")
	case status == http.StatusNotFound || status == http.StatusGone:
		if v.known != nil {
			return new(v.leave(answer))
		}
		return &outcome{state: StateFailed, reason: answer}
	case status >= http.StatusMultipleChoices && !isRevalidated:
		return &outcome{state: StateFailed, reason: answer, transient: isTransient(status)}
	case v.item.Unlinked:
		if moved := v.redirection(snapshot); v.item.LeftBehind && moved != nil && moved.state == StateRemoved {
			return &outcome{state: StateRemoved, reason: moved.reason}
		}
		return &outcome{state: StateSkipped, reason: "unlinked: nothing links to it any more, but it still answers, so it stays"}
	}
	return v.redirection(snapshot)
}

func walled(kind, message string) *outcome {
	return &outcome{state: StateFailed, reason: reasonf(kind, "%s", message), wall: kind}
}

// maxHops ends a site that sends each visit on to yet another address.
const maxHops = 5

var temporaryRedirects = []int{http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect}

// isTemporary also holds for an error page that sends its visitor on.
func isTemporary(hop page.Redirect) bool {
	return slices.Contains(temporaryRedirects, hop.Status) || isTransient(hop.Status)
}

// redirection returns the outcome of a page that turned out to be another, or nil.
func (v *visit) redirection(snapshot *page.Snapshot) *outcome {
	target, err := page.ParseURL(page.NormalizeURL(snapshot.URL()))
	if err != nil || page.IDOf(target.String()) == v.item.PageID || v.request.isBatch() {
		return nil
	}
	// A page that only adds to its own address, as a client-side router does, is still the page.
	if len(snapshot.Page.Redirects) == 0 && v.item.Hops > 0 {
		return nil
	}
	if v.item.Hops >= maxHops {
		return &outcome{state: StateFailed, reason: "redirect: every address that it leads to redirects again"}
	}
	result := v.leave(reasonf("redirect", "it leads to %s", target))
	if slices.ContainsFunc(snapshot.Page.Redirects, isTemporary) {
		result.state = StateSkipped // It may be back, as after maintenance.
		// A start that redirects moves the whole crawl.
		if v.root != "" {
			v.recallLinks()
		}
	}
	result.redirect = target
	return &result
}

// recallLinks adds the links that the page had in the last crawl. Those of a page
// that was not seen whole must not seem to have vanished.
func (v *visit) recallLinks() {
	if v.known != nil && !v.item.Unlinked {
		v.links = withoutAnchors(slices.Concat(v.links, v.known.Links))
	}
}
