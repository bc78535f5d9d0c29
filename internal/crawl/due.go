package crawl

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// NextJob returns when the earliest unfinished job is due, or the zero time if there is none.
// All that a Manager does unasked is such a job, so it need not run until then.
func (m *Manager) NextJob(ctx context.Context) (time.Time, error) {
	list, err := m.river.JobList(ctx, river.NewJobListParams().
		States(rivertype.JobStateAvailable, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled).
		OrderBy(river.JobListOrderByScheduledAt, river.SortOrderAsc).First(1))
	if err != nil || len(list.Jobs) == 0 {
		return time.Time{}, err
	}
	return list.Jobs[0].ScheduledAt, nil
}
