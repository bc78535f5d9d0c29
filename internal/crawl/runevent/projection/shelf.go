package projection

import (
	"maps"
	"slices"

	"semantic-browser/internal/crawl/runevent"
)

// perStatus is how many items of one status a list shows: more than anyone
// scrolls through. Statuses do not compete, so no run of good pages pushes out
// a failure or an open question.
const perStatus = 100

// shelf holds the items of one list. It shows the latest of what has ended and
// the earliest of what is open. What is open but not shown waits its turn; of
// what has ended and is not shown, only the id and status are kept.
type shelf[T any] struct {
	// log says that items never change, so that all of them count as ended.
	log bool
	// rooted says that the first item is always shown.
	rooted bool

	slots   []*slot[T]
	byID    map[string]*slot[T]
	gone    map[string]runevent.Status
	dropped Counts
	// tidyAt is the length at which to tidy next.
	tidyAt int
}

type slot[T any] struct {
	id     string
	status runevent.Status
	item   T
}

func (s *shelf[T]) knows(id string) bool {
	_, gone := s.gone[id]
	return gone || s.byID[id] != nil
}

// put sets an item's status and returns the item, which is new if it was not on the shelf.
func (s *shelf[T]) put(id string, status runevent.Status) (item *T, isNew bool) {
	if s.byID == nil {
		s.byID, s.gone, s.dropped = map[string]*slot[T]{}, map[string]runevent.Status{}, Counts{}
	}
	if found := s.byID[id]; found != nil {
		found.status = status
		return &found.item, false
	}
	if len(s.slots) >= s.tidyAt {
		s.tidy()
	}
	if last, returned := s.gone[id]; returned {
		s.dropped[last]--
		delete(s.gone, id)
	}
	added := &slot[T]{id: id, status: status}
	s.slots, s.byID[id] = append(s.slots, added), added
	return &added.item, true
}

// tidy drops what has ended and is not shown. Doubling the interval keeps its cost linear.
func (s *shelf[T]) tidy() {
	shown := s.shown()
	kept := make([]*slot[T], 0, len(s.slots))
	for i, slot := range s.slots {
		if shown[i] || !s.ended(slot) {
			kept = append(kept, slot)
			continue
		}
		delete(s.byID, slot.id)
		s.dropped[slot.status]++
		if !s.log {
			s.gone[slot.id] = slot.status
		}
	}
	s.slots, s.tidyAt = kept, 2*max(len(kept), perStatus)
}

func (s *shelf[T]) ended(slot *slot[T]) bool { return s.log || slot.status.Final() }

func (s *shelf[T]) shown() []bool {
	shown, count := make([]bool, len(s.slots)), Counts{}
	offer := func(i int, status runevent.Status) {
		count[status]++
		isRoot := i == 0 && s.rooted
		shown[i] = isRoot || count[status] <= perStatus
	}
	for i, slot := range s.slots {
		if !s.ended(slot) {
			offer(i, slot.status)
		}
	}
	for i, slot := range slices.Backward(s.slots) {
		if s.ended(slot) {
			offer(i, slot.status)
		}
	}
	return shown
}

// list returns copies of the items to show, never nil, and counts the others.
func (s *shelf[T]) list() ([]T, Counts) {
	items, omitted := []T{}, Counts{}
	maps.Copy(omitted, s.dropped)
	for i, shown := range s.shown() {
		if slot := s.slots[i]; shown {
			items = append(items, slot.item)
		} else {
			omitted[slot.status]++
		}
	}
	maps.DeleteFunc(omitted, func(_ runevent.Status, count int) bool { return count == 0 })
	return items, omitted
}
