package crawl

import (
	"context"
	"time"

	"semantic-browser/internal/store"
)

const (
	// maxSchedules bounds the work that starts by itself.
	maxSchedules = 1000
	// keptRuns keeps a schedule of every minute from storing a month of crawls, each with a row for every page.
	keptRuns = 100
)

// Schedule is a crawl that is repeated.
type Schedule struct {
	ID string `json:"id"`
	Summary
	CreatedAt   time.Time `json:"createdAt"`
	NextRunAt   time.Time `json:"nextRunAt"`
	LastCrawlID string    `json:"lastCrawlId"`
	Runs        int       `json:"runs"`
	// SkippedRuns counts the times at which the last crawl was still running.
	SkippedRuns int `json:"skippedRuns"`
}

// ScheduleList is some of the schedules, newest first, and how many there are.
type ScheduleList struct {
	Schedules []Schedule `json:"items"`
	Total     int        `json:"total"`
}

// Schedules returns schedules, newest first. A limit of 0 means MaxListed.
func (m *Manager) Schedules(ctx context.Context, limit, offset int) (ScheduleList, error) {
	rows, total, err := m.store.Schedules(ctx, listLimit(limit), max(offset, 0))
	if err != nil {
		return ScheduleList{}, err
	}
	list := ScheduleList{Schedules: make([]Schedule, len(rows)), Total: total}
	for i, row := range rows {
		schedule, err := decode[Schedule](row)
		if err != nil {
			return ScheduleList{}, err
		}
		list.Schedules[i] = *schedule
	}
	return list, nil
}

// DeleteSchedule ends a schedule. A crawl of it that is running goes on. It fails with not_found.
func (m *Manager) DeleteSchedule(ctx context.Context, id string) error {
	return m.store.DeleteSchedule(ctx, id)
}

// startSchedule stores a schedule together with its first crawl, and returns that.
func (m *Manager) startSchedule(ctx context.Context, request *sealedRequest) (first Crawl, err error) {
	if _, total, err := m.store.Schedules(ctx, 0, 0); err != nil {
		return Crawl{}, err
	} else if total >= maxSchedules {
		return Crawl{}, invalid("there are %d schedules, which is the limit; delete one that GET /v1/schedules lists", total)
	}
	schedule := &Schedule{ID: newID(), Summary: request.summary(), CreatedAt: time.Now().UTC()}
	err = m.store.CreateSchedule(ctx, schedule.ID, schedule.CreatedAt, encode(request), func(tx *store.ScheduleTx) (err error) {
		first, err = m.runSchedule(ctx, tx, schedule, request)
		return err
	})
	return first, err
}

// scheduleJob is one turn of a schedule.
type scheduleJob struct {
	Schedule string    `json:"schedule"`
	At       time.Time `json:"at"`
}

func (scheduleJob) Kind() string     { return "schedule" }
func (j scheduleJob) due() time.Time { return j.At }

func (m *Manager) fire(ctx context.Context, job scheduleJob) (time.Duration, error) {
	return 0, m.store.ChangeSchedule(ctx, job.Schedule, func(tx *store.ScheduleTx) error {
		schedule, err := decode[Schedule](tx.Data)
		if err != nil || !schedule.NextRunAt.Equal(job.At) { // The turn has been taken.
			return err
		}
		request, err := decode[sealedRequest](tx.Request)
		if err == nil {
			_, err = m.runSchedule(ctx, tx, schedule, request)
		}
		return err
	})
}

// runSchedule queues the next turn, and starts a crawl unless one is running.
// Of the turns that passed while no server ran, only one is made up for.
func (m *Manager) runSchedule(ctx context.Context, tx *store.ScheduleTx, schedule *Schedule, request *sealedRequest) (started Crawl, err error) {
	after := time.Now()
	if after.Before(schedule.NextRunAt) { // The database's clock may be ahead.
		after = schedule.NextRunAt
	}
	if schedule.NextRunAt, err = nextRun(request.Schedule, after); err != nil {
		return Crawl{}, err
	}
	running, err := tx.HasCrawl(ctx, string(StatusRunning))
	if err != nil {
		return Crawl{}, err
	}
	if running {
		schedule.SkippedRuns++
	} else {
		if started, err = m.launch(ctx, tx, request, schedule.ID); err != nil {
			return Crawl{}, err
		}
		schedule.Runs, schedule.LastCrawlID = schedule.Runs+1, started.ID
	}
	if err := tx.KeepCrawls(ctx, keptRuns); err != nil {
		return Crawl{}, err
	}
	tx.Data = encode(schedule)
	return started, m.enqueue(ctx, tx.SQL(), store.SharedQueue, scheduleJob{Schedule: schedule.ID, At: schedule.NextRunAt})
}
