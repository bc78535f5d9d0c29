package store_test

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"semantic-browser/internal/store"
)

func TestNoStatementOnThePathOfOnePageScansATable(t *testing.T) {
	s := newRig(t)
	statements := map[string]bool{}
	recorded := sql.OpenDB(recorder{
		driver: s.DB().Driver(), source: cmp.Or(s.config.DatabaseURL, filepath.Join(s.config.Dir, "catalogue.db")), seen: statements,
	})
	defer recorded.Close()
	restore := s.Through(recorded)
	serveOnePage(t, s)
	restore()

	require.Greater(t, len(statements), 25)
	scans := sqliteScans
	if s.Dialect() == store.Postgres {
		scans = postgresScans
	}
	for statement := range statements {
		assert.Empty(t, scans(t, s.DB(), statement), statement)
	}
	assert.NotEmpty(t, scans(t, s.DB(), `SELECT id FROM snapshots WHERE title = $1`), "the check can fail")
}

// serveOnePage makes every call that a request can.
func serveOnePage(t *testing.T, s rig) {
	ctx, record := t.Context(), visit("p", "s1", 0, entity("ada", 1))
	succeed := func(results ...any) {
		err, _ := results[len(results)-1].(error)
		require.NoError(t, err)
	}
	s.save(record)
	s.sync()
	s.history("p")
	s.indexed("p")
	capture := s.find("p")
	succeed(s.Before(ctx, capture))
	succeed(s.Entries(ctx, store.Selection{Pending: true, Sizes: store.LargePages, Pages: 1}))
	succeed(s.CountPending(ctx, store.Collection{Kind: "pages", Name: "pages"}, 10))
	succeed(s.CountPending(ctx, store.Collection{Kind: "entities", Name: "entities"}, 10))
	succeed(s.CountUnembedded(ctx, 10))
	succeed(s.Unembedded(ctx, "", 10))
	succeed(s.Vectors(ctx, "p"))
	succeed(s.Reusable(ctx, "key", day))
	succeed(s.SetAnalysis(ctx, record.Analysis))
	succeed(s.DeletePage(ctx, "p"))
	_, err := s.Snapshot(ctx, capture)
	require.Error(t, err)
	s.swap("session", "{}", true)
	succeed(s.SaveArtifact(ctx, "app", []byte("{}"), map[string][]byte{"a": {1}}))
	succeed(s.ArtifactManifest(ctx, "app"))
	succeed(s.ArtifactFile(ctx, "app", "a"))
	succeed(s.DeleteArtifact(ctx, "app"))
}

// sqliteScans returns the steps that read a whole table or index, or all of a server's pending entries.
func sqliteScans(t *testing.T, db *sql.DB, statement string) []string {
	steps := lastColumn(t, db, "EXPLAIN QUERY PLAN "+statement, make([]any, countParameters(statement))...)
	return slices.DeleteFunc(steps, func(step string) bool {
		return !strings.HasPrefix(step, "SCAN") && !strings.Contains(step, "AUTOMATIC") && !strings.HasSuffix(step, "(server=?)") ||
			strings.Contains(step, "json_each")
	})
}

// postgresScans forbids what the planner would rightly choose for tables this small, and returns the scans that remain.
func postgresScans(t *testing.T, db *sql.DB, statement string) (scans []string) {
	db.SetMaxOpenConns(1)
	_, err := db.ExecContext(t.Context(), `SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
		SET plan_cache_mode = force_generic_plan; PREPARE planned AS `+statement)
	require.NoError(t, err)
	steps := lastColumn(t, db, fmt.Sprintf("EXPLAIN EXECUTE planned(NULL%s)", strings.Repeat(", NULL", countParameters(statement)-1)))
	_, err = db.ExecContext(t.Context(), `DEALLOCATE planned`)
	require.NoError(t, err)
	for i, step := range steps {
		usesIndex := strings.Contains(step, "Index Scan") || strings.Contains(step, "Index Only Scan")
		if strings.Contains(step, "Seq Scan") || usesIndex && (i+1 == len(steps) || !strings.Contains(steps[i+1], "Index Cond")) {
			scans = append(scans, step)
		}
	}
	return scans
}

func countParameters(statement string) int {
	parameters := regexp.MustCompile(`\$\d+`).FindAllString(statement, -1)
	slices.Sort(parameters)
	return len(slices.Compact(parameters))
}

func lastColumn(t *testing.T, db *sql.DB, query string, args ...any) (values []string) {
	rows, err := db.QueryContext(t.Context(), query, args...)
	require.NoError(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	require.NoError(t, err)
	for rows.Next() {
		var value string
		require.NoError(t, rows.Scan(slices.Repeat([]any{&value}, len(columns))...))
		values = append(values, value)
	}
	require.NoError(t, rows.Err())
	return values
}

// recorder is a connector that notes every statement.
type recorder struct {
	driver driver.Driver
	source string
	seen   map[string]bool
}

func (r recorder) Driver() driver.Driver { return r.driver }

func (r recorder) Connect(context.Context) (driver.Conn, error) {
	conn, err := r.driver.Open(r.source)
	if err != nil {
		return nil, err
	}
	return recordedConn{conn, conn.(driver.ConnBeginTx), r.seen}, nil
}

// recordedConn hides the driver's short cuts, so that every statement is prepared.
type recordedConn struct {
	driver.Conn
	driver.ConnBeginTx
	seen map[string]bool
}

func (c recordedConn) Prepare(statement string) (driver.Stmt, error) {
	c.seen[statement] = true
	return c.Conn.Prepare(statement)
}
