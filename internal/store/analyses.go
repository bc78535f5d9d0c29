package store

import (
	"context"
	"database/sql"

	"semantic-browser/internal/page"
)

// AnalysisKeys lists the analyses that are kept beside a snapshot, or that a collection holds.
func (s *Store) AnalysisKeys(ctx context.Context) ([]string, error) {
	return selectAll(ctx, s.reader, oneColumn[string], `SELECT analysis_key FROM snapshots WHERE analysis_key <> ''
		UNION SELECT analysis_key FROM index_pages WHERE analysis_key <> ''`)
}

// ReplaceAnalysis puts a new analysis of the same snapshot wherever the one under a key is still used.
func (s *Store) ReplaceAnalysis(ctx context.Context, key string, analysis *page.Analysis) error {
	uploaded, err := s.upload(ctx, "analysis", analysis)
	if err == nil {
		err = s.writeIndex(ctx, func(tx *sql.Tx) error { return s.replaceAnalysis(ctx, tx, key, analysis, uploaded) })
	}
	if err != nil {
		s.discard(ctx, uploaded)
		return err
	}
	return s.deleteBlobs(ctx, unusedBlobs+` AND key = $1`, key)
}

func (s *Store) replaceAnalysis(ctx context.Context, tx *sql.Tx, key string, analysis *page.Analysis, uploaded upload) error {
	if err := uploaded.list(ctx, tx, analysis.Envelope.PageID); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `UPDATE snapshots SET analysis_key = $1, title = $2 WHERE analysis_key = $3`,
		uploaded.key, storable(analysis.Envelope.Title), key); err != nil {
		return err
	}
	collections, err := selectAll(ctx, tx, func(c *Collection) []any { return []any{&c.Server, &c.Kind, &c.Name} },
		`SELECT server, kind, collection FROM index_pages WHERE analysis_key = $1`, key)
	if err != nil {
		return err
	}
	for _, collection := range collections {
		if err := s.place(ctx, tx, collection, analysis, uploaded, &Saved{}); err != nil {
			return err
		}
	}
	return nil
}
