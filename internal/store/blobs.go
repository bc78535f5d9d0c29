package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/klauspost/compress/zstd"

	"semantic-browser/internal/store/blob"
)

// ErrDamaged marks a stored artifact that is missing or cannot be decoded.
var ErrDamaged = errors.New("store: damaged artifact")

// Neither constructor fails with valid options.
var (
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20))
	decompressor, _ = zstd.NewReader(nil)
)

// upload is an artifact that is in the bucket, but not yet in the catalogue.
type upload struct {
	key   string
	bytes int
}

// upload writes value as compressed JSON under a new key.
func (s *Store) upload(ctx context.Context, kind string, value any) (upload, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return upload{}, err
	}
	data := compressor.EncodeAll([]byte(text.String()), nil)
	name := strings.ToLower(rand.Text())
	// The first two characters fan the files out over 1,024 folders.
	key := fmt.Sprintf("%s/%s.%s.json.zst", name[:2], name, kind)
	return upload{key, len(data)}, explain(s.blobs.Put(ctx, key, data))
}

func (u upload) list(ctx context.Context, tx *sql.Tx, pageID string) error {
	if u.key == "" {
		return nil
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO blobs (key, page_id, bytes) VALUES ($1, $2, $3)`, u.key, pageID, u.bytes)
	return err
}

// discard removes uploads after a failure, unless the catalogue may have taken them after all.
func (s *Store) discard(ctx context.Context, uploads ...upload) {
	ctx = context.WithoutCancel(ctx)
	for _, u := range uploads {
		listed, err := selectAll(ctx, s.reader, oneColumn[string], `SELECT key FROM blobs WHERE key = $1`, u.key)
		if u.key != "" && err == nil && len(listed) == 0 {
			_ = s.blobs.Delete(ctx, u.key) // at worst it wastes space
		}
	}
}

func download[T any](ctx context.Context, s *Store, key string) (*T, error) {
	data, err := s.blobs.Get(ctx, key)
	if err != nil && !errors.Is(err, blob.ErrNotFound) {
		return nil, fmt.Errorf("read artifact %s: %w", key, err)
	}
	value := new(T)
	if err == nil {
		data, err = decompressor.DecodeAll(data, nil)
	}
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", ErrDamaged, key, err)
	}
	return value, nil
}

const unusedBlobs = `SELECT key FROM blobs
	WHERE NOT EXISTS (SELECT 1 FROM snapshots WHERE snapshot_key = key)
	AND NOT EXISTS (SELECT 1 FROM snapshots WHERE analysis_key = key)
	AND NOT EXISTS (SELECT 1 FROM index_pages WHERE analysis_key = key)`

// deleteBlobs deletes the artifacts that a query lists. The row goes last, so
// that a crash leaves the work for the next sweep.
func (s *Store) deleteBlobs(ctx context.Context, query string, args ...any) error {
	keys, err := selectAll(ctx, s.reader, oneColumn[string], query, args...)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := s.blobs.Delete(ctx, key); err != nil {
			return err
		}
		if _, err := s.writer.ExecContext(ctx, `DELETE FROM blobs WHERE key = $1`, key); err != nil {
			return err
		}
	}
	return nil
}
