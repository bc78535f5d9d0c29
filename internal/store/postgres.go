package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	// postgresConnections and a few more for locks let five replicas share Postgres's default 100.
	postgresConnections = 16
	// postgresConnectTimeout reports an address that swallows packets, which TCP would try for minutes.
	postgresConnectTimeout = 10 * time.Second
	// postgresKeepalive has the server free a vanished replica's locks in a minute, not two hours.
	postgresKeepalive = `SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3`
)

// postgres holds the connections that the stores of all tenants share.
type postgres struct {
	pool *pgxpool.Pool
	// locker holds the locks apart, so that those who wait cannot starve the one who works.
	locker *sql.DB
	turns  turns
}

func (s *Store) connectPostgres(address string) error {
	if !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return errors.New("SB_DATABASE_URL must start with postgres://; leave it out for SQLite")
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// The cause quotes the URL, and cannot be sure to hide the password in a malformed one.
		return errors.New("SB_DATABASE_URL is malformed; check its parameters and the files that they name, " +
			"and percent-encode any special character in the password")
	}
	config.MaxConns = postgresConnections
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, postgresConnectTimeout)
	// A prepared statement belongs to one session and one schema's types. Under a pooler such
	// as PgBouncer the next transaction has another session, and with tenants another schema.
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeExec
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, postgresKeepalive)
		return err
	}
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return err
	}
	s.dialect = Postgres
	s.postgres = &postgres{pool: pool, locker: stdlib.OpenDB(*config.ConnConfig, stdlib.OptionAfterConnect(config.AfterConnect))}
	s.postgres.locker.SetMaxIdleConns(lockedTenants) // Each open tenant takes a lock every few seconds.
	s.writer = stdlib.OpenDBFromPool(pool)
	s.reader = s.writer
	return nil
}

// openSchema returns a handle that sees only a quoted schema, and takes at most half of the connections.
func (p *postgres) openSchema(schema string) *sql.DB {
	db := sql.OpenDB(schemaConnector{stdlib.GetPoolConnector(p.pool), schema})
	db.SetMaxOpenConns(postgresConnections / 2)
	db.SetMaxIdleConns(0) // They wait in the pool.
	return db
}

func (p *postgres) close() error {
	p.pool.Close()
	return p.locker.Close()
}
