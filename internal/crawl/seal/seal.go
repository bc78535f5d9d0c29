// Package seal encrypts the secrets that a crawl has to store.
package seal

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
)

// ErrWrongKey says that no key at hand opens a secret.
var ErrWrongKey = errors.New("seal: wrong key")

// Keeper has the key that serves when the operator gives none.
type Keeper interface {
	// SecretKey returns that key. If there is none it makes one where create is set, and otherwise returns "".
	SecretKey(ctx context.Context, create bool) (string, error)
}

// Box seals and opens secrets with AES-256-GCM. It is safe for concurrent use.
type Box struct {
	given  string
	keeper Keeper

	mu   sync.Mutex
	kept string
}

// New returns a Box that seals with the given key, or with the keeper's if that is empty.
// It opens with either, so an operator can give a key later.
func New(given string, keeper Keeper) *Box { return &Box{given: given, keeper: keeper} }

// Seal encrypts a secret.
func (b *Box) Seal(ctx context.Context, secret []byte) (sealed []byte, err error) {
	key := b.given
	if key == "" {
		if key, err = b.keptKey(ctx, true); err != nil {
			return nil, err
		}
	}
	return cipherOf(key).Seal(nil, nil, secret, nil), nil
}

// Open decrypts what Seal returned, or fails with ErrWrongKey.
func (b *Box) Open(ctx context.Context, sealed []byte) ([]byte, error) {
	if secret, err := open(b.given, sealed); err == nil {
		return secret, nil
	}
	key, err := b.keptKey(ctx, false)
	if err != nil {
		return nil, err
	}
	return open(key, sealed)
}

func (b *Box) keptKey(ctx context.Context, create bool) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.kept == "" {
		key, err := b.keeper.SecretKey(ctx, create)
		if err != nil {
			return "", fmt.Errorf("get the secret key: %w", err)
		}
		b.kept = key
	}
	return b.kept, nil
}

func open(key string, sealed []byte) ([]byte, error) {
	secret, err := cipherOf(key).Open(nil, nil, sealed, nil)
	if key == "" || err != nil {
		return nil, ErrWrongKey
	}
	return secret, nil
}

// cipherOf takes any text for a key. None of its calls fails with these sizes.
func cipherOf(key string) cipher.AEAD {
	const aes256 = 32
	derived, _ := hkdf.Key(sha256.New, []byte(key), nil, "crawl secrets", aes256)
	block, _ := aes.NewCipher(derived)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
