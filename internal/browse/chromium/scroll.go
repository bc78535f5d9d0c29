package chromium

import (
	"context"
	"time"
)

// revealTimeout is more than the stops of script/scroll.js take.
const revealTimeout = 8 * time.Second

// scroll goes down the page step by step, and lets it settle after each.
func (s *session) scroll(ctx context.Context) error {
	if s.navigation().file != nil {
		return nil
	}
	s.scrolled = true
	reader, err := s.newReader(ctx, s.tab.mainFrame)
	if err == nil {
		err = reader.openClosedRoots(ctx)
	}
	steps := 0
	for moved := true; err == nil && moved && steps < s.plan.scroll; steps++ {
		s.forgetPolls()
		if moved, err = ask[bool](ctx, reader, "scrollStep", pageLimits); err == nil && !moved {
			s.note("scroll_ended", "the page's end was reached after %d of %d steps", steps, s.plan.scroll)
			return nil
		} else if err == nil {
			err = s.await(ctx, whenParsed(s.settled()))
		}
	}
	if err != nil {
		s.note("scroll_limit", "scrolling was cut short in step %d of %d; the page may have more", max(steps, 1), s.plan.scroll)
	} else {
		s.note("scroll_limit", "scrolling stopped at the limit of %d steps; the page may have more", steps)
	}
	return ctx.Err()
}

// forgetPolls lets each step ask the same URL for more.
func (s *session) forgetPolls() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.traffic.repeats)
}

// keepScrolledRows makes the rows that a list has dropped part of the page again.
func (s *session) keepScrolledRows(ctx context.Context, reader *reader, found *notes) error {
	rows, err := ask[struct {
		Collected int `json:"collected"`
		Lost      int `json:"lost"`
	}](ctx, reader, "endScroll", pageLimits)
	if rows.Collected > 0 {
		found.add("list_recycled", "a list reuses its rows; %d were collected while scrolling", rows.Collected)
	}
	if rows.Lost > 0 {
		found.add("partial_capture", "the page dropped %d rows that scrolling had shown", rows.Lost)
	}
	return err
}

// reveal scrolls to what may fade in, and reports whether anything did.
func (s *session) reveal(ctx context.Context, reader *reader, found *notes) bool {
	if s.halted || s.tab.show(ctx) != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, revealTimeout)
	defer cancel()
	result, err := ask[struct {
		Any       bool `json:"any"`
		Unvisited int  `json:"unvisited"`
	}](ctx, reader, "reveal")
	if err != nil || result.Unvisited > 0 {
		found.add("partial_capture", "not all that may fade in on scrolling was scrolled to")
	}
	return result.Any
}
