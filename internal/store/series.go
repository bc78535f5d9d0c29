package store

import (
	"context"
	"time"
)

// LatestUnder returns the latest snapshot that was saved under a reuse key and fetched before a time, if there is one.
func (s *Store) LatestUnder(ctx context.Context, reuseKey string, before time.Time) (Capture, bool, error) {
	found, err := s.captures(ctx, `reuse_key = $3 AND reuse_key <> '' AND fetched_at < $4`, 1, 0, reuseKey, before.UnixMicro())
	if err != nil || len(found) == 0 {
		return Capture{}, false, err
	}
	return found[0], true, nil
}
