package corpus

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// Cache keeps what a model made of each text in a file, since a run takes many minutes without it.
type Cache struct {
	file   *os.File
	mu     sync.Mutex
	values map[cacheKey][]byte
}

type cacheKey [16]byte

// OpenCache reads a file of keys, each followed by a value of one size.
func OpenCache(path string, size int) (*Cache, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	c := &Cache{file: file, values: map[cacheKey][]byte{}}
	data, err := io.ReadAll(file)
	for entry := len(cacheKey{}) + size; len(data) >= entry; data = data[entry:] {
		c.values[cacheKey(data)] = data[len(cacheKey{}):entry]
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return c, nil
}

// Get computes the value of a text only if it is not known.
func (c *Cache) Get(text string, compute func() ([]byte, error)) ([]byte, error) {
	sum := sha256.Sum256([]byte(text))
	key := cacheKey(sum[:])
	c.mu.Lock()
	value, known := c.values[key]
	c.mu.Unlock()
	if known {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values[key] = value
	_, err = c.file.Write(append(bytes.Clone(key[:]), value...))
	return value, err
}

// Floats is Get for numbers, in a cache of four bytes for each.
func (c *Cache) Floats(text string, compute func() ([]float32, error)) ([]float32, error) {
	encoded, err := c.Get(text, func() ([]byte, error) {
		values, err := compute()
		if err != nil {
			return nil, err
		}
		return binary.Append(nil, binary.BigEndian, values)
	})
	if err != nil {
		return nil, err
	}
	values := make([]float32, len(encoded)/FloatBytes)
	_, err = binary.Decode(encoded, binary.BigEndian, values)
	return values, err
}

// FloatBytes is what Floats stores for each number.
const FloatBytes = 4

// Close closes the file.
func (c *Cache) Close() error { return c.file.Close() }
