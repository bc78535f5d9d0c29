package store

import (
	"context"
	"database/sql"

	"semantic-browser/internal/page"
)

// SaveArtifact stores a streamed app: its manifest, and its files by path.
func (s *Store) SaveArtifact(ctx context.Context, id string, manifest []byte, files map[string][]byte) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT INTO artifacts (id, manifest, created_at) VALUES ($1, $2, $3)`,
			id, manifest, s.now().UnixMicro()); err != nil {
			return err
		}
		for path, content := range files {
			if err := checkKey("path", path); err != nil {
				return err
			}
			if content == nil {
				content = []byte{} // nil would be NULL
			}
			if _, err := tx.ExecContext(ctx, `INSERT INTO artifact_files (artifact_id, path, content) VALUES ($1, $2, $3)`,
				id, path, content); err != nil {
				return err
			}
		}
		return nil
	})
}

// ArtifactManifest returns an artifact's manifest, or fails with not_found.
func (s *Store) ArtifactManifest(ctx context.Context, id string) ([]byte, error) {
	return findArtifact(ctx, s.reader, `SELECT manifest FROM artifacts WHERE id = $1`, id)
}

// ArtifactFile returns one file of an artifact, or fails with not_found.
func (s *Store) ArtifactFile(ctx context.Context, id, path string) ([]byte, error) {
	content, err := findArtifact(ctx, s.reader, `SELECT content FROM artifact_files WHERE artifact_id = $1 AND path = $2`, id, storable(path))
	if page.CodeOf(err) == page.CodeNotFound {
		err = page.Errorf(page.CodeNotFound, "no artifact with the id %.80q has a file %.80q", id, path)
	}
	return content, err
}

// DeleteArtifact removes an artifact, or fails with not_found.
func (s *Store) DeleteArtifact(ctx context.Context, id string) error {
	return s.Write(ctx, func(tx *sql.Tx) error {
		_, err := findArtifact(ctx, tx, `DELETE FROM artifacts WHERE id = $1 RETURNING manifest`, id)
		return err
	})
}

func findArtifact(ctx context.Context, db querier, query, id string, args ...any) ([]byte, error) {
	found, err := selectAll(ctx, db, oneColumn[[]byte], query, append([]any{storable(id)}, args...)...)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, page.Errorf(page.CodeNotFound, "no artifact has the id %.80q", id)
	}
	return found[0], nil
}
