package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"semantic-browser/internal/limit"
	"semantic-browser/internal/page"
	"semantic-browser/internal/store/blob"
)

// ErrDamaged marks a stored artifact that is missing or cannot be decoded.
var ErrDamaged = errors.New("store: damaged artifact")

const (
	// maxDecodedBytes is far above the largest page's analysis, and keeps a damaged header from claiming all memory.
	maxDecodedBytes = 2 << 30
	// discardTimeout ends the clean-up after a failure, whose cause may be a server that hangs.
	discardTimeout = 10 * time.Second
)

// Neither constructor fails with valid options.
var (
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20))
	decompressor, _ = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxDecodedBytes))
)

// compressed takes each write as a zstd frame, which spares a copy of the plain text.
type compressed []byte

func (c *compressed) Write(text []byte) (int, error) {
	*c = compressor.EncodeAll(text, *c)
	return len(text), nil
}

// upload is an artifact that is in the bucket, but not yet in the catalogue.
type upload struct {
	key, sha256 string
	bytes       int
}

// upload writes value as compressed JSON under a new key.
func (s *Store) upload(ctx context.Context, kind string, value any) (upload, error) {
	var data compressed
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return upload{}, err
	}
	name := strings.ToLower(rand.Text())
	// The first two characters fan the files out over 1,024 folders.
	key := fmt.Sprintf("%s/%s.%s.json.zst", name[:2], name, kind)
	return upload{key, hashOf(data), len(data)}, explain(s.blobs.Put(ctx, key, data))
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (u upload) list(ctx context.Context, tx *sql.Tx, pageID string) error {
	if u.key == "" {
		return nil
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO blobs (key, page_id, bytes, sha256) VALUES ($1, $2, $3, $4)`, u.key, pageID, u.bytes, u.sha256)
	return err
}

// discard removes uploads after a failure, unless the catalogue took them after all.
// At worst it fails, and they waste space.
func (s *Store) discard(ctx context.Context, uploads ...upload) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), discardTimeout)
	defer cancel()
	for _, u := range uploads {
		if u.key == "" {
			continue
		}
		var listed []string
		// A commit whose caller hung up may still be under way. It is over once we have the lock.
		err := s.writeIndex(ctx, func(tx *sql.Tx) (err error) {
			listed, err = selectAll(ctx, tx, oneColumn[string], `SELECT key FROM blobs WHERE key = $1`, u.key)
			return err
		})
		if err == nil && len(listed) == 0 {
			_ = s.blobs.Delete(ctx, u.key)
		}
	}
}

func download[T any](ctx context.Context, s *Store, key string) (*T, error) {
	data, err := s.blobs.Get(ctx, key)
	if err != nil && !errors.Is(err, blob.ErrNotFound) {
		return nil, fmt.Errorf("read artifact %s: %w", key, err)
	}
	var frame zstd.Header
	if err == nil && frame.Decode(data) == nil {
		if err := limit.ReserveSource(ctx, int(min(frame.FrameContentSize, maxDecodedBytes))); err != nil {
			return nil, err
		}
	}
	value := new(T)
	if err == nil {
		err = decode(data, value)
	}
	if err != nil {
		return nil, s.explainLoss(ctx, key, fmt.Errorf("%w %s: %w", ErrDamaged, key, err))
	}
	return value, nil
}

func decode(data []byte, value any) error {
	text, err := decompressor.DecodeAll(data, nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}

// explainLoss tells an artifact that was deleted since the caller found it from one that is damaged.
func (s *Store) explainLoss(ctx context.Context, key string, cause error) error {
	used, err := selectAll(ctx, s.reader, oneColumn[string], `SELECT key FROM blobs WHERE key = $1 AND NOT (`+isUnused+`)`, key)
	if err == nil && len(used) == 0 {
		return page.Errorf(page.CodeNotFound, "the snapshot was deleted a moment ago; browse the page again").Because(cause)
	}
	return page.Errorf(page.CodeInternal, "the stored artifact %s is missing or damaged; "+
		"browse the page again, or restore that file from a backup", key).Because(cause)
}

// isUnused is a condition on a row of blobs.
const isUnused = `NOT EXISTS (SELECT 1 FROM snapshots WHERE snapshot_key = key)
	AND NOT EXISTS (SELECT 1 FROM snapshots WHERE analysis_key = key)
	AND NOT EXISTS (SELECT 1 FROM index_pages WHERE analysis_key = key)`

const unusedBlobs = `SELECT key FROM blobs WHERE ` + isUnused

// deleteBlobs deletes the artifacts that a query lists. The row goes last, so
// that a crash leaves the work for the next sweep.
func (s *Store) deleteBlobs(ctx context.Context, query string, args ...any) error {
	keys, err := selectAll(ctx, s.reader, oneColumn[string], query, args...)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(keys, sweepBatch) {
		for _, key := range batch {
			if err := s.blobs.Delete(ctx, key); err != nil {
				return err
			}
		}
		if err := s.execEach(ctx, `DELETE FROM blobs WHERE key = $1`, batch); err != nil {
			return err
		}
	}
	return nil
}
