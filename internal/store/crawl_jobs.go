package store

import (
	"context"
	"database/sql"
	"log/slog"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
)

// SharedQueue is the River queue that any replica works on. Any other queue
// belongs to the replica whose id is its name.
const SharedQueue = "crawl"

// isHeld selects the jobs that only one replica can finish.
const isHeld = `(state = 'running' OR state = 'available' AND queue <> '` + SharedQueue + `')`

// holder is the id of that replica.
func (s *Store) holder() string {
	lastTaker := `attempted_by ->> '$[#-1]'`
	if s.dialect == Postgres {
		lastTaker = `attempted_by[cardinality(attempted_by)]`
	}
	return `CASE WHEN queue = '` + SharedQueue + `' THEN ` + lastTaker + ` ELSE queue END`
}

// JobDriver brings River's tables in the catalogue up to date, and returns its driver for them.
func (s *Store) JobDriver(ctx context.Context) (riverdriver.Driver[*sql.Tx], error) {
	var driver riverdriver.Driver[*sql.Tx] = riversqlite.New(s.writer)
	if s.dialect == Postgres {
		driver = riverdatabasesql.New(s.writer)
	}
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	unlock, err := s.Lock(ctx, "migrate")
	if err != nil {
		return nil, err
	}
	defer unlock()
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return nil, explain(err)
	}
	return driver, nil
}

// JobHolder is a replica that holds jobs. While it lives, its Beat changes.
type JobHolder struct {
	Replica string
	Beat    int64
}

// JobHolders lists the replicas that hold jobs.
func (s *Store) JobHolders(ctx context.Context) ([]JobHolder, error) {
	return selectAll(ctx, s.reader, func(h *JobHolder) []any { return []any{&h.Replica, &h.Beat} },
		`SELECT holder, coalesce(beat, 0)
		FROM (SELECT DISTINCT `+s.holder()+` AS holder FROM river_job WHERE `+isHeld+`) AS holders
		LEFT JOIN crawl_replicas ON id = holder`)
}

// Beat shows that a replica lives.
func (s *Store) Beat(ctx context.Context, replica string) error {
	_, err := s.writer.ExecContext(ctx, `INSERT INTO crawl_replicas (id, beat) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET beat = $2`,
		replica, s.now().UnixMicro())
	return explain(err)
}

// FreeJobs makes a replica's jobs available to the others, which
// River's API cannot do. The attempt that it cuts short does not count.
func (s *Store) FreeJobs(ctx context.Context, replica string) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE river_job
		SET queue = $2, state = 'available', attempt = CASE WHEN state = 'running' THEN attempt - 1 ELSE attempt END
		WHERE `+isHeld+` AND `+s.holder()+` = $1`, replica, SharedQueue)
	return explain(err)
}
