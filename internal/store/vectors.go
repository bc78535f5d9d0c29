package store

import (
	"context"
	"database/sql"
)

const (
	// hasVectors is true of the entries that are searched by meaning.
	hasVectors = `server = '' AND kind <> '` + entitiesKind + `'`
	// isUnembedded is spelt as the condition of its index is.
	isUnembedded = hasVectors + ` AND version > embedded`
)

// Unembedded returns, for each of the first pages after an id whose vectors the index lacks, all its entries.
func (s *Store) Unembedded(ctx context.Context, afterPage string, pages int) ([][]PageEntry, error) {
	entries, err := selectAll(ctx, s.reader, func(e *PageEntry) []any {
		return []any{&e.Kind, &e.Name, &e.PageID, &e.AnalysisKey, &e.version}
	}, `SELECT kind, collection, page_id, analysis_key, version FROM index_pages WHERE `+hasVectors+` AND page_id IN
		(SELECT DISTINCT page_id FROM index_pages WHERE `+isUnembedded+` AND page_id > $1 ORDER BY page_id LIMIT $2)
		ORDER BY page_id, kind, collection`, afterPage, pages)
	var byPage [][]PageEntry
	for i, entry := range entries {
		if i == 0 || entry.PageID != entries[i-1].PageID {
			byPage = append(byPage, nil)
		}
		byPage[len(byPage)-1] = append(byPage[len(byPage)-1], entry)
	}
	return byPage, err
}

// CountUnembedded returns how many pages' vectors the index lacks, but counts no further than most.
func (s *Store) CountUnembedded(ctx context.Context, most int) (int, error) {
	pending, err := selectAll(ctx, s.reader, oneColumn[string],
		`SELECT DISTINCT page_id FROM index_pages WHERE `+isUnembedded+` AND page_id > '' LIMIT $1`, most)
	return len(pending), err
}

// MarkEmbedded records that the index has the entries' vectors. One that has changed since it was read stays pending.
func (s *Store) MarkEmbedded(ctx context.Context, entries []PageEntry) error {
	rows := [][]any{}
	for _, e := range entries {
		rows = append(rows, []any{e.version, e.PageID, e.Kind, e.Name})
	}
	return s.writeIndex(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE index_pages SET embedded = CAST(value ->> 0 AS BIGINT) FROM `+s.eachOf("$1")+`
			WHERE page_id = value ->> 1 AND server = '' AND kind = value ->> 2 AND collection = value ->> 3`, jsonText{rows})
		return err
	})
}

// VectorModel returns the id of the model whose vectors the index holds, or "" if it holds none.
func (s *Store) VectorModel(ctx context.Context) (id string, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT id FROM vector_model`).Scan(&id)
	return id, err
}

// ResetVectors records that the index is to hold one model's vectors, and has none of them yet.
func (s *Store) ResetVectors(ctx context.Context, modelID string) error {
	return s.writeIndex(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `UPDATE vector_model SET id = $1`, modelID); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE index_pages SET embedded = 0 WHERE embedded > 0`)
		return err
	})
}

// Vectors returns those that are kept for a page, by their digests.
func (s *Store) Vectors(ctx context.Context, pageID string) (map[string][]byte, error) {
	type row struct {
		digest string
		vector []byte
	}
	rows, err := selectAll(ctx, s.reader, func(r *row) []any { return []any{&r.digest, &r.vector} },
		`SELECT digest, vector FROM vectors WHERE page_id = $1`, pageID)
	vectors := make(map[string][]byte, len(rows))
	for _, r := range rows {
		vectors[r.digest] = r.vector
	}
	return vectors, err
}

// UpdateVectors keeps more vectors for a page, and forgets those with some digests.
func (s *Store) UpdateVectors(ctx context.Context, pageID string, added map[string][]byte, removed []string) error {
	if len(added)+len(removed) == 0 {
		return nil
	}
	return s.Write(ctx, func(tx *sql.Tx) error {
		for digest, vector := range added {
			if _, err := tx.ExecContext(ctx, `INSERT INTO vectors (page_id, digest, vector) VALUES ($1, $2, $3)
				ON CONFLICT DO NOTHING`, pageID, digest, vector); err != nil {
				return err
			}
		}
		for _, digest := range removed {
			if _, err := tx.ExecContext(ctx, `DELETE FROM vectors WHERE page_id = $1 AND digest = $2`, pageID, digest); err != nil {
				return err
			}
		}
		return nil
	})
}
