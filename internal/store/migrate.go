package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

var gooseDialects = map[Dialect]goose.Dialect{SQLite: goose.DialectSQLite3, Postgres: goose.DialectPostgres}

func (s *Store) migrate(ctx context.Context) error {
	// Replicas start together, and only one may migrate.
	unlock, err := s.Lock(ctx, "migrate")
	if err != nil {
		return err
	}
	defer unlock()
	if s.dialect == SQLite {
		err = createPrivate(filepath.Join(s.dir, catalogueFile))
	} else if s.tenant != "" {
		err = s.createSchema(ctx)
	}
	if err != nil {
		return err
	}

	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(gooseDialects[s.dialect], s.writer, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("its format is version %d, but this release reads only up to %d; run a newer release", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}
