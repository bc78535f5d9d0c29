package store

import (
	"context"
	"database/sql/driver"
	"errors"

	"github.com/jackc/pgx/v5/stdlib"
)

// schemaConnector confines shared connections to one schema. It sets the search path for each transaction, and
// gives a lone statement a transaction, since a session's setting would pass to the next user of a pooler.
type schemaConnector struct {
	driver.Connector
	schema string
}

func (c schemaConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &schemaConn{shared: conn.(*stdlib.Conn), schema: c.schema}, nil
}

type schemaConn struct {
	shared *stdlib.Conn
	schema string
}

func (c *schemaConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.shared.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	if _, err := c.shared.ExecContext(ctx, `SET LOCAL search_path = `+c.schema, nil); err != nil {
		_ = tx.Rollback() // The pool drops a connection on which that fails.
		return nil, err
	}
	return tx, nil
}

func (c *schemaConn) inTransaction() bool { return c.shared.Conn().PgConn().TxStatus() != 'I' }

// IsValid keeps a connection that a canceled call has broken from going straight to one that waits.
func (c *schemaConn) IsValid() bool { return !c.shared.Conn().IsClosed() && !c.inTransaction() }

// enter begins a transaction unless one is open. End commits such a one, or rolls it back after a failure.
func (c *schemaConn) enter(ctx context.Context) (end func(error) error, err error) {
	if c.inTransaction() {
		return func(err error) error { return err }, nil
	}
	tx, err := c.BeginTx(ctx, driver.TxOptions{})
	return func(err error) error {
		if err != nil {
			_ = tx.Rollback()
			return err
		}
		return tx.Commit()
	}, err
}

func (c *schemaConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	end, err := c.enter(ctx)
	if err != nil {
		return nil, err
	}
	result, err := c.shared.ExecContext(ctx, query, args)
	return result, end(err)
}

func (c *schemaConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	end, err := c.enter(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := c.shared.QueryContext(ctx, query, args)
	if err != nil {
		return nil, end(err)
	}
	return schemaRows{rows, end}, nil
}

func (c *schemaConn) Prepare(string) (driver.Stmt, error) {
	return nil, errors.New("store: a prepared statement would outlive its schema")
}

func (c *schemaConn) Begin() (driver.Tx, error) {
	return c.BeginTx(context.Background(), driver.TxOptions{})
}

func (c *schemaConn) CheckNamedValue(value *driver.NamedValue) error {
	return c.shared.CheckNamedValue(value)
}

func (c *schemaConn) Ping(ctx context.Context) error { return c.shared.Ping(ctx) }
func (c *schemaConn) Close() error                   { return c.shared.Close() }

type schemaRows struct {
	driver.Rows
	end func(error) error
}

func (r schemaRows) Close() error { return r.end(r.Rows.Close()) }
