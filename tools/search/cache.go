package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// cache keeps what a model made of each text in a file, since a run takes many minutes without it.
type cache struct {
	file   *os.File
	values map[cacheKey][]byte
}

type cacheKey [16]byte

// openCache reads a file of keys, each followed by a value of one size.
func openCache(path string, size int) (*cache, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	c := &cache{file, map[cacheKey][]byte{}}
	data, err := io.ReadAll(file)
	for entry := len(cacheKey{}) + size; len(data) >= entry; data = data[entry:] {
		c.values[cacheKey(data)] = data[len(cacheKey{}):entry]
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return c, nil
}

// get computes the value of a text only if it is not known.
func (c *cache) get(text string, compute func() ([]byte, error)) ([]byte, error) {
	sum := sha256.Sum256([]byte(text))
	key := cacheKey(sum[:])
	if value, known := c.values[key]; known {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return nil, err
	}
	c.values[key] = value
	_, err = c.file.Write(append(bytes.Clone(key[:]), value...))
	return value, err
}
