package crawl

import (
	"context"
	"time"

	"semantic-browser/internal/page"
)

// maxResultBytes is soon sent, and never has to wait for memory behind large pages.
const maxResultBytes = 4 << 20

// Job is a crawl whose request has a Scrape.
type Job struct {
	Crawl
	// Kept counts the pages that were read.
	Kept      int
	ExpiresAt time.Time
}

func (m *Manager) jobOf(r *record) Job {
	return Job{Crawl: m.stall.explain(r.Crawl), Kept: r.Counts.kept(), ExpiresAt: r.CreatedAt.Add(retention)}
}

// Job returns one, or fails with not_found.
func (m *Manager) Job(ctx context.Context, id string) (Job, error) {
	record, err := m.record(ctx, id)
	if page.CodeOf(err) == page.CodeNotFound || err == nil && record.Scraping == nil {
		return Job{}, page.Errorf(page.CodeNotFound, "there is no such job; one can be read for %.0f days", retention.Hours()/24)
	} else if err != nil {
		return Job{}, err
	}
	return m.jobOf(record), nil
}

// RunningJobs returns them, newest first.
func (m *Manager) RunningJobs(ctx context.Context) (jobs []Job, _ error) {
	rows, err := m.store.CrawlsWith(ctx, string(StatusRunning), MaxListed)
	for _, row := range rows {
		record, err := decode[record](row.Data)
		if err != nil {
			return nil, err
		}
		if record.Scraping != nil {
			jobs = append(jobs, m.jobOf(record))
		}
	}
	return jobs, err
}

// Results is a job, and some of its documents in the order of their finishing.
type Results struct {
	Job
	Documents [][]byte
	// Next is the position to go on after, or 0 if there are no more so far.
	Next int64
}

// Results returns the documents after a position. A limit of 0 means MaxListed.
func (m *Manager) Results(ctx context.Context, id string, after int64, limit int) (Results, error) {
	job, err := m.Job(ctx, id) // It is read first, so that one that has ended has all of its results.
	if err != nil {
		return Results{}, err
	}
	found, err := m.store.Results(ctx, id, after, listLimit(limit), maxResultBytes)
	if gone := job.Kept - found.Stored; gone > 0 {
		job.Diagnostics.Add("results_deleted", "%d of the pages are no longer stored", gone)
	}
	return Results{Job: job, Documents: found.Documents, Next: found.Next}, err
}
