package crawl

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"go.uber.org/zap"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store"
)

const (
	heartbeat = time.Second
	// maxMissedBeats is how long a replica may be silent before its jobs are taken
	// up. River alone would wait for jobTimeout. A mistake costs only a second visit.
	maxMissedBeats = 5
	// retention is how long a finished crawl, its pages and its events can be read.
	retention = 30 * 24 * time.Hour
	// stopTimeout is for jobs to notice that they were canceled.
	stopTimeout = 10 * time.Second
	// probeName is that of no replica, so its beat keeps no jobs held.
	probeName = "probe"
)

// Run works on crawls until ctx ends. Jobs in hand are then put back.
func (m *Manager) Run(ctx context.Context) error {
	client, err := m.startWorkers(ctx)
	if client == nil {
		return err
	}
	var tidied time.Time
	missed := map[store.JobHolder]int{}
	for sleep(ctx, heartbeat) == nil {
		err := errors.Join(m.rescue(ctx, missed), m.endFinishedRuns(ctx), m.probeDisk(ctx))
		if time.Since(tidied) > time.Hour {
			tidied = time.Now()
			err = errors.Join(err, m.store.DeleteCrawlsBefore(ctx, tidied.Add(-retention), string(StatusRunning)))
		}
		if err != nil && ctx.Err() == nil {
			m.stall.note(err)
			m.retryLogger.Error("crawl maintenance failed", zap.Error(err))
		}
	}
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	return client.StopAndCancel(stopping)
}

// startWorkers keeps trying, so that a server whose disk is full still answers
// readers. It returns no client if ctx ends first.
func (m *Manager) startWorkers(ctx context.Context) (*river.Client[*sql.Tx], error) {
	for {
		// The client that works is made here, when its queue is known.
		client, err := m.newRiver(m.river.Driver())
		if err != nil {
			return nil, fmt.Errorf("open the job queue: %w", err)
		}
		if err = client.Start(context.WithoutCancel(ctx)); err == nil {
			return client, nil
		}
		m.retryLogger.Error("the job queue cannot start, so crawls wait", zap.Error(err))
		m.stall.note(m.probeDisk(ctx))
		if sleep(ctx, maxSnooze) != nil {
			return nil, nil
		}
	}
}

// rescue shows that this replica lives, and frees the jobs of those that do not.
// It counts in missed how often it has seen each one's beat, so clocks need not agree.
func (m *Manager) rescue(ctx context.Context, missed map[store.JobHolder]int) error {
	holders, err := m.store.JobHolders(ctx)
	if err != nil {
		return err
	}
	maps.DeleteFunc(missed, func(holder store.JobHolder, _ int) bool { return !slices.Contains(holders, holder) })
	var errs []error
	// An idle replica is silent, so it also frees its own jobs whose end it failed to record.
	if m.working.Load() > 0 || m.queue == m.replica {
		errs = append(errs, m.store.Beat(ctx, m.replica))
	}
	for _, holder := range holders {
		if missed[holder]++; missed[holder] >= maxMissedBeats {
			m.logger.Info("taking up the jobs of a silent replica", zap.String("replica", holder.Replica))
			errs = append(errs, m.store.FreeJobs(ctx, holder.Replica))
		}
	}
	return errors.Join(errs...)
}

// probeDisk writes to the store if a crawl runs and no job is in hand. River
// hands out none on a full disk, and tells only the log.
func (m *Manager) probeDisk(ctx context.Context) error {
	if m.working.Load() > 0 {
		return nil
	}
	running, err := m.store.HasCrawl(ctx, string(StatusRunning))
	if err != nil || !running {
		return err
	}
	return m.store.Beat(ctx, probeName)
}

// endFinishedRuns notices the crawls that another replica ended.
func (m *Manager) endFinishedRuns(ctx context.Context) (err error) {
	for id := range m.runs.Range {
		crawl, getErr := m.Get(ctx, id.(string))
		if getErr != nil && page.CodeOf(getErr) != page.CodeNotFound {
			err = getErr
		} else if crawl.Status != StatusRunning {
			m.endRun(id.(string))
		}
	}
	return err
}
