package crawl

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"semantic-browser/internal/crawl/runevent"
	"semantic-browser/internal/crawl/runevent/projection"
)

const (
	// followInterval feels live, and works whichever replica writes the events.
	followInterval = 100 * time.Millisecond
	// maxViews is how many crawls can be watched at once without replaying their events.
	maxViews = 16
)

// Events yields a crawl's events after a sequence number, and follows them until the crawl ends.
func (m *Manager) Events(ctx context.Context, id string, after int64) iter.Seq2[runevent.Event, error] {
	return func(yield func(runevent.Event, error) bool) {
		for {
			// The status is read first, so the events that follow include the last one.
			row, err := m.store.Crawl(ctx, id)
			for err == nil && after < row.Sequence {
				var events []runevent.Event
				if events, err = m.eventsAfter(ctx, id, after); len(events) == 0 {
					break
				}
				for _, event := range events {
					if after = event.Sequence; !yield(event, nil) {
						return
					}
				}
			}
			if err == nil && row.Status != string(StatusRunning) {
				return
			}
			if err == nil {
				err = sleep(ctx, followInterval)
			}
			if err != nil {
				yield(runevent.Event{}, err)
				return
			}
		}
	}
}

func (m *Manager) eventsAfter(ctx context.Context, id string, after int64) ([]runevent.Event, error) {
	stored, err := m.store.CrawlEvents(ctx, id, after, MaxListed)
	if err != nil {
		return nil, err
	}
	events := make([]runevent.Event, len(stored))
	for i, data := range stored {
		event, err := decode[runevent.Event](data)
		if err != nil {
			return nil, err
		}
		events[i] = *event
	}
	return events, nil
}

// View returns the projection of a crawl's events so far.
func (m *Manager) View(ctx context.Context, id string) (projection.View, error) {
	row, err := m.store.Crawl(ctx, id)
	if err != nil {
		return projection.View{}, err
	}
	view := m.views.of(id)
	view.Lock()
	defer view.Unlock()
	for view.Sequence() < row.Sequence {
		events, err := m.eventsAfter(ctx, id, view.Sequence())
		if err != nil {
			return projection.View{}, err
		}
		if len(events) == 0 {
			break
		}
		view.Apply(events...)
	}
	return view.View(), nil
}

// viewCache holds the projectors that were used last, the latest at the end.
type viewCache struct {
	mu    sync.Mutex
	views []*cachedView
}

type cachedView struct {
	sync.Mutex
	*projection.Projector
	id string
}

func (c *viewCache) of(id string) *cachedView {
	c.mu.Lock()
	defer c.mu.Unlock()
	var view *cachedView
	if i := slices.IndexFunc(c.views, func(view *cachedView) bool { return view.id == id }); i >= 0 {
		view = c.views[i]
		c.views = slices.Delete(c.views, i, i+1)
	} else {
		view = &cachedView{Projector: projection.New(), id: id}
	}
	c.views = append(c.views[max(0, len(c.views)+1-maxViews):], view)
	return view
}
