package store

import (
	"context"
	"crypto/rand"
	"errors"

	"semantic-browser/internal/store/blob"
)

// secretKeyName is among the artifacts, which replicas share and a copy of the catalogue lacks.
const secretKeyName = "secret.key"

// SecretKey returns the stored key of crawls' secrets. If there is none it makes one where create is set, and otherwise returns "".
func (s *Store) SecretKey(ctx context.Context, create bool) (string, error) {
	// Only one replica may make it.
	unlock, err := s.Lock(ctx, "secret key")
	if err != nil {
		return "", err
	}
	defer unlock()
	key, err := s.blobs.Get(ctx, secretKeyName)
	if !errors.Is(err, blob.ErrNotFound) {
		return string(key), err
	}
	if !create {
		return "", nil
	}
	made := rand.Text() + rand.Text()
	return made, explain(s.blobs.Put(ctx, secretKeyName, []byte(made)))
}
