package crawl

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
)

const (
	// workers is more than the cores, since most wait for a site or for a shared commit.
	workers = 16
	// jobTimeout covers a page that is fetched, rendered and kept at the slowest pacing.
	jobTimeout = 10 * time.Minute
	// maxSnooze is the longest that River lets a job rest without its leader, who may just have died.
	maxSnooze = 4 * time.Second
	// River's own cooldown of 100 ms would cap a process at 160 pages a second.
	fetchCooldown = 10 * time.Millisecond
	// pollInterval is how soon a rested job, or one from another replica, is noticed.
	pollInterval = 200 * time.Millisecond
	// finishedJobRetention is short because the crawl's own rows tell its story.
	finishedJobRetention = time.Minute
	// stepPriority lets a schedule or a webhook that is due go before the pages that wait.
	stepPriority = river.PriorityDefault + 1
	// repeatInterval keeps a lasting fault in sight, without a line for every worker and poll.
	repeatInterval = time.Minute
)

var errInterrupted = errors.New("the work was interrupted")

type step string

const (
	stepPage     step = "page"
	stepSitemaps step = "sitemaps"
	stepFinalize step = "settle" // as stored jobs name it
)

// job is one step of a crawl. It may run twice, or after the crawl has ended.
type job struct {
	Crawl string `json:"crawl"`
	Step  step   `json:"step"`
	Page  string `json:"page,omitempty"`
}

func (job) Kind() string { return "crawl" }

// timedJob is a job for later. Its time also tells it from an earlier one that runs twice.
type timedJob interface {
	river.JobArgs
	due() time.Time
}

// awaitInQueue has a job for later wait among the available ones, which are taken when they
// are due. River would leave it to its leader, who is slow to be replaced after a crash.
func awaitInQueue(_ context.Context, params *rivertype.JobInsertParams) error {
	params.State = rivertype.JobStateAvailable
	return nil
}

func (m *Manager) newRiver(driver riverdriver.Driver[*sql.Tx]) (*river.Client[*sql.Tx], error) {
	registry := river.NewWorkers()
	river.AddWorker(registry, &worker[job]{manager: m, work: m.work})
	river.AddWorker(registry, &worker[deliveryJob]{manager: m, work: m.deliver})
	river.AddWorker(registry, &worker[scheduleJob]{manager: m, work: m.fire})
	return river.NewClient(driver, &river.Config{
		ID:                          m.replica,
		Queues:                      map[string]river.QueueConfig{m.queue: {MaxWorkers: workers}},
		Workers:                     registry,
		Hooks:                       []rivertype.Hook{river.HookInsertBeginFunc(awaitInQueue)},
		JobTimeout:                  jobTimeout,
		RescueStuckJobsAfter:        jobTimeout + time.Minute,
		FetchCooldown:               fetchCooldown,
		FetchPollInterval:           pollInterval,
		CompletedJobRetentionPeriod: finishedJobRetention,
		Logger:                      slog.New(slog.NewTextHandler(warningWriter{m.retryLogger}, &slog.HandlerOptions{Level: slog.LevelWarn})),
	})
}

// withoutRepeats logs each message once in repeatInterval, whatever its fields.
func withoutRepeats(logger *zap.Logger) *zap.Logger {
	return logger.WithOptions(zap.WrapCore(func(core zapcore.Core) zapcore.Core {
		return zapcore.NewSamplerWithOptions(core, repeatInterval, 1, 0)
	}))
}

// warningWriter passes River's log lines on.
type warningWriter struct{ logger *zap.Logger }

func (w warningWriter) Write(line []byte) (int, error) {
	w.logger.Warn("job queue", zap.String("report", strings.TrimSpace(string(line))))
	return len(line), nil
}

func (m *Manager) enqueue(ctx context.Context, tx *sql.Tx, queue string, jobs ...river.JobArgs) error {
	if len(jobs) == 0 {
		return nil
	}
	params := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		params[i] = river.InsertManyParams{Args: job, InsertOpts: &river.InsertOpts{Queue: queue, Priority: stepPriority}}
		if timed, ok := job.(timedJob); ok {
			params[i].InsertOpts.ScheduledAt, params[i].InsertOpts.Priority = timed.due(), river.PriorityDefault
		}
	}
	if _, err := m.river.InsertManyFastTx(ctx, tx, params); err != nil {
		return fmt.Errorf("queue a crawl's jobs: %w", err)
	}
	return nil
}

type worker[Job river.JobArgs] struct {
	river.WorkerDefaults[Job]
	manager *Manager
	// work returns how long to rest before the job runs again, or 0 if it is done.
	work func(context.Context, Job) (time.Duration, error)
}

// Work never gives a job up, since its crawl could then not end. It is put off instead.
func (w *worker[Job]) Work(ctx context.Context, job *river.Job[Job]) error {
	w.manager.working.Add(1)
	defer w.manager.working.Add(-1)
	rest, err := w.work(limit.WithPriority(ctx, limit.Background), job.Args)
	switch {
	case page.CodeOf(err) == page.CodeNotFound: // The crawl is past its retention, or the schedule was deleted.
		return nil
	case errors.Is(err, context.Canceled):
		return river.JobSnooze(0)
	case err != nil:
		w.manager.stall.note(err)
		w.manager.retryLogger.Error("crawl step failed, and will be tried again", zap.Any("job", job.Args), zap.Error(err))
		return river.JobSnooze(maxSnooze)
	case rest > 0:
		return river.JobSnooze(min(rest, maxSnooze))
	}
	return nil
}

// NextRetry applies after a panic.
func (*worker[Job]) NextRetry(*river.Job[Job]) time.Time { return time.Now().Add(time.Second) }

func (m *Manager) work(ctx context.Context, job job) (time.Duration, error) {
	r, err := m.runOf(ctx, job.Crawl)
	if errors.Is(err, errSealed) {
		_, err = m.stop(ctx, job.Crawl, StatusFailed, errSealed.Message)
	}
	if r == nil {
		return 0, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.ended, cancel)()
	switch job.Step {
	case stepSitemaps:
		return 0, r.readSitemaps(ctx)
	case stepFinalize:
		return 0, r.finalize(ctx)
	default:
		name := <-m.workerNames
		defer func() { m.workerNames <- name }()
		return r.visitPage(ctx, job.Page, name)
	}
}
