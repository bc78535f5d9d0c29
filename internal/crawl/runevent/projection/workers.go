package projection

import (
	"slices"

	"semantic-browser/internal/crawl/runevent"
)

// updateWorkers follows who does what. A worker that dies says nothing, so it
// is also freed when its work moves on without it, or the run ends.
func (p *Projector) updateWorkers(e runevent.Event) {
	node, _ := nodeOf(e)
	for i := range p.workers {
		switch w := &p.workers[i]; {
		case e.Class == runevent.ClassRunStatus && e.Status.Final():
			w.rest(runevent.StatusCompleted, e)
		case node != "" && w.NodeID == node:
			w.rest(runevent.StatusPending, e)
		}
	}
	if e.WorkerID == "" {
		return
	}
	i := slices.IndexFunc(p.workers, func(w Worker) bool { return w.ID == e.WorkerID })
	if i < 0 {
		i, p.workers = len(p.workers), append(p.workers, Worker{ID: e.WorkerID, Status: runevent.StatusPending})
	}
	w := &p.workers[i]
	w.UpdatedAt = e.CreatedAt
	switch {
	case e.Class == runevent.ClassToolResult:
		w.Completed++
	case e.Class == runevent.ClassToolFailed:
		w.Failed++
	case e.Status == runevent.StatusRunning:
		w.Status, w.NodeID, w.Title = runevent.StatusRunning, node, e.Title
	}
}

func (w *Worker) rest(status runevent.Status, e runevent.Event) {
	w.Status, w.NodeID, w.Title, w.UpdatedAt = status, "", "", e.CreatedAt
}
