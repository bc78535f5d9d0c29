package store

import (
	"context"
	"errors"
	"fmt"

	"semantic-browser/internal/page"
	"semantic-browser/internal/store/blob"
)

// File is a snapshot or an analysis in the bucket.
type File struct {
	Key, PageID string
	// SnapshotID is empty for an analysis.
	SnapshotID string
	// SHA256 is empty for a file that was stored before hashes were.
	SHA256 string
}

// Files lists what the catalogue says that the bucket holds, and is in use.
func (s *Store) Files(ctx context.Context) ([]File, error) {
	return selectAll(ctx, s.reader, func(f *File) []any { return []any{&f.Key, &f.PageID, &f.SnapshotID, &f.SHA256} },
		`SELECT key, page_id, coalesce((SELECT id FROM snapshots WHERE snapshot_key = key), ''), sha256
		FROM blobs WHERE NOT (`+isUnused+`) ORDER BY page_id, key`)
}

// Check returns what is wrong with a file, or "" if nothing is. One that was deleted since it was listed is sound.
func (s *Store) Check(ctx context.Context, file File) (fault string, err error) {
	data, err := s.blobs.Get(ctx, file.Key)
	switch {
	case errors.Is(err, blob.ErrNotFound):
		if page.CodeOf(s.explainLoss(ctx, file.Key, err)) == page.CodeNotFound {
			return "", nil
		}
		return "is missing", nil
	case err != nil:
		return "", fmt.Errorf("read %s: %w", file.Key, err)
	case file.SHA256 == "":
		return checkByDecoding(file, data), nil
	case file.SHA256 != hashOf(data):
		return "has changed since it was stored: its SHA-256 differs", nil
	}
	return "", nil
}

func checkByDecoding(file File, data []byte) (fault string) {
	var held struct {
		SnapshotID string        `json:"snapshotId"`
		Envelope   page.Envelope `json:"envelope"`
	}
	if err := decode(data, &held); err != nil {
		return fmt.Sprintf("cannot be decoded: %v", err)
	}
	if held.SnapshotID != file.SnapshotID {
		return "holds something else"
	}
	if file.SnapshotID == "" && held.Envelope.PageID != file.PageID {
		return "is of another page"
	}
	return ""
}
